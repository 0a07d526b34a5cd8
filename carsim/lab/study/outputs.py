"""A study's findings as a page, a table of passes, JSON and text."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict

from carsim.lab import figures, pages
from carsim.lab.study import charts
from carsim.lab.study.estimates import Estimate
from carsim.lab.study.findings import Findings, score_of

_FORMULA_STARTS = ("=", "+", "-", "@")


def page(findings: Findings, title: str) -> str:
    with figures.styled():
        intervals = pages.embedded(charts.intervals(findings))
        contours = pages.embedded(charts.contours(findings)) if charts.has_map(findings) else None
    return pages.filled(
        "study.html",
        {},
        findings=findings,
        design=findings.design,
        title=title,
        intervals=intervals,
        contours=contours,
        charted=charts.MAX_ROWS,
    )


def map_picture(findings: Findings) -> bytes:
    with figures.styled():
        return figures.rendered(charts.contours(findings), "png")


def pass_table(findings: Findings) -> str:
    """CSV, with a row for each scored pass of the players who count."""
    file, design, candidates = io.StringIO(), findings.design, findings.design.candidates
    writer = csv.writer(file, lineterminator="\n")
    usual = ["player", "driver", "round", "place", "tune", "score", "seconds", "crash"]
    writer.writerow(map(_cell, [*usual, "naturalness", *design.ratings, *design.choices]))
    for player in findings.players:
        for turn, each in enumerate(player.passes):
            done, place = divmod(turn, len(candidates))
            tune = candidates[player.order[place]].name
            row = [player.name, player.driver, done + 1, place + 1, tune, score_of(design, each)]
            row += [each.seconds, each.crash, each.rating, *_padded(each.ratings, design.ratings)]
            row += _padded([candidates[chosen].name for chosen in each.choices], design.choices)
            writer.writerow(map(_cell, row))
    return file.getvalue()


def document(findings: Findings) -> dict[str, object]:
    return {
        "driver": findings.driver,
        "is_model": findings.by_model,
        "players": [player.name for player in findings.players],
        "verdict": findings.verdict,
        "notes": findings.notes,
        "tunes": [asdict(tune) for tune in findings.ranked],
        "score_unit": findings.unit,
        "ratings": [asdict(each) for each in findings.ratings],
        "choices": [asdict(each) for each in findings.choices],
    }


def summary(findings: Findings) -> str:
    width = max(len(tune.name) for tune in findings.tunes) + 2
    lines = [f"{'tune':<{width}}{findings.unit:<28}{'naturalness':<20}crashes"]
    for tune in findings.ranked:
        score = _span(tune.score, findings.decimals)
        numbers = f"{score:<28}{_span(tune.naturalness):<20}{tune.crashes:<9}"
        lines.append(f"{tune.name:<{width}}{numbers}{'beaten' if tune.beaten else ''}".rstrip())
    lines += ["", findings.verdict]
    if len(findings.players) > 1:
        lines += [f"{each.question}: {each.verdict}" for each in findings.ratings[:1]]
    for rated in findings.ratings[1:]:
        rows = (f"  {name:<{width}}{_span(each)}" for name, each in rated.ratings.items())
        lines += ["", rated.question, *rows, rated.verdict]
    for chosen in findings.choices:
        rows = (f"  {name:<{width}}{votes}" for name, votes in chosen.votes.items())
        lines += ["", chosen.question, *rows, chosen.verdict]
    return "\n".join([*lines, *[""] * bool(findings.notes), *findings.notes])


def _span(each: Estimate | None, decimals: int = 1) -> str:
    if each is None:
        return "-"
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(each.value, each.low, each.high, n=decimals)


def _padded(answers: Sequence[object], questions: Sequence[str]) -> list[object]:
    return [*answers, *[None] * (len(questions) - len(answers))]


def _cell(value: object) -> object:
    """Puts an apostrophe before text such as =1+1, which a spreadsheet would run as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value

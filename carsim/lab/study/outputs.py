"""A study's findings as a page, a table of passes, JSON and text."""

import csv
import io
from dataclasses import asdict

from carsim.lab import figures, pages
from carsim.lab.study import charts
from carsim.lab.study.estimates import Estimate
from carsim.lab.study.findings import Findings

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
    file, candidates = io.StringIO(), findings.design.candidates
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(
        ["player", "driver", "round", "place", "tune", "score", "seconds", "crash", "naturalness"]
    )
    for player in findings.players:
        for turn, each in enumerate(player.passes):
            done, place = divmod(turn, len(candidates))
            tune = candidates[player.order[place]].name
            row = [player.name, player.driver, done + 1, place + 1, tune]
            writer.writerow(map(_cell, [*row, each.score, each.seconds, each.crash, each.rating]))
    return file.getvalue()


def document(findings: Findings) -> dict[str, object]:
    return {
        "driver": findings.driver,
        "is_model": findings.by_model,
        "players": [player.name for player in findings.players],
        "verdict": findings.verdict,
        "notes": findings.notes,
        "tunes": [asdict(tune) for tune in findings.ranked],
    }


def summary(findings: Findings) -> str:
    width = max(len(tune.name) for tune in findings.tunes) + 2
    lines = [f"{'tune':<{width}}{'checkpoints':<24}{'naturalness':<20}crashes"]
    for tune in findings.ranked:
        numbers = f"{_span(tune.score):<24}{_span(tune.naturalness):<20}{tune.crashes:<9}"
        lines.append(f"{tune.name:<{width}}{numbers}{'beaten' if tune.beaten else ''}".rstrip())
    return "\n".join([*lines, "", findings.verdict, *findings.notes])


def _span(each: Estimate | None) -> str:
    return "-" if each is None else f"{each.value:.1f} ({each.low:.1f} to {each.high:.1f})"


def _cell(value: object) -> object:
    """A spreadsheet would run a name such as =1+1. After an apostrophe it shows it."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value

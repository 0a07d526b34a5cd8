"""`carsim report`: how a car handles, in numbers and plots."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import check_output, is_stdout, print_json, tell
from carsim.cli.progress import progress_bar
from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.car.tune import Tune
    from carsim.lab.report.report import Report

Versus = Annotated[
    str | None,
    typer.Option("--vs", metavar="CAR", help="Compare with this car, which --set leaves alone."),
]
Page = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="F.html", readable=False, help="Write a page with plots."
    ),
]
Brief = Annotated[bool, typer.Option("--brief", help="Leave the explanations out of the table.")]


def report(
    car: options.Car = "arcade",
    settings: options.Settings = None,
    versus: Versus = None,
    output: Page = None,
    brief: Brief = False,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure how a car handles, or compare two."""
    from carsim.car.tune import load_tune

    tunes = [options.chosen_tune(car, settings)]
    tunes += [] if versus is None else [load_tune(versus)]
    check_output("-o", output, [file for tune in tunes for file in tune.files])
    if as_json and is_stdout(output):
        raise InputError("-o and --json cannot both go to stdout. Give -o a file.")

    from carsim.files.writing import write_text
    from carsim.lab.catalogue import GROUPS, MEASUREMENTS
    from carsim.lab.report.report import make_report
    from carsim.lab.report.text import table

    cars = list(zip(_labels(tunes, bool(settings)), tunes, strict=True))
    steps = len(MEASUREMENTS) * len(tunes) + (len(GROUPS) if output else 0)
    with progress_bar("Measuring", steps, counted=True) as advance:
        result = make_report(cars, seed, advance)
        if output:
            from carsim.lab.report.page import page

            html = page(result, advance)
    if output:
        write_text(output, html)
        for warning in result.warnings:
            tell(f"Warning for {warning}")
        tell(f"Wrote {output}")
    if as_json:
        print_json(_document(result))
    elif not output:
        typer.echo(table(result, explained=not brief))


def _labels(tunes: list["Tune"], changed: bool) -> list[str]:
    # A file's name need not be valid Unicode.
    labels = [tune.name.encode(errors="replace").decode() for tune in tunes]
    labels[0] += " (changed)" if changed else ""
    if len(set(labels)) < len(labels):
        labels[1] += " (2)"
    return labels


def _document(result: "Report") -> dict[str, object]:
    from carsim.lab.catalogue import METRICS

    first, last = result.columns[0], result.columns[-1]
    document = {
        "car": first.label,
        "metrics": first.numbers,
        "reasons": first.reasons,
        "warnings": first.warnings,
    }
    if not result.compares:
        return dict(document)
    return {
        **document,
        "vs_car": last.label,
        "vs": last.numbers,
        "vs_reasons": last.reasons,
        "vs_warnings": last.warnings,
        "differences": {name: result.difference(metric) for name, metric in METRICS.items()},
    }

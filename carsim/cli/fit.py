"""`carsim fit`: finds a tune that meets target metrics."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carsim.cli import options
from carsim.cli.outputs import print_json, tell
from carsim.cli.progress import progress_bar
from carsim.errors import InputError

if TYPE_CHECKING:
    from carsim.car.tune import Tune
    from carsim.lab.fit.goal import Target
    from carsim.lab.fit.search import Changes
    from carsim.lab.manoeuvre import Reading

MAX_TRIALS = 5000

Targets = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="METRIC=VALUE", help="A metric of `carsim report`. Repeat."),
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        "--vary",
        metavar="KEY[=LO:HI]",
        help="A parameter that may change. Repeat. By default, those that move the targets.",
    ),
]
More = Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)]
Output = Annotated[
    Path,
    typer.Option("-o", "--output", metavar="CAR.toml", readable=False, help="The car to write."),
]
Trials = Annotated[
    int | None,
    typer.Option(
        "--trials",
        metavar="N",
        min=1,
        max=MAX_TRIALS,
        help="The most tunes to measure; by default 60, and 40 more for each key.",
    ),
]


def fit(
    output: Output,
    targets: Targets = None,
    vary: Vary = None,
    more: More = None,
    car: options.Car = "arcade",
    settings: options.Settings = None,
    seed: options.Seed = 0,
    trials: Trials = None,
    as_json: options.Json = False,
) -> None:
    """Find a tune near a car that meets target metrics.

    It writes the best that it finds, and says which targets that misses by more than 5%.
    """
    from carsim.car.tune import save_tune
    from carsim.lab.catalogue import measure, measure_changed
    from carsim.lab.fit.goal import parse_targets, parse_varied_keys, usual_keys
    from carsim.lab.fit.search import Search

    base = options.chosen_tune(car, settings)
    # One --target or --vary may be followed by several. Only a parameter's name has a dot.
    keys = [text for text in more or () if "." in text.partition("=")[0]]
    goals = parse_targets([*(targets or ()), *(text for text in more or () if text not in keys)])
    varied_keys = parse_varied_keys([*(vary or ()), *keys] or usual_keys(goals, base), base)
    if not varied_keys:
        raise InputError("--vary is missing. Name the parameters that may change.")
    _check_car_file(output)

    limit = trials or 60 + 40 * len(varied_keys)
    before = measure(base, [goal.metric.name for goal in goals], seed)
    with progress_bar("Fitting", limit, counted=True) as advance:

        def measured(changes: "Changes", names: Sequence[str]) -> dict[str, "Reading"]:
            advance()
            return measure_changed(base, changes, names, seed)

        search = Search(base, goals, varied_keys, measured)
        best = search.run(limit, seed)
    changes = {key: value for key, value in best.changes.items() if value != base.values[key]}
    tune = save_tune(base.changed(changes), output)

    missed = [
        goal.metric.name for goal in goals if not goal.is_met(best.readings[goal.metric.name])
    ]
    if as_json:
        numbers = {name: None if isinstance(r, str) else r for name, r in best.readings.items()}
        print_json(
            {"metrics": numbers, "missed": missed, "changes": changes, "trials": len(search.tried)}
        )
        return
    typer.echo(_table(goals, before, best.readings))
    typer.echo("\n".join(["", *(_change(key, base, tune) for key in changes)]))
    verdict = f"It misses {', '.join(missed)}." if missed else "It meets every target within 5%."
    typer.echo(f"Wrote {output}, the best of {len(search.tried)} tunes. {verdict}")
    if missed:
        moving_keys = usual_keys([goal for goal in goals if goal.metric.name in missed], tune)
        if unused := [key for key in moving_keys if key not in best.changes]:
            tell(f"What else moves that, to add with --vary: {', '.join(unused)}.")


def _check_car_file(path: Path) -> None:
    """Before the search, so that its result is not lost for want of a place."""
    from carsim.car.tune import is_preset, load_tune
    from carsim.files.writing import check_writable

    if is_preset(path):
        raise InputError(f"-o: {path} is a preset, which cannot be changed. Choose another name.")
    check_writable(path)
    if path.exists() and not path.is_file():
        raise InputError(f"-o: {path} is not a file. Give the name of a car file.")
    if path.is_file() and path.stat().st_size:
        try:
            load_tune(path)
        except InputError as error:
            raise InputError(f"-o: only a car file can be replaced. {error}") from error


def _table(
    goals: Sequence["Target"], before: Mapping[str, "Reading"], after: Mapping[str, "Reading"]
) -> str:
    width = max(len(goal.metric.name) for goal in goals)
    lines = [f"{'':<{width}}{'before':>10}{'target':>10}{'reached':>10}"]
    for goal in goals:
        metric, reading = goal.metric, after[goal.metric.name]
        cells = (metric.text(before[metric.name]), f"{goal.value:.5g}", metric.text(reading))
        if isinstance(reading, str):
            verdict = f"missed: {reading}"
        else:
            verdict = "met" if goal.is_met(reading) else f"missed by {goal.error(reading):+.0%}"
        numbers = "".join(f"{cell:>10}" for cell in cells)
        lines.append(f"{metric.name:<{width}}{numbers}  {metric.unit:<7}{verdict}")
    return "\n".join(lines)


def _change(key: str, base: "Tune", tune: "Tune") -> str:
    from carsim.parameters import in_full

    return f"{key} = {in_full(tune.values[key])}  (was {in_full(base.values[key])})"

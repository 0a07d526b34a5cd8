"""`carsim runs`: the automatic recordings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from carsim.api.run_facts import described
from carsim.cli import options
from carsim.cli.outputs import print_json, tell
from carsim.cli.summaries import printable, warn
from carsim.errors import InputError
from carsim.units import lap_text

if TYPE_CHECKING:
    from carsim.recording.library import Entry
    from carsim.recording.messages import Summary

RunName = Annotated[
    str, Argument(metavar="RUN", help="A recording, last, best, or a name from `carsim runs`.")
]
Keep = Annotated[
    list[str] | None, Option("--keep", metavar="RUN", help="Never delete this run. Repeatable.")
]
Release = Annotated[
    list[str] | None,
    Option("--release", metavar="RUN", help="Undo --keep for this run. Repeatable."),
]
Limit = Annotated[
    float | None,
    Option(
        "--limit-mb",
        metavar="N",
        help="From now on, delete the oldest runs above this size.",
    ),
]
Copy = Annotated[
    tuple[str, Path] | None,
    Option(
        "--copy", metavar="RUN FILE", help="Copy a run, with the level and models that it uses."
    ),
]

_LAP_HEADINGS = ("laps", "best lap")
"""These are left out until a run has a lap."""
_NUMBERS = ("time", "distance", "score", *_LAP_HEADINGS)
_HEADINGS = ("run", "date", "gym", "tune", *_NUMBERS, "ending", "notes")


def runs(
    keep: Keep = None,
    release: Release = None,
    limit_mb: Limit = None,
    as_json: options.Json = False,
    copy: Copy = None,
) -> None:
    """List the recorded runs, oldest first."""
    from carsim.recording.library import Library, best_runs

    library = Library()
    if copy:
        _copy(library.find(copy[0]), copy[1])
        if not (keep or release or as_json) and limit_mb is None:
            return
    marks = [(library.find(name), True) for name in keep or ()]
    for path, kept in [*marks, *((library.find(name), False) for name in release or ())]:
        library.keep(path, kept)
    if limit_mb is not None:
        library.set_limit(limit_mb)
        if deleted := library.prune():
            tell(f"Deleted {len(deleted)} of the oldest runs.")
    entries, limit_mb = library.entries(), library.limit_mb
    best = {entry.path for entry in best_runs(entries)}
    for entry in entries:
        if entry.problem:
            warn(f"warning: {entry.problem}")
    listed = [(entry, entry.summary) for entry in entries if entry.summary]
    if as_json:
        print_json(
            [
                described(e.path, summary)
                | {"bytes": e.size, "kept": e.kept, "best": e.path in best}
                for e, summary in listed
            ]
        )
    elif listed:
        typer.echo(_table([_row(entry, summary, entry.path in best) for entry, summary in listed]))
        size_mb = (sum(entry.size for entry in entries) + library.shared.size) / 1e6
        typer.echo(f"\n{size_mb:.1f} MB of {limit_mb:g} MB in {library.folder}")
    else:
        typer.echo(f"No runs in {library.folder} yet. `carsim drive` records every attempt.")


def _copy(source: Path, target: Path) -> None:
    from carsim.recording.copying import copy_whole

    if target.is_file() and not target.samefile(source):
        raise InputError(f"--copy: {target} exists. Choose another name, or delete it.")
    copy_whole(source, target)
    tell(f"Wrote {target}, which needs no other file.")


def _row(entry: "Entry", summary: "Summary", is_best: bool) -> list[str]:
    notes = {"best": is_best, "kept": entry.kept, "rewound": summary.rewound}
    minutes, tenths = divmod(round(summary.time_s * 10), 600)
    return [
        entry.path.stem,
        f"{summary.date:%Y-%m-%d %H:%M}",
        summary.gym[:24],
        summary.car[:24],
        f"{minutes}:{tenths / 10:04.1f}",
        f"{summary.distance_m:.0f} m",
        f"{summary.score:.0f}",
        str(len(summary.laps_s) or ""),
        "" if summary.best_lap_s is None else lap_text(summary.best_lap_s),
        summary.ending,
        ", ".join(
            filter(
                None,
                [
                    *(note for note, is_so in notes.items() if is_so),
                    summary.driver or summary.player,
                ],
            )
        ),
    ]


def _table(rows: list[list[str]]) -> str:
    columns = []
    for heading, *cells in zip(_HEADINGS, *rows, strict=True):
        if heading in _LAP_HEADINGS and not any(cells):
            continue
        width, align = max(map(len, (heading, *cells))), ">" if heading in _NUMBERS else "<"
        columns.append([f"{printable(cell):{align}{width}}" for cell in (heading, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))

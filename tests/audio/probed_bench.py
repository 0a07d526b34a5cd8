"""`carsim audition`, with its bench under the probe."""

import typer

from carsim.app.audition.bench import Bench
from carsim.cli.audition import audition
from tests.app.probe import watch


def describe(bench):
    sound = bench.sound
    return {
        **sound.cue._asdict(),
        "pack": sound.pack.name,
        "gains": sound.desk.gains_db,
        "soloed": sorted(sound.desk.soloed),
        "sounding": bool(sound.heard().any()),
    }


if __name__ == "__main__":
    watch(Bench, describe)
    typer.run(audition)

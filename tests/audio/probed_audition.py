"""`carsim audition`, with its screen under the probe."""

import typer

from carsim.app.audition.screen import AuditionScreen
from carsim.cli.audition import audition
from tests.app.probe import watch


def describe(screen):
    sound = screen.sound
    return {
        **sound.cue._asdict(),
        "pack": sound.pack.name,
        "gains": sound.mix_levels.gains_db,
        "soloed": sorted(sound.mix_levels.soloed),
        "text": sound.pack.text,
        "settled": sound.is_settled,
        "layers": [layer.name for layer in sound.pack.layers],
        "sounding": bool(sound.heard().any()),
    }


if __name__ == "__main__":
    watch(AuditionScreen, describe)
    typer.run(audition)

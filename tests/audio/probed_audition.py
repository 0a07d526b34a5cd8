"""`carsim audition`, with its screen under the probe."""

import sys

from carsim.app.audition.screen import AuditionScreen
from carsim.cli import main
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
    sys.argv.insert(1, "audition")
    main()

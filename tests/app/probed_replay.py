"""The `carsim` command, with its replay window under the probe.

A simulated gamepad is plugged in. Its controls take the values in `pad.json` in the user folder.
"""

import json

from carsim.app.input import desk
from carsim.app.replay.theatre import Theatre
from carsim.cli import main
from carsim.files.folders import user_folder
from tests.app.probe import watch
from tests.app.test_gamepad import Pad, Ports

PAD = Pad()


def describe(theatre):
    if (hands := user_folder() / "pad.json").exists():
        for name, value in json.loads(hands.read_text()).items():
            PAD.set(name, value)
        hands.unlink()
    viewer = theatre.viewer
    transport = viewer.projector.transport
    driving = theatre.screen is not viewer
    shown = (theatre.screen.cockpit if driving else viewer.projector).shown
    return {
        **{name: getattr(transport, name) for name in ("tick", "last", "playing", "speed")},
        "driving": driving,
        "position": shown.cars["position"][0].tolist(),
        "ghosts": [ghost.car["position"].tolist() for ghost in shown.ghosts],
        "camera": viewer.director.camera,
        "cue": theatre.screen.sound.live.cue._asdict(),
    }


if __name__ == "__main__":
    desk.gamepad_manager = lambda: Ports(PAD)
    watch(Theatre, describe)
    main()

"""The `carsim` command, with its replay window under the probe.

A simulated gamepad is plugged in. Its controls take the values in `pad.json` in the user folder.
"""

import json

from carsim.app.input import devices
from carsim.app.replay.window import ReplayWindow
from carsim.cli import main
from carsim.files.folders import user_folder
from tests.app.input.test_gamepad import Pad, Ports
from tests.app.probe import watch

PAD = Pad()


def describe(replay_window):
    if (hands := user_folder() / "pad.json").exists():
        for name, value in json.loads(hands.read_text()).items():
            PAD.set(name, value)
        hands.unlink()
    viewer = replay_window.viewer
    transport = viewer.session.transport
    driving = replay_window.screen is not viewer
    frame_state = (replay_window.screen.session if driving else viewer.session).frame_state
    return {
        **{name: getattr(transport, name) for name in ("tick", "last", "playing", "speed")},
        "driving": driving,
        "position": frame_state.cars["position"][0].tolist(),
        "ghosts": [ghost.car["position"].tolist() for ghost in frame_state.ghosts],
        "camera": viewer.camera_selector.camera,
        "cue": replay_window.screen.sound.live.cue._asdict(),
    }


if __name__ == "__main__":
    devices.gamepad_manager = lambda: Ports(PAD)
    watch(ReplayWindow, describe)
    main()

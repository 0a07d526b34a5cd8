"""The `carsim` command, with its whole window under the probe.

A simulated gamepad is plugged in. It taps the buttons that `taps.txt` in the user folder lists.
"""

from carsim.app.drive.main_window import MainWindow
from carsim.app.input import devices
from carsim.cli import main
from carsim.files.folders import user_folder
from tests.app import probed_carsim
from tests.app.input.test_gamepad import Pad, Ports
from tests.app.probe import watch

PAD = Pad()
HAT = {"up": ("hat_y", -1), "down": ("hat_y", 1), "left": ("hat_x", -1), "right": ("hat_x", 1)}


def tap(name):
    for down in (True, False):
        if name in HAT:
            getattr(PAD.device, HAT[name][0]).value = HAT[name][1] * down
        else:
            PAD.set(name, down)


def describe(main_window):
    driving = main_window.driving
    seen = probed_carsim.describe(driving) | {
        "pages": [page.title for page in driving.menu.pages],
        "watching": main_window.screen is not driving,
        "cars": len(driving.session.sim.cars),
        "tunes": [tune.name for tune in driving.session.sim.tunes],
        "seed": driving.session.sim.seed,
        "pack": driving.sound.live.pack.name,
        "heard_rpm": driving.sound.live.cue.rpm,
        "quality": driving.viewport.quality.name,
    }
    if (taps := user_folder() / "taps.txt").exists():
        for name in taps.read_text().split():
            tap(name)
        taps.unlink()
    return seen


if __name__ == "__main__":
    devices.gamepad_manager = lambda: Ports(PAD)
    watch(MainWindow, describe)
    main()

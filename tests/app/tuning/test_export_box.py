"""The panel's Export, worked with a gamepad, with the real export in its own process."""

import json
import time

from carsim.car.tune import load_tune
from carsim.codegen.export_process import ExportOrder
from carsim.codegen.live_export import LiveExport
from carsim.play.notices import Notices
from carsim.world.gym_file import load_gym
from tests.app.tuning.test_panel import PITCH, rig  # noqa: F401


def wait(step, done):
    deadline = time.monotonic() + 300
    while not done():
        assert time.monotonic() < deadline
        step()
        time.sleep(0.05)


def test_an_export_runs_beside_the_frames_and_then_follows_its_own_car(rig, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    box, editor, file = rig.panel.export, rig.session.editor, tmp_path / "arcade-c" / "tune.json"
    rig.press("back", "start", "leftshoulder", "leftshoulder", "leftshoulder")
    for item, presses in (("Export", 1), ("Export to", 2), ("Export now", 1)):
        for _ in range(12):
            if rig.panel.cursor.key != item:
                rig.press("down")
        rig.press(*["right"] * presses)
    assert box.live.is_exporting and not file.exists()

    def idle():
        rig.panel.open = False
        rig.frames()

    def has(value):
        return lambda: file.exists() and json.loads(file.read_text())[PITCH] == value

    editor.tune({PITCH: 1.25})
    wait(idle, has(1.25))
    assert (file.parent / "carsim.h").exists() and not rig.notices.problems

    exported = editor.car
    rig.perform("next_car")
    rig.frames(3)
    assert editor.car is not exported and box.live.exported.tune.name == "arcade"
    while editor.car is not exported:
        rig.perform("next_car")
    editor.tune({PITCH: 2.5})
    wait(idle, has(2.5))

    file.write_text(mine := '{"grip.sliding": 2}')
    editor.tune({PITCH: 3})
    wait(idle, lambda: "export" in rig.notices.problems)
    assert file.read_text() == mine and not box.live.following
    assert "Kept your" in rig.notices.problems["export"]


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (taken := tmp_path / "taken").write_text("mine")
    live = LiveExport(notices := Notices())
    live.start(ExportOrder("c", load_tune(), load_gym("flat"), None, taken, 0))
    live.close()
    live.follow(None)
    assert f"Not exported.\n{taken}: this is a file" in notices.problems["export"]
    assert live.exported is None and taken.read_text() == "mine"

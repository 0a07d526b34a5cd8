"""The Metrics tab in the real window, worked with xdotool."""

from pathlib import Path

import pytest

from carsim.car.tune import load_tune
from tests.app import desktop
from tests.lab.live.test_meter import until

PITCH, NOSE = "inertia.pitch", "ramp_pitch_rate_dps"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.slow
def test_a_metric_is_watched_dragged_and_undone_and_nothing_outlives_a_kill(
    display, tmp_path, monkeypatch
):
    monkeypatch.setattr(desktop, "FRAME_PATIENCE_S", desktop.PATIENCE_S)
    command = ("tests.app.tuning.probed_metrics", "drive", "flat", "--mute")
    with desktop.Window(display, tmp_path, *command) as window:
        window.press("Tab")
        assert not window.settle()["pids"]
        window.click("Metrics")
        window.click("find metric")
        window.enter("lip")
        before = window.until(lambda now: NOSE in now["fresh"])["fresh"][NOSE]

        window.click(f"watch {NOSE}")
        window.point_at(f"value {NOSE}")
        window.xdotool("mousedown", 1)
        window.settle(2)
        window.xdotool("mousemove_relative", 60, 0)
        window.shows("Nose drop at the lip: find ")
        window.xdotool("mouseup", 1)
        now = window.until(lambda now: now["fitted"] and now["ghost"] and NOSE in now["fresh"])
        assert now["fitted"].startswith("Reached") and PITCH in now["texts"]
        assert now["fresh"][NOSE] == pytest.approx(1.45 * before, rel=0.1)
        assert now["tick"] == window.settle(2)["tick"]

        window.press("ctrl+z")
        now = window.until(lambda now: not now["fitted"])
        assert now["tune"][PITCH] == load_tune().values[PITCH] and now["fresh"][NOSE] == before
        assert len(now["pids"]) == 3 and all(map(is_running, now["pids"]))
        assert "Traceback" not in window.errors
    until(lambda: not any(map(is_running, now["pids"])))

import numpy as np
import pytest

from carsim import Simulation
from carsim.play.drive import Drive
from carsim.play.ghost import Ghost
from carsim.play.playback import Playback
from tests.recording.drives import FAST, drive_on, record


def test_the_gap_is_how_much_later_a_car_is_at_the_ghost_s_place(tmp_path):
    seen = record(tmp_path / "run.mcap", 600)
    with Playback(tmp_path / "run.mcap") as playback:
        ghost, place = Ghost(playback), seen[333, 0]["position"]
        assert ghost.gap_s(333 + 90, place) == pytest.approx(0.75, abs=0.01)
        assert ghost.gap_s(333 - 60, place) == pytest.approx(-0.5, abs=0.01)
        assert ghost.gap_s(333, place + np.array([0, 0, 100])) is None
        assert ghost.car_at(333) == seen[333] and ghost.car_at(9999) == seen[600]


def test_a_ghost_is_the_longest_attempt_without_what_was_rewound(tmp_path):
    seen = []
    with (
        Simulation("flat", start=FAST) as sim,
        Drive(sim, record=tmp_path / "run.mcap", history_s=5) as drive,
    ):
        drive_on(drive, 50)
        sim.restart()
        drive_on(drive, 200, seen)
        del seen[-drive.rewind(95) :]
        sim.set("grip.gripping", 2.0)
        drive_on(drive, 150, seen)
        sim.restart()
        drive_on(drive, 30)
    with Playback(tmp_path / "run.mcap") as playback:
        ghost = Ghost(playback)
        assert ghost.last_clock == len(seen) and (np.diff(ghost.line.clock) > 0).all()
        assert all(ghost.car_at(clock) == cars for clock, cars in enumerate(seen))
        assert ghost.car_at(9999) == seen[-1]

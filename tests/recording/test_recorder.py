import tracemalloc
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from carsim import Controls, Simulation
from carsim.play.drive import Drive
from carsim.recording import writer
from carsim.recording.library import Library
from carsim.recording.run import Run
from carsim.recording.verify import verify
from carsim.world.gym_file import load_gym
from tests.recording.drives import FAST, disk_full_at, drive_on


@pytest.fixture
def sim():
    with Simulation("flat", start=FAST) as sim:
        yield sim


def verified(path):
    with Run(path) as run:
        return not run.problems and verify(run).differs_at is None


def test_a_restart_or_another_gym_begins_a_file_and_a_reload_does_not(sim):
    library = Library()
    with Drive(sim, record=library) as drive:
        drive_on(drive, 100)
        sim.restart()
        drive_on(drive, 20)
        sim.set_gym(load_gym("flat"))
        drive_on(drive, 30)
        sim.set_gym(replace(sim.gym, name="../other"))
        sim.restart()
        drive_on(drive, 70)
    entries = library.entries()
    assert [(e.summary.gym, e.summary.ticks, e.summary.ending) for e in entries] == [
        ("flat", 100, "restart"),
        ("flat", 50, "new gym"),
        ("../other", 70, "quit"),
    ]
    assert all(verified(entry.path) for entry in entries)


def test_an_attempt_leaves_no_file_until_it_moves_and_then_has_its_wait_too(carsim_home):
    with Simulation("flat") as sim, Drive(sim, record=Library()) as drive:
        for _ in range(2):
            sim.restart()
            for _ in range(200):
                drive.tick()
        assert list(carsim_home.iterdir()) == []
        drive_on(drive, 120)
    (entry,) = Library().entries()
    assert entry.summary.ticks == 320 and verified(entry.path)


def test_two_instances_share_the_library_and_one_named_file_stays_whole(sim, tmp_path):
    for target in (Library(), tmp_path / "same.mcap"):
        with (
            Simulation("flat", start=FAST, seed=1) as other,
            Drive(sim, record=target) as one,
            Drive(other, record=target) as two,
        ):
            for _ in range(4):
                drive_on(one, 50)
                drive_on(two, 50)
        assert verified(one.recorder.path) and verified(two.recorder.path)
    assert len(Library().entries()) == 2


def test_a_disk_that_fills_warns_once_keeps_the_start_and_records_the_next_attempt(sim):
    told = []
    with Drive(sim, record=Library(), warn=told.append) as drive:
        with disk_full_at(30_000):
            drive_on(drive, 1200)
        sim.restart()
        drive_on(drive, 100)
    first, second = Library().entries()
    assert len(told) == 1 and "still plays" in told[0] and sim.tick == 1300
    assert first.summary.ending == "cut off" and 60 <= first.summary.ticks < 1200
    assert verified(second.path)


@pytest.mark.parametrize("place", ["library", "/dev/full"])
def test_a_place_that_cannot_be_written_warns_once_and_the_drive_goes_on(sim, tmp_path, place):
    (tmp_path / "file").touch()
    target = Library(tmp_path / "file" / "runs") if place == "library" else Path(place)
    told = []
    with Drive(sim, record=target, warn=told.append) as drive:
        for _ in range(3):
            drive_on(drive, 70)
            sim.restart()
    assert len(told) == 1 and "cannot record" in told[0] and sim.tick == 210


def test_a_drive_that_never_began_leaves_the_earlier_file_and_a_failed_one_is_whole(sim, tmp_path):
    path = tmp_path / "run.mcap"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), Drive(sim, record=path):
        raise KeyboardInterrupt
    assert path.read_text() == "earlier"
    with pytest.raises(KeyboardInterrupt), Drive(sim, record=path) as drive:
        drive_on(drive, 5)
        raise KeyboardInterrupt
    assert verified(path) and Run(path).summary.ending == "interrupted"


def test_ctrl_c_in_the_middle_of_a_block_leaves_no_hole(sim, tmp_path, monkeypatch):
    with pytest.raises(KeyboardInterrupt), Drive(sim, record=tmp_path / "run.mcap") as drive:
        drive_on(drive, 60)
        monkeypatch.setattr(writer, "find_events", Mock(side_effect=[KeyboardInterrupt, []]))
        drive_on(drive, 60)
    with Run(tmp_path / "run.mcap") as run:
        assert (run.ticks, run.gaps, verify(run).differs_at) == (60, [], None)


def test_hundreds_of_commands_on_one_tick_verify(sim, tmp_path):
    with Drive(sim, record=tmp_path / "run.mcap") as drive:
        drive_on(drive, 10)
        for number in range(300):
            sim.put_back()
            sim.set("grip.sliding", 1 + number / 100)
        drive_on(drive, 70)
    assert verified(tmp_path / "run.mcap")


def test_memory_does_not_grow_with_the_length_of_a_recording(sim, tmp_path):
    def held_after(blocks):
        for _ in range(blocks):
            drive.tick(Controls(throttle=0.2))
            sim.restore(sim.snapshot())  # ends the block
        return tracemalloc.get_traced_memory()[0]

    with Drive(sim, record=tmp_path / "run.mcap") as drive:
        held_after(600)
        tracemalloc.start()
        try:
            early, late = held_after(200), held_after(1000)
        finally:
            tracemalloc.stop()
    assert late - early < 30_000  # an index of these blocks alone would take 77 kB

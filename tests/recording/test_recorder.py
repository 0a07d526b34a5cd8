import tracemalloc
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from carsim import Controls, InputError, Simulation
from carsim.play.drive import Drive
from carsim.recording import writer
from carsim.recording.library import Library
from carsim.recording.run import Run
from carsim.recording.verify import verify
from carsim.world.gym_file import load_gym
from tests.files.disk import held_open, synced_files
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


@pytest.fixture
def older(tmp_path):
    (path := tmp_path / "runs" / "lap.mcap").parent.mkdir()
    path.write_bytes(b"the older recording")
    return path


@pytest.mark.parametrize(("room", "is_begun"), [(0, False), (3000, False), (30_000, True)])
def test_a_disk_that_fills_leaves_the_older_recording_whole(sim, older, room, is_begun):
    told, new = [], older.with_name("lap.new.mcap")
    with Drive(sim, record=older, warn=told.append) as drive, disk_full_at(room):
        drive_on(drive, 1200)
    assert older.read_bytes() == b"the older recording"
    assert len(told) == 1 and "Free some space" in told[0]
    assert new.exists() == (str(new) in told[0]) == is_begun
    if is_begun:
        with Run(new) as run:
            assert run.ticks >= 60 and verify(run).differs_at is None
    with pytest.raises(InputError, match="older recording is unchanged"):
        drive.recorder.check_complete()


def test_a_disk_that_fills_at_the_last_byte_leaves_the_older_recording_too(older):
    def record_with(room):
        with (
            disk_full_at(room),
            Simulation("flat", start=FAST) as sim,
            Drive(sim, record=older, warn=print) as drive,
        ):
            drive_on(drive, 130)
        return older.read_bytes()

    whole = record_with(10**9)
    assert record_with(len(whole) - 100) == whole and verified(older)


def test_the_older_recording_stays_until_the_new_one_is_finished(sim, older):
    with Drive(sim, record=older) as drive:
        drive_on(drive, 130)
        with Run(older.with_name("lap.new.mcap")) as so_far:  # what a kill would leave
            assert so_far.ticks == 120
        assert older.read_bytes() == b"the older recording"
    assert list(older.parent.iterdir()) == [older] == [drive.recorder.path] and verified(older)
    drive.recorder.check_complete()


def test_with_no_older_recording_the_new_one_has_its_name_from_the_start(sim, tmp_path):
    with Drive(sim, record=tmp_path / "lap.mcap") as drive:
        drive_on(drive, 130)
        with Run(tmp_path / "lap.mcap") as so_far:
            assert so_far.ticks == 120


def test_a_recording_is_kept_if_another_program_opens_the_older_one_meanwhile(sim, older):
    told = []
    with ExitStack() as other_program, Drive(sim, record=older, warn=told.append) as drive:
        drive_on(drive, 70)
        other_program.enter_context(held_open(older))
    assert older.read_bytes() == b"the older recording" and verified(drive.recorder.path)
    assert "another program has it open" in told[0] and str(drive.recorder.path) in told[0]


def test_every_finished_recording_is_synced_whole(sim, older):
    with synced_files() as is_synced:
        for target in (older, older.with_name("first.mcap"), Library()):
            with Drive(sim, record=target) as drive:
                for _ in range(2):
                    sim.restart()
                    drive_on(drive, 70)
    paths = [*older.parent.iterdir(), *(entry.path for entry in Library().entries())]
    assert len(paths) == 4 and all(map(is_synced, paths))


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

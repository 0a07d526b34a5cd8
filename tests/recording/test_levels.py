import shutil
from dataclasses import fields, replace

import numpy as np
import pytest

from carsim import InputError, Simulation
from carsim.meshes.parts import Material, TextureImage
from carsim.play.drive import Drive
from carsim.recording import chunks, gym_parts, shared_files
from carsim.recording.copying import copy_whole
from carsim.recording.library import Library
from carsim.recording.run import Run
from carsim.recording.stored_appearance import StoredMaterial
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.recording.verify import verify
from carsim.world import shapes
from carsim.world.course import TrackCourse
from carsim.world.gym import Appearance, Gym, Piece, Spawn
from carsim.world.gym_file import load_gym
from carsim.world.meshes import moved
from tests.recording.drives import FAST, disk_full_at, drive_on

TEXTURE_BYTES = 400 * 300 * 4


def level(seed=0):
    """Two tiles that share a texture of noise, and a hidden one with vertex colours."""
    random, tile = np.random.default_rng(seed), shapes.plane(400, 400)
    count = len(tile.vertices)
    uvs, normals, colors = (random.random((count, n), np.float32) for n in (2, 3, 4))
    image = TextureImage(random.integers(0, 256, (300, 400, 4), np.uint8), smooth=False)
    road = Appearance(Material("Road", (1.0, 0.5, 0.25, 1.0), image, 0.5, True, True), normals, uvs)
    pieces = [Piece("mesh", moved(replace(tile, appearance=road), (x, 0, 0))) for x in (0, 400)]
    hidden = replace(moved(tile, (800, 0, 0)), appearance=Appearance(colors=colors))
    points = np.array([(0.0, 0, 0), (50, 0, 0), (50, 50, 1)])
    gaps = np.array([False, True, False])
    course = TrackCourse(points, np.eye(3), np.array([8.0, 9, 10]), gaps, True, (0.0, 60.0))
    return Gym(f"level-{seed}", (*pieces, Piece("mesh", hidden, visible=False)), course=course)


def attempts(target, gym, count=1, ticks=20):
    with Simulation(gym, start=FAST) as sim, Drive(sim, record=target) as drive:
        for _ in range(count):
            drive_on(drive, ticks)
            sim.restart()


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def assert_whole(path, gym):
    with Run(path) as run:
        assert pack_gym(run.gym_at(0)) == pack_gym(gym)
        assert not run.problems and verify(run).differs_at is None


def test_a_stored_level_has_its_materials_textures_and_course():
    gym = level()
    stored = read_gym(data := pack_gym(gym))
    assert len(data) < 1.1 * TEXTURE_BYTES
    assert [piece.visible for piece in stored.pieces] == [True, True, False]
    assert all(map(np.array_equal, vars(stored.course).values(), vars(gym.course).values()))
    ours, theirs = ([piece.mesh.appearance for piece in each.pieces] for each in (stored, gym))
    assert ours[0] is ours[1]
    for one, other in zip(ours, theirs, strict=True):
        assert vars(one.material) == vars(other.material) | {"texture": one.material.texture}
        for name in ("normals", "uvs", "colors"):
            assert np.array_equal(getattr(one, name), getattr(other, name))
    images = (vars(looks[0].material.texture).values() for looks in (ours, theirs))
    assert all(map(np.array_equal, *images))
    assert [f.name for f in fields(StoredMaterial)] == [f.name for f in fields(Material)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (b'"texture":0', b'"texture":7'),
        (b'"material":1', b'"material":5'),
        (b'"meshes":[2]', b'"meshes":[9]'),
        (b'"uvs":true', b'"xyz":true'),
        (b'"height":300', b'"height":900'),
        (b"[0.0,60.0]", b"[60.0,0.0]"),
        (b"[0.0,60.0]", b"[0.0,6e90]"),
    ],
)
def test_a_level_that_doesnt_fit_together_is_refused(right, wrong):
    data = pack_gym(level())
    assert right in data
    with pytest.raises(ValueError, match=r"missing|fit|cut short|out of range"):
        read_gym(data.replace(right, wrong, 1))


def test_the_library_stores_a_level_once_for_all_attempts_drives_and_edits():
    library, gym = Library(), level()
    attempts(library, gym, 3)
    edited = replace(level(), spawns=(Spawn("pit", (5.0, 5.0, 0.0)),), pieces=level().pieces[:2])
    attempts(library, edited)
    assert len(library.entries()) == 4
    assert TEXTURE_BYTES < size(library.folder) < 1.3 * TEXTURE_BYTES
    assert_whole(library.entries()[1].path, gym)
    assert_whole(library.find("last"), edited)


def test_a_named_file_holds_its_level_once_however_often_it_is_reloaded(tmp_path):
    with Simulation(level(), start=FAST) as sim, Drive(sim, record=tmp_path / "a.mcap") as drive:
        for _ in range(3):
            drive_on(drive, 10)
            sim.set_gym(level())
    assert size(tmp_path) < 1.2 * TEXTURE_BYTES and not Library().folder.exists()
    assert_whole(tmp_path / "a.mcap", level())


def test_an_array_that_is_too_large_for_one_chunk_is_stored_in_several(tmp_path, monkeypatch):
    monkeypatch.setattr(gym_parts, "LARGEST_PART_BYTES", 100_001)
    monkeypatch.setattr(chunks, "MAX_CHUNK_BYTES", 110_000)
    attempts(tmp_path / "a.mcap", level())
    assert_whole(tmp_path / "a.mcap", level())


def test_a_run_on_a_built_in_track_needs_no_library(tmp_path):
    attempts(library := Library(), gym := load_gym("kart-track"))
    path = shutil.copy(library.find("last"), tmp_path / "a.mcap")
    shutil.rmtree(library.folder)
    assert path.stat().st_size < 60_000
    assert_whole(path, gym)


def test_a_run_is_copied_out_with_its_level_and_says_when_it_lacks_it(tmp_path):
    attempts(library := Library(), level())
    plain, mended = (shutil.copy(library.find("last"), tmp_path / f"{n}.mcap") for n in "ab")
    assert_whole(plain, level())
    copy_whole(library.find("last"), tmp_path / "whole.mcap")
    copy_whole(mended, mended)
    library.folder.rename(tmp_path / "backup")
    for path in (tmp_path / "whole.mcap", mended, *(tmp_path / "backup").glob("*.mcap")):
        assert_whole(path, level())
    with Run(plain) as run:
        assert "lacks its level" in run.problems[0] and not run.gym_at(0).pieces
    with pytest.raises(InputError, match="lacks its level"):
        copy_whole(plain, plain)


def test_a_level_is_pruned_with_its_last_run_and_stays_with_a_kept_one(monkeypatch):
    library = Library()
    for seed in range(3):
        attempts(library, replace(level(seed), name="edited"), 2, ticks=20 + 10 * seed)
    kept, *_, newest = library.entries()
    library.keep(kept.path)
    library.set_limit(0)
    monkeypatch.setattr(shared_files, "JUST_STORED_S", -1)
    library.prune()
    assert 2 * TEXTURE_BYTES < size(library.folder) < 2.3 * TEXTURE_BYTES
    assert_whole(kept.path, replace(level(0), name="edited"))
    assert_whole(newest.path, replace(level(2), name="edited"))


def test_a_level_that_is_deleted_or_damaged_is_stored_again_by_the_next_attempt():
    library = Library()
    with Simulation(level(), start=FAST) as sim, Drive(sim, record=library) as drive:
        shutil.rmtree(library.folder)  # while the car stands
        drive_on(drive, 20)
    assert_whole(first := library.find("last"), level())
    part = max((library.folder / "gyms").iterdir(), key=lambda path: path.stat().st_size)
    part.write_bytes(part.read_bytes()[:-9] + b"no pixels")
    with Run(first) as run, pytest.raises(InputError, match="damaged: its gym"):
        run.gym_at(0)
    attempts(library, level())
    assert_whole(first, level())


def test_a_run_that_is_still_being_written_holds_on_to_its_level(monkeypatch):
    library = Library()
    with Simulation(level(), start=FAST) as sim, Drive(sim, record=library) as drive:
        drive_on(drive, 70)
        library.set_limit(0)
        monkeypatch.setattr(shared_files, "JUST_STORED_S", -1)
        library.prune()
    assert_whole(library.find("last"), level())


def test_a_disk_with_no_room_for_the_level_costs_one_warning_and_leaves_nothing():
    library, told = Library(), []
    with (
        disk_full_at(TEXTURE_BYTES // 2),
        Simulation(level(), start=FAST) as sim,
        Drive(sim, record=library, warn=told.append) as drive,
    ):
        drive_on(drive, 70)
    assert len(told) == 1 and "cannot record" in told[0]
    assert not library.entries() and size(library.folder) < 5000

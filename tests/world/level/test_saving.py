"""The cache, and reloading."""

import os
import pickle

import pytest

from carsim import Simulation
from carsim.errors import CarsimWarning, InputError
from carsim.play.gym_switcher import GymSwitcher
from carsim.world.gym_file import load_gym
from carsim.world.level import building, cache
from tests.meshes.models import picture, save_textured
from tests.world.level.levels import mesh_piece, slab, textured, y_up

pytestmark = pytest.mark.filterwarnings("ignore::carsim.errors.CarsimNote")


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(cache, "MIN_BYTES", 0)
    return lambda: sorted((tmp_path / "cache/levels").iterdir())


def floor(z):
    return y_up(slab(0, 0, 40, 40, z)[0]).astype("f4").tobytes()


@pytest.fixture
def level(tmp_path):
    file = textured("Road", "map.png", alphaMode="MASK")
    file["buffers"][1]["uri"] = "floor.bin"
    (tmp_path / "floor.bin").write_bytes(floor(0))
    (tmp_path / "map.png").write_bytes(picture((255, 0, 0), "BMP"))
    file.add("UCX_Hut", "Sand", slab(50, 0, 9, 9), COLOR_0=[[1, 0, 0]] * 4, NORMAL=[[0, 0, 1]] * 4)
    return file.write(tmp_path / "level.gltf")


def plain(value):
    if hasattr(value, "tolist"):
        return value.dtype.str, value.tolist()
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return {k: plain(v) for k, v in vars(value).items()} if hasattr(value, "__dict__") else value


def first_pixel(gym):
    return gym.pieces[0].mesh.appearance.material.texture.pixels[0, 0, :3].tolist()


def test_a_level_from_the_cache_is_the_same_and_is_not_built_again(level, monkeypatch):
    built = load_gym(level)
    monkeypatch.delattr(building, "build_level")
    assert plain(load_gym(level)) == plain(built)


def test_a_changed_file_is_read_again_even_with_the_same_size_and_time(level, entries):
    load_gym(level)
    for name, data in (("floor.bin", floor(2)), ("map.png", picture((0, 255, 0), "BMP"))):
        before = (level.parent / name).stat()
        (level.parent / name).write_bytes(data)
        os.utime(level.parent / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        gym = load_gym(level)
        assert gym.pieces[0].mesh.vertices[0, 2] == 2
    assert (first_pixel(gym), len(entries())) == ([0, 255, 0], 1)


def test_other_keys_are_another_entry_and_old_entries_make_room(level, read, entries, monkeypatch):
    assert read(mesh_piece("level.gltf")).pieces[0].mesh.vertices.max() == 20
    (old,) = entries()
    os.utime(old, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", 1.5 * old.stat().st_size)
    assert read(mesh_piece("level.gltf", "scale = 2")).pieces[0].mesh.vertices.max() == 40
    assert len(entries()) == 1 and not old.exists()


def test_a_damaged_or_unwritable_cache_costs_only_time(level, entries):
    built = plain(load_gym(level))
    (entry,) = entries()
    whole = entry.read_bytes()
    for data in (whole[:-99], whole[:140] + b"\7" * 8 + whole[148:], pickle.dumps(built)):
        entry.write_bytes(data)
        assert plain(load_gym(level)) == built
    entry.unlink()
    entry.parent.rmdir()
    entry.parent.touch()
    assert plain(load_gym(level)) == built


def reloads(switcher):
    return any(switcher.reload_if_saved() for _ in range(3))


def test_saving_a_buffer_or_a_texture_reloads_and_a_fault_keeps_the_gym(level):
    with Simulation(level) as sim:
        switcher = GymSwitcher(sim)
        assert not reloads(switcher)
        (level.parent / "floor.bin").write_bytes(floor(-1) + bytes(4))
        assert reloads(switcher) and sim.ray((0, 0, 9), (0, 0, -1), 99).distance_m == 10
        (level.parent / "map.png").unlink()
        with pytest.warns(CarsimWarning):
            assert reloads(switcher) and "map.png" in switcher.notes[0]
        (level.parent / "map.png").write_bytes(picture((0, 0, 255)))
        assert reloads(switcher) and (first_pixel(sim.gym), switcher.notes) == ([0, 0, 255], [])
        (level.parent / "floor.bin").write_bytes(b"")
        with pytest.raises(InputError, match="cut short"):
            reloads(switcher)
        assert first_pixel(sim.gym) == [0, 0, 255]


def test_saving_an_mtl_reloads(tmp_path):
    with Simulation(save_textured(tmp_path / "a.obj")) as sim:
        switcher = GymSwitcher(sim)
        (tmp_path / "car.mtl").write_text("newmtl Paint\nKd 0 1 0\n")
        assert reloads(switcher)
        assert sim.gym.pieces[0].mesh.appearance.material.color == (0, 1, 0, 1)


def test_a_texture_is_no_part_of_a_gyms_hash_but_its_shape_is(level):
    digest = load_gym(level).digest
    (level.parent / "map.png").write_bytes(picture((0, 0, 255)))
    assert load_gym(level).digest == digest
    (level.parent / "floor.bin").write_bytes(floor(1))
    assert load_gym(level).digest != digest

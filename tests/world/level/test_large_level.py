import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Simulation
from carsim.sim import ground_patches, terrain
from carsim.sim.bullet_world import BulletWorld
from carsim.sim.start import Start
from tests.world.level.levels import LevelFile, grid, mesh_piece


def tumbling(x):
    return Start(at=(x, 0, 2), rpy=(150, 30, 0), velocity=(20, 0, -6), spin=(0, 200, 0))


def after(sim, ticks):
    for _ in range(ticks):
        sim.step(Controls())
    return sim


@pytest.fixture
def gym(read, tmp_path, monkeypatch):
    """Its triangles are in no order."""
    monkeypatch.setattr(ground_patches, "MIN_TRIANGLES", 1000)
    monkeypatch.setattr(ground_patches, "PATCH_TRIANGLES", 16)
    monkeypatch.setattr(terrain, "MAX_SPARE_PATCHES", 0)
    x, y = np.meshgrid(np.arange(0, 200, 2.0), np.arange(-20, 21, 2.0), indexing="ij")
    vertices, faces = grid(np.dstack([x, y, 0 * x]))
    shuffled = np.random.default_rng(0).permutation(faces)
    LevelFile().add("Floor", None, (vertices, shuffled)).write(tmp_path / "a.gltf")
    return read(mesh_piece("a.gltf"))


def test_a_hull_bounces_as_it_would_if_pybullet_held_all_of_the_level(gym, monkeypatch):
    held, add = [], BulletWorld.add_ground

    def counting(world, key, triangles):
        add(world, key, triangles)
        held.append(len(world.loaded))

    def spins():
        found = []
        with Simulation(gym) as sim:
            for x in range(10, 190, 30):
                sim.restart(tumbling(x))
                found.append(after(sim, 30).cars[0]["spin"].copy())
        return found

    monkeypatch.setattr(BulletWorld, "add_ground", counting)
    in_patches = spins()
    assert max(held) < len(held)  # Some were dropped.
    monkeypatch.setattr(ground_patches, "MIN_TRIANGLES", 10**9)
    assert np.array(in_patches) == approx(np.array(spins()), abs=0.2)
    assert np.abs(in_patches[0] - np.radians((0, 200, 0))).max() > 2


def test_a_restore_repeats_a_crash_whichever_patches_are_loaded(gym):
    with Simulation(gym, start=tumbling(5)) as sim, Simulation(gym) as fresh:
        middle = after(sim, 40).snapshot()
        end = after(sim, 200).digest()
        for each in (sim, fresh):
            each.restore(middle)
            assert after(each, 200).digest() == end

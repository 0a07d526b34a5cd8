import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from math import dist

import numpy as np
import pytest
from pytest import approx

from carsim.world.gym_file import built_in_gyms, load_gym
from carsim.world.road.road import Road
from tests.world.geometry import ground_under, gyms_with_gravity


@pytest.fixture(scope="module", params=built_in_gyms())
def gym(request):
    return load_gym(request.param)


def surface_under(gym, x, y):
    return gym.surfaces[ground_under(gym, x, y, 0)[1].surface].name


def spawn_of(gym, name):
    return next(spawn for spawn in gym.spawns if spawn.name == name)


def test_a_gym_is_described_and_light_enough_for_software_drawing(gym):
    assert gym.description.endswith(".")
    assert sum(len(piece.mesh.faces) for piece in gym.pieces) <= 25_000


@pytest.mark.parametrize("gym", gyms_with_gravity(), indirect=True)
def test_every_spawn_and_waypoint_is_on_the_ground(gym):
    if gym.road:
        road = Road(gym.road, gym.surfaces, 0)
        gym = replace(gym, pieces=(*road.pieces(-1), *road.pieces(0)))
    for spawn in gym.spawns:
        assert ground_under(gym, *spawn.position)[0] == approx(spawn.position[2], abs=0.002), spawn
    for point in gym.waypoints:
        assert ground_under(gym, *point)[0] == approx(point[2], abs=0.2), point


@pytest.mark.parametrize("name", ["handling", "playground"])
def test_the_waypoints_close_into_a_lap_that_passes_the_first_spawn(name):
    gym = load_gym(name)
    legs = [dist(*leg) for leg in pairwise(gym.waypoints + gym.waypoints[:1])]
    assert 5 < min(legs) < max(legs) < 100
    assert min(dist(point, gym.spawns[0].position) for point in gym.waypoints) < 10


def test_flat_is_level_asphalt_ten_kilometres_across_around_its_spawn():
    flat = load_gym("flat")
    assert (flat.spawns[0].position, flat.spawns[0].yaw_deg) == ((0, 0, 0), 0)
    assert not any(piece.mesh.vertices[:, 2].any() for piece in flat.pieces)
    assert {surface_under(flat, x, y) for x in (-5e3, 5e3) for y in (-5e3, 5e3)} == {"asphalt"}


@pytest.mark.parametrize("angle_deg", [5, 10, 15, 20, 30, 45])
def test_a_ramps_spawn_faces_a_ramp_of_the_angle_in_its_name(angle_deg):
    ramps = load_gym("ramps")
    _, y, _ = spawn_of(ramps, f"ramp-{angle_deg}").position
    ahead = next(
        piece for x in range(5, 99, 5) if (piece := ground_under(ramps, x, y, 9)[1]).kind == "ramp"
    )
    rising = ahead.mesh.normals[:, 0].min()
    assert np.degrees(np.arcsin(-rising)) == approx(angle_deg)


def test_the_surfaces_lie_where_their_spawns_say():
    gym = load_gym("surfaces")
    for name in ("asphalt", "dirt", "ice", "bumpy"):
        assert surface_under(gym, *spawn_of(gym, name).position[:2]) == name
    _, y, _ = spawn_of(gym, "split").position
    assert [surface_under(gym, 100, y + side) for side in (0.8, -0.8)] == ["ice", "asphalt"]
    _, y, _ = spawn_of(gym, "in-turn").position
    in_turn = [surface_under(gym, x, y) for x in (20, 70, 120, 170)]
    assert in_turn == ["asphalt", "dirt", "ice", "bumpy"]


def test_loading_the_built_in_gyms_imports_no_slow_library():
    script = (
        "import sys; from carsim.world.gym_file import built_in_gyms, load_gym;"
        "[load_gym(name) for name in built_in_gyms()];"
        "print(sorted({'trimesh', 'PIL', 'scipy', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim import Controls, Simulation
from carsim.sim.start import Start
from carsim.world.gym import Mesh
from carsim.world.gym_file import pieces_as_first_released
from carsim.world.level.smoothing import smoothed
from tests.world.geometry import degrees_between, face_normals
from tests.world.level.levels import LevelFile, grid, mesh_piece, slab, strip, swept, unshared


def felt(shape, stored=None, groups=None):
    vertices, faces = np.array(shape[0], float), np.array(shape[1], np.int32)
    stored = np.array(0 * vertices if stored is None else stored, np.float32)
    groups = np.array(0 * faces[:, 0] if groups is None else groups, np.int32)
    result = smoothed(vertices, stored, faces, groups)
    return Mesh(vertices[result.sources], result.normals, result.faces)


def leans_deg(mesh):
    """Of each corner, from its face."""
    return degrees_between(mesh.normals[mesh.faces], face_normals(mesh)[:, None])


def largest_step_deg(mesh):
    """Between two normals in one place."""
    places = np.unique(mesh.vertices.round(6) + 0.0, axis=0, return_inverse=True)[1]
    same = places[:, None] == places
    return (degrees_between(mesh.normals[:, None], mesh.normals) * same).max()


def arc(step_deg, radius=20.0, to_deg=90):
    angles = np.radians(np.arange(0, to_deg + 1e-9, step_deg))
    return np.column_stack([radius * np.sin(angles), radius * (1 - np.cos(angles))])


def towards_axis(vertices, radius=20.0):
    return ((0, 0, radius) - vertices * (1, 0, 1)) / radius


@pytest.mark.parametrize("form", [tuple, unshared])
@pytest.mark.parametrize(("step_deg", "radius"), [(5, 200), (10, 20), (15, 2), (22.5, 20)])
def test_a_coarse_curve_is_felt_without_steps_and_as_the_true_one(form, step_deg, radius):
    mesh = felt(form(swept([(-100, 0), *arc(step_deg, radius)])))
    assert largest_step_deg(mesh) < 1e-3
    on_curve = mesh.vertices[:, 0] >= 0
    errors = degrees_between(mesh.normals, towards_axis(mesh.vertices, radius))[on_curve]
    before_last = mesh.vertices[on_curve, 2] < arc(step_deg, radius)[-2, 1] - 1e-6
    assert errors[before_last].max() < 0.01
    assert errors.max() < step_deg / 2 + 0.01


@pytest.mark.parametrize("step_deg", [10, 30, 45])
def test_the_files_true_normals_are_felt_to_the_end_of_a_curve(step_deg):
    shape = swept(arc(step_deg))
    mesh = felt(shape, towards_axis(shape[0]))
    assert degrees_between(mesh.normals, towards_axis(mesh.vertices)).max() < 0.01


@pytest.mark.parametrize("shaded", [False, True])
@pytest.mark.parametrize(
    "profile",
    [
        [(-50, 0), (0, 0), (12, 3), (20, 3)],
        [(-5, 0), (0, 0), (12, 1)],
        [(-30, 0), (0, 0), (0.01, 0.2), (30, 0.2)],
        [(-10.2, -0.1), (-10, 0), (10, 0), (10.2, -0.1)],
    ],
    ids=["ramp", "gentle ramp", "kerb", "bevelled platform"],
)
def test_planes_stay_flat_up_to_their_edges_even_if_the_file_shades_them_round(profile, shaded):
    vertices, faces = swept(profile)
    normals = np.zeros_like(vertices)
    np.add.at(normals, faces, face_normals(Mesh(vertices, None, faces))[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    assert leans_deg(felt((vertices, faces), normals * shaded)).max() < 1e-4


def test_a_banked_turn_is_round_along_its_length_and_keeps_its_angle_beside_the_infield():
    turn = np.radians(np.arange(0, 361, 15))[:, None]
    rings = [(0.01, 0), (40, 0), (52, 12 * np.tan(np.radians(20)))]
    points = [np.hstack([r * np.cos(turn), r * np.sin(turn), 0 * turn + z]) for r, z in rings]
    mesh = felt(grid(points))
    on_bank = face_normals(mesh)[:, 2] < 0.99
    corners, normals = mesh.vertices[mesh.faces[on_bank]], mesh.normals[mesh.faces[on_bank]]
    assert np.degrees(np.arccos(normals[..., 2])) == approx(20, abs=0.1)
    assert degrees_between(normals * (1, 1, 0), corners * (-1, -1, 0)).max() < 1
    assert leans_deg(mesh)[~on_bank].max() < 1e-4


def test_a_road_that_twists_into_a_bank_has_no_steps():
    x = np.arange(0, 101, 10.0)
    mesh = felt(
        strip(np.column_stack([x, 0 * x + 6, x / 20]), np.column_stack([x, 0 * x - 6, 0 * x]))
    )
    assert largest_step_deg(mesh) < 1e-3


def test_a_border_between_two_materials_stays_an_edge():
    shape = swept(arc(15))
    groups = np.arange(len(shape[1])) >= 6
    assert largest_step_deg(felt(shape, groups=groups)) == approx(15, abs=0.01)


def test_a_fan_of_very_many_faces_stays_flat():
    turn = np.linspace(0, 2 * np.pi, 20_001)
    vertices = np.vstack([(0, 0, 0), np.column_stack([np.cos(turn), np.sin(turn), 0 * turn]) * 500])
    rim = np.arange(1, 20_001)
    assert (felt((vertices, np.column_stack([0 * rim, rim, rim + 1]))).normals == (0, 0, 1)).all()


@given(seed=st.integers(0, 10**6), count=st.integers(3, 12), shaded=st.booleans())
def test_any_faces_keep_their_corners_and_get_unit_normals_near_their_own(seed, count, shaded):
    rng = np.random.default_rng(seed)
    vertices = rng.integers(-3, 4, (count, 3)) * (1.0, 1.0, 0.2)
    faces, stored = rng.integers(0, count, (30, 3)), rng.normal(size=(count, 3))
    mesh = felt((vertices, faces), shaded * stored / np.linalg.norm(stored, axis=1, keepdims=True))
    a, b, c = vertices[faces].transpose(1, 0, 2)
    has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9
    assert np.array_equal(mesh.vertices[mesh.faces], vertices[faces[has_area]])
    assert np.linalg.norm(mesh.normals, axis=1) == approx(np.ones(len(mesh.normals)))
    assert leans_deg(mesh).max(initial=0) < 75


def test_a_car_meets_no_step_in_the_normal_on_a_coarse_curve_and_rests_beside_it(read, tmp_path):
    level = LevelFile().add("Pipe", "Concrete", unshared(swept([(-60, 0), *arc(10, 40, 60)], 20)))
    level.add("Far", "Grass", slab(500, 0, 10, 10)).write(tmp_path / "a.gltf")
    with Simulation(read(mesh_piece("a.gltf")), start=Start(at=(-4, 0, 0.6))) as sim:
        hits = [sim.ray((x, 1, 50), (0, 0, -1), 100) for x in np.arange(-5, 25, 0.1)]
        normals = np.array([hit.normal for hit in hits])
        assert degrees_between(normals[1:], normals[:-1]).max() < 0.25
        for _ in range(120):
            sim.step(Controls())
        assert sim.state.x_m == approx(-4, abs=1e-3)


def test_a_lap_of_a_coarse_bank_has_a_fraction_of_the_jolts_of_flat_triangles(read, tmp_path):
    turn = np.radians(np.arange(0, 361, 7.5))[:, None]
    rings = [
        np.hstack([r * np.cos(turn), r * np.sin(turn), 0 * turn + z])
        for r, z in ((50, 0), (70, 11.5))
    ]
    LevelFile().add("Bank", None, unshared(grid(rings))).write(tmp_path / "a.gltf")
    smooth = read(mesh_piece("a.gltf"))

    def jolts(gym):
        velocities, start = [], Start(at=(60, 0, 6.5), rpy=(-30, 0, 90), velocity=(0, 25, 0))
        with Simulation(gym, start=start) as sim:
            for _ in range(500):
                car = sim.state
                wide_m = np.hypot(car.x_m, car.y_m) - 60
                turn_deg = (
                    np.degrees(np.arctan2(car.y_m, car.x_m)) + 270 - car.yaw_deg
                ) % 360 - 180
                steer = -0.25 - 0.06 * (turn_deg + wide_m)
                sim.step(Controls(throttle=float(car.speed_mps < 25) * 0.3, steer=steer))
                velocities.append(sim.cars[0]["velocity"][2])
        assert abs(wide_m) < 5
        return np.diff(velocities[240:], 2).std()

    assert jolts(smooth) < jolts(replace(smooth, pieces=pieces_as_first_released(smooth))) / 4

import numpy as np
import pybullet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.car.size import STANDARD
from carsim.vector import axes_of
from carsim.world.gym import Gym, Mesh, Piece
from carsim.world.gym_file import load_gym
from tests.collision.courses import depth_m, log


def test_rays_agree_with_pybullets():
    gym, random = load_gym("playground"), np.random.default_rng(1)
    solid = [piece.mesh for piece in gym.pieces if piece.solid]
    corners = np.concatenate([mesh.vertices[mesh.faces] for mesh in solid])
    ends = corners[random.integers(len(corners), size=2000)].mean(axis=1)
    origins = ends + random.normal(0, 8, ends.shape)
    ends = ends + random.normal(0, 1, ends.shape)
    client, flat = pybullet.connect(pybullet.DIRECT), corners.reshape(-1, 3)
    shape = pybullet.createCollisionShape(
        pybullet.GEOM_MESH, vertices=flat.tolist(), indices=range(len(flat)), physicsClientId=client
    )
    pybullet.createMultiBody(0, shape, physicsClientId=client)
    theirs = pybullet.rayTestBatch(origins.tolist(), ends.tolist(), physicsClientId=client)
    pybullet.disconnect(client)
    lengths = np.linalg.norm(ends - origins, axis=1)
    with Simulation(gym) as sim:
        hits = [sim.ray(a, b - a, n) for a, b, n in zip(origins, ends, lengths, strict=True)]
    ours = [hit.distance_m / n if hit else 1 for hit, n in zip(hits, lengths, strict=True)]
    assert sum(hit is not None for hit in hits) > 1000
    # PyBullet's triangles reach a little past their edges, so a few rays that graze one differ.
    assert np.mean(np.abs(np.subtract(ours, [hit[2] for hit in theirs])) < 1e-6) > 0.995


def sheet(cells=24, size_m=240):
    """One layer of triangles at z = 0."""
    line = np.linspace(-size_m / 2, size_m / 2, cells + 1)
    vertices = np.array([(x, y, 0) for x in line for y in line])
    corner = np.array([i * (cells + 1) + j for i in range(cells) for j in range(cells)])[:, None]
    faces = np.concatenate(
        [corner + np.array([0, cells + 1, 1]), corner + np.array([1, cells + 1, cells + 2])]
    )
    normals = np.tile([0.0, 0, 1], (len(vertices), 1))
    return Gym("sheet", (Piece("mesh", Mesh(vertices, normals, faces.astype(np.int32))),))


@pytest.fixture(scope="module", params=[240, 20])
def on_a_sheet(request):
    with Simulation(sheet(size_m=request.param)) as sim:
        yield sim


angles = st.sampled_from([0, 90, 180]) | st.floats(-180, 180)


@settings(max_examples=200)
@given(st.tuples(angles, angles, angles), st.floats(3, 3.5), st.floats(0, 20), angles)
def test_no_attitude_falls_through_a_thin_mesh_at_60_mps(on_a_sheet, rpy, height, across, spin):
    on_a_sheet.restart(Start(None, (-3, 0, height), rpy, (across, 0, -60), (spin, spin, 0)))
    for _ in range(40):
        on_a_sheet.step()
        assert on_a_sheet.state.z_m > 0.15 or on_a_sheet.state.x_m > 8


def test_a_car_on_its_roof_slides_over_a_mesh_without_snagging():
    with Simulation(sheet(80)) as sim:
        for yaw in range(0, 180, 20):
            sim.restart(Start(at=(-100, yaw / 10, 0.91), rpy=(180, 0, yaw), velocity=(40, 1, 0)))
            assert log(sim, 2)["position"][:, 2].max() < 1.1
            assert 28 < sim.state.speed_mps < 34


def gym_of(tmp_path, *boxes):
    path = tmp_path / "boxes.toml"
    pieces = [f'[[piece]]\ntype = "box"\nposition = {at}\nsize = {size}\n' for at, size in boxes]
    path.write_text("".join(pieces))
    return path


def compressions(sim, seconds):
    rows = []
    for _ in range(round(seconds * 120)):
        sim.step()
        rows.append(sim.cars["wheels"]["compression_m"][0].copy())
    return np.array(rows)


def test_a_wheel_dips_into_a_narrow_gap_only_as_far_as_its_rim_allows(tmp_path):
    gym = gym_of(tmp_path, ([-7, 0, -1], [20, 20, 2]), ([13.2, 0, -1], [20, 20, 2]))
    with Simulation(gym, start=Start(velocity=(3, 0, 0))) as sim:
        front = compressions(sim, 1)[:, 0]
    dip_m = STANDARD.wheel_radius_m - np.sqrt(STANDARD.wheel_radius_m**2 - 0.1**2)
    assert front[0] - front.min() == approx(dip_m, abs=0.006)


def test_a_wheel_does_not_drop_into_a_slot_that_runs_along_it(tmp_path):
    gym = gym_of(
        tmp_path,
        ([-7, 0, -1], [20, 20, 2]),
        ([23, 5.85, -1], [40, 10, 2]),
        ([23, -4.25, -1], [40, 10, 2]),
    )
    with Simulation(gym, start=Start(velocity=(10, 0, 0))) as sim:
        assert compressions(sim, 2).min() > 0.06


@pytest.mark.parametrize("speed_mps", [3, 30])
def test_a_wheel_rolls_up_a_kerb(tmp_path, speed_mps):
    gym = gym_of(tmp_path, ([0, 0, -1], [200, 20, 2]), ([53, 0, 0], [100, 20, 0.24]))
    with Simulation(gym, start=Start(velocity=(speed_mps, 0, 0))) as sim:
        front = compressions(sim, 2)[:, 0]
        assert sim.state.fl_ground_z_m == approx(0.12)
        speed_on_top_mps = sim.state.speed_mps
        sim.restart(Start(at=(-90, 0, 0.513), velocity=(speed_mps, 0, 0)))
        compressions(sim, 2)
        lost_jpkg = (sim.state.speed_mps**2 - speed_on_top_mps**2) / 2
    assert (
        0.9 * 9.81 * 0.12 < lost_jpkg < 2.2 * 9.81 * 0.12
    )  # the height, and what the dampers take
    assert speed_mps > 3 or np.diff(front).max() < 0.04


@pytest.mark.parametrize("yaw_deg", [0, 20, 90])
def test_a_ledges_edge_holds_the_car_and_stays_out_of_it(tmp_path, yaw_deg):
    gym = tmp_path / "ridge.toml"
    gym.write_text('[[piece]]\ntype = "box"\nsize = [60, 4, 4]\nrotation_deg = [45, 0, 0]')
    start = Start(at=(0, 0, 3.6), rpy=(0, 0, yaw_deg), velocity=(5, 0, -3))
    with Simulation(gym, start=start) as sim:
        edge_m, cars = sim.gym.pieces[0].mesh.vertices[:, 2].max(), log(sim, 0.3)
        edge = np.array([(x, 0, edge_m) for x in np.linspace(-3, 5, 81)])
        assert cars["scraping"].any() and depth_m(sim, cars, edge) < 0.05


def test_a_wall_stops_the_car(tmp_path):
    gym = gym_of(tmp_path, ([0, 0, -1], [200, 20, 2]), ([20, 0, 2], [0.05, 20, 4]))
    with Simulation(gym, start=Start(velocity=(60, 0, 0))) as sim:
        for _ in range(240):
            sim.step(Controls(throttle=1))
        assert 15 < sim.state.x_m < 18.1
        assert sim.cars["impacts_mps"][0] > 50


LOW, TALL = {"body.height_m": 0.3}, {"body.height_m": 4.5, "body.mass_height_m": 2.5}


def lowest_m(sim):
    """The height of the hull's lowest point."""
    hull, car = sim.models["hull"][0], sim.cars[0]
    heights = hull["spheres"]["centre"] @ np.array(axes_of(car["orientation"]))[:, 2]
    return car["position"][2] + heights.min() - hull["rounding_m"]


@pytest.mark.parametrize("width_m", [0.12, 0.3, 1.8])
@pytest.mark.parametrize("roll_deg", [165, 180])
def test_an_overturned_car_that_is_lower_than_its_wheels_rests_on_its_roof(width_m, roll_deg):
    with Simulation(sheet(), overrides=LOW | {"body.width_m": width_m}) as sim:
        sim.restart(Start(at=(1, 2, 1), rpy=(roll_deg, 0, 0), velocity=(0, 0, -10)))
        assert not log(sim, 1.5)["grounded"].any()
        assert lowest_m(sim) == approx(0, abs=0.01)


@pytest.mark.parametrize("body", [{}, LOW, TALL], ids=["usual", "low", "tall"])
@pytest.mark.parametrize("width_m", [0.12, 1.8])
def test_a_corner_that_has_gone_through_the_ground_comes_back(body, width_m):
    with Simulation(sheet(), overrides=body | {"body.width_m": width_m}) as sim:
        sim.restart(Start(at=(1, 2, 9), rpy=(100, 0, 0)))
        sunk_m = lowest_m(sim) + 1.5 * sim.models["hull"]["rounding_m"][0]
        sim.restart(Start(at=(1, 2, 9 - sunk_m), rpy=(100, 0, 0)))
        assert log(sim, 0.3)["speed_mps"].max() < 3  # it is not thrown out
        assert lowest_m(sim) > -0.02

import numpy as np
import pytest

from carsim import Controls, Simulation, Start
from tests.props.yards import FLOOR, GAS, drive, places, prop, table, wall, yard

BRAKE = Controls(brake=1, handbrake=1)


def speeds(sim):
    return np.linalg.norm(sim.prop_states["velocity"], axis=1)


def test_a_wall_of_crates_stands_for_a_minute_whatever_brushes_past(tmp_path):
    with Simulation(
        yard(tmp_path, wall(9) + prop("ball", [10.02, 0, 3], bounce=0)),
        start=Start(at=(0, 5.98, 0.51), velocity=(15, 0, 0)),
    ) as sim:
        start = places(sim)[:50]
        drive(sim, 60)
        assert sim.prop_states["disturbed"].all()
        assert np.abs(places(sim)[:50] - start).max() < 0.01
        assert not sim.prop_states["moving"].any()


@pytest.mark.parametrize("speed", [4, 25, 80])
@pytest.mark.parametrize(
    ("kind", "size", "mass_kg"),
    [("box", 1, 20), ("box", 2, 3000), ("barrel", 1.2, 60), ("ball", 2, 5), ("cone", 1.4, 4)],
)
def test_a_car_passes_its_momentum_to_a_prop_and_adds_no_energy(
    tmp_path, kind, size, mass_kg, speed
):
    gym = yard(tmp_path, prop(kind, [4.5, 0, size / 2], mass_kg, size=[size] * 3))
    with Simulation(gym, start=Start(velocity=(speed, 0, 0))) as sim:
        car_kg, fastest = sim.tune.values["body.mass_kg"], 0.0
        for _ in range(round(120 * 3 / speed) + 3):
            sim.step()
            fastest = max(fastest, speeds(sim)[0])
            energy = car_kg * sim.state.speed_mps**2 + mass_kg * speeds(sim)[0] ** 2
            assert energy < 1.01 * car_kg * speed**2
            assert sim.props[0].position[0] > sim.state.x_m + 1.5
        shared = speed * car_kg / (car_kg + mass_kg)
        assert 0.6 * shared < fastest < 1.7 * shared
        assert sim.state.speed_mps < shared + 0.05 * speed
        assert sim.prop_states["impacts_mps"][0] > 0.5 * shared


def test_a_car_goes_through_a_wall_of_crates_and_all_come_to_rest_on_the_ground(tmp_path):
    with Simulation(yard(tmp_path, wall(9, 4, 3)), start=Start(velocity=(30, 0, 0))) as sim:
        start = places(sim)
        for tick in range(1000):
            sim.step(Controls(brake=tick > 120))
            assert speeds(sim).max() < 40
        assert sim.state.x_m > 30
        assert not sim.prop_states["moving"].any()
        assert (np.linalg.norm(places(sim) - start, axis=1) > 1).sum() >= 6
        assert places(sim)[:, 2].min() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("speed", [10, 80])
def test_a_crate_is_not_squeezed_through_a_thin_wall(tmp_path, speed):
    sheet = table("piece", "plane", [9, 0, 0], rotation_deg=[0, 90, 0], size=[200, 200])
    gym = yard(tmp_path, sheet + prop("box", [7, 0, 0.5], 5))
    with Simulation(gym, start=Start(velocity=(speed, 0, 0))) as sim:
        for _ in range(180):
            sim.step(GAS)
            assert sim.props[0].position[0] < 9
            assert sim.props[0].position[2] > 0
            assert speeds(sim)[0] < 2 * speed  # as from a perfect bounce


def test_a_near_miss_leaves_props_exactly_as_they_were(tmp_path):
    gym = yard(tmp_path, prop("cone", [9, 1.5, 0.45], 2))
    with Simulation(gym, start=Start(velocity=(80, 0, 0))) as sim:
        drive(sim, 0.3)
        assert not any(sim.moved_props)


def test_a_prop_falls_when_its_support_is_knocked_away(tmp_path):
    gym = yard(tmp_path, prop("box", [9, 0, 1], size=[1, 1, 2]) + prop("ball", [9, 0, 2.5], 2))
    with Simulation(gym, start=Start(velocity=(25, 0, 0))) as sim:
        assert not sim.props[1].moving
        drive(sim, 6)
        assert sim.props[1].position[2] < 0.6


@pytest.mark.parametrize("bounce", [0, 0.5, 0.9])
def test_a_ball_bounces_as_high_as_its_file_says(tmp_path, bounce):
    with Simulation(yard(tmp_path, prop("ball", [9, 0, 2.5], 500, bounce=bounce))) as sim:
        drive(sim, 0.7)
        heights = [sim.step() or sim.props[0].position[2] - 0.5 for _ in range(90)]
        assert max(heights) == pytest.approx(2 * bounce**2, abs=0.06)


@pytest.mark.parametrize(
    ("friction", "surface", "slides"),
    [(0.6, "asphalt", False), (0.2, "asphalt", True), (0.6, "ice", True)],
)
def test_friction_and_the_surface_decide_whether_a_crate_holds_on_a_slope(
    tmp_path, friction, surface, slides
):
    slope = table(
        "piece", "plane", [50, 0, 20], rotation_deg=[0, 20, 0], size=[30, 30], surface=surface
    )
    crate = prop("box", [50.171, 0, 20.47], rotation_deg=[0, 20, 0], friction=friction)
    with Simulation(yard(tmp_path, slope + crate)) as sim:
        drive(sim, 2)
        grip = friction * (0.15 if surface == "ice" else 1)
        expected = 0.5 * 9.81 * (0.342 - grip * 0.94) * 2**2 * 0.94 if slides else 0
        assert sim.props[0].position[0] - 50.171 == pytest.approx(expected, rel=0.1, abs=0.03)
        assert sim.props[0].moving == slides


def test_a_prop_that_falls_off_the_gym_is_put_to_rest(tmp_path):
    with Simulation(yard(tmp_path, prop("box", [2000, 0, 1], 500))) as sim:
        drive(sim, 5)
        assert not sim.props[0].moving
        assert -62 < sim.props[0].position[2] < -60


def test_on_a_road_a_prop_waits_for_the_car_and_then_lands(tmp_path):
    with Simulation(yard(tmp_path, "", "[road]\n")) as sim:
        x, y, z = sim.road.stations(600, 600)[0]["position"].tolist()
    with Simulation(yard(tmp_path, prop("box", [x, y, z + 2]), "[road]\n")) as sim:
        drive(sim, 1)
        assert sim.props[0].position[2] == z + 2
        sim.cars["road_m"] = 560
        sim.recover()
        drive(sim, 3, BRAKE)
        assert sim.props[0].position[2] == pytest.approx(z + 0.5, abs=0.1)
        assert not sim.props[0].moving


def test_a_slalom_cone_flies():
    with Simulation("handling", start=Start(at=(94, -70, 0.55), velocity=(25, 0, 0))) as sim:
        heights = [sim.step() or sim.props[0].position[2] for _ in range(120)]
        assert max(heights) > 2
        assert sim.state.speed_mps > 20


@pytest.mark.parametrize("car", ["arcade", "realistic"])
def test_the_playground_has_a_seesaw(car):
    with Simulation("playground", car, start=Start(at=(30, -52, 0.55), velocity=(4, 0, 0))) as sim:
        tilts, heights = [], []
        while sim.state.x_m < 50 and sim.tick < 900:
            sim.step(Controls(throttle=0.5 * (sim.state.speed_mps < 4)))
            tilts.append(np.degrees(2 * np.arcsin(sim.prop_states["orientation"][-1, 1])))
            heights.append(sim.state.z_m)
        assert sim.state.x_m >= 50
        assert min(tilts) < -7
        assert max(tilts) > 7
        assert 1.3 < max(heights) < 1.8


@pytest.mark.parametrize("mass_kg", [5, 300, 20_000])
def test_a_car_stands_still_on_a_slab_of_any_mass(tmp_path, mass_kg):
    gym = yard(tmp_path, prop("box", [0, 0, 0.25], mass_kg, size=[6, 4, 0.5]))
    with Simulation(gym, start=Start(at=(0, 0, 1.05))) as sim:
        drive(sim, 3, BRAKE)
        assert sim.cars["grounded"][0] == 4
        assert sim.cars["position"][0] == pytest.approx((0, 0, 1.01), abs=0.03)
        assert sim.props[0].position == pytest.approx((0, 0, 0.25), abs=0.03)


def test_wheels_push_a_raft_back_as_they_drive_along_it(tmp_path):
    raft = prop("box", [0, 0, 0.25], 4000, size=[30, 6, 0.5], friction=0)
    with Simulation(yard(tmp_path, raft), start=Start(at=(0, 0, 1.02))) as sim:
        drive(sim, 0.8, GAS)
        car_ns = sim.tune.values["body.mass_kg"] * sim.cars["velocity"][0, 0]
        assert car_ns > 3000
        assert 4000 * sim.props[0].velocity[0] == pytest.approx(-car_ns, rel=0.15)


def test_a_car_on_anothers_roof_is_not_airborne_and_weighs_on_it(tmp_path):
    with Simulation(yard(tmp_path, "", FLOOR), cars=2) as sim:
        height = sim.state.z_m
        sim.cars["position"][1] = sim.cars["position"][0] + (0, 0, 1.5)
        for _ in range(240):
            sim.step(BRAKE, BRAKE)
        assert sim.cars["position"][1, 2] > 1.3
        assert sim.cars["grounded"][1] >= 2
        assert sim.cars["air_s"][1] == 0
        assert sim.state.z_m < height - 0.04

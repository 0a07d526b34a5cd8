import numpy as np
import pytest

from carsim import Drive, Simulation, Start, make_driver
from carsim.drivers.steering.roam import Roam
from tests.drivers.steering.yards import PRESETS, Wanting, wall, watch, yard


def eastward(sim):
    return 20.0, 0.0


@pytest.mark.parametrize("car", PRESETS)
def test_it_drives_over_a_ramp_but_round_a_wall_in_the_same_place(tmp_path, car):
    ramp = 'type = "ramp"\nposition = [90, 0, 0]\nsize = [12, 20]\nback_m = 30'
    with Simulation(yard(tmp_path, ramp), car) as sim:
        over = watch(sim, 9, Wanting(eastward))["position"][:, 0]
    assert over[:, 2].max() > 3 and np.abs(over[:, 1]).max() < 1 and over[-1, 0] > 110
    with Simulation(yard(tmp_path, wall(96, 0, 12, 20)), car) as sim:
        around = watch(sim, 14, Wanting(eastward))[:, 0]
    assert around["position"][-1, 0] > 120 and around["impacts_mps"][-1] == 0


def test_a_ramp_is_a_wall_from_behind(tmp_path):
    ramp = 'type = "ramp"\nposition = [100, 0, 0]\nrotation_deg = [0, 0, 180]'
    with Simulation(yard(tmp_path, ramp)) as sim:
        end = watch(sim, 10, Wanting(eastward))[-1, 0]
    assert end["position"][0] > 120 and end["impacts_mps"] == end["jumps"] == 0


def test_it_brakes_in_a_dead_end_with_no_room_to_turn(tmp_path):
    alley = yard(tmp_path, wall(50, 4, 140, 1), wall(50, -4, 140, 1), wall(120, 0, 1, 9))
    with Simulation(alley) as sim:
        track = watch(sim, 14, Wanting(eastward))[:, 0]
    assert track["speed_mps"].max() > 15 and 110 < track["position"][:, 0].max() < 117.4


@pytest.mark.parametrize("car", PRESETS)
@pytest.mark.parametrize(
    ("width_m", "at", "yaw_deg"),
    [(30, (0, 0), 0), (30, (26, 11), 45), (12, (0, 0), 0), (12, (27, 0), 0), (7, (20, 0), 0)],
)
def test_roam_leaves_a_u_shaped_trap_without_being_put_back(tmp_path, car, width_m, at, yaw_deg):
    side_m = width_m / 2 + 0.5
    walls = wall(5, side_m, 50, 1), wall(5, -side_m, 50, 1), wall(30.5, 0, 1, width_m + 2)
    start = Start(at=(*at, 0.6), rpy=(0, 0, yaw_deg))
    with Simulation(yard(tmp_path, *walls), car, start=start) as sim:
        track = watch(sim, 40, make_driver("roam"))[:, 0]
    out = track[track["position"][:, 0] < -21]
    assert len(out) and out["resets"][0] == 0


@pytest.mark.slow
def test_roam_covers_more_ground_with_exploration_than_without():
    def cells(explores, seed):
        with Simulation("playground", seed=seed) as sim:
            track = watch(sim, 300, Roam(explores=explores))["position"][:, 0, :2]
        return len(np.unique(track // 40, axis=0))

    with_it, without = (sum(cells(each, seed) for seed in range(4)) for each in (True, False))
    assert with_it > 1.2 * without


@pytest.mark.parametrize("car", ["arcade", "realistic"])
def test_roam_does_not_drive_off_the_edge_of_a_small_gym(tmp_path, car):
    with Simulation(yard(tmp_path, size_m=120), car) as sim:
        track = watch(sim, 90, Roam())[:, 0]
    assert track["position"][:, 2].min() > 0 and track["distance_m"][-1] > 600


def test_on_its_roof_it_is_put_back_once():
    with Simulation("flat", start=Start(at=(0, 0, 1), rpy=(180, 0, 0))) as sim:
        end = watch(sim, 6, Roam())[-1, 0]
    assert end["resets"] == 1 and end["speed_mps"] > 5


@pytest.mark.parametrize("gym", ["playground", "road"])
def test_a_new_driver_carries_on_from_a_snapshot_exactly(gym):
    with Simulation(gym) as sim:
        first, second = Roam(), Roam()
        watch(sim, 12.3, first)
        moment = Drive(sim, driver=first).snapshot()
        ended = watch(sim, 10, first).tobytes()
        sim.restore(moment.sim)
        second.restore(moment.drivers[0][1])
        assert watch(sim, 10, second).tobytes() == ended

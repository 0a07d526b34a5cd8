import pytest
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.sim.state import CRASHES

FLOOR = '[[piece]]\ntype = "plane"\n'
FLYING = "[rules]\ngravity_mps2 = 0\nconstant_speed_mps = 20\ncrash_tilt_deg = 60\nceiling_m = 40\n"


def gym(tmp_path, text):
    (tmp_path / "rules.toml").write_text(text)
    return tmp_path / "rules.toml"


def test_checkpoints_count_in_their_order(tmp_path):
    points = "".join(f"[[checkpoint]]\nposition = [{x}, 0, 0]\n" for x in (60, 30, 90))
    with Simulation(gym(tmp_path, FLOOR + points)) as sim:
        while sim.state.x_m < 120:
            sim.step(Controls(throttle=1))
        assert (sim.state.checkpoints, sim.state.score) == (1, 1)
        while sim.state.x_m > 20:
            sim.step(Controls(throttle=-1))
        assert sim.state.checkpoints == 2


def test_constant_speed_follows_the_nose(tmp_path):
    with Simulation(gym(tmp_path, FLOOR + FLYING), start=Start(at=(0, 0, 20))) as sim:
        for _ in range(60):
            sim.step(Controls(air_yaw=0.5, brake=1))
        assert sim.state.yaw_deg > 20
        assert (sim.state.forward_mps, sim.state.z_m) == approx((20, 20), abs=0.01)


@pytest.mark.parametrize(
    ("rpy", "roll", "crash"),
    [((0, 0, 0), 1, "Tilted too far"), ((0, -30, 0), 0, "Hit the ceiling")],
)
def test_a_crash_by_the_rules_puts_the_car_back(tmp_path, rpy, roll, crash):
    with Simulation(gym(tmp_path, FLOOR + FLYING), start=Start(at=(0, 0, 20), rpy=rpy)) as sim:
        while not sim.state.crashed and sim.tick < 600:
            sim.step(Controls(air_roll=roll))
        assert CRASHES[sim.state.crashed] == crash
        sim.step()
        assert (sim.state.resets, sim.state.crashed, sim.state.z_m < 1) == (1, 0, True)


def test_a_tune_can_change_a_surface():
    with Simulation("surfaces", start=Start("ice"), overrides={"surface.ice.grip": 2}) as sim:
        sim.step()
        assert sim.state.grip == approx(12 * 0.15 * 2)


def test_a_listener_can_repeat_every_command_in_another_simulation():
    with Simulation("flat") as sim, Simulation("flat") as other, Simulation("road") as road:
        sim.on_command = lambda name, argument: getattr(other, name)(argument)
        mark = sim.snapshot()
        commands = [sim.recover, sim.put_back, lambda: sim.set("grip.bias", 0.2), sim.restart]
        for command in (*commands, lambda: sim.set_gym(road.gym), lambda: sim.restore(mark)):
            for _ in range(30):
                sim.step(Controls(throttle=1, steer=0.3))
                other.step(Controls(throttle=1, steer=0.3))
            before = sim.digest()
            command()
            assert before != sim.digest() == other.digest()

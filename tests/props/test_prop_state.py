"""Props are part of the state, in mid-tumble too."""

import random
from dataclasses import replace

import numpy as np
import pytest

from carsim import Controls, Simulation, Start
from carsim.play.drive import Drive
from carsim.play.look_ahead import LookAhead
from carsim.play.playback import Playback
from carsim.play.what_if import WhatIf
from carsim.recording.run import Run, simulation_at
from carsim.recording.verify import verify
from carsim.sim import prop_world
from tests.props.yards import FLOOR, GAS, JUMBLE, drive, places, prop, seesaw, yard

FAST = Start(velocity=(20, 0, 0))


def digests(sim, ticks):
    others = [GAS] * (len(sim.cars) - 1)
    return [sim.step(GAS, *others) or sim.digest() for _ in range(ticks)]


def ticks(run, count, controls=GAS):
    for _ in range(count):
        run.tick(controls)


@pytest.mark.parametrize(
    ("props", "floor", "cars"),
    [(JUMBLE, FLOOR, 3), (JUMBLE, "[road]\n", 1), (seesaw(), FLOOR, 1)],
    ids=["rivals", "road", "seesaw"],
)
@pytest.mark.filterwarnings("ignore::carsim.errors.CarsimWarning")
def test_any_snapshot_resumes_bit_for_bit_in_any_simulation(
    tmp_path, monkeypatch, props, floor, cars
):
    with Simulation(yard(tmp_path, props, floor), start=FAST, cars=cars) as sim:
        marks, expected = [], []
        for _ in range(300):
            marks.append(sim.snapshot())
            expected += digests(sim, 1)
        assert sum(bool(mark.props.moving) for mark in marks) > 150
        monkeypatch.setattr(prop_world, "MAX_KEPT", 2)  # so that it is emptied on the way
        with Simulation("flat", cars=cars) as other:
            for tick in random.Random(1).sample(range(260), 8):
                for each in (sim, other):
                    each.restore(marks[tick])
                    assert digests(each, 40) == expected[tick : tick + 40]
        with simulation_at(marks[70], cars) as fresh:
            assert digests(fresh, 230) == expected[70:]


def test_the_digest_covers_props_and_far_ones_change_nothing_else(tmp_path):
    with (
        Simulation(yard(tmp_path, prop("box", [0, 9, 3]))) as sim,
        Simulation(yard(tmp_path, "")) as bare,
    ):
        drive(sim, 0.5, GAS)
        drive(bare, 0.5, GAS)
        assert sim.cars.tobytes() == bare.cars.tobytes()
        assert sim.digest() != bare.digest()


def test_a_restart_and_a_new_gym_put_props_back(tmp_path):
    gym = yard(tmp_path, JUMBLE)
    with Simulation(gym, start=FAST) as sim:
        start = sim.prop_states.tobytes()
        drive(sim, 1)
        first = sim.prop_states.tobytes()
        assert first != start
        sim.restart()
        assert sim.prop_states.tobytes() == start
        drive(sim, 1)
        assert sim.prop_states.tobytes() == first
        sim.set_gym(gym)
        assert sim.prop_states.tobytes() == start
        sim.set_gym("flat")
        sim.step()
        assert sim.props == ()


def test_rewind_what_if_and_look_ahead_hold_in_mid_tumble(tmp_path):
    with (
        Simulation(yard(tmp_path, JUMBLE), start=FAST) as sim,
        Drive(sim, history_s=5) as run,
        LookAhead(sim) as ahead,
        simulation_at(sim.snapshot(), 1) as second,
    ):
        ticks(run, 70)
        then = sim.digest()
        ahead.predict(100)
        ticks(run, 12)
        assert ahead.props.tobytes() == sim.prop_states.tobytes()
        ticks(run, 30)
        end = sim.digest()
        what_if = WhatIf(run.recent(0.4), second)
        what_if.ask({"body.mass_kg": 300})
        what_if.finish()
        assert what_if.original.cars[48].tobytes() == sim.cars[0].tobytes()
        assert what_if.traces[0].end_speed_mps < what_if.original.end_speed_mps - 0.5
        run.rewind(42)
        assert sim.digest() == then
        ticks(run, 42)
        assert sim.digest() == end

        sim.set_gym(yard(tmp_path, JUMBLE))
        run.rewind(42)
        assert sim.digest() == then
        sim.set_gym(yard(tmp_path, prop("ball", [50, 0, 0.5])))
        run.rewind(1)
        assert places(sim).tolist() == [[50, 0, 0.5]]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """A crash with a rewind, a change of tune, a restart, a long rest and a change of gym."""
    folder, seen = tmp_path_factory.mktemp("props"), []
    path, gym = folder / "run.mcap", yard(folder, JUMBLE)
    with Simulation(gym, start=FAST) as sim, Drive(sim, record=path, history_s=1) as run:
        commands = {
            80: lambda: run.rewind(15),
            95: lambda: sim.set("body.mass_kg", 900),
            130: sim.restart,
            3100: lambda: sim.set_gym(yard(folder, prop("ball", [0, 9, 3]))),
        }
        for tick in range(3150):
            commands.get(tick, tuple)()
            seen.append((sim.prop_states.copy(), sim.digest()))
            run.tick(Controls(throttle=0.3, brake=tick > 230))
    return path, seen


def test_a_recording_verifies_and_has_the_props_of_every_tick(recorded):
    path, seen = recorded
    with Playback(path) as playback:
        verdict = verify(playback.run)
        assert (verdict.differs_at, verdict.ticks) == (None, 3150)
        for tick in (3149, 3099, 0, 79, 80, 100, 129, 130, 215, 3100):
            assert playback.is_exact(tick)
            assert playback.props_at(tick).tobytes() == seen[tick][0].tobytes()
        with playback.take_over(180) as run:
            ticks(run, 50, Controls(throttle=0.3))
            assert run.sim.digest() == seen[230][1]


def test_props_at_rest_are_not_stored_again(recorded):
    with Run(recorded[0]) as run:
        block = run.block(run.index_at(3099))
        assert block.props._replace(resting_at=None) == (((b"", b""), None, b"", b""))
        props = recorded[1][3099][0]
        assert props["disturbed"].sum() > 6
        assert run.keyframe_props(block).resting == props[props["disturbed"] != 0].tobytes()


def test_verify_finds_a_prop_that_falls_otherwise_and_the_track_stands_in(recorded, monkeypatch):
    path, seen = recorded
    real = Run.gym_at
    heavy = {}

    def with_another_ball(run, tick):
        gym = real(run, tick)
        props = (*gym.props[:-1], replace(gym.props[-1], mass_kg=90.0))
        return heavy.setdefault(gym, replace(gym, props=props))

    monkeypatch.setattr(Run, "gym_at", with_another_ball)
    with Playback(path) as playback:
        assert 0 < verify(playback.run).differs_at < 130
        assert not playback.is_exact(3110)  # where no car is near the ball
    with Playback(path, simulate=False) as playback:
        for tick in (*range(130, 400), 3099, 3125):
            shown, true = playback.props_at(tick), seen[tick][0]
            is_sample = (tick - 130) % 6 == 0 and tick < 400
            assert np.abs(shown["position"] - true["position"]).max() < (1e-4 if is_sample else 0.5)
            alike = np.abs((shown["orientation"] * true["orientation"]).sum(axis=1))
            assert alike.min() > (0.9999 if is_sample else 0.9)

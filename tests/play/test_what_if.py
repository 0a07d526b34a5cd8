import numpy as np
import pytest

from carsim import Controls, Simulation
from carsim.car.parameters import PARAMETERS
from carsim.play.drive import Drive
from carsim.play.settling import MAX_SETTLING_TICKS
from carsim.play.what_if import FAN, RUN_OUT_TICKS, WhatIf, fanned, with_run_up
from carsim.sim.start import Start
from carsim.units import TICK_HZ

DAMPING, CORNERING = "suspension.damping_ratio", "steering.cornering_mps2"


@pytest.fixture
def drive():
    with Simulation("ramps", start=Start("ramp-20")) as sim:
        yield Drive(sim, history_s=60)


@pytest.fixture
def what_if_of():
    sims = []

    def made(drive, seconds=5, follow=False):
        segment = drive.recent(seconds)
        sims.append(segment.simulation())
        what_if = WhatIf(segment, sims[-1], follow=follow)
        what_if.finish()
        return what_if

    yield made
    for sim in sims:
        sim.close()


def drive_until(drive, done, then_ticks=0):
    car = drive.sim.cars[0]
    while not done(car) or (then_ticks := then_ticks - 1) >= 0:
        drive.tick(Controls(throttle=min(max(18 - car["speed_mps"], 0), 1)))


def land(drive, then_ticks=60):
    drive_until(drive, lambda car: car["jumps"], then_ticks)


def test_an_unchanged_tune_gives_the_drive_bit_for_bit_through_commands_and_a_rewind(
    drive, what_if_of
):
    land(drive)
    drive.rewind(100)
    drive.sim.set("grip.sliding", 3.0)
    land(drive)
    before_recovery = drive.sim.cars.tobytes()
    drive.sim.recover()
    for _ in range(90):
        drive.tick(Controls(throttle=1, steer=0.5))
    what_if, digest = what_if_of(drive), drive.sim.digest()
    assert what_if.changes_to(drive.sim.tune) == {}
    what_if.ask({"inertia.pitch": drive.sim.tune.values["inertia.pitch"]})
    what_if.finish()
    driven = [car.tobytes() for car in drive.recent_cars(5)]
    driven[-91] = before_recovery  # for that tick the history holds the car after the command
    assert [car.tobytes() for car in what_if.original.cars] == driven
    assert [car.tobytes() for car in what_if.traces[0].cars] == driven
    assert drive.sim.digest() == digest


def test_a_trace_equals_a_drive_that_had_that_value_from_its_start(drive, what_if_of):
    for _ in range(300):
        drive.tick(Controls(throttle=1, steer=0.3))
    what_if = what_if_of(drive)
    what_if.ask({"grip.gripping": 3.0})
    what_if.finish()
    with Simulation("ramps", overrides={"grip.gripping": 3}, start=Start("ramp-20")) as sim:
        for _ in range(300):
            sim.step(Controls(throttle=1, steer=0.3))
        assert what_if.traces[0].cars[-1] == sim.cars[0] != drive.sim.cars[0]


def test_pitch_inertia_changes_the_landing(drive, what_if_of):
    land(drive)
    what_if = what_if_of(drive)
    what_if.ask({"inertia.pitch": 1.0}, {"inertia.pitch": 10.0})
    what_if.finish()
    low, high = (trace.jump for trace in what_if.traces)
    assert low.nose_drop_dps > 20 > 0 > high.nose_drop_dps
    assert high.tilt_deg > low.tilt_deg + 10
    assert what_if.original.jump.air_s == drive.sim.cars["jump_s"][0]


def test_a_pause_in_the_air_is_carried_on_to_the_landing(drive, what_if_of):
    drive_until(drive, lambda car: car["air_s"] > 0.5)
    what_if = what_if_of(drive, 2)
    what_if.ask({"inertia.pitch": 1.0})
    what_if.finish()
    original, other = what_if.original, what_if.traces[0]
    assert what_if.ticks == 240 < original.jump.landing
    assert len(other.cars) == len(original.cars) == original.jump.landing + RUN_OUT_TICKS


@pytest.mark.parametrize("car", ["arcade", "kart", "rally"])
def test_more_damping_settles_sooner_and_rebounds_less_though_the_pause_comes_at_touchdown(
    car, what_if_of
):
    with Simulation("ramps", car, start=Start("ramp-20")) as sim:
        land(drive := Drive(sim, history_s=60), 5)
        what_if = what_if_of(drive, 4)
    what_if.ask(*({DAMPING: value} for value in fanned(PARAMETERS[DAMPING])))
    what_if.finish()
    rebounds, times_s, _ = np.array([trace.settling for trace in what_if.traces]).T
    assert (times_s[:-1] > 1.15 * times_s[1:]).all() and times_s[0] > 2
    assert (np.diff(rebounds) < 0).all() and rebounds[0] > 2 * rebounds[-1] > 0
    for trace in what_if.traces:
        assert len(trace.cars) == len(what_if.original.cars) < len(trace.whole)
        springs_m = trace.whole["wheels"]["compression_m"][trace.jump.landing :]
        settled = round(trace.settling.time_s * TICK_HZ)
        assert np.ptp(springs_m[settled:][:48], axis=0).max() < 0.4 * np.ptp(springs_m)


def test_a_car_that_is_put_back_before_it_settles_has_no_settling_time(drive, what_if_of):
    land(drive, 10)
    drive.sim.recover()
    for _ in range(120):
        drive.tick()
    original = what_if_of(drive).original
    assert original.settling.time_s is None and original.whole is original.cars


def test_a_car_that_keeps_bouncing_is_given_up(what_if_of):
    with Simulation("ramps", "truck", start=Start("ramp-20")) as sim:
        land(drive := Drive(sim, history_s=60))
        what_if = what_if_of(drive)
    what_if.ask({DAMPING: 0.05})
    what_if.finish()
    trace = what_if.traces[0]
    assert trace.settling.time_s is None and trace.settling.rebound > 0.2
    assert 0 < len(trace.whole) - trace.jump.landing - MAX_SETTLING_TICKS < 2 * TICK_HZ


@pytest.mark.parametrize(
    ("car", "handbrake"), [("arcade", 0), ("realistic", 0), ("drift", 0), ("drift", 1)]
)
def test_following_the_line_keeps_another_tune_on_it_and_repeats_the_same_tune_exactly(
    car, handbrake, what_if_of
):
    with Simulation("flat", car) as sim:
        drive = Drive(sim, history_s=5)
        for tick in range(1000):
            steer = 0.6 * np.sin(tick / 130) * (tick > 300)
            drive.tick(Controls(0.7, 0, handbrake * (600 < tick < 650), steer))
        fixed, following = what_if_of(drive), what_if_of(drive, follow=True)
    for what_if in (fixed, following):
        what_if.ask({}, {CORNERING: 1.4 * sim.tune.number(CORNERING)})
        what_if.finish()
    same, sharper = following.traces
    assert same.cars.tobytes() == fixed.original.cars.tobytes() and same.off_line_m < 0.01
    assert sharper.off_line_m < 1 < 10 < fixed.traces[1].off_line_m
    assert sharper.end_speed_mps == pytest.approx(same.end_speed_mps, rel=0.03)


def test_following_copes_with_standing_reversing_and_a_put_back(what_if_of):
    with Simulation("flat") as sim:
        drive = Drive(sim, history_s=9)
        for throttle, ticks in ((0, 30), (-1, 150), (1, 300), (1, 200)):
            if ticks == 200:
                sim.recover()
            for _ in range(ticks):
                drive.tick(Controls(throttle, steer=0.3))
        what_if = what_if_of(drive, 9, follow=True)
    what_if.ask({}, {CORNERING: 20.0})
    what_if.finish()
    same, other = what_if.traces
    assert same.cars.tobytes() == what_if.original.cars.tobytes()
    assert other.cars["forward_mps"][180] < -1 and other.off_line_m < 1


def test_a_car_on_its_roof_is_not_carried_on(what_if_of):
    start = Start(at=(0, 0, 1), rpy=(180, 0, 0))
    with Simulation("flat", overrides={"air.leveling": 0}, start=start) as sim:
        drive = Drive(sim, history_s=9)
        for _ in range(100):
            drive.tick()
        assert len(what_if_of(drive).original.cars) == 101


def test_work_comes_in_shares_and_the_last_trace_stands_in_meanwhile(drive, what_if_of):
    land(drive)
    what_if = what_if_of(drive)
    what_if.ask(first := {"inertia.pitch": 1.0})
    what_if.work(400)
    assert what_if.busy and not what_if.traces
    what_if.ask(second := {"inertia.pitch": 2.0})
    what_if.work(400)
    assert [trace.changes for trace in what_if.traces] == [first]
    what_if.work(700)
    assert [trace.changes for trace in what_if.traces] == [second] and not what_if.busy


@pytest.mark.parametrize("after_ticks", [0, 330, 420, 560])
def test_a_segment_never_begins_in_a_jump_or_on_its_lip(drive, after_ticks):
    land(drive, after_ticks)
    cars = drive.recent_cars(12)
    ticks = with_run_up(cars, 600)
    assert ticks >= 600 and (ticks == 600 or after_ticks)
    assert not cars["air_s"][-1 - ticks :][:60].any()
    assert cars["jumps"][-1 - ticks] == 0


def test_every_parameter_fans_out_into_distinct_values_that_it_allows():
    for key, declared in PARAMETERS.items():
        values = fanned(declared)
        assert [declared.parse(value) for value in values] == values, key
        assert len(set(values)) == len(values) <= FAN, key
        if isinstance(declared.default, float):
            assert len(values) == FAN and (np.diff(values) > 0).all(), key

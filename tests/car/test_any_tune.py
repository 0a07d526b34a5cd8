"""Whatever the sliders and the driver do."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from carsim import Controls, Start
from carsim.car.controls import LOWEST
from carsim.car.model import build_model
from carsim.car.parameters import PARAMETERS
from carsim.car.size import STANDARD, contradictions
from carsim.car.tune import load_tune
from carsim.lab.manoeuvre import Manoeuvre, perform, steps
from tests.car.energy import energy_jpkg


def allowed(declared):
    if isinstance(declared.default, bool):
        return st.booleans()
    if declared.is_curve:
        points = st.dictionaries(
            st.floats(0, 200), st.floats(declared.low, declared.high), max_size=3
        )
        return points.map(lambda values: tuple(sorted(values.items())))
    if declared.choices:
        return st.sampled_from(declared.choices)
    if isinstance(declared.default, int):
        return st.integers(int(declared.low), int(declared.high))
    usual = st.sampled_from([declared.default, declared.low, declared.high])
    return usual | st.floats(declared.low, declared.high)


def possible(values):
    """With the standard size in place of one that contradicts itself."""
    usual = {k: PARAMETERS[k].default for k in values if k.startswith(("rear.", "body.mass_h"))}
    return values | STANDARD.as_values() | usual if any(contradictions(values)) else values


tunes = st.fixed_dictionaries(
    {k: allowed(p) for k, p in PARAMETERS.items() if p.choices or not isinstance(p.default, str)}
).map(possible)
controls = st.tuples(*(st.sampled_from([0.0, 1.0]) | st.floats(low, 1) for low in LOWEST.row)).map(
    Controls._make
)
scripts = st.lists(controls, min_size=4, max_size=4)
angles, speeds = st.floats(-180, 180), st.floats(-40, 40)
starts = st.one_of(
    st.builds(Start, velocity=st.tuples(speeds, speeds, st.just(0))),
    st.builds(
        Start,
        at=st.tuples(st.just(0), st.just(0), st.floats(3, 6)),
        rpy=st.tuples(angles, angles, angles),
        velocity=st.tuples(speeds, speeds, st.floats(-20, 0)),
        spin=st.tuples(angles, angles, angles),
    ),
    st.builds(
        Start,
        st.sampled_from(["quarter-pipe", "ramp", "split"]),
        velocity=st.tuples(st.floats(0, 40), st.just(0), st.just(0)),
    ),
)
NO_SOURCES = {
    **{"drift.kick": 0, "drift.control": 0, "air.leveling": 0, "aero.downforce": 0},
    **{"boost.strength_mps2": 0, "jump.speed_mps": 0, "drift.mode": "tap", "body.stick": 0},
    **{f"air.{axis}.efficiency": 0 for axis in ("roll", "pitch", "yaw")},
}
# Shrinking a hundred parameters takes minutes.
quickly = settings(max_examples=150, phases=[Phase.generate])


def drive(tune, script, start):
    if start.at:  # clear of the ground, however large the car
        reach_m = build_model(load_tune().changed(tune).values)["hull"]["radius_m"][0]
        start = replace(start, at=(0, 0, start.at[2] + reach_m))
    return perform(Manoeuvre(start, 4, steps(*enumerate(script)), dict), overrides=tune)


def stored_jpkg(run):
    """In the springs, the bars and the contact patches."""
    wheels, number = run["wheels"], run.tune.number
    settings, compression = build_model(run.tune.values)["wheels"][0], wheels["compression_m"]
    twist = compression[:, ::2] - compression[:, 1::2]
    bars = twist**2 @ (settings["stiffness"] * settings["anti_roll"])[::2]
    carcass = (2 * np.pi * number("tire.carcass_hz")) ** 2 / 4 * settings["weight"]
    patches = (wheels["patch_m"] ** 2).sum(axis=2) @ carcass
    return 0.5 * (compression**2 @ settings["stiffness"] + bars + patches)


def assert_no_gain(run, added_jpkg):
    # What the springs hold at the start may come out. A metre of height is 9.81 J/kg.
    unexplained = energy_jpkg(run) - added_jpkg - energy_jpkg(run)[0] - stored_jpkg(run)[0]
    assert unexplained.max() < 0.5


@quickly
@given(tunes, scripts, starts)
def test_the_state_stays_finite_and_all_energy_comes_from_the_engine_and_the_assists(
    tune, script, start
):
    run = drive(tune, script, start)
    for record in (run.track, run["wheels"]):
        for name in set(record.dtype.names) - {"wheels"}:
            assert np.isfinite(record[name]).all(), name
    assert run["position"][:, 2].min() > 0
    assert_no_gain(run, run["work_jpkg"])


@quickly
@given(tunes, scripts, starts)
def test_with_no_throttle_and_no_assists_energy_never_grows(tune, script, start):
    run = drive(tune | NO_SOURCES, [held._replace(throttle=0) for held in script], start)
    assert_no_gain(run, 0)


@pytest.mark.parametrize("model", ["averaged", "per_wheel"])
def test_a_value_just_above_zero_is_as_good_as_zero(model):
    tiny = {key: 1e-310 for key, known in PARAMETERS.items() if known.is_number and known.low <= 0}
    start = Start(at=(0, 0, 3), velocity=(20, 3, 0), spin=(0, 20, 0))
    run = drive(tiny | {"grip.model": model}, [Controls(1, 0, 1, 1, 1, 1, 1)], start)
    assert np.isfinite(energy_jpkg(run)).all()


@pytest.mark.parametrize("pitch", [0.5, 1, 10])
@pytest.mark.parametrize("width_m", [0.12, 0.3, 1.8])
def test_gyroscopic_torque_adds_no_energy_however_unequal_the_inertias(pitch, width_m):
    rod = {"body.width_m": width_m, "body.height_m": 0.06, "inertia.pitch": pitch}
    free = {f"air.{axis}.damping": 0 for axis in ("roll", "pitch", "yaw")} | NO_SOURCES
    start = Start(at=(0, 0, 500), spin=(40, 20, 400))
    assert_no_gain(drive(rod | free | {"inertia.gyroscopic": True}, [Controls()], start), 0)

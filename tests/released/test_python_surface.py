"""Every name that the release exported, or that its manual showed, is there with its arguments."""

import pkgutil
from contextlib import ExitStack

import gymnasium
import pytest

import carsim
from carsim import Controls, Drive, Simulation
from tests.released.listing import arguments, environment, fields, lost, released

NAMES = released("python")
"""By dotted name: the arguments, or null for what is not called."""
VALUES = released("values")
ENVIRONMENTS = released("gymnasium")


def check_arguments(before, function, name):
    now = arguments(function)
    added = [key for key in now.keys() - before.keys() - {"*", "**"} if "default" not in now[key]]
    assert lost(before, now, name) == []
    assert added == [], f"{name} needs arguments that it did not need"


def test_every_exported_name_is_still_exported():
    assert set(VALUES["exported"]) <= set(carsim.__all__) & set(dir(carsim))
    assert set(VALUES["behaviours"]) <= set(carsim.behaviours.__all__)


@pytest.mark.parametrize("owner", NAMES)
def test_a_name_imports_with_its_members_and_their_arguments(owner):
    found = pkgutil.resolve_name(owner)
    for name, before in NAMES[owner].items():
        member = found if name == "()" else getattr(found, name)
        if before is not None:
            check_arguments(before, member, f"{owner}.{name}")


def examples(stack):
    """An object of each kind that has attributes which its class doesn't show."""
    sim = stack.enter_context(Simulation("flat", cars=2))
    drivers = "carsim.drivers"
    return {
        "Simulation": sim,
        "Simulation.tune": sim.tune,
        "Simulation.gym": sim.gym,
        "Simulation.ray()": sim.ray((0, 0, 5), (0, 0, -1), 10),
        "CarState": sim.state,
        "Controls": Controls(),
        "Snapshot": sim.snapshot(),
        "Start": sim.start,
        "Drive": stack.enter_context(Drive(sim)),
        "Steered": type("Parked", (carsim.Steered,), {"velocity": lambda *_: (0, 0, 0)})(),
        "make_rivals()": carsim.make_rivals(1)[0],
        "Autopilot": pkgutil.resolve_name(f"{drivers}.autopilot:Autopilot")(),
        "Human": pkgutil.resolve_name(f"{drivers}.human:Human")(),
        "Cruise": pkgutil.resolve_name(f"{drivers}.cruise:Cruise")(10),
        "Arrive": pkgutil.resolve_name(f"{drivers}.arrive:Arrive")((50, 0), 10),
    }


def test_objects_keep_their_attributes():
    with ExitStack() as stack:
        made = examples(stack)
        gone = [
            f"{kind}.{name}"
            for kind, names in VALUES["attributes"].items()
            for name in names
            if not hasattr(made[kind], name)
        ]
    assert gone == []


def test_records_keep_their_fields():
    with Simulation("flat", cars=2) as sim:
        records = {"cars": sim.cars.dtype, "surfaces": sim.surfaces.dtype}
        assert sim.cars.shape == (2,)
    records["pid"] = pkgutil.resolve_name("carsim.drivers.pid:PID")
    assert lost(released("records"), {name: fields(each) for name, each in records.items()}) == []


def test_controls_are_still_a_named_tuple_of_seven():
    values = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
    controls = Controls(*values)
    assert (tuple(controls), len(controls), controls[3]) == (values, 7, 0.4)
    assert controls == Controls._make(values) and hash(controls) == hash(Controls(*values))
    assert Controls._fields[:7] == tuple(VALUES["controls"])
    assert [controls._asdict()[name] for name in VALUES["controls"]] == list(values)
    assert tuple(controls._replace(brake=1)) == (0.1, 1, *values[2:])
    with Simulation("flat") as sim:
        sim.step(values)
        assert tuple(getattr(sim.state, name) for name in VALUES["controls"]) == values


def test_errors_are_caught_as_before():
    assert issubclass(carsim.InputError, carsim.CarsimError)
    assert issubclass(carsim.InputError, ValueError)
    assert issubclass(carsim.DeviceError, carsim.CarsimError)
    assert issubclass(carsim.CarsimError, Exception)


def test_drivers_and_rivals_keep_their_names():
    for name in ("autopilot", "human", "roam", "demo"):
        assert carsim.make_driver(name, 2).number == 2
    for kind in ("flock", "chasers", "runaways"):
        assert [rival.number for rival in carsim.make_rivals(2, kind)] == [1, 2]


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_an_environment_keeps_its_spaces_and_arguments(name):
    before = dict(ENVIRONMENTS[name])
    own, shared = before.pop("arguments"), before.pop("options")
    with gymnasium.make(f"carsim.rl:{name}") as env:
        assert lost(before, environment(env)) == []
        kind = type(env.unwrapped)
        assert env.unwrapped.recording is None
    check_arguments(own, kind, name)
    options = {}
    for base in reversed(kind.__mro__):
        options |= arguments(base.__init__)
    assert lost(shared, options) == []


def test_an_environment_takes_every_released_option(tmp_path):
    actions = VALUES["controls"]
    with gymnasium.make(
        "carsim.rl:carsim/Checkpoints-v0", gym="flat", car="drift", overrides={"grip.sliding": 2},
        actions=actions, ticks_per_step=12, seconds=0.1, record=tmp_path, render_mode=None,
        size=(64, 36), shaping=False,
    ) as env:  # fmt: skip
        env.reset(seed=5)
        _, reward, terminated, truncated, _ = env.step([0.5] * 7)
        sim = env.unwrapped.sim
        assert [getattr(sim.state, name) for name in actions] == [0.5] * 7
        assert (reward, terminated, truncated) == (0, False, True)
        assert (sim.tune.name, sim.tune.values["grip.sliding"]) == ("drift", 2)
    assert (tmp_path / "seed-5.mcap").is_file()

"""Single ticks from real drives, and a kernel that repeats one from a row of numbers."""

import importlib.util
import math
import sys

import numpy as np

from carsim import Controls, Simulation, Start
from carsim.car import hosting, probing, readouts, step
from carsim.car.controls import LOWEST
from carsim.car.model import build_model
from carsim.car.parameters import PARAMETERS
from carsim.car.rig import Rig
from carsim.car.state import Inputs, State
from carsim.car.tune import load_tune, presets
from carsim.codegen.core import RESERVED
from carsim.codegen.translator.program import FLAG, VECTOR, WHOLE, ArrayOf, RecordType
from carsim.codegen.translator.reader import read_program
from carsim.compiler import entry, kernel
from carsim.records import Array
from carsim.sim.surfaces import pack_surfaces
from carsim.vector import UP, ZERO, Vector, along, axes_of, load, store, sub
from carsim.world.surfaces import BUILT_IN_SURFACES
from tests.drivers.random_cars import random_car

RANDOM_TUNES = 24
STARTS = (
    Start(),
    Start(velocity=(25, 0, 0)),
    Start(velocity=(20, 14, 0)),
    Start(at=(0, 0, 3), rpy=(8, 5, 0), velocity=(15, 2, -14)),
    Start(at=(0, 0, 2), velocity=(5, 0, -25)),
    Start(at=(0, 0, 7), rpy=(30, -20, 40), velocity=(12, 0, -3), spin=(60, 40, -80)),
)
PULL = (0.0, 0.0, -9.81)
DT = 1.0 / 120.0


@kernel
def laws_tick(rig: Rig, landing_normal: Vector) -> None:
    car, axes = rig.car, axes_of(rig.car.orientation)
    step.take_inputs(car, rig.inputs)
    step.apply_laws(rig.body, car, rig.model, rig.surfaces, axes, landing_normal, PULL, DT)
    step.store_motion(rig.body, car, axes)
    readouts.read_motion(car, axes, DT)
    step.finish_step(car, rig.model, axes, DT)


@kernel
def hosted_tick(rig: Rig) -> None:
    """Over level ground, which it finds with rays."""
    hosting.restart(rig)
    store(rig.host.gravity, PULL)
    rig.host.dt = DT
    hosting.begin_step(rig)
    count = hosting.advance(rig)
    while count > 0:
        for number in range(count):
            probe = probing.queued_probe(rig, number)
            start, end = load(probe.start), load(probe.end)
            probe.hit = start[2] > 0.0 > end[2]
            if probe.hit:
                store(probe.point, along(start, sub(end, start), start[2] / (start[2] - end[2])))
                store(probe.normal, UP)
        count = hosting.advance(rig)


@kernel
def tick(rig: Rig, mode: int) -> None:
    rig.car.seated_hub_m = rig.model.hub_m  # or a last digit would count as a change of size
    if mode == 2:
        hosted_tick(rig)
    else:
        laws_tick(rig, UP if mode == 1 else ZERO)


@entry
def compiled_tick(rigs: Array[Rig], mode: int) -> None:
    tick(rigs[0], mode)


def tunes():
    """The presets, then cars of random sizes with every other slider moved at random."""
    yield from map(load_tune, presets())
    for seed in range(RANDOM_TUNES):
        random, values = np.random.default_rng(seed), {}
        for key, known in PARAMETERS.items():
            if key.startswith(("body.", "wheels.", "rear.", "sound.")) or random.random() < 0.4:
                continue
            if known.choices or isinstance(known.default, bool):
                values[key] = str(random.choice(known.choices or ("true", "false")))
            elif known.is_curve:
                speeds = np.sort(random.uniform(0, 60, 4))
                values[key] = [[speed, random.uniform(2, 30)] for speed in speeds.tolist()]
            else:
                values[key] = type(known.default)(random.uniform(known.low, known.high))
        yield random_car(seed).changed({**values, "body.stick": random.choice([0, 0.6])})


def cases(tune, seed):
    """Rigs that are ready for a tick, each with a mode."""
    random, rig = np.random.default_rng(seed), np.zeros(1, Rig.dtype)
    rig["model"] = build_model(tune.values)
    rig["surfaces"][0, : len(BUILT_IN_SURFACES)] = pack_surfaces(BUILT_IN_SURFACES, tune.values)
    with Simulation("flat", tune) as sim:
        for start in STARTS:
            sim.restart(start)
            for number in range(120):
                if number % 30 == 0:
                    row = random.uniform(LOWEST.row, 1) * (random.random(len(LOWEST.row)) < 0.6)
                sim.step(Controls._make(row.tolist()))
                if number % 24 == 23 or (sim.cars["wheels"]["bottomed"].any() and number < 30):
                    rig["car"], rig["inputs"] = sim.cars[list(State.dtype.names)], tuple(row)
                    wheels = rig["car"]["wheels"][0]
                    surfaces = random.integers(len(BUILT_IN_SURFACES), size=4) * (number % 48 < 24)
                    wheels["surface"] = np.where(wheels["contact"], surfaces, -1)
                    yield rig.copy(), int(random.integers(3))


def numbers_of(record):
    """Every field in order, as floats."""
    if record.dtype.names is None:
        return record.reshape(len(record), -1).astype(float)
    if record.ndim > 1:
        return numbers_of(record.ravel()).reshape(len(record), -1)
    return np.hstack([numbers_of(record[name]) for name in record.dtype.names])


def places(kind, path):
    """Each number, flag or vector in a record, by the Python that names it."""
    if isinstance(kind, RecordType):
        return [p for name, f in kind.fields.items() for p in places(f.kind, f"{path}.{name}")]
    if isinstance(kind, ArrayOf):
        return [p for n in range(int(kind.size.text)) for p in places(kind.element, f"{path}[{n}]")]
    return [(path, kind)]


def replay_kernel(folder):
    """`replay(rig, row)` takes a state, inputs and a mode, and leaves the new state in the row.

    Returns it with the name of each of a state's numbers.
    """
    records = {record.name: record for record in read_program([tick], RESERVED).records}
    reads, writes, names = [], [], []
    for path, kind in places(records["State"], "rig.car") + places(records["Inputs"], "rig.inputs"):
        cells = [f"row[{len(names) + part}]" for part in range(3 if kind == VECTOR else 1)]
        value = {FLAG: "{} != 0.0", WHOLE: "int({})"}.get(kind, "{}").format(", ".join(cells))
        reads.append(f"{path} = ({value})")
        writes.append(f"{', '.join(cells)} = {path}")
        names += [path] * len(cells)
    body = [*reads, f"tick(rig, int(row[{len(names)}]))", *writes]
    (path := folder / "replaying.py").write_text(
        f"from {__name__} import Array, Rig, tick\n"
        "def replay(rig: Rig, row: Array[float]) -> None:\n    " + "\n    ".join(body) + "\n"
    )
    spec = importlib.util.spec_from_file_location("replaying", path)
    sys.modules["replaying"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.replay, names[: -len(Inputs.dtype.names)]


def unit_of(name, tune):
    """What an error of 32-bit vectors is measured against, where the value itself is smaller.

    It is what one m/s or rad/s of a tick's velocities makes of this field.
    """
    if name.endswith(".grip") and tune.values["grip.model"] == "per_wheel":
        return math.inf  # only shown, and a force divided by a speed that may be nearly 0
    if name.endswith(("_n", "_nm")):
        return tune.number("body.mass_kg") / DT
    if name.endswith(("_deg", "_dps")):
        return math.degrees(1.0)
    return 1.0 / DT if name.endswith("_mps2") else 1.0


def differences(rows, expected, names):
    """Angles that are a whole turn apart are the same."""
    errors = np.abs(rows[:, : len(names)] - expected)
    for ending, turn in (("turn_rad", math.tau), ("slip_deg", 360.0)):
        angles = [name.endswith(ending) for name in names]
        errors[:, angles] = np.minimum(errors[:, angles], np.abs(errors[:, angles] - turn))
    return errors


def share_loads(rows, names, on_all_stops):
    """Four rigid stops can split a load in many ways, with the same sum and the same motion."""
    cells = np.ix_(on_all_stops, np.flatnonzero([name.endswith("load_n") for name in names]))
    rows[cells] = rows[cells].mean(axis=1, keepdims=True)

"""Reference traces: drives in carsim that an exported car must repeat in its engine.

`adapters/traces.md` describes the files. The code here uses carsim's axes, and the files have y up.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from carsim.car.controls import Controls
from carsim.car.tune import Tune
from carsim.codegen.job import ADAPTERS, TUNE_FILE, tune_json
from carsim.compiler import Records
from carsim.sim.simulation import Simulation
from carsim.units import GRAVITY, TICK_HZ
from carsim.world import shapes
from carsim.world.gym import Gym, Mesh, Piece
from carsim.world.meshes import Points, moved

STEP_S = 0.1
"""Controls change only at multiples of this, which are whole steps at 50, 60 and 120 Hz."""
DISTANCE_SHARE = 0.02
FIGURE_SHARE = 0.05
SPIN_DEG = 70.0
"""A larger slip angle is a spin. Spins are chaotic, so their paths cannot be compared."""
SLIDING_MPS = 2.0
"""Below this speed a drift angle means nothing."""
GENTLER = (1.0, 0.75, 0.5, 0.3, 0.15)
"""Shares of the steering to try in turn, until the car doesn't spin."""
LOOP_RADIUS_M, LOOP_WIDTH_M = 12.0, 10.0
LOOP_RUN_UPS_M = (60.0, 200.0)

Script = tuple[tuple[float, Controls], ...]
"""Pairs of a time and the controls that apply from then on."""

_FULL = Controls(throttle=1)
_FLOOR = moved(shapes.plane(1200, 1200), (390, 20, 0))
_TICKS = round(STEP_S * TICK_HZ)


@dataclass(frozen=True, eq=False)
class ReferenceTrace:
    name: str
    ground: tuple[Mesh, ...]
    script: Script
    path: Points
    """The centre of mass at the start, and after every STEP_S."""
    figures: dict[str, tuple[float, float]]
    """Each figure by name: the value that carsim measured, and the tolerance."""

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines())

    def _lines(self) -> Iterator[str]:
        yield f"# carsim's {self.name} with the exported tune. README.md says how to read it."
        yield _line("seconds", [(len(self.path) - 1) * STEP_S])
        yield _line("gravity", [GRAVITY])
        for name, figure in self.figures.items():
            yield _line(f"figure {name}", figure)
        for time_s, controls in self.script:
            yield _line("controls", [time_s, *controls.row])
        for index, point in enumerate(self.path):
            yield _line("path", [index * STEP_S, *point[[1, 2, 0]]])
        for mesh in self.ground:
            rows = np.hstack([mesh.vertices[mesh.faces], mesh.normals[mesh.faces]])
            for row in rows[..., [1, 2, 0]].reshape(len(rows), -1).tolist():
                yield _line("triangle", row)


def reference_traces(tune: Tune) -> list[ReferenceTrace]:
    """A slalom, a drift, a braking test and a jump; boost and a loop if the car can do them."""
    traces = [_slalom(tune), _drift(tune), _braking(tune), _jump(tune), _boost(tune), _loop(tune)]
    return [trace for trace in traces if trace]


def trace_files(tune: Tune) -> dict[str, bytes]:
    """The trace files by path. They have their own copy of the tune, which sliders don't change."""
    files = {f"{trace.name}.txt": trace.text().encode() for trace in reference_traces(tune)}
    files |= {TUNE_FILE: tune_json(tune), "README.md": (ADAPTERS / "traces.md").read_bytes()}
    return {f"traces/{name}": data for name, data in files.items()}


def _slalom(tune: Tune) -> ReferenceTrace:
    def script(steer: float) -> Script:
        turns = ((2.0, 1), (2.5, -1), (3.5, 1), (4.5, -1), (5.5, 1), (6.5, 0))
        return (0.0, _FULL), *((s, Controls(0.5, steer=0.6 * steer * way)) for s, way in turns)

    return _without_spin("slalom", tune, map(script, GENTLER), 7.0)


def _drift(tune: Tune) -> ReferenceTrace:
    held = float(tune.values["drift.mode"] == "hold")

    def script(steer: float) -> Script:
        return (
            (0.0, _FULL),
            (2.5, Controls(0.5, handbrake=1, steer=-steer)),
            (3.0, Controls(0.8, handbrake=held, steer=-0.6 * steer)),
            (4.5, Controls(0.5)),
        )

    return _without_spin("drift", tune, map(script, GENTLER), 6.0, "drift_deg")


def _braking(tune: Tune) -> ReferenceTrace:
    script = (0.0, _FULL), (4.0, Controls(brake=1))
    cars = _drive(tune, (_FLOOR,), script, 10.0)
    moving = np.flatnonzero(cars["speed_mps"] > 0.01)
    stop = moving[-1] // _TICKS + 3 if len(moving) else len(cars)
    return _trace("braking", (_FLOOR,), script, cars[: stop * _TICKS + 1])


def _jump(tune: Tune) -> ReferenceTrace:
    """Over a ramp of 15° that suits the car's size, after three seconds' run-up."""
    script = ((0.0, _FULL),)
    length_m = tune.number("body.length_m")
    run_up_m = max(_drive(tune, (_FLOOR,), script, 3.0)["position"][-1, 0], length_m)
    ramp = shapes.ramp(2.5 * length_m, 16.0, 0.67 * length_m, 0.0, 0.0, 4.0 * length_m)
    ground = _FLOOR, moved(ramp, (round(run_up_m, 1), 0, 0))
    return _trace("jump", ground, script, _drive(tune, ground, script, 7.0), "air_s")


def _boost(tune: Tune) -> ReferenceTrace | None:
    if not (tune.number("boost.strength_mps2") or tune.number("jump.speed_mps")):
        return None
    script = (
        (0.0, Controls(1, boost=1)),
        (1.5, Controls(1, jump=1)),
        (1.7, _FULL),
        (2.0, Controls(1, jump=1)),
        (2.1, _FULL),
    )
    return _trace("boost", (_FLOOR,), script, _drive(tune, (_FLOOR,), script, 5.0), "air_s")


def _loop(tune: Tune) -> ReferenceTrace | None:
    return next(filter(None, (_loop_after(tune, run_up_m) for run_up_m in LOOP_RUN_UPS_M)), None)


def _loop_after(tune: Tune, run_up_m: float) -> ReferenceTrace | None:
    """A drive through a loop, which ends half a second after the car comes out."""
    script = ((0.0, _FULL),)
    ground = _FLOOR, moved(shapes.loop(LOOP_RADIUS_M, LOOP_WIDTH_M, 15.0), (run_up_m, 0, 0))
    cars = _drive(tune, ground, script, 16.0)
    ahead_m, _, height_m = cars["position"].T
    over = np.maximum.accumulate((height_m > 1.5 * LOOP_RADIUS_M) & (_upright(cars) < -0.9))
    out = np.flatnonzero(over & (ahead_m > run_up_m) & (height_m < height_m[0] + 0.5))
    if not len(out):
        return None
    cars = cars[: (out[0] // _TICKS + 5) * _TICKS + 1]
    if cars["air_s"].max() > 0.2 or _upright(cars)[-1] < 0.9:
        return None
    return _trace("loop", ground, script, cars, "height_m")


def _without_spin(
    name: str, tune: Tune, scripts: Iterable[Script], seconds: float, *figures: str
) -> ReferenceTrace:
    for script in scripts:
        cars = _drive(tune, (_FLOOR,), script, seconds)
        if _drift_deg(cars) < SPIN_DEG and _upright(cars).min() > 0.8:
            break
    return _trace(name, (_FLOOR,), script, cars, *figures)


def _drive(tune: Tune, ground: tuple[Mesh, ...], script: Script, seconds: float) -> Records:
    """The car's record at the start, and after each tick."""
    changes = {round(time_s * TICK_HZ): controls for time_s, controls in script}
    controls = Controls()
    with Simulation(Gym("trace", tuple(Piece("mesh", mesh) for mesh in ground)), tune) as sim:
        records = [sim.cars.tobytes()]
        for tick in range(round(seconds * TICK_HZ)):
            controls = changes.get(tick, controls)
            sim.step(controls)
            records.append(sim.cars.tobytes())
        return np.frombuffer(b"".join(records), sim.cars.dtype)


def _trace(
    name: str, ground: tuple[Mesh, ...], script: Script, cars: Records, *more: str
) -> ReferenceTrace:
    distance_m = np.linalg.norm(np.diff(cars["position"], axis=0), axis=1).sum()
    # Each figure has a minimum tolerance, for tunes in which it is nearly 0.
    measured = {
        "top_speed_mps": (cars["speed_mps"].max(), 0.05),
        "drift_deg": (_drift_deg(cars), 0.1),
        "air_s": (cars["jump_s"].max(), 0.02),
        "height_m": (cars["position"][:, 2].max(), 0.01),
    }
    figures = {"end_error_m": (0.0, max(DISTANCE_SHARE * float(distance_m), 0.01))}
    for figure in ("top_speed_mps", *more):
        value, least = measured[figure]
        figures[figure] = float(value), max(FIGURE_SHARE * float(value), least)
    figures["upright"] = float(_upright(cars)[-1]), FIGURE_SHARE
    return ReferenceTrace(name, ground, script, cars["position"][::_TICKS], figures)


def _drift_deg(cars: Records) -> float:
    return float(np.abs(cars["slip_deg"][cars["speed_mps"] > SLIDING_MPS]).max(initial=0.0))


def _upright(cars: Records) -> Points:
    """The z component of the car's up vector: 1 when level, and -1 when upside down."""
    x, y, _, _ = cars["orientation"].T
    return np.asarray(1.0 - 2.0 * (x * x + y * y))


def _line(word: str, numbers: Iterable[float]) -> str:
    return " ".join([word, *(f"{round(float(number), 5) + 0.0:.9g}" for number in numbers)])

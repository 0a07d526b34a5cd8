"""How well `fit --match` predicts a drive that it didn't see.

Run it as a script to choose the cars: `python tools/benchmarks/match.py LOGGED:START[:KIND] ...`.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carsim import Controls, Simulation
from carsim.car.tune import Tune, load_preset, presets
from carsim.lab.fit.match.drive_log import read_log
from carsim.lab.fit.match.keys import match_keys
from carsim.lab.fit.match.match import match_log, usual_trials
from carsim.units import TICK_HZ

PAIRS = (
    *("drift:arcade", "arcade:drift", "stunt:realistic", "realistic:arcade"),
    *("kart:arcade", "rally:kart", "truck:stunt", "rocket:rally"),
)
LOG_S, UNSEEN_S, UNSEEN_RUNS = 40, 20, 5
LOG_HZ = 30
KINDS = {
    "clean": "positions at 30 Hz",
    "moving": "clean, but with a moving start",
    "rough": "7 to 20 Hz, unevenly, with 1 cm of noise and a moving start",
    "speed": "only the speed, at 30 Hz",
    "blind": "clean, but the search may not start from the logged preset",
}


def random_drive(seed: int, seconds: float) -> list[Controls]:
    """A stick and triggers, read LOG_HZ times a second: corners, braking and handbrake turns."""
    random, frames, steer = np.random.default_rng(seed), list[Controls](), 0.0
    while len(frames) < seconds * LOG_HZ:
        kind = random.choice(
            ["straight", "corner", "brake", "coast", "drift"], p=[0.2, 0.4, 0.1, 0.15, 0.15]
        )
        aim = (
            random.choice([-1, 1]) * random.uniform(0.1, 1.0) * (kind not in ("straight", "brake"))
        )
        throttle = {"straight": 1.0, "brake": 0.0, "coast": 0.0}.get(kind, random.uniform(0.4, 1.0))
        brake = random.uniform(0.4, 1.0) * (kind == "brake")
        for frame in range(round(random.uniform(1.0, 3.0) * LOG_HZ * (0.5 if brake else 1.0))):
            steer += 0.2 * (aim - steer)
            handbrake = float(kind == "drift" and frame < 0.4 * LOG_HZ)
            frames.append(Controls(float(throttle), float(brake), handbrake, float(steer)))
    return [each for each in frames[: round(seconds * LOG_HZ)] for _ in range(TICK_HZ // LOG_HZ)]


def path_of(car: Tune | str, drive: Sequence[Controls]) -> NDArray[np.complex128]:
    """Where it is before each tick, as x + iy."""
    with Simulation("flat", car) as sim:
        position, path = sim.cars["position"][0], []
        for controls in drive:
            path.append(complex(position[0], position[1]))
            sim.step(controls)
    return np.array(path)


def write_log(file: Path, car: Tune | str, drive: Sequence[Controls], kind: str = "clean") -> None:
    """As another engine would: y up, far from the origin, to the millimetre."""
    path, random = path_of(car, drive) * np.exp(2.1j) + (310 - 45j), np.random.default_rng(0)
    ticks = np.arange(0, len(drive), TICK_HZ // LOG_HZ)
    columns = {"speed": np.abs(np.gradient(path)) * TICK_HZ}
    if kind == "rough":
        ticks = 5 * TICK_HZ + np.cumsum(random.integers(6, 19, len(drive)))
        ticks = ticks[ticks < len(drive)]
        path += random.normal(0.0, 0.01, (len(path), 2)) @ [1, 1j]
    if kind == "moving":
        ticks = ticks[5 * LOG_HZ :]
    if kind != "speed":
        columns = {"x": path.real, "y": np.full(len(path), 0.5), "z": -path.imag}
    header = ",".join(["time", *Controls._fields[:4], *columns])
    table = [np.arange(len(path)) / TICK_HZ, np.array(drive)[:, :4], *columns.values()]
    np.savetxt(file, np.column_stack(table)[ticks], "%.3f", ",", header=header, comments="")


def unseen_errors(logged: Tune, fitted: Tune, runs: int = UNSEEN_RUNS) -> NDArray[np.float64]:
    """For each new drive, in percent of its distance: the error in distance, and at the end."""
    errors = []
    for seed in range(runs):
        drive = random_drive(100 + seed, UNSEEN_S)
        theirs, ours = path_of(logged, drive), path_of(fitted, drive)
        distance_m, ours_m = (np.abs(np.diff(path)).sum() for path in (theirs, ours))
        errors.append(100 * np.abs([ours_m - distance_m, ours[-1] - theirs[-1]]) / distance_m)
    return np.array(errors)


def measure(pairs: Sequence[str] = PAIRS) -> None:
    print("  In % of the distance, the median (and worst) of the unseen drives.")
    for kind, meaning in KINDS.items():
        print(f"  {kind}: {meaning}")
    for pair in pairs:
        name, start, *only = pair.split(":")
        logged, base = load_preset(name), load_preset(start)
        _show(f"{name} from {start}, before", logged, base)
        for label in only or KINDS:
            with tempfile.TemporaryDirectory() as folder:
                write_log(file := Path(folder, "log.csv"), logged, random_drive(1, LOG_S), label)
                logs = read_log(file)
            keys = match_keys((), base, logs)
            starts = [other for other in presets() if label != "blind" or other != name]
            began_s = time.perf_counter()
            found = match_log(base, logs, keys, usual_trials(keys), starts=starts)
            took_s = time.perf_counter() - began_s
            note = f"log {found.after.error:.2%}, {found.trials} tunes in {took_s:.0f} s"
            _show(label, logged, base.changed(found.values), note)


def _show(label: str, logged: Tune, fitted: Tune, note: str = "") -> None:
    distance, end = (
        f"{np.median(e):6.2f} ({e.max():.2f})" for e in unseen_errors(logged, fitted).T
    )
    print(f"  {label:>32}  distance {distance:<16} end point {end:<16} {note}", flush=True)


if __name__ == "__main__":
    measure(sys.argv[1:] or PAIRS)

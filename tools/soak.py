"""Lets `roam` drive every gym with every preset, and checks the physics on every tick.

    python tools/soak.py [--minutes 60] [--seed 0] [--reckless] [--gym NAME]... [--car NAME]...

docs/rivals.md says what is checked. The exit status is 1 if anything is found.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from carsim import CarsimError, InputError, Simulation
from carsim.car.ground import MIN_UPRIGHT
from carsim.car.model import build_model
from carsim.car.tune import Tune
from carsim.compiler import Records
from carsim.drivers.driver import Driver
from carsim.drivers.steering.avoidance import SHORTEST_SIGHT_M
from carsim.drivers.steering.roam import Roam
from carsim.files.folders import PACKAGE
from carsim.sim.state import CAR
from carsim.units import TICK_HZ, TICK_S
from carsim.world.gym_file import built_in_gyms

Series = NDArray[np.float64]

BATCH_TICKS = 2 * TICK_HZ
"""Short enough that the road which a car has crossed in a batch is still loaded."""
MOST_GAIN_JPKG = 0.5
"""As much as lifts the car by 5 cm."""
KERB_M = 0.005
"""Ground that rises by this much under a wheel in one tick is a step, not a slope."""
FAULTS_SHOWN = 5

_FLOATS = np.dtype(np.float64)


@dataclass
class Findings:
    distance_m: float = 0.0
    jumps: int = 0
    resets: int = 0
    gain_jpkg: float = 0.0
    """The largest over any stretch of time."""
    faults: list[str] = field(default_factory=list)


class Ledger:
    """Finds the most that the car's energy has grown by, from any tick to any later one."""

    def __init__(self, tune: Tune, gravity_mps2: float) -> None:
        self._tune, self._gravity = tune, gravity_mps2
        self._model = build_model(self._tune.values)[0]
        self._balance_jpkg = 0.0

    def gains_jpkg(self, track: Records) -> Series:
        """For each tick after the first, which must be the last of the call before."""
        changes = np.diff(self._energy_jpkg(track) - track["work_jpkg"]) - self._lifted_jpkg(track)
        changes[np.diff(track["placements"]) != 0] = -math.inf
        # Losses may cancel earlier gains, but are never saved up to hide later ones.
        gains = []
        for change in changes.tolist():
            self._balance_jpkg = max(self._balance_jpkg + change, 0.0)
            gains.append(self._balance_jpkg)
        return np.array(gains)

    @property
    def _stiffness(self) -> float:
        return (2 * math.pi * self._tune.number("suspension.frequency_hz")) ** 2 / 4

    def _energy_jpkg(self, track: Records) -> Series:
        """Of motion and height, and in the springs, the bars and the contact patches."""
        number, wheels = self._tune.number, track["wheels"]
        energy = 0.5 * track["speed_mps"] ** 2 + self._gravity * track["position"][:, 2]
        for axis, inertia in zip(
            ("roll", "pitch", "yaw"), self._model["natural_inertia"], strict=True
        ):
            spin = np.radians(track[f"{axis}_rate_dps"])
            energy += 0.5 * inertia * number(f"inertia.{axis}") * spin**2
        energy += self._sprung_jpkg(wheels["compression_m"])
        carcass = (2 * math.pi * number("tire.carcass_hz")) ** 2 / 4
        return np.asarray(energy + 0.5 * carcass * (wheels["patch_m"] ** 2).sum(axis=(1, 2)))

    def _sprung_jpkg(self, compression_m: Series) -> Series:
        twist_m = compression_m[:, ::2] - compression_m[:, 1::2]
        bars = self._tune.number("suspension.anti_roll") * (twist_m**2).sum(axis=1)
        return np.asarray(0.5 * self._stiffness * ((compression_m**2).sum(axis=1) + bars))

    def _lifted_jpkg(self, track: Records) -> Series:
        """What ground that rose under a wheel has put into its spring, or into the car's height."""
        wheels, travel_m = track["wheels"], self._tune.number("suspension.travel_m")
        axes = Rotation.from_quat(track["orientation"]).as_matrix()
        ups, reach_m, normals = axes[:, None, :, 2], wheels["reach_m"], wheels["normal"][:-1]
        mounts = track["position"][:, None] + np.einsum(
            "tij,wj->twi", axes, self._model["wheels"]["mount"]
        )
        # A wheel that rolls on the plane which pushes it doesn't move along that plane's normal.
        hubs = mounts + ups * (reach_m - travel_m)[..., None]
        steps_m = (np.diff(hubs, axis=0) * normals).sum(axis=2)
        steps_m /= np.maximum((normals * ups[1:]).sum(axis=2), MIN_UPRIGHT)
        steps_m[steps_m < KERB_M] = 0.0
        unstepped_m = np.clip(reach_m[1:] - steps_m, 0.0, travel_m)
        sprung = self._sprung_jpkg(wheels["compression_m"][1:]) - self._sprung_jpkg(unstepped_m)
        # A step past the bump stop moves the car, by more than its velocity does.
        moved_m = np.diff(track["position"][:, 2]) - track["velocity"][1:, 2] * TICK_S
        raised_m = np.clip(moved_m, 0.0, np.maximum(reach_m[:-1].max(axis=1) - travel_m, 0.0))
        return np.asarray(np.maximum(sprung, 0.0) + self._gravity * raised_m)


def soak(gym: str, car: str, seconds: float, seed: int = 0, reckless: bool = False) -> Findings:
    driver = Roam(sight_m=SHORTEST_SIGHT_M) if reckless else Roam()
    with Simulation(gym, car, seed=seed) as sim:
        return inspect(sim, driven(sim, driver, round(seconds * TICK_HZ)))


def inspect(sim: Simulation, batches: Iterator[Records]) -> Findings:
    """Each batch has the first car's records, tick by tick, from the last of the batch before."""
    findings, ledger = Findings(), Ledger(sim.tune, sim.gym.rules.gravity_mps2)
    was_gaining = False
    for track in batches:
        if fields := _non_finite(track):
            findings.faults.append(f"{_place(track[0])}: {', '.join(fields)} not finite")
            break
        if len(track) < 2:
            continue
        findings.faults += [f"{_place(car)}: through the ground" for car in _passages(sim, track)]
        if not sim.gym.rules.constant_speed_mps:  # that rule is a source of energy
            gains = ledger.gains_jpkg(track)
            findings.gain_jpkg = max(findings.gain_jpkg, gains.max())
            if gains.max() > MOST_GAIN_JPKG and not was_gaining:
                place = _place(track[1 + gains.argmax()])
                findings.faults.append(f"{place}: {gains.max():.2f} J/kg from nowhere")
            was_gaining = gains[-1] > MOST_GAIN_JPKG
    car = sim.cars[0]
    findings.distance_m, findings.jumps, findings.resets = car[["distance_m", "jumps", "resets"]]
    return findings


def driven(sim: Simulation, driver: Driver, ticks: int) -> Iterator[Records]:
    record = sim.cars[:1].view(np.uint8).data
    for done in range(0, ticks, BATCH_TICKS):
        rows = bytearray(record)
        for _ in range(min(BATCH_TICKS, ticks - done)):
            if driver.stuck:
                sim.put_back()
            try:
                sim.step(driver.controls(sim))
            except InputError:
                # A state that is not finite spoils the controls. Report the cause, if it is that.
                yield np.frombuffer(rows, CAR)
                raise
            rows += record
        yield np.frombuffer(rows, CAR)


def _non_finite(track: Records) -> list[str]:
    return [
        name
        for records in (track, track["wheels"])
        for name in records.dtype.names
        if records.dtype[name].base == _FLOATS and not np.isfinite(records[name]).all()
    ]


def _passages(sim: Simulation, track: Records) -> Iterator[Records]:
    """The ticks in which the centre of mass crossed a solid triangle."""
    starts, steps = track["position"].tolist(), np.diff(track["position"], axis=0).tolist()
    for index in np.flatnonzero(np.diff(track["placements"]) == 0).tolist():
        if sim.ray(starts[index], steps[index], math.hypot(*steps[index])):
            yield track[index + 1]


def _place(car: Records) -> str:
    x, y, z = car["position"]
    return f"tick {car['tick']} at {x:.1f}, {y:.1f}, {z:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=60.0, help="of simulated time for each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reckless", action="store_true", help="see no wall before hitting it")
    parser.add_argument("--gym", action="append", help="a name or a file; by default all built in")
    parser.add_argument("--car", action="append", help="likewise")
    given = parser.parse_args()
    if not 0 < given.minutes <= 24 * 60:
        parser.error("--minutes must be more than 0, and at most a day.")
    presets = sorted(path.stem for path in (PACKAGE / "car" / "presets").glob("*.toml"))
    print(f"{'gym':<12}{'car':<11}{'km':>6}{'jumps':>7}{'resets':>7}{'gain J/kg':>11}{'faults':>8}")
    faults = 0
    for gym in given.gym or built_in_gyms():
        for car in given.car or presets:
            try:
                found = soak(gym, car, 60 * given.minutes, given.seed, given.reckless)
            except CarsimError as error:
                parser.error(str(error))
            row = f"{gym:<12}{car:<11}{found.distance_m / 1000:>6.1f}{found.jumps:>7}"
            row += f"{found.resets:>7}{found.gain_jpkg:>11.2f}{len(found.faults):>8}"
            print(row, *found.faults[:FAULTS_SHOWN], sep="\n    ", flush=True)
            faults += len(found.faults)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

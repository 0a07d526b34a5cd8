"""Drives a car, and checks every tick of its track."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim import Controls, InputError, Simulation
from carsim.compiler import Records
from carsim.drivers.driver import Driver
from carsim.sim.prop_state import PROP
from carsim.sim.state import CAR
from carsim.units import TICK_HZ, TICK_S
from soaking.energy import Ledger
from soaking.snags import snags

BATCH_TICKS = 2 * TICK_HZ
"""Short enough that the road which a car has crossed in a batch is still loaded."""
MOST_GAIN_JPKG = 0.5
"""As much as lifts the car by 5 cm."""

_FLOATS = np.dtype(np.float64)


class Batch(NamedTuple):
    """The records of each tick, starting with the last tick of the previous batch."""

    track: Records
    """The first car's records."""
    props: Records
    """(ticks, props)."""


class Fault(NamedTuple):
    kind: str
    tick: int
    text: str


@dataclass
class Findings:
    distance_m: float = 0.0
    jumps: int = 0
    resets: int = 0
    gain_jpkg: float = 0.0
    """The largest gain of energy over any stretch of time."""
    faults: list[Fault] = field(default_factory=list)

    def add(self, kind: str, car: Records, what: str) -> None:
        x, y, z = car["position"]
        text = f"tick {car['tick']} at {x:.1f}, {y:.1f}, {z:.1f}: {what}"
        self.faults.append(Fault(kind, int(car["tick"]), text))


def inspect(sim: Simulation, batches: Iterator[Batch]) -> Findings:
    findings, ledger = Findings(), Ledger(sim.tune, sim.models[0], sim.gym.rules.gravity_mps2)
    was_gaining = False
    for track, props in batches:
        if fields := _non_finite(track, track["wheels"], props):
            findings.add("other", track[0], f"{', '.join(fields)} not finite")
            break
        if len(track) < 2:
            continue
        for car in _passages(sim, track):
            findings.add("other", car, "through the ground")
        if sim.gym.rules.constant_speed_mps:  # that rule is a source of energy
            continue
        unknown = (np.diff(track["placements"]) != 0) | _near_props(sim, track, props)[1:]
        for car, lost_mps, most_mps in snags(sim, track, unknown):
            findings.add("snag", car, f"a snag of {lost_mps:.1f} m/s, where {most_mps:.1f} is due")
        gains = ledger.gains_jpkg(track, unknown)
        findings.gain_jpkg = max(findings.gain_jpkg, gains.max())
        if gains.max() > MOST_GAIN_JPKG and not was_gaining:
            first = track[1 + (gains > MOST_GAIN_JPKG).argmax()]
            findings.add("energy", first, f"{gains.max():.2f} J/kg from nowhere")
        was_gaining = gains[-1] > MOST_GAIN_JPKG
    car = sim.cars[0]
    findings.distance_m, findings.jumps, findings.resets = car[["distance_m", "jumps", "resets"]]
    return findings


def driven(sim: Simulation, driver: Driver | Controls, ticks: int) -> Iterator[Batch]:
    """By a driver, or with controls that are held."""
    record, props = sim.cars[:1].view(np.uint8).data, sim.prop_states.view(np.uint8).data
    for done in range(0, ticks, BATCH_TICKS):
        rows, prop_rows = bytearray(record), bytearray(props)
        for _ in range(min(BATCH_TICKS, ticks - done)):
            if not isinstance(driver, Controls) and driver.stuck:
                sim.put_back()
            try:
                sim.step(driver if isinstance(driver, Controls) else driver.controls(sim))
            except InputError:
                # A state that is not finite makes the controls invalid. Check the batch, to report
                # that cause.
                yield _batch(rows, prop_rows)
                raise
            rows += record
            prop_rows += props
        yield _batch(rows, prop_rows)


def _batch(rows: bytearray, prop_rows: bytearray) -> Batch:
    track, props = np.frombuffer(rows, CAR), np.frombuffer(prop_rows, PROP)
    return Batch(track, props.reshape(len(track), len(props) // len(track)))


def _near_props(sim: Simulation, track: Records, props: Records) -> NDArray[np.bool_]:
    """The ticks in which a prop may have taken energy from the car, or given it back."""
    radii_m = [np.linalg.norm(prop.hull.vertices, axis=1).max() for prop in sim.gym.props]
    gaps_m = np.linalg.norm(props["position"] - track["position"][:, None], axis=2) - radii_m
    reach_m = 1.2 * sim.models["hull"]["radius_m"][0] + 2 * TICK_S * track["speed_mps"]
    return np.asarray((gaps_m < reach_m[:, None]).any(axis=1))


def _non_finite(*arrays: Records) -> list[str]:
    return [
        name
        for records in arrays
        for name in records.dtype.names
        if records.dtype[name].base == _FLOATS and not np.isfinite(records[name]).all()
    ]


def _passages(sim: Simulation, track: Records) -> Iterator[Records]:
    """The ticks in which the centre of mass crossed a solid triangle."""
    starts, steps = track["position"].tolist(), np.diff(track["position"], axis=0).tolist()
    for index in np.flatnonzero(np.diff(track["placements"]) == 0).tolist():
        if sim.ray(starts[index], steps[index], math.hypot(*steps[index])):
            yield track[index + 1]

"""Hold-to-drift, as in kart racers: a hop, a slide while the handbrake is held, then a boost."""

import math

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.boost import start_burst
from carsim.car.drift import GRACE_S, MIN_DRIFT_MPS, STEERING_HELD
from carsim.car.grip import HANDBRAKE_ON
from carsim.car.parameters import CarParameters, Drift
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import UP

CHOOSE_S = 0.6
"""The driver can choose the drift's direction for this long after the hop."""


@kernel
def update_held_drift(body: Body, car: State, tune: CarParameters) -> None:
    """In a drift the handbrake doesn't brake, and steering only tightens or widens the turn."""
    drift, is_down = tune.drift, car.handbrake > HANDBRAKE_ON
    is_fast = car.forward_mps > 0.0 and body.speed_mps >= min(MIN_DRIFT_MPS, drift.charge_from_mps)
    if is_down and car.held_s == 0.0 and car.grounded and drift.hop_mps > 0.0:
        before = kinetic_jpkg(body)
        accelerate(body, UP, drift.hop_mps)
        car.hops += 1
        car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)
    car.held_s = car.held_s + body.dt if is_down else 0.0
    if not is_down and car.drift_level > 0:
        _pay_level(car, drift)
    if not (is_down and is_fast):
        car.drift_side, car.drift_charge_s = 0.0, 0.0
    elif car.drift_side == 0.0 and car.held_s < CHOOSE_S and abs(car.steer) > STEERING_HELD:
        car.drift_side = math.copysign(1.0, car.steer)
    car.drifting = car.drift_asked = car.drift_side != 0.0
    car.drift_grace_s = GRACE_S * car.drifting
    if car.drifting:
        share = 0.5 + 0.5 * car.steer * car.drift_side
        body.steer = car.drift_side * (
            drift.least_steer + (drift.most_steer - drift.least_steer) * share
        )
        if body.speed_mps >= drift.charge_from_mps:
            car.drift_charge_s += body.dt
    car.drift_level = _earned_level(drift, car.drift_charge_s)
    if is_fast or body.throttle != 0.0:
        body.handbrake = 0.0


@kernel
def let_go(car: State) -> None:
    """Clears the held drift. Tap mode calls it, since the mode can change during a drift."""
    car.held_s = car.drift_side = car.drift_charge_s = 0.0
    car.drift_level = 0


@kernel
def _earned_level(drift: Drift, charge_s: float) -> int:
    charge_s += 1e-9  # allow for rounding in the sum of time steps
    if 0.0 < drift.level3.after_s <= charge_s:
        return 3
    if 0.0 < drift.level2.after_s <= charge_s:
        return 2
    return 1 if 0.0 < drift.level1.after_s <= charge_s else 0


@kernel
def _pay_level(car: State, drift: Drift) -> None:
    if car.drift_level == 1:
        start_burst(car, drift.level1.speed_mps, drift.level1.time_s)
    elif car.drift_level == 2:
        start_burst(car, drift.level2.speed_mps, drift.level2.time_s)
    else:
        start_burst(car, drift.level3.speed_mps, drift.level3.time_s)

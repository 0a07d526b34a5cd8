"""Boost from a tank, and the timed bursts that a pad or a drift gives."""

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.drivetrain import top_speed_mps
from carsim.car.parameters import CarParameters
from carsim.car.state import State
from carsim.car.steering import rolling_direction
from carsim.compiler import kernel
from carsim.vector import FORWARD, clamp, dot, length, load, scale, store

PAD_AGAIN_S = 0.5
"""A boost pad works again after the wheels have been off every pad for this long."""


@kernel
def burn(body: Body, car: State, tune: CarParameters) -> None:
    """Takes this tick's boost from the tank. Boosting also applies the throttle."""
    boost, dt = tune.boost, body.dt
    car.boosting = 0.0
    if boost.strength_mps2 == 0.0:
        return
    car.boosting = min(car.boost, (1.0 - car.boost_used) * boost.tank_s / dt)
    refill = boost.refill_drift * car.drifting + boost.refill_air * (car.air_s > 0.0)
    # Don't refill while the button is held, or the boost would stutter when the tank is empty.
    refill = 0.0 if car.boost > 0.0 else refill + boost.refill_time
    car.boost_used = clamp(car.boost_used + (car.boosting / boost.tank_s - refill) * dt, 0.0, 1.0)
    if car.boosting > 0.0:
        body.throttle = max(body.throttle, car.boosting)


@kernel
def start_burst(car: State, extra_mps: float, seconds: float) -> None:
    """Raises the top speed for a while. It never weakens or shortens a burst that is running."""
    if seconds > 0.0:
        car.burst_mps = max(extra_mps, car.burst_mps if car.burst_s > 0.0 else 0.0)
        car.burst_s = max(seconds, car.burst_s)


@kernel
def cross_pad(body: Body, car: State, tune: CarParameters, is_on_pad: bool) -> None:
    pad, before = tune.boost.pad, kinetic_jpkg(body)
    if is_on_pad and car.pad_s == 0.0:
        car.boost_used = max(car.boost_used - pad.refill, 0.0)
        start_burst(car, pad.speed_mps, pad.time_s)
        room_mps = max(top_speed_mps(tune.drivetrain) + pad.speed_mps - body.speed_mps, 0.0)
        ahead = rolling_direction(FORWARD, load(body.normal))
        accelerate(body, ahead, min(pad.kick_mps, room_mps))
        car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)
    car.pad_s = PAD_AGAIN_S if is_on_pad else max(car.pad_s - body.dt, 0.0)


@kernel
def thrust(body: Body, car: State, tune: CarParameters) -> None:
    """Pushes the car forward for boost and bursts, up to their top speed.

    When they end, `fade_mps2` slows the car to its normal top speed.
    """
    boost, dt = tune.boost, body.dt
    if car.boosting == 0.0 and car.burst_s == 0.0 and boost.fade_mps2 == 0.0:
        return
    before, speed_mps = kinetic_jpkg(body), length(load(body.velocity))
    ahead = rolling_direction(FORWARD, load(body.normal))
    limit_mps, push_mps2 = top_speed_mps(tune.drivetrain), 0.0
    if car.burst_s > 0.0:
        limit_mps += car.burst_mps
        if car.grounded and car.brake == 0.0:
            push_mps2 = boost.burst_mps2 * max(body.throttle, 0.0)
    if car.boosting > 0.0:
        limit_mps = max(boost.top_speed_mps, limit_mps if car.burst_s > 0.0 else 0.0)
        push_mps2 += car.boosting * boost.strength_mps2 * (1.0 if car.grounded else boost.air_share)
    car.burst_s = max(car.burst_s - dt, 0.0)
    accelerate(body, ahead, push_mps2 * dt)
    if car.grounded and car.boosting == 0.0:
        speed_mps -= boost.fade_mps2 * dt
    # At the limit boost still turns the path, but adds no speed.
    velocity, most_mps = load(body.velocity), max(limit_mps, speed_mps)
    if dot(velocity, velocity) > most_mps * most_mps:
        store(body.velocity, scale(velocity, most_mps / length(velocity)))
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)

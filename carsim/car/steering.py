"""The steering: a lock that shrinks with speed, a lag behind the input, and Ackermann geometry."""

import math

from carsim.car.body import Body
from carsim.car.curve import has_points, value_at
from carsim.car.model import Model
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import Vector, clamp, cross, flatten, load, ramp, store, unit

MAX_LOCK_RAD = math.radians(60.0)
MAX_COUNTER_RAD = math.radians(45.0)
CORNERING_SLIP_RAD = math.radians(4.0)
"""Counter-steer ignores this much slip, since normal cornering has it too."""


@kernel
def steer(body: Body, car: State, model: Model) -> None:
    steering, wheelbase_m, dt = model.tune.steering, model.dimensions.wheelbase_m, body.dt
    full_lock = lock_rad(body.speed_mps, model)
    wanted = -body.steer * full_lock
    if steering.counter_steer > 0.0 and car.grounded:
        slip = math.radians(car.slip_deg)
        slide = slip - clamp(slip, -CORNERING_SLIP_RAD, CORNERING_SLIP_RAD)
        wanted += steering.counter_steer * slide * ramp(car.forward_mps, 2.0, 6.0)
        limit = max(full_lock, MAX_COUNTER_RAD)
        wanted = clamp(wanted, -limit, limit)
    # A damped spring toward the wanted angle, stepped implicitly:
    # rate' = rate + (ω²·(wanted - angle - rate'·dt) - 2ζω·rate')·dt
    omega = 2.0 * math.pi * steering.frequency_hz
    pull, drag = omega * omega * dt, 2.0 * steering.damping_ratio * omega * dt
    car.steer_rate = (car.steer_rate + pull * (wanted - car.steer_rad)) / (1 + drag + pull * dt)
    car.steer_rad += car.steer_rate * dt
    if abs(car.steer_rad) + abs(car.steer_rate) < 1e-12:
        car.steer_rad = car.steer_rate = 0.0  # avoid subnormal numbers, which are slow
    sine, cosine = math.sin(car.steer_rad), math.cos(car.steer_rad)
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        heading = (1.0, 0.0, 0.0)
        if index < 2:
            # Ackermann: both front wheels turn about one centre, in line with the rear axle.
            offset = steering.ackermann * model.wheels[index].mount[1] / wheelbase_m
            heading = (cosine - offset * sine, sine, 0.0)
            wheel.steer_deg = math.degrees(math.atan2(heading[1], heading[0]))
        normal = load(contact.normal) if wheel.contact else load(body.normal)
        ahead = rolling_direction(heading, normal)
        store(contact.ahead, ahead)
        store(contact.side, cross(normal, ahead))


@kernel
def lock_rad(speed_mps: float, model: Model) -> float:
    """The steering angle at full input.

    At a standstill it is `lock_deg`. At speed it is the angle that gives `cornering_mps2`.
    """
    steering, wheelbase_m = model.tune.steering, model.dimensions.wheelbase_m
    if has_points(steering.radius_curve):
        # The centre of mass runs on that radius, and the rear axle on a smaller one.
        radius_m = value_at(steering.radius_curve, speed_mps)
        rear_m = math.sqrt(
            max(radius_m**2 - (wheelbase_m * model.tune.body.front_weight) ** 2, 0.0)
        )
        return min(math.atan2(wheelbase_m, rear_m), MAX_LOCK_RAD)
    # Each limit gives a turning radius, in wheelbases. Blend the two as √(slow² + fast²).
    slow = 1.0 / math.tan(math.radians(steering.lock_deg))
    fast = speed_mps * speed_mps / (steering.cornering_mps2 * wheelbase_m)
    return math.atan(1.0 / math.sqrt(slow * slow + fast * fast))


@kernel
def rolling_direction(heading: Vector, normal: Vector) -> Vector:
    return unit(flatten(heading, normal))

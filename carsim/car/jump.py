"""The jump: a kick off the ground, a push for as long as it is held, and a second kick."""

from carsim.car.body import Body, accelerate, kinetic_jpkg
from carsim.car.parameters import CarParameters
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import UP

PRESSED = 0.5
MIN_HOLD_S = 0.025
"""Even the shortest tap pushes for this long, so that all taps jump equally high."""
LIFT_OFF_S = 0.3
"""For this long after a jump, wheels on the ground are not a landing: the springs still extend."""


@kernel
def jump(body: Body, car: State, tune: CarParameters) -> None:
    """Jumps along the car's up, so that a jump off a wall works like one off the floor."""
    settings, is_down = tune.jump, car.jump > PRESSED
    is_pressed, car.jump_down = is_down and not car.jump_down, is_down
    if settings.speed_mps == 0.0 or (car.kicks == 0 and not is_pressed):
        car.kicks = 0
        return
    before = kinetic_jpkg(body)
    if car.grounded and car.kick_s > LIFT_OFF_S:
        car.kicks = 0
    if is_pressed and car.kicks == 0 and car.grounded:
        _kick_off(body, car, settings.speed_mps, 1)
        car.push_s = settings.hold_s
    elif is_pressed and car.kicks < 2 and not car.grounded and settings.double_mps > 0.0:
        _kick_off(body, car, settings.double_mps, 2)
        car.push_s = 0.0
    if not is_down:
        car.push_s = min(car.push_s, max(MIN_HOLD_S - car.kick_s, 0.0))
    accelerate(body, UP, settings.hold_mps2 * min(car.push_s, body.dt))
    car.push_s, car.kick_s = max(car.push_s - body.dt, 0.0), car.kick_s + body.dt
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)


@kernel
def _kick_off(body: Body, car: State, speed_mps: float, number: int) -> None:
    accelerate(body, UP, speed_mps)
    car.kicks, car.kick_s = number, 0.0
    car.hops += 1

"""Two aids for a car whose hull is caught on something. Neither acts on a car that is free."""

from carsim.car.body import Body, accelerate, kinetic_jpkg, push, velocity_at
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import FORWARD, clamp, length, load, ramp, store

SLOW_MPS = 5.0
"""The aids fade out as the car's speed rises to this."""
CRAB_MPS = 3.0
CRAB_RATE = 2.0
"""How fast the nose approaches its sideways speed, in 1/s."""
MOST_PINNED = 6.0
"""The largest pinning load that the aid overcomes, as a multiple of the car's weight."""
ROCKING = 0.3
"""The extra push on a car whose wheels are off the ground, as a share of its weight.

It is added to the push that overcomes the bodywork's friction.
"""


@kernel
def steer_off_wall(body: Body, car: State, model: Model) -> float:
    """Lets a car that is pressed against a wall steer away from it.

    The wheels spin there, so the steered ones pull sideways as if they were rolling. Returns the
    sideways speed that they pull toward. Positive is left.
    """
    if not (car.scraping and car.grounded):
        return 0.0
    share = -car.steer * car.throttle * ramp(body.speed_mps, SLOW_MPS, 2.0)
    for index in range(2):
        contact = body.contacts[index]
        x, y, z = load(contact.ground_velocity)
        store(contact.ground_velocity, (x, y + share * CRAB_MPS, z))
    # Tires with little load could not drag the nose along the wall by themselves.
    axle, before = (model.wheels[0].mount[0], 0.0, 0.0), kinetic_jpkg(body)
    lack_mps = share * CRAB_MPS - velocity_at(body, axle)[1]
    push(body, axle, (0.0, 1.0, 0.0), CRAB_RATE * abs(share) * lack_mps * body.dt)
    car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)
    return share * CRAB_MPS


@kernel
def rock_free(body: Body, car: State, tune: CarParameters) -> None:
    """Lets the throttle drag a car off an obstacle under its floor, or out from under a ceiling."""
    weight = length(load(body.gravity))
    if car.scraping and body.gravity[2] < -0.5 * weight:
        pinned_mps2 = -weight
        for wheel in car.wheels:
            pinned_mps2 += wheel.load_n / tune.body.mass_kg
        push_mps2 = tune.body.friction * clamp(pinned_mps2, 0.0, MOST_PINNED * weight)
        if car.grounded < 4:
            push_mps2 = (tune.body.friction + ROCKING) * weight
        push_mps2 *= car.throttle
        before = kinetic_jpkg(body)
        accelerate(body, FORWARD, push_mps2 * ramp(body.speed_mps, SLOW_MPS, 2.0) * body.dt)
        car.work_jpkg += max(kinetic_jpkg(body) - before, 0.0)

"""Springs, dampers and anti-roll bars."""

import math

from carsim.car.body import Body
from carsim.car.ground import MIN_UPRIGHT
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.car.solver import UNLIMITED, add_wheel_row, impulse_of
from carsim.car.spring import soft_row
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import load


@kernel
def add_springs(body: Body, car: State, model: Model) -> None:
    for index in range(4):
        wheel, settings, contact = car.wheels[index], model.wheels[index], body.contacts[index]
        if not wheel.ground_near:
            continue
        # The force acts along the ground's normal, so a spring never pushes the car along it.
        upright = max(contact.normal[2], MIN_UPRIGHT)
        force = settings.stiffness * min(wheel.reach_m, settings.travel_m)
        rate = settings.stiffness * body.dt / (upright * upright)
        if wheel.contact:
            bar = settings.stiffness * settings.anti_roll
            force += bar * (wheel.compression_m - car.wheels[index ^ 1].compression_m)
            # The damper stands in for the implicit step's own damping, if it is at least as strong.
            rate = max(settings.damping, rate * (1.0 + 2.0 * settings.anti_roll))
        target, softness = soft_row(force, rate, upright, body.dt)
        point, normal = load(contact.point), load(contact.normal)
        contact.spring_row = add_wheel_row(
            body, contact, point, normal, target, softness, 0.0, UNLIMITED
        )


@kernel
def read_loads(body: Body, car: State, tune: CarParameters) -> None:
    for index in range(4):
        contact = body.contacts[index]
        contact.support_mps2 = impulse_of(body, contact.spring_row) / body.dt
        stop_mps2 = impulse_of(body, contact.stop_row) / body.dt
        car.wheels[index].load_n = (contact.support_mps2 + stop_mps2) * tune.body.mass_kg


@kernel
def sag_m(frequency_hz: float, travel_m: float, gravity_mps2: float) -> float:
    """The compression at rest."""
    return min(max(gravity_mps2, 0.0) / (2.0 * math.pi * frequency_hz) ** 2, travel_m)

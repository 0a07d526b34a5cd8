"""Springs, dampers and anti-roll bars."""

import math

from carsim.car.solver import UNLIMITED, add_row, impulse_of
from carsim.compiler import Record, kernel
from carsim.units import TICK_S
from carsim.vector import load

MIN_UPRIGHT = 0.35
"""Cosine of the steepest ground, relative to the car, that a wheel can stand on: about 70°."""


@kernel
def add_springs(body: Record, car: Record, tune: Record) -> None:
    omega = 2.0 * math.pi * tune.suspension.frequency_hz
    stiffness, damping = omega * omega / 4.0, 2.0 * tune.suspension.damping_ratio * omega / 4.0
    bar = stiffness * tune.suspension.anti_roll
    for index in range(4):
        wheel, contact = car.wheels[index], body.contacts[index]
        if not wheel.ground_near:
            continue
        # The force acts along the ground's normal, so a spring never pushes the car along it.
        upright = max(contact.normal[2], MIN_UPRIGHT)
        force = stiffness * min(wheel.reach_m, tune.suspension.travel_m)
        rate = stiffness * TICK_S / (upright * upright)
        if wheel.contact:
            force += bar * (wheel.compression_m - car.wheels[index ^ 1].compression_m)
            # A step of the spring gains no energy while the damper is at least this strong.
            rate = max(damping, rate * (1.0 + 2.0 * tune.suspension.anti_roll))
        point, normal, target = load(contact.point), load(contact.normal), force / (upright * rate)
        softness = 1.0 / (rate * TICK_S)
        contact.spring_row = add_row(body, point, normal, target, softness, 0.0, UNLIMITED)


@kernel
def read_loads(body: Record, car: Record, tune: Record) -> None:
    for index in range(4):
        contact = body.contacts[index]
        contact.support_mps2 = impulse_of(body, contact.spring_row) / TICK_S
        stop_mps2 = impulse_of(body, contact.stop_row) / TICK_S
        car.wheels[index].load_n = (contact.support_mps2 + stop_mps2) * tune.body.mass_kg


@kernel
def sag_m(frequency_hz: float, travel_m: float, gravity_mps2: float) -> float:
    """The compression at rest."""
    return min(max(gravity_mps2, 0.0) / (2.0 * math.pi * frequency_hz) ** 2, travel_m)

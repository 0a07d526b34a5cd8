"""Springs, dampers and anti-roll bars."""

from carsim.car.body import Body, Contact, velocity_over
from carsim.car.ground import MIN_UPRIGHT
from carsim.car.model import Model
from carsim.car.parameters import CarParameters
from carsim.car.solver import UNLIMITED, add_wheel_row, impulse_of
from carsim.car.spring import soft_row
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.vector import along, dot, load


@kernel
def add_springs(body: Body, car: State, model: Model) -> None:
    for index in range(4):
        wheel, settings, contact = car.wheels[index], model.wheels[index], body.contacts[index]
        if not wheel.ground_near:
            continue
        # The force acts along the ground's normal, so it never pushes the car along the ground.
        upright = max(contact.normal[2], MIN_UPRIGHT)
        force = settings.stiffness * min(wheel.reach_m, settings.travel_m)
        rate = settings.stiffness * body.dt / (upright * upright)
        if wheel.contact:
            bar = settings.stiffness * settings.anti_roll
            force += bar * (wheel.compression_m - car.wheels[index ^ 1].compression_m)
            # The implicit step adds damping of its own. Use the stronger of that and the damper,
            # not their sum.
            damping = settings.damping
            if settings.rebound != 1.0 and _is_extending(body, contact):
                damping *= settings.rebound
            rate = max(damping, rate * (1.0 + 2.0 * settings.anti_roll))
        target, softness = soft_row(force, rate, upright, body.dt)
        point, normal = load(contact.point), load(contact.normal)
        contact.spring_row = add_wheel_row(
            body, contact, point, normal, target, softness, 0.0, UNLIMITED
        )


@kernel
def _is_extending(body: Body, contact: Contact) -> bool:
    """Ignores this tick's gravity, which would make a car at rest seem to sink."""
    velocity = along(
        velocity_over(body, contact, load(contact.point)), load(body.gravity), -body.dt
    )
    return dot(velocity, load(contact.normal)) > 0.0


@kernel
def read_loads(body: Body, car: State, tune: CarParameters) -> None:
    for index in range(4):
        contact = body.contacts[index]
        contact.support_mps2 = impulse_of(body, contact.spring_row) / body.dt
        stop_mps2 = impulse_of(body, contact.stop_row) / body.dt
        car.wheels[index].load_n = (contact.support_mps2 + stop_mps2) * tune.body.mass_kg

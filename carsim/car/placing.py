"""Places a car: sets its ride height, and the gear that matches its speed."""

from carsim.car.drivetrain import gear_mps, matching_gear
from carsim.car.model import Model, sag_m, standing_m
from carsim.car.state import State
from carsim.compiler import kernel
from carsim.units import GRAVITY
from carsim.vector import UP, Vector, along, axes_of, dot, load, store


@kernel
def ride_height_m(model: Model, gravity_mps2: float) -> float:
    """The height of the centre of mass above level ground, at rest."""
    return (
        standing_m(model.wheels[0], gravity_mps2 * model.tune.body.gravity_scale) - model.origin[2]
    )


@kernel
def follow_new_size(car: State, model: Model, up: Vector) -> None:
    """If the wheel size changes while the car is on the ground, moves it to its new ride height.

    Otherwise the springs would throw it into the air.
    """
    if car.grounded and car.seated_hub_m > 0.0 and car.seated_hub_m != model.hub_m:
        store(car.position, along(load(car.position), up, model.ride_m - car.seated_ride_m))
        for index in range(4):
            wheel, settings = car.wheels[index], model.wheels[index]
            if wheel.contact:
                rest_m = sag_m(settings, GRAVITY * model.tune.body.gravity_scale)
                wheel.reach_m = wheel.compression_m = rest_m
    car.seated_hub_m, car.seated_ride_m = model.hub_m, model.ride_m


@kernel
def start_rolling(car: State, model: Model, velocity: Vector) -> None:
    """Gives a new car its starting velocity, gear and revs.

    The state must be all zeros, except for the pose. Afterward, find the ground under the wheels.
    """
    car.seated_hub_m, car.seated_ride_m = model.hub_m, model.ride_m
    store(car.takeoff, load(car.position))
    store(car.ground_normal, UP)
    store(car.velocity, velocity)
    store(car.last_velocity, velocity)
    store(car.aimed_velocity, velocity)
    forward_mps, drivetrain = dot(velocity, axes_of(car.orientation)[0]), model.tune.drivetrain
    for wheel in car.wheels:
        wheel.rim_mps = forward_mps
    car.gear = matching_gear(forward_mps, drivetrain)
    revs = min(abs(forward_mps) / gear_mps(car.gear, drivetrain), 1.0)
    car.rpm = max(revs * drivetrain.redline_rpm, drivetrain.idle_rpm)

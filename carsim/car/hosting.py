"""One step of an engine that hosts a rig.

The car always ticks at 120 Hz, so it feels the same at any physics rate of the engine. A step runs
the ticks that are due, and moves the car through them as if its hull touched nothing. The engine's
body then gets the mean velocity that takes it to the same place. If a collision changes that
velocity, the change is added to the car's velocity in the next step.

Before each of the engine's steps, the host:

1. writes the rig's `inputs` and `host`, and calls `begin_step`;
2. calls `advance` until it returns 0, and casts the rays that each call asks for (`queued_probe`);
3. gives its body the motion in `host`, and applies the `pushes`.

The body must have no gravity, damping or gyroscopic torque of its own.
"""

import math

from carsim.car import ground, landing, placing, probing, readouts, step
from carsim.car.rig import Rig
from carsim.compiler import kernel
from carsim.records import Quaternion
from carsim.units import TICK_S
from carsim.vector import (
    FORWARD,
    UP,
    ZERO,
    Axes,
    Vector,
    add,
    along,
    axes_of,
    cross,
    dot,
    length,
    load,
    scale,
    store,
    sub,
    to_local,
    to_world,
    turn,
    unit,
)

STAGE_AIM = 0
"""The stages of a tick."""
STAGE_AIM_MORE = 1
STAGE_READ = 2
STAGE_LAWS = 3
MAX_STEP_S = 0.25
"""If the engine's step is longer than this, the car simulates only this much of it."""


@kernel
def stand(rig: Rig, point: Vector, normal: Vector, heading: Vector, velocity: Vector) -> None:
    """Places a car at its ride height on a point of the ground, under the host's gravity.

    The car's state must be all zeros.
    """
    car, host, up = rig.car, rig.host, unit(normal)
    car.orientation[3] = 1.0
    tilt_axis = unit(cross(UP, up)) if abs(up[2]) < 1.0 else FORWARD
    rotate(car.orientation, scale(tilt_axis, math.atan2(length(cross(UP, up)), up[2])))
    ahead = axes_of(car.orientation)[0]
    yaw_rad = math.atan2(dot(cross(ahead, heading), up), dot(ahead, heading))
    rotate(car.orientation, scale(up, yaw_rad))
    height_m = placing.ride_height_m(rig.model, -dot(load(host.gravity), up))
    store(car.position, along(point, up, height_m))
    placing.start_rolling(car, rig.model, velocity)
    restart(rig)


@kernel
def restart(rig: Rig) -> None:
    """Call it after teleporting the car. It copies the car's motion to `host`."""
    car, host = rig.car, rig.host
    rig.elapsed_s = rig.lead_s = 0.0
    store(rig.velocity_offset, ZERO)
    store(rig.spin_offset, ZERO)
    for index in range(4):
        rig.is_level[index] = False
        host.orientation[index] = car.orientation[index]
    store(host.position, load(car.position))
    store(host.velocity, load(car.velocity))
    store(host.spin, load(car.spin))
    host.moved = True


@kernel
def begin_step(rig: Rig) -> None:
    """Reads the body's motion from `host`, including the effects of the last step's collisions."""
    car, host = rig.car, rig.host
    store(car.velocity, add(load(host.velocity), load(rig.velocity_offset)))
    store(car.spin, add(load(host.spin), load(rig.spin_offset)))
    store(car.position, load(host.position))
    for index in range(4):
        car.orientation[index] = host.orientation[index]
        rig.pushes[index].mass_kg = 0.0
    _coast(rig, rig.lead_s)
    if host.touching:
        car.touching = 1
    host.dt = min(max(host.dt, 1e-6), MAX_STEP_S)
    # The margin makes a step of 1/60 s two ticks, even after rounding to a 32-bit float.
    rig.ticks_left = max(math.ceil((host.dt - rig.lead_s) / TICK_S - 0.01), 0)
    rig.stage, rig.queued, rig.is_first_tick = STAGE_AIM, 0, True
    store(rig.shift, ZERO)
    store(rig.twist, ZERO)


@kernel
def advance(rig: Rig) -> int:
    """Simulates until it needs rays, and returns how many. Returns 0 when the step is done."""
    while rig.ticks_left > 0:
        axes = axes_of(rig.car.orientation)
        if find_ground(rig, axes) > 0:
            return rig.queued
        _run_laws(rig, axes)
    _end_step(rig)
    return 0


@kernel
def find_ground(rig: Rig, axes: Axes) -> int:
    """Runs the stages of a tick that come before the force laws. Returns how many rays it needs."""
    car, rig.queued = rig.car, 0
    while rig.stage != STAGE_LAWS and rig.queued == 0:
        if rig.stage == STAGE_AIM:
            readouts.read_motion(car, axes, TICK_S)
            probing.aim_first_rays(rig, axes)
        elif rig.stage == STAGE_AIM_MORE:
            probing.aim_more_rays(rig, axes)
        else:
            probing.read_rays(rig, axes)
            was_scraping = car.scraping
            step.finish_step(car, rig.model, axes, rig.elapsed_s)
            if not rig.is_first_tick:
                car.scraping = was_scraping  # hull contacts change only in an engine step
            if landing.needs_flight_rays(car, rig.model.tune):
                probing.aim_flight_rays(rig)
        rig.stage += 1
    return rig.queued


@kernel
def _run_laws(rig: Rig, axes: Axes) -> None:
    car, model, position = rig.car, rig.model, load(rig.car.position)
    normal = probing.flight_normal(rig) if landing.needs_flight_rays(car, model.tune) else ZERO
    step.take_inputs(car, rig.inputs)
    step.apply_laws(
        rig.body, car, model, rig.surfaces, axes, normal, load(rig.host.gravity), TICK_S
    )
    step.store_motion(rig.body, car, axes)
    lift = sub(load(car.position), position)
    if dot(lift, lift) > 0.0:
        store(rig.shift, add(load(rig.shift), lift))
        store(rig.twist, add(load(rig.twist), _angle_between(axes, axes_of(car.orientation))))
    _add_pushes(rig)
    if model.tune.inertia.gyroscopic:
        spin = _precessed(to_local(axes, load(car.spin)), load(model.inertia))
        store(car.spin, to_world(axes, spin))
    _coast(rig, TICK_S)
    rig.stage, rig.elapsed_s, rig.is_first_tick = STAGE_AIM, TICK_S, False
    rig.lead_s += TICK_S
    rig.ticks_left -= 1
    car.touching = 0


@kernel
def _add_pushes(rig: Rig) -> None:
    car_kg = rig.model.tune.body.mass_kg
    for index in range(4):
        if rig.chosen[index] < 0 or rig.probes[rig.chosen[index]].mass_kg == 0.0:
            continue
        probe, wheel, total = (
            rig.probes[rig.chosen[index]],
            rig.car.wheels[index],
            rig.pushes[index],
        )
        impulse_ns = ground.reaction_ns(wheel, probe.mass_kg, car_kg, TICK_S)
        if total.mass_kg > 0.0 and total.collider == probe.collider:
            impulse_ns = add(impulse_ns, load(total.impulse_ns))
        total.mass_kg, total.collider = probe.mass_kg, probe.collider
        store(total.point, along(load(wheel.point), load(wheel.ground_velocity), -rig.lead_s))
        store(total.impulse_ns, impulse_ns)


@kernel
def _end_step(rig: Rig) -> None:
    car, host = rig.car, rig.host
    rig.lead_s -= host.dt
    # The pose that the engine's body must have when its step ends.
    _coast(rig, -rig.lead_s)
    host.moved = dot(load(rig.shift), load(rig.shift)) > 0.0
    if host.moved:
        store(host.position, add(load(host.position), load(rig.shift)))
        rotate(host.orientation, load(rig.twist))
    angle = _angle_between(axes_of(host.orientation), axes_of(car.orientation))
    store(host.velocity, scale(sub(load(car.position), load(host.position)), 1.0 / host.dt))
    store(host.spin, scale(angle, 1.0 / host.dt))
    store(rig.velocity_offset, sub(load(car.velocity), load(host.velocity)))
    store(rig.spin_offset, sub(load(car.spin), load(host.spin)))


@kernel
def _coast(rig: Rig, seconds: float) -> None:
    """Moves the car at its present velocity and spin, forward or back in time."""
    car = rig.car
    if abs(seconds) > 1e-9:
        store(car.position, along(load(car.position), load(car.velocity), seconds))
        rotate(car.orientation, scale(load(car.spin), seconds))


@kernel
def _precessed(spin: Vector, inertia: Vector) -> Vector:
    """Integrates Euler's equations over one tick.

    Updating one axis after the other keeps the energy from growing.
    """
    roll, pitch, yaw = spin
    roll += (inertia[1] - inertia[2]) / inertia[0] * pitch * yaw * TICK_S
    pitch += (inertia[2] - inertia[0]) / inertia[1] * yaw * roll * TICK_S
    yaw += (inertia[0] - inertia[1]) / inertia[2] * roll * pitch * TICK_S
    return (roll, pitch, yaw)


@kernel
def rotate(quaternion: Quaternion, angle: Vector) -> None:
    """Like `turn`, but exact for any angle up to half a turn."""
    half_rad = 0.5 * length(angle)
    turn(quaternion, scale(angle, math.tan(half_rad) / half_rad if half_rad > 1e-9 else 1.0))


@kernel
def _angle_between(start: Axes, end: Axes) -> Vector:
    """The rotation from one pose to another, as its axis times its angle."""
    sines = add(add(cross(start[0], end[0]), cross(start[1], end[1])), cross(start[2], end[2]))
    cosines = dot(start[0], end[0]) + dot(start[1], end[1]) + dot(start[2], end[2])
    return scale(unit(sines), math.atan2(length(sines), cosines - 1.0))

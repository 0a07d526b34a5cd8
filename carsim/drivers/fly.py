"""Flying from ring to ring, by the crossover model of manual control.

In that model, a practised operator adapts to what they control until the whole loop acts like an
integrator with a delay. Each air axis has the transfer function efficiency / (s · (s + damping)).
So the pilot leads by 1 / damping to cancel its lag, and picks the gain that leaves a safe phase
margin. The lead acts only on the car's own rate of turn. The pilot does not predict how a ring will
move across the view.
"""

import math

import numpy as np

from carsim.car.parameters import Air, AirAxis
from carsim.compiler import kernel
from carsim.drivers.course import wrapped
from carsim.drivers.line import STATION, Line, LineStation
from carsim.records import Array
from carsim.sim.state import Car
from carsim.vector import Vector, clamp, load, sub
from carsim.world.gym import Gym

PHASE_MARGIN_RAD = math.pi / 4
LONGEST_LEAD_S = 1.5
"""People cannot anticipate without limit, so an axis with little damping keeps some lag."""
STEEPEST_RAD = math.radians(35.0)
LARGEST_TURN_RAD = 1.0
"""A ring at a larger angle than this does not make the pilot turn harder."""


def is_flown(gym: Gym) -> bool:
    return gym.rules.gravity_mps2 == 0.0 and gym.rules.constant_speed_mps > 0.0


def ring_line(gym: Gym) -> Line:
    """A station for each checkpoint, as wide as its ring."""
    stations = np.zeros(len(gym.checkpoints), STATION)
    stations["position"] = np.reshape(gym.checkpoints, (-1, 3))
    stations["width_m"] = 2.0 * gym.rules.checkpoint_radius_m
    return Line(stations, 1.0, closed=True, has_speeds=True)


@kernel
def fly(
    car: Car,
    air: Air,
    rings: Array[LineStation],
    delay_s: float,
    seen_angle: float,
    seen_rate: float,
) -> Vector:
    """Roll, pitch and yaw input. `seen_angle` and `seen_rate` multiply what the pilot sees."""
    roll, pitch = math.radians(car.roll_deg), math.radians(car.pitch_deg)
    turn, wanted_pitch = 0.0, 0.0
    if len(rings):
        turn, wanted_pitch = _aim(car, air, rings[car.checkpoints % len(rings)])
    # Convert from angles relative to the horizon to the car's own axes.
    dip, level_turn = wanted_pitch - pitch, turn * math.cos(pitch)
    about_x = -roll - turn * math.sin(pitch)
    about_y = dip * math.cos(roll) + level_turn * math.sin(roll)
    about_z = level_turn * math.cos(roll) - dip * math.sin(roll)
    seen_rad = math.radians(seen_rate)
    return (
        _stick(air.roll, about_x * seen_angle, car.roll_rate_dps * seen_rad, delay_s),
        _stick(air.pitch, about_y * seen_angle, car.pitch_rate_dps * seen_rad, delay_s),
        _stick(air.yaw, about_z * seen_angle, car.yaw_rate_dps * seen_rad, delay_s),
    )


@kernel
def _aim(car: Car, air: Air, ring: LineStation) -> tuple[float, float]:
    """How far to turn left, and the pitch to hold."""
    x, y, z = sub(load(ring.position), load(car.position))
    level_m = math.hypot(x, y)
    turn = wrapped(math.atan2(y, x) - math.radians(car.yaw_deg))
    # The car would circle a ring inside its tightest turn for ever, so fly on until there is room.
    radius_m = car.speed_mps * air.yaw.damping / max(air.yaw.efficiency, 1e-6)
    from_centre_m = math.hypot(level_m * math.cos(turn), level_m * abs(math.sin(turn)) - radius_m)
    if abs(turn) > LARGEST_TURN_RAD and from_centre_m < radius_m:
        turn = 0.0
    pitch = clamp(-math.atan2(z, level_m), -STEEPEST_RAD, STEEPEST_RAD)
    return clamp(turn, -LARGEST_TURN_RAD, LARGEST_TURN_RAD), pitch


@kernel
def _stick(axis: AirAxis, error: float, rate: float, delay_s: float) -> float:
    crossover = (math.pi / 2 - PHASE_MARGIN_RAD) / delay_s
    lead_s = 1.0 / max(axis.damping, 1.0 / LONGEST_LEAD_S)
    # Choose the gain so that the loop's gain is 1 at the crossover frequency.
    gain = crossover * math.hypot(crossover, axis.damping) / math.hypot(1.0, crossover * lead_s)
    return clamp(gain * (error - lead_s * rate) / max(axis.efficiency, 1e-6), -1.0, 1.0)

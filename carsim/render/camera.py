"""The chase, bonnet and orbit cameras. Lengths are for the coupé, and grow with a car."""

import math
from dataclasses import dataclass, replace

import numpy as np

from carsim.car.tune import Tune
from carsim.easing import smoothstep
from carsim.parameters import parameter
from carsim.render.bodies.styles import landmarks_of
from carsim.render.boom import Boom
from carsim.render.car_fit import fit_of
from carsim.render.heading import Heading
from carsim.render.shake import Shake
from carsim.render.space import UP, Vector, axes, cross, eased, flattened, rotated, unit
from carsim.render.surroundings import Ray, Surroundings
from carsim.render.view import View

MODES = ("chase", "bonnet", "orbit")

AIM_ABOVE_M = 1.0
WIDEST_AT_MPS = 65.0
WIDENING_LAG_S = 0.4
LIFTING_LAG_S = 0.12
HORIZON_AT, CAR_AT = 0.8, 0.4
"""In a jump, the limits of the horizon above the centre and the car below it.

Both are shares of half the view.
"""
WAY_AHEAD_M = 40.0
WAY_AT, CRAMPED_CAR_AT = 0.65, 0.55
"""The same for the way ahead and the car, when a wall or a ceiling has moved the camera."""
WIDEST_DEG = 100.0
ZOOM_STEP = 1.12
ZOOM_RANGE = (0.55, 12.0)
ORBIT_ELEVATION_DEG = (-10.0, 85.0)


@dataclass(frozen=True)
class CameraSettings:
    lag_s: float = parameter(
        0.2, unit="s", low=0.0, high=1.0,
        help="How long the chase camera takes to swing in behind. Higher is calmer and looser.",
    )  # fmt: skip
    fov_deg: float = parameter(
        54.0, unit="°", low=30.0, high=100.0,
        help="Field of view at a standstill, bottom to top. Higher shows more and feels faster.",
    )  # fmt: skip
    fov_widening_deg: float = parameter(
        18.0, unit="°", low=0.0, high=40.0,
        help="How much wider the view is at top speed. 0 is off.",
    )  # fmt: skip
    distance_m: float = parameter(
        6.4, unit="m", low=3.5, high=20.0,
        help="How far behind the car the chase camera is.",
    )  # fmt: skip
    height_m: float = parameter(
        2.1, unit="m", low=0.8, high=10.0,
        help="The camera's height above the car. Higher shows more road, lower feels faster.",
    )  # fmt: skip
    shake: float = parameter(
        1.0, low=0.0, high=3.0,
        help="How much bumps and landings shake the view. 0 is off.",
    )  # fmt: skip


class Camera:
    """Follows one car. Set `mode` to any of MODES at any time."""

    def __init__(self, mode: str = MODES[0]) -> None:
        self.mode = mode
        self._around_deg = 35.0
        self._elevation_deg = 16.0
        self._zoom = 1.0
        self._placement: int | None = None
        self._heading = Heading()
        self._boom, self._orbit_boom = Boom(LIFTING_LAG_S), Boom(0.0)
        self._shake = Shake()
        self._pace = 0.0
        self._placed_yaw_rad = 0.0

    def orbit(self, dx_deg: float, dy_deg: float) -> None:
        """Moves the orbit camera anticlockwise around the car, and up."""
        low, high = ORBIT_ELEVATION_DEG
        self._around_deg = (self._around_deg + dx_deg) % 360
        self._elevation_deg = min(max(self._elevation_deg + dy_deg, low), high)

    def zoom(self, steps: float) -> None:
        """Brings the chase and orbit cameras nearer, or with negative steps takes them away."""
        low, high = ZOOM_RANGE
        self._zoom = min(max(self._zoom / ZOOM_STEP ** min(max(steps, -99), 99), low), high)

    def follow(
        self,
        car: np.void,
        elapsed_s: float,
        settings: CameraSettings,
        ray: Ray,
        tune: Tune,
    ) -> View:
        """The view of one CAR record, `elapsed_s` after the last.

        The camera cuts after a teleport.
        """
        fit = fit_of(tune)
        scale = fit.scale
        pace = smoothstep(float(car["speed_mps"]), 0.0, WIDEST_AT_MPS)
        if self._placement != car["placements"]:
            self._placement = int(car["placements"])
            self._heading.reset(car, scale)
            self._boom, self._orbit_boom = Boom(LIFTING_LAG_S), Boom(0.0)
            self._shake, self._pace = Shake(), pace
            self._placed_yaw_rad = math.atan2(self._heading.ahead[1], self._heading.ahead[0])
        self._pace += (pace - self._pace) * eased(elapsed_s, WIDENING_LAG_S)
        self._heading.follow(car, elapsed_s, settings.lag_s, scale)
        self._shake.follow(car, elapsed_s)

        fov_deg = settings.fov_deg + settings.fov_widening_deg * self._pace
        around = Surroundings(ray, car["position"], scale)
        if self.mode == "orbit":
            return replace(self._orbiting(around, elapsed_s, settings), scale=scale)
        if self.mode == "bonnet":
            view = _from_bonnet(car, fov_deg + 8, landmarks_of(fit).eye)
        else:
            view = self._chasing(around, car["velocity"] / scale, elapsed_s, settings, fov_deg)
        return replace(self._shake.applied(view, settings.shake), scale=scale)

    def _chasing(
        self,
        around: Surroundings,
        velocity: Vector,
        elapsed_s: float,
        settings: CameraSettings,
        fov_deg: float,
    ) -> View:
        # Move closer as the field of view widens, so that the car doesn't shrink to a dot.
        narrowing = math.tan(math.radians(settings.fov_deg / 2)) / math.tan(
            math.radians(fov_deg / 2)
        )
        back_m = settings.distance_m * narrowing**0.6
        heading = self._heading
        elevation = math.atan2(settings.height_m, back_m) - heading.climb_rad
        reach_m = math.hypot(back_m, settings.height_m) * self._zoom
        # A jump is seen from higher and farther, with the whole car, its shadow and the landing.
        elevation += 0.12 * heading.flight
        reach_m *= 1 + 0.25 * heading.flight
        above_m = AIM_ABOVE_M * (1 - 0.8 * heading.flight)
        up, boom = heading.up, self._boom
        eye = boom.place(around, -heading.ahead, up, (elevation, reach_m), velocity, elapsed_s)
        view = View.looking(eye, up * above_m, up, fov_deg)
        if cramped := smoothstep(boom.displaced, 0.01, 0.2) * (1 - heading.flight):
            view = _with_way_ahead(view, heading, cramped)
        view = _with_horizon(view, heading)
        return replace(view, eye=around.centre + eye * around.scale)

    def _orbiting(self, around: Surroundings, elapsed_s: float, settings: CameraSettings) -> View:
        bearing = self._placed_yaw_rad + math.radians(self._around_deg)
        outward = np.array([math.cos(bearing), math.sin(bearing), 0.0])
        wanted = math.radians(self._elevation_deg), settings.distance_m * self._zoom
        eye = self._orbit_boom.place(around, outward, UP, wanted, np.zeros(3), elapsed_s)
        view = View.looking(eye, 0.2 * UP, UP, settings.fov_deg)
        return replace(view, eye=around.centre + eye * around.scale)


def _with_way_ahead(view: View, heading: Heading, share: float) -> View:
    """The view, widened and turned to show both the way ahead and the car at the origin."""
    to_car = unit(-view.eye)
    to_way = unit(heading.ahead * WAY_AHEAD_M - view.eye)
    apart = math.acos(min(max(float(to_car @ to_way), -1.0), 1.0))
    needed_deg = min(math.degrees(2 * apart / (WAY_AT + CRAMPED_CAR_AT)), WIDEST_DEG)
    fov_deg = view.fov_deg + share * max(needed_deg - view.fov_deg, 0.0)
    turn = min(0.6 * apart, CRAMPED_CAR_AT * math.radians(fov_deg / 2))
    aim = rotated(to_car, unit(cross(to_car, to_way), view.right), turn)
    forward = unit(view.forward + share * (aim - view.forward))
    return View(view.eye, forward, unit(flattened(heading.up, forward), heading.ahead), fov_deg)


def _with_horizon(view: View, heading: Heading) -> View:
    """The view, tilted up to keep the horizon in sight in a jump, except in a steep fall."""
    half = math.radians(view.fov_deg / 2)
    down = math.asin(min(max(-float(view.forward @ heading.up), -1.0), 1.0))
    tilt = min(max(down - HORIZON_AT * half, 0.0), CAR_AT * half)
    tilt *= min(3 * heading.flight, 1.0) * smoothstep(heading.climb_rad, -0.5, -0.25)
    aim = view.forward + view.up * math.tan(tilt)
    return View.looking(view.eye, view.eye + aim, view.up, view.fov_deg)


def _from_bonnet(car: np.void, fov_deg: float, place: Vector) -> View:
    """A view that is fixed to the car, and turns a little toward the direction of travel."""
    frame = axes(car["orientation"])
    nose, left, up = frame
    glance = 0.3 * float(car["velocity"] @ left) / max(float(car["speed_mps"]), 10.0)
    eye = car["position"] + place @ frame
    return View.looking(eye, eye + unit(nose + glance * left) - 0.07 * up, up, fov_deg)

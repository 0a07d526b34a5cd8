"""A watched manoeuvre in a scene of its own: the edited tune's car, and the saved one's ghost."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from carsim.app.window.theme import ACCENT, TEXT, Color
from carsim.lab.live.tasks import ManoeuvreClip
from carsim.lab.live.watching import Take, Watching
from carsim.render.camera import ZOOM_STEP
from carsim.render.car_fit import fit_of
from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import Cars, between
from carsim.render.overview import ELEVATION_DEG, Region, fitted_view
from carsim.render.paths import PathLine
from carsim.render.quality import Quality
from carsim.render.scene import Scene
from carsim.render.space import Vector, eased, length
from carsim.render.view import View
from carsim.world.gym import Gym

NEW_COLOR, OLD_COLOR = ACCENT, TEXT
LANE_M = 3.4
FURTHEST_M = 40.0
"""The camera backs away to keep the ghost in view, until that is this far from the car."""
PATH_S = 12.0
"""How much of a path is drawn, behind the car and ahead of it."""
STEADY_S = 0.8
"""The camera's height is the car's mean over twice this, so that a bounce is seen as one."""
TURNING_LAG_S = 0.9
FROM_BEHIND_DEG, FROM_THE_SIDE_DEG = (-158.0, 24.0), (-60.0, 22.0)
"""Around from the way that the car goes, and up."""
ZOOM_RANGE = (0.2, 2.5)
_SEGMENT_S = 1 / 20


class ManoeuvreStage:
    """Lengths here are for the coupé, and grow with the car."""

    def __init__(self) -> None:
        self.region = Region()
        """The part of the picture that no panel covers."""
        self.lanes: bool | None = None
        """Whether the ghost is moved sideways. None until both clips are there to judge by."""
        self.apart_m = 0.0
        """How far the ghost was from the car in the last picture, without its lane."""
        self._watching: Watching | None = None
        self._scene: Scene | None = None
        self._gym: Gym | None = None
        self._stand: tuple[float, float] | None = None
        self._heading_deg, self._zoom, self._time_s, self._turns = 0.0, 1.0, math.inf, False

    @property
    def is_ready(self) -> bool:
        return self._lead() is not None

    def show(self, watching: Watching | None) -> None:
        if watching is not self._watching:
            self._watching, self._stand, self.lanes = watching, None, None
            self._zoom, self._time_s, self._gym, self.apart_m = 1.0, math.inf, None, 0.0

    def orbit(self, dx_deg: float, dy_deg: float) -> None:
        if self._stand is not None:
            (around, elevation), (low, high) = self._stand, ELEVATION_DEG
            self._stand = around + dx_deg, min(max(elevation + dy_deg, low), high)

    def zoom(self, steps: float) -> None:
        low, high = ZOOM_RANGE
        self._zoom = min(max(self._zoom * ZOOM_STEP ** min(max(steps, -99), 99), low), high)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        quality: Quality,
        elapsed_s: float,
        coarser: int = 0,
    ) -> None:
        """Call it only while it is ready."""
        watching, lead = self._watching, self._lead()
        assert watching is not None and lead is not None and lead.clip is not None
        clip, time_s, scale = lead.clip, watching.time_s, fit_of(lead.tune).scale
        scene = self._scene = self._scene or Scene(framebuffer.ctx, quality)
        scene.quality, scene.coarser = quality, coarser
        if clip.gym is not self._gym:
            self._gym = clip.gym
            scene.load(clip.gym)
        cars, self.apart_m = _cars_at(lead, time_s), 0.0
        ghosts, paths = [], [_path(clip, time_s, _color(lead, watching), np.zeros(3))]
        if (old := watching.old) and old is not lead and old.clip:
            shift = self._shift(clip, old.clip, scale)
            ghost = _cars_at(old, time_s)
            ghost["position"] += shift
            lane = np.array([0.0, LANE_M * scale * bool(self.lanes), 0.0])
            self.apart_m = length(ghost["position"][0] - lane - cars["position"][0])
            ghosts.append(GhostCar(ghost[0], OLD_COLOR[:3], old.tune))
            paths.insert(0, _path(old.clip, time_s, OLD_COLOR, shift))
        self._turn(clip, cars[0], time_s, elapsed_s * watching.rate)
        others = [ghost.car["position"] for ghost in ghosts]
        view = self._view(clip, time_s, cars[0]["position"], others, scale, framebuffer)
        scene.track(cars, lead.tune)
        scene.draw(framebuffer, view, cars, lead.tune, False, ghosts, paths)

    def release(self) -> None:
        if self._scene is not None:
            self._scene.release()
        self._scene = None

    def _lead(self) -> Take | None:
        """The one that the camera follows: the edited tune, unless that lacks the move."""
        if (watching := self._watching) is None:
            return None
        if watching.new.clip is None and not watching.new.problem:
            return None
        return next((take for take in (watching.new, watching.old) if take and take.clip), None)

    def _shift(self, new: ManoeuvreClip, old: ManoeuvreClip, scale: float) -> Vector:
        """Moves the old run to start where the new one does, or in the lane to its left."""
        if self.lanes is None:
            self.lanes = _needs_lanes(new, old, scale)
        shift: Vector = (new.track["position"][0] - old.track["position"][0]) * (1.0, 1.0, 0.0)
        shift[1] += LANE_M * scale * self.lanes
        return shift

    def _turn(self, clip: ManoeuvreClip, car: np.void, time_s: float, elapsed_s: float) -> None:
        """On the ground the camera swings in behind the car. A flight is seen from the side."""
        if self._stand is None:
            flies = clip.gym.road is None and (clip.track["air_s"].max() > 0.3 or _falls(clip))
            travels = np.ptp(clip.track["position"][:, 0]) > LANE_M
            self._stand = FROM_THE_SIDE_DEG if flies and travels else FROM_BEHIND_DEG
            self._turns = not flies
        x, y, _ = car["velocity"]
        if time_s < self._time_s:
            self._heading_deg = float(car["yaw_deg"]) * self._turns
        elif self._turns and math.hypot(x, y) > 1.0:
            behind = (math.degrees(math.atan2(y, x)) - self._heading_deg + 180.0) % 360.0 - 180.0
            self._heading_deg += behind * eased(elapsed_s, TURNING_LAG_S)
        self._time_s = time_s

    def _view(
        self,
        clip: ManoeuvreClip,
        time_s: float,
        position: Vector,
        others: list[Vector],
        scale: float,
        framebuffer: moderngl.Framebuffer,
    ) -> View:
        assert self._stand is not None
        times_s = np.arange(len(clip.track)) * clip.row_s
        around_s = min(time_s, clip.seconds) + np.linspace(-STEADY_S, STEADY_S, 33)
        steady_m = np.interp(around_s, times_s, clip.track["position"][:, 2]).mean()
        lift_m = min(max(steady_m - position[2], -scale), scale)
        gaps = [other - position for other in others]
        gaps = [gap * min(FURTHEST_M * scale / max(length(gap), 1e-6), 1.0) for gap in gaps]
        points = (
            position + np.array([0.0, 0.0, lift_m]) + np.array([np.zeros(3), *gaps]) / self._zoom
        )
        stand = self._heading_deg + self._stand[0], self._stand[1]
        aspect = framebuffer.width / framebuffer.height
        return fitted_view(points, stand, aspect, self.region, scale, 4.2 / self._zoom)


def _color(take: Take, watching: Watching) -> Color:
    return NEW_COLOR if take is watching.new else OLD_COLOR


def _needs_lanes(new: ManoeuvreClip, old: ManoeuvreClip, scale: float) -> bool:
    """Whether one car would hide the other. Where paths bend apart, a lane would mislead."""
    if new.gym.road is not None:
        return False
    ways = [clip.track["position"] - clip.track["position"][0] for clip in (new, old)]
    is_straight = np.ptp(ways[0][:, 1]) < 3 * LANE_M * scale  # all start along x
    end_together = length(ways[0][-1] - ways[1][-1]) < LANE_M * scale
    return bool(is_straight or end_together or _falls(new))


def _falls(clip: ManoeuvreClip) -> bool:
    return bool(clip.track["grounded"][0] == 0 and clip.track["velocity"][0, 2] < -1.0)


def _cars_at(take: Take, time_s: float) -> Cars:
    """The car as an array of one. After its clip's end it stays there."""
    assert take.clip is not None
    track, last = take.clip.track, len(take.clip.track) - 1
    rows = min(time_s / take.clip.row_s, last)
    after = min(int(rows) + 1, last)
    before = max(after - 1, 0)
    return between(track[before : before + 1], track[after : after + 1], rows - before, take.tune)


def _path(clip: ManoeuvreClip, time_s: float, color: Color, shift: Vector) -> PathLine:
    stride, reach = max(round(_SEGMENT_S / clip.row_s), 1), round(PATH_S / clip.row_s)
    now = round(min(time_s, clip.seconds) / clip.row_s)
    rows = clip.track[max(now - reach, 0) // stride * stride : now + reach : stride]
    points: NDArray[np.float64] = rows["position"] + shift
    driven = np.diff(rows["placements"]) == 0
    return PathLine(np.stack([points[:-1], points[1:]], axis=1)[driven], color[:3], 0.004)

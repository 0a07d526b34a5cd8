"""Draws the coming checkpoints as rings: the next in gold, and the one just reached in green."""

import numpy as np

from carsim.render.gpu import Resources, quad_indices, set_uniform
from carsim.render.space import UP, Vector, cross, unit
from carsim.world.gym import Gym

NEXT, LATER, REACHED = (1.0, 0.68, 0.05), (0.92, 0.95, 1.0), (0.3, 0.9, 0.45)
SHOWN_AHEAD = 5
NEXT_TUBE, OTHER_TUBE = 0.085, 0.05
"""As shares of the ring's radius."""
_AROUND, _ACROSS = 48, 8


class Rings:
    def __init__(self, resources: Resources) -> None:
        steps = np.mgrid[:_AROUND, :_ACROSS].reshape(2, -1, 1).transpose(1, 2, 0)
        corners = steps + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        angles = (corners * 2 * np.pi / (_AROUND, _ACROSS)).astype(np.float32)
        self._program = resources.program("ring")
        self._array = resources.array(
            self._program, resources.buffer(angles), "2f", "in_angles",
            indices=resources.buffer(quad_indices(len(angles))),
        )  # fmt: skip
        self._centres = np.zeros((0, 3))
        self._radius_m = 0.0

    def load(self, gym: Gym) -> None:
        self._centres = np.array(gym.checkpoints, float).reshape(-1, 3)
        self._radius_m = gym.rules.checkpoint_radius_m

    def draw(self, reached: int, eye: Vector) -> None:
        count = len(self._centres)
        if not count:
            return
        colors = {(reached + step) % count: LATER for step in range(1, SHOWN_AHEAD)}
        colors[reached % count] = NEXT
        if reached:
            colors[(reached - 1) % count] = REACHED
        for index, color in colors.items():
            tube = NEXT_TUBE if color is NEXT else OTHER_TUBE
            set_uniform(self._program, "pose", [*self._axes(index), self._centres[index] - eye])
            set_uniform(self._program, "radii", (self._radius_m, tube * self._radius_m))
            set_uniform(self._program, "paint", color)
            self._array.render()

    def _axes(self, index: int) -> tuple[Vector, Vector, Vector]:
        """A ring's axes. It is upright, and faces between the incoming and outgoing directions."""
        before, here, after = self._centres.take(range(index - 1, index + 2), axis=0, mode="wrap")
        east = np.array([1.0, 0.0, 0.0])
        way_in, way_out = unit(here - before, east), unit(after - here, east)
        # At the ends of a course that is not a lap, the way back gives no useful direction.
        if way_in @ way_out < -0.5:
            way_in = way_out = way_in if index else way_out
        left = unit(cross(UP, way_in + way_out), cross(UP, east))
        return cross(left, UP), left, UP

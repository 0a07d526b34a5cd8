"""The shadows of the props near the car, as a second and finer depth map seen from the sun."""

import moderngl
import numpy as np

from carsim.render.gpu import Resources, set_uniform
from carsim.render.props import PropRenderer
from carsim.render.space import UP, Vector, length
from carsim.render.sun_map import MAP_DEPTH_M, MAP_REACH_M, SUN_AXES, DepthMap, SunMap

REACH_M = 56.0
"""For the standard car."""
REDRAW_AFTER = 0.03
"""The map is redrawn after moving by this share of its reach."""
PROP_MAP_UNIT = 5
_NOWHERE = np.array([2.0, 2.0, 0.0, 0.0])


class PropMap:
    """Redrawn only when a prop has moved or the car has travelled. The sun's map is unaffected."""

    def __init__(self, resources: Resources, size: int) -> None:
        self._resources, self._size = resources, size
        self._map: DepthMap | None = None
        """Made for the first prop."""
        self._drawn: tuple[PropRenderer, int, float] | None = None
        self._centre, self._reach_m = np.zeros(3), REACH_M
        self._bounds = _NOWHERE
        """The middle and the half size of the part that holds anything."""

    def update(self, props: PropRenderer | None, wanted: Vector, scale: float) -> None:
        if props is None:
            self._drawn, self._bounds = None, _NOWHERE
            return
        self._map = self._map or DepthMap(self._resources, self._size)
        moved = length(wanted - self._centre) > REDRAW_AFTER * self._reach_m
        if moved or self._drawn != (props, props.revision, scale):
            self._drawn, self._reach_m = (props, props.revision, scale), REACH_M * scale
            self._centre = self._map.snapped(wanted, self._reach_m)
            self._draw(props, self._map)
        self._map.depth.use(PROP_MAP_UNIT)

    def share(self, program: moderngl.Program, sun_map: SunMap) -> None:
        """Sets the props' uniforms of sun_shadow.glsl."""
        if "prop_map" not in program:
            return
        # Undo the sun map's normal offset, which would thin a low prop's shadow on level ground.
        start = sun_map.centre - self._centre - sun_map.step_m * UP
        program["prop_map"] = PROP_MAP_UNIT
        set_uniform(program, "to_prop_map", [*(self._scaled @ start), MAP_REACH_M / self._reach_m])
        set_uniform(program, "prop_bounds", self._bounds)

    @property
    def _scaled(self) -> Vector:
        return np.asarray(SUN_AXES / [[self._reach_m], [self._reach_m], [MAP_DEPTH_M]])

    def _draw(self, props: PropRenderer, depth_map: DepthMap) -> None:
        places = (props.positions - self._centre) @ self._scaled[:2].T
        radii = props.radii_m[:, None] / self._reach_m + 4 / self._size
        within = (np.abs(places) < 1 + radii).all(axis=1)
        self._bounds = _NOWHERE
        if within.any():
            low = np.maximum((places - radii)[within].min(axis=0), -1)
            high = np.minimum((places + radii)[within].max(axis=0), 1)
            self._bounds = np.concatenate([low + high, high - low]) / 2
            depth_map.begin()
            props.cast(within, self._centre, self._scaled)

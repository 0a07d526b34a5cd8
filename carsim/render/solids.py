"""Ground, road, props and cars with their shadows: everything whose shaders depend on quality."""

from collections.abc import Sequence
from functools import partial

import moderngl

from carsim.render.car_fit import CarFit
from carsim.render.car_outline import CarOutline
from carsim.render.car_shadows import CarShadows
from carsim.render.car_shapes import CarShapes
from carsim.render.cars import CarRenderer
from carsim.render.ghosts import GhostRenderer
from carsim.render.gpu import Resources
from carsim.render.ground import GroundRenderer
from carsim.render.interpolation import Cars, Props
from carsim.render.prop_map import PropMap
from carsim.render.props import PropRenderer
from carsim.render.quality import Quality
from carsim.render.road.stream import RoadStream
from carsim.render.scene_buffer import SceneBuffer
from carsim.render.sun_map import SunMap
from carsim.render.view import Sight, View
from carsim.sim.tunes import TuneSet
from carsim.world.gym import Prop
from carsim.world.road.road import Road


class Solids:
    def __init__(self, ctx: moderngl.Context, quality: Quality) -> None:
        self.quality = quality
        self._ctx = ctx
        self._resources = resources = Resources(ctx, quality.switches)
        self.scene_buffer = SceneBuffer(resources, quality)
        self.ground = resources.keep(GroundRenderer(resources, quality.fine_textures))
        self.road: RoadStream | None = None
        """Made for the first gym that has a road."""
        self._road_resources, self._road_has_props = resources.keep(Resources(ctx)), False
        self._sun_map = SunMap(resources, quality.sun_map_size, quality.soft_light)
        self._prop_map = PropMap(resources, quality.prop_map_size)
        self._props: PropRenderer | None = None
        self._shapes = shapes = resources.keep(CarShapes(ctx))
        self._cars = CarRenderer(resources, shapes)
        self.ghosts = GhostRenderer(resources, shapes)
        outline = CarOutline(resources, shapes) if quality.soft_light else None
        self._car_shadows = CarShadows(resources, outline)

    def show_road(self, road: Road | None) -> None:
        """Call it after `show_props`."""
        with_props = self._props is not None
        if road is not None and (self.road is None or with_props != self._road_has_props):
            self._road_resources.release()
            resources = self._resources.child(**({} if with_props else {"WITHOUT_PROPS": True}))
            stream = RoadStream(resources, self.ground.programs.caster, self.quality.detail_m)
            self.road, self._road_has_props = resources.keep(stream), with_props
            self._road_resources.keep(resources)
        if self.road:
            self.road.show(road)

    def show_props(self, props: Sequence[Prop]) -> None:
        if self._props:
            self._props.release()
        self._props = PropRenderer(self._resources, props) if props else None
        self.ground.programs.with_props = bool(props)

    def pose_props(self, props: Props | None) -> None:
        if self._props:
            self._props.pose(props)

    def draw(
        self, view: View, sight: Sight, cars: Cars, tunes: TuneSet, fits: Sequence[CarFit]
    ) -> None:
        """Starts the picture in the scene buffer, and leaves its `solid` target bound."""
        self._shapes.sweep()
        self._draw_ground(view, sight, cars)
        self._car_shadows.draw(cars, fits, view.eye, self.scene_buffer)
        self.scene_buffer.solid.use()
        self._cars.draw(cars, tunes, fits, view.eye, partial(self._share_shadows, view=view))
        self.scene_buffer.occlude(view)

    def draw_veils(self, view: View, sight: Sight) -> None:
        self.ground.draw_veils(sight, partial(self._share_shadows, view=view))

    def release(self) -> None:
        self.show_props(())
        self._resources.release()

    def _draw_ground(self, view: View, sight: Sight, cars: Cars) -> None:
        self._ctx.enable_only(moderngl.DEPTH_TEST)
        self._ctx.depth_func = "<="
        self.ground.approach(view.eye)
        if self.road:
            self.road.approach(view.eye)
        self._sun_map.update(self.ground, self.road, view)
        subject = cars["position"][0] if len(cars) else view.eye
        self._prop_map.update(self._props, subject + view.forward * (18 * view.scale), view.scale)
        light = partial(self._share_shadows, view=view)
        light(self._car_shadows.program)
        self.scene_buffer.begin()
        if self._props:
            self._ctx.polygon_offset = 0.0, 0.0
            self._props.draw(view, sight, light)
        self.ground.draw(sight, light)
        self._ctx.polygon_offset = 0.0, 0.0
        if self.road:
            for program in self.road.shaded:
                light(program)
            self.ground.programs.use_page(0)
            self.road.draw(sight)

    def _share_shadows(self, program: moderngl.Program, view: View) -> None:
        self._sun_map.share(program, view.eye)
        self._prop_map.share(program, self._sun_map)

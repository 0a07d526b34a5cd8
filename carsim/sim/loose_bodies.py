"""The moving bodies that cars can meet: a gym's props, and other cars under their wheels."""

import math
from functools import cached_property

import numpy as np

from carsim.collision.hull import TOUCH_PROP
from carsim.collision.solids import SolidSet, build_solids
from carsim.compiler import Records, announced, bound
from carsim.sim import footing, prop_start, prop_tick
from carsim.sim.prop_state import MovedProps, placed_records
from carsim.sim.prop_world import PropWorld
from carsim.sim.terrain import Terrain
from carsim.world.gym import Gym
from carsim.world.road.road import CHUNK_M

PREPARE_M = 30.0
"""When a car is this close to a prop, PyBullet's bodies are created, one per tick."""
MAX_NOTES = 5


class LooseBodies:
    """Does no work until a car has moved `contexts[0].clear_m` from where it was last checked."""

    def __init__(
        self,
        gym: Gym,
        terrain: Terrain,
        world: PropWorld,
        cars: Records,
        models: Records,
        contexts: Records,
    ) -> None:
        """At this point `terrain` holds only the gym's pieces."""
        self._gym, self._terrain, self._world = gym, terrain, world
        world.load(gym.props)
        self._cars, self._models, self._contexts = cars, models, contexts
        self._clear_m = contexts["clear_m"]
        self._placed = placed_records(gym.props)
        self.records: Records = self._placed.copy()
        self.moved = self._start = MovedProps()
        """Replaced by a new object whenever the records change."""
        self.note = ""
        """Says which props begin inside something."""
        self._pushed: list[int] = []
        self._clear_m[0] = 0.0 if gym.props else math.inf
        self._is_needed = bool(gym.props) or len(cars) > 1
        if self._is_needed:
            self._bind_footing()
        if gym.props:
            self._check_start()
            self._bind_props()

    def restore(self, moved: MovedProps | None) -> None:
        """Restores the props. None puts them back at their start."""
        moved = self._start if moved is None else moved
        if self._gym.props:
            if moved is not self.moved:
                self.records[:] = moved.laid_over(self._placed)
            self.moved, self._clear_m[0] = moved, 0.0

    def load_models(self) -> None:
        """Call it after the models have changed."""
        self.__dict__.pop("_solids", None)
        self.restore(self.moved)

    def look_around(self) -> bool:
        """Says whether any prop moves or is near a car."""
        solids = self._solids
        clear_m, nearest = self._look(
            self._cars, self._contexts, self.records, solids.records, self._range_m
        )
        self._clear_m[0] = clear_m
        if not self._world.is_prepared:
            if clear_m > PREPARE_M:
                self._clear_m[0] = clear_m - PREPARE_M + 1.0
            else:
                self._clear_m[0] = 0.0
                self._world.prepare(solids, nearest)
        return bool(clear_m == 0.0)

    def step(self, near_props: bool) -> None:
        """Steps the props, and changes any car that they push.

        Call it after the force laws, and before the cars' own physics step.
        """
        cars, records, solids = self._cars, self.records, self._solids
        self._press(cars, records, solids.records)
        if not near_props:
            return
        terrain, gravity = self._terrain, self._gym.rules.gravity_mps2
        runs = np.zeros(len(terrain.triangles) // prop_tick.RUN_TRIANGLES + 1, np.bool_)
        bodies = (cars, records, solids.records, self._links)
        ground = (terrain.nodes, terrain.triangles)
        count, steps = self._gather(
            *bodies, self._active, *ground, self._grips, runs, gravity, self._range_m
        )
        if count:
            near = runs.nonzero()[0].tolist()
            self._world.step(solids, self._rows[:count], steps, terrain.triangles, near)
            self._scatter(*bodies, self._active[:count], *ground, gravity)
            self._pushed = self._links["hit"][len(records) :].nonzero()[0].tolist()
            self._note_changes()

    def find_footings(self) -> None:
        """Call it after the cars have moved, and before they find the ground."""
        for number in self._pushed:
            self._cars["touching"][number] |= TOUCH_PROP
        self._pushed = []
        if self._is_needed:
            cars = (self._cars, self._models, self._contexts)
            self._find(*cars, self.records, *self._solids[:3])

    @cached_property
    def _solids(self) -> SolidSet:
        return build_solids(self._gym.props, self._models)

    def _note_changes(self) -> None:
        moved, resting = MovedProps.of(self.records), self.moved.resting
        if moved != self.moved:
            self.moved = MovedProps(resting, moved.moving) if moved.resting == resting else moved

    def _check_start(self) -> None:
        props, solids, terrain = self._gym.props, self._solids, self._terrain
        faults = np.zeros(len(props), np.int64)
        arguments = (self.records, solids.records, solids.triangles, terrain.nodes)
        with announced():
            prop_start.check_start(
                *arguments, terrain.triangles, faults, self._gym.rules.gravity_mps2 > 0.0
            )
        held = np.array([prop.asleep for prop in props]) & (faults == prop_start.FREE)
        self.records[held] = self._placed[held]
        self._note_changes()
        self._start = self.moved
        notes: dict[str, str] = {}
        for number in np.flatnonzero(faults != prop_start.FREE).tolist():
            where = props[number].where or f"{self._gym.name}: prop {number + 1}"
            place = ", ".join(f"{part:g}" for part in props[number].position)
            other = props[max(faults[number], 0)]
            notes[where] = notes.get(where) or f"{where}: at [{place}] it begins inside " + (
                'the ground or a piece, so it is lifted out. "position" is its middle: raise it.'
                if faults[number] == prop_start.IN_GROUND
                else f"{other.where.rpartition(': ')[2] or 'another prop'}, so they are pushed "
                'apart. Change "position" or "step".'
            )
        lines = list(notes.values())
        if len(lines) > MAX_NOTES:
            lines[MAX_NOTES:] = [f"So do {len(lines) - MAX_NOTES} more."]
        self.note = "\n".join(lines)

    def _bind_footing(self) -> None:
        with announced():
            solids = self._solids
        cars = (self._cars, self._models, self._contexts)
        self._find = bound(footing.find_footings, *cars, self.records, *solids[:3])
        self._press = bound(footing.press_footings, self._cars, self.records, solids.records)

    def _bind_props(self) -> None:
        solids, ground = self._solids.records, (self._terrain.nodes, self._terrain.triangles)
        self._links: Records = np.zeros(len(solids), prop_tick.Link.dtype)
        self._active: Records = np.zeros(len(solids), prop_tick.Active.dtype)
        self._rows = self._active.view(np.float64).reshape(len(solids), -1)
        self._grips = np.array([surface.grip for surface in self._gym.surfaces], np.float64)
        # Further from the cars the road may not be loaded, so a prop would fall through it.
        self._range_m = CHUNK_M if self._gym.road else math.inf
        shared = (self._cars, self.records, solids, self._links, self._active, *ground)
        runs = np.zeros(1, np.bool_)
        self._gather = bound(prop_tick.gather, *shared, self._grips, runs, 0.0, 0.0)
        self._scatter = bound(prop_tick.scatter, *shared, 0.0)
        looked_at = (self._cars, self._contexts, self.records, solids)
        self._look = bound(prop_tick.look_around, *looked_at, 0.0)

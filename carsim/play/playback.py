"""A recorded run at any tick.

It is simulated again where that gives the same result, and otherwise read from the recorded track.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from carsim.car.controls import Controls
from carsim.compiler import Records
from carsim.errors import InputError
from carsim.play.drive import Drive
from carsim.play.segment import Segment, Step
from carsim.recording.block import Block, sample_ticks
from carsim.recording.props import tracked_props
from carsim.recording.run import Run, simulation_at
from carsim.recording.track import tracked_frames
from carsim.recording.verify import play_block
from carsim.sim.prop_state import MovedProps, placed_records
from carsim.sim.simulation import Simulation
from carsim.sim.snapshot import Snapshot
from carsim.sim.state import CAR
from carsim.units import TICK_HZ
from carsim.world.gym import Gym

_BLOCKS_KEPT = 16


class Played(NamedTuple):
    block: Block
    frames: Records
    """(ticks + 1, cars), read-only."""
    props: list[MovedProps]
    """For each of those ticks."""
    is_exact: bool


class Playback:
    """Ticks are those of the run, from 0 to `ticks`. Others are clamped to that range.

    `run` has the tune, the gym and the events. With `simulate` off, no physics is needed.
    """

    def __init__(self, path: Path, *, simulate: bool = True) -> None:
        self.run = Run(path)
        self.ticks = self.run.ticks
        self._simulate = simulate
        self._sim: Simulation | None = None
        self._played: dict[int, Played] = {}
        self._placed: tuple[Gym, Records] | None = None

    def cars_at(self, tick: int) -> Records:
        """Read-only. In a damaged part the cars stand still."""
        played, step = self._locate(tick)
        cars: Records = played.frames[step]
        return cars

    def props_at(self, tick: int) -> Records:
        """The records of the props of `run.gym_at(tick)`."""
        played, step = self._locate(tick)
        return played.props[step].laid_over(self._placed_props(tick))

    def inputs_at(self, tick: int, number: int = 0) -> Controls:
        """The controls that were applied from this tick on."""
        if tick < self.ticks:
            played, step = self._locate(tick)
            if step < len(played.block.inputs):
                return Controls._make(played.block.inputs[step, number].tolist())
            return Controls()
        chosen = self.run.summary.next_controls
        if number == 0 and len(chosen) == self.run.layout.control_count:
            return Controls._make(self.run.layout.controls(np.array(chosen)).tolist())
        return self.inputs_at(self.ticks - 1, number) if self.ticks else Controls()

    def is_exact(self, tick: int) -> bool:
        """Whether the cars at this tick are re-simulated, and so have all their fields."""
        return self._locate(tick)[0].is_exact

    def clock_at(self, tick: int) -> int:
        """Ticks since the attempt began, as the drive's clock had it."""
        played, step = self._locate(tick)
        return played.block.head.clock + step

    def snapshot_at(self, tick: int) -> Snapshot:
        played, step = self._locate(tick)
        return self.run.snapshot(tick, played.frames[step], played.props[step])

    def world_at(self, tick: int) -> Simulation:
        """A simulation at this tick, for its `ray` and `road`. It is reused, so don't keep it."""
        return self._simulation(self.snapshot_at(tick))

    def frames(self, first: int = 0, last: int | None = None) -> Iterator[tuple[int, Records]]:
        """Each tick in a range, both ends included, with its cars. Damaged ones are left out."""
        last = self.ticks if last is None else min(last, self.ticks)
        heads = self.run.heads
        for index in range(self.run.index_at(first), self.run.index_at(last) + 1):
            head, frames = heads[index], self._play(index).frames
            end = head.last if index + 1 == len(heads) else head.last - 1
            for tick in range(max(first, head.first), min(last, end) + 1):
                yield tick, frames[tick - head.first]

    def segment(self, first: int = 0, last: int | None = None) -> Segment:
        """The inputs and commands from one tick to another, to drive them again."""
        last = self.ticks if last is None else min(last, self.ticks)
        for lost, found in self.run.gaps:
            if lost < last and first < found:
                raise InputError(
                    f"{self.run.path}: its inputs from {lost / TICK_HZ:.2f} to "
                    f"{found / TICK_HZ:.2f} s are lost. Choose a time range without them."
                )
        return Segment(self.snapshot_at(first), self.run.header.cars, _Steps(self.run, first, last))

    @contextmanager
    def take_over(self, tick: int, **options: Any) -> Iterator[Drive]:
        """A new Drive from this tick, marked as rewound. It takes Drive's options."""
        with (
            simulation_at(self.snapshot_at(tick), self.run.header.cars) as sim,
            Drive(sim, taken_over_at=self.clock_at(tick), **options) as drive,
        ):
            yield drive

    def close(self) -> None:
        self.run.close()
        if self._sim is not None:
            self._sim.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _locate(self, tick: int) -> tuple[Played, int]:
        played = self._play(self.run.index_at(tick))
        head = played.block.head
        return played, min(max(tick - head.first, 0), head.ticks)

    def _play(self, index: int) -> Played:
        if index not in self._played:
            if len(self._played) == _BLOCKS_KEPT:
                del self._played[next(iter(self._played))]
            block = self.run.block(index)
            played = (self._simulate and self._simulated(block)) or self._tracked(block)
            played.frames.flags.writeable = False
            self._played[index] = played
        return self._played[index]

    def _simulated(self, block: Block) -> Played | None:
        keyframe = self.run.keyframe(block)
        if not block.head.ticks:
            cars = np.frombuffer(keyframe.cars, CAR)[None]
            return Played(block, cars, [self.run.keyframe_props(block)], True)
        frames, props, differs_at = play_block(self._simulation(keyframe), self.run, block)
        return Played(block, frames, props, True) if differs_at is None else None

    def _tracked(self, block: Block) -> Played:
        run, first, ticks = self.run, block.head.first, block.head.ticks
        frames = run.fitted(tracked_frames(block, run.layout, run.models_at(first)), first)
        props = [run.keyframe_props(block)] * (ticks + 1)
        if block.props.track:
            records = props[0].laid_over(self._placed_props(first))
            props = tracked_props(records, block.props.track, sample_ticks(ticks))
        return Played(block, frames, props, False)

    def _placed_props(self, tick: int) -> Records:
        gym = self.run.gym_at(tick)
        if self._placed is None or self._placed[0] is not gym:
            self._placed = gym, placed_records(gym.props)
        return self._placed[1]

    def _simulation(self, snapshot: Snapshot) -> Simulation:
        if self._sim is None:
            self._sim = simulation_at(snapshot, self.run.header.cars)
        else:
            self._sim.restore(snapshot)
        return self._sim


@dataclass(frozen=True)
class _Steps:
    """Reads a run's steps on demand, since an hour's steps would take too much memory."""

    run: Run
    first: int
    last: int

    def __iter__(self) -> Iterator[Step]:
        run = self.run
        for index in range(run.index_at(self.first), run.index_at(self.last) + 1):
            block = run.block(index)
            calls = run.calls(max(block.head.first, self.first + 1), block.head.last - 1)
            for tick, inputs in enumerate(block.inputs.tolist(), block.head.first):
                if self.first <= tick < self.last:
                    yield Step(tuple(calls.get(tick, ())), tuple(map(Controls._make, inputs)))

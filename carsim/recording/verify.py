"""Re-simulates a run, and compares it with its digests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carsim.car.parameters import PARAMETERS
from carsim.compiler import Records
from carsim.recording.block import Block
from carsim.recording.layout import digests
from carsim.recording.run import Run, repeat, simulation_at
from carsim.recording.writer import this_build
from carsim.sim.prop_state import MovedProps
from carsim.sim.simulation import Simulation
from carsim.sim.state import CAR


@dataclass(frozen=True)
class Verdict:
    ticks: int
    """How many steps came out as recorded."""
    digest: str
    """The simulation's, where it stopped."""
    differs_at: int | None = None
    """The first tick that differs, or that the file lacks."""
    cause: str = ""


class Replayed(NamedTuple):
    frames: Records
    """(ticks + 1, cars)."""
    props: list[MovedProps]
    differs_at: int | None
    """The first tick that is not as recorded."""


def play_block(sim: Simulation, run: Run, block: Block) -> Replayed:
    """Steps from a block's keyframe."""
    if run.header.format == 1:
        sim.round_as_format_1()
    head, cars = block.head, sim.cars.view(np.uint8).data
    calls = run.calls(head.first + 1, head.last - 1)
    frames, props = bytearray(cars), [sim.moved_props]
    for tick, controls in enumerate(block.inputs.tolist(), head.first):
        if tick in calls:
            repeat(sim, calls[tick])
        sim.step(*controls)
        frames += cars
        props.append(sim.moved_props)
    records = np.frombuffer(frames, CAR).reshape(head.ticks + 1, -1)
    stored = run.layout.stored(records)
    if not np.array_equal(stored[0], block.keyframe) or props[0] != run.keyframe_props(block):
        return Replayed(records, props, head.first)
    wrong = (np.flatnonzero(digests(stored[1:]) != block.digests) + 1).tolist()
    if sim.gym.props and (step := block.props.first_wrong(props)):
        wrong.append(step)
    return Replayed(records, props, head.first + min(wrong) if wrong else None)


def verify(run: Run, advance: Callable[[int], None] = lambda ticks: None) -> Verdict:
    """From the first keyframe to the end. Later keyframes are only compared, except at a rewind."""
    tick = 0
    with simulation_at(run.keyframe(run.block(0)), run.header.cars) as sim:
        for index, head in enumerate(run.heads):
            if head.first != tick:
                break
            if index:
                repeat(sim, run.calls(tick, tick).get(tick, []))
            wrong = play_block(sim, run, run.block(index)).differs_at
            if wrong is not None:
                return Verdict(max(wrong - 1, 0), sim.digest(), wrong, _likely_cause(run))
            tick = head.last
            advance(head.ticks)
        if run.gaps:
            return Verdict(tick, sim.digest(), tick + 1, "The file is damaged there.")
        return Verdict(tick, sim.digest())


def _likely_cause(run: Run) -> str:
    header, (build, platform) = run.header, this_build()
    tune = run.tune_at(0).values
    changed = sorted(header.tune.keys() ^ PARAMETERS.keys())
    changed += [
        key for key in tune if PARAMETERS[key].parse(header.tune.get(key, tune[key])) is None
    ]
    if any(problem.startswith("damaged") for problem in run.problems):
        return "The file is damaged."
    if header.build != build:
        return f"It was recorded by carsim {header.build}, and this is {build}."
    if changed:
        return f"The parameters have changed since it was recorded: {', '.join(changed[:5])}."
    if not run.layout.is_current:
        return "The car's state has other fields than when it was recorded."
    if header.platform != platform:
        return f"It was recorded on {header.platform}. {platform} rounds numbers differently."
    return (
        "The physics code, PyBullet, Numba or the processor differs from the recording's, "
        "or a program changed the cars between ticks."
    )

"""Finds the crashes in recorded runs, from the recorded data alone. It needs no physics."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from carsim.media.clip import Clip
from carsim.play.playback import Playback
from carsim.recording.block import sample_ticks
from carsim.recording.run import Run
from carsim.recording.track import samples
from carsim.units import TICK_HZ

HARD_HIT_MPS = 10.0
"""The speed lost in a hit on the hull that counts as hard. Landing on the wheels is not a hit."""
BLOW_TICKS = 6
"""The ticks to add up on each side of a hit's event, since a hit is spread over several."""
ROOF_UP = -0.3
"""The car is on its roof if the z of its up vector is at most this."""
BEFORE = 3 * TICK_HZ
AFTER = 2 * TICK_HZ
HOLD = TICK_HZ
"""How long to hold the picture after a crash by the gym's rules, which ends or resets the run."""
LONGEST = 12 * TICK_HZ


@dataclass(frozen=True)
class Crash:
    path: Path
    tick: int
    what: str
    first: int
    last: int
    """The ticks worth showing."""
    hold: int = 0

    @property
    def length(self) -> int:
        return self.last - self.first + self.hold


def find_crashes(path: Path) -> list[Crash]:
    """The first car's crashes, in order. Hits in quick succession count as one crash."""
    with Playback(path, simulate=False) as playback:
        run = playback.run
        moments = [(e.tick, e.text or "Crash", True) for e in run.events if e.kind == "crash"]
        moments += [(tick, "Hard hit", False) for tick in _hard_hits(playback)]
        moments += [(tick, "On the roof", False) for tick in _roof_landings(run)]
    crashes: list[Crash] = []
    for tick, what, by_rules in sorted(moments):
        around = run.teleports.unbroken(tick - 1)  # not a restart on the crash's own tick
        first, last = max(tick - BEFORE, around.start), min(tick + AFTER, around.stop - 1)
        ends_early = by_rules or last - tick < HOLD
        crash = Crash(run.path, tick, what, first, last, HOLD if ends_early else 0)
        if crashes and first <= crashes[-1].last:
            if last - crashes[-1].first <= LONGEST:
                crashes[-1] = replace(crashes[-1], last=last, hold=crash.hold)
                continue
            crash = replace(crash, first=crashes[-1].last)
        if crash.last > crash.first:
            crashes.append(crash)
    return crashes


def crash_clips(crashes: Iterable[Crash]) -> Generator[Clip, None, None]:
    """Only one run is open at a time, so finish with each clip before taking the next."""
    for path, numbered in groupby(enumerate(crashes, 1), lambda pair: pair[1].path):
        with Playback(path) as playback:
            for number, crash in numbered:
                gym = playback.run.gym_at(crash.first).name
                title = " ".join(f"#{number} {gym:.24}: {crash.what:.40}".split())
                yield Clip(playback, crash.first, crash.last, crash.hold, title)


def _hard_hits(playback: Playback) -> Iterator[int]:
    for event in playback.run.events:
        if event.kind == "impact":
            around = playback.run.teleports.unbroken(event.tick - 1)
            before = playback.cars_at(max(event.tick - BLOW_TICKS, around.start))[0]
            after = playback.cars_at(min(event.tick + BLOW_TICKS, around.stop - 1))[0]
            if max(after["impacts_mps"] - before["impacts_mps"], event.size) >= HARD_HIT_MPS:
                yield event.tick


def _roof_landings(run: Run) -> Iterator[int]:
    """The ticks at which the car lands on its roof. Being upside down in a loop doesn't count."""
    was_on_roof = False
    for index, head in enumerate(run.heads):
        cars = samples(run.block(index), run.layout)[:, 0]
        x, y = cars["orientation"][:, 0], cars["orientation"][:, 1]
        on_roof = (1 - 2 * (x * x + y * y) < ROOF_UP) & (cars["tumbling"] != 0)
        for step, is_on_roof in zip(sample_ticks(head.ticks), on_roof.tolist(), strict=True):
            if is_on_roof and not was_on_roof:
                yield head.first + step
            was_on_roof = is_on_roof

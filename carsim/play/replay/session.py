"""An interactive replay: its position, its commands, and driving it again with another tune."""

from collections.abc import Callable, Mapping
from functools import partial

from carsim.car.tune import Tune
from carsim.play.frame_state import FrameState, after_cuts
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.marks import Mark, marks_of
from carsim.play.replay.redrive_job import RedriveJob
from carsim.play.replay.source import ReplaySource
from carsim.play.replay.transport import Transport
from carsim.play.segment import Retune
from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import Cars, between
from carsim.units import TICK_HZ

REDRIVE_SLICE_S = 0.04
"""How much of a frame goes to driving another tune."""
LEAD_IN_TICKS = TICK_HZ
"""Going to a mark stops this far before it, to show what led there."""
_JUST_PASSED_TICKS = TICK_HZ // 2
_CUT_TICKS = 2 * TICK_HZ
_NOT_DRIVEN = "The other tune was not driven."


class ReplaySession:
    def __init__(self, playback: Playback, ticks: tuple[int, int], notices: Notices) -> None:
        """It begins at the first of the `ticks`, and shows nothing after the second."""
        first, self._last = ticks
        self.source = ReplaySource(playback, self._last)
        self.marks: list[Mark] = marks_of(self.source.events, self.source.shortest_jump_s)
        self.transport = transport = Transport(self._last, first)
        self.redrive_job: RedriveJob | None = None
        """The re-drive in progress. Until it is done, `source` stays as it was."""
        self.commands: Mapping[str, Callable[[], None]] = {
            "play": transport.toggle,
            "pause": transport.toggle,
            "slower": partial(transport.shift, -1),
            "faster": partial(transport.shift, 1),
            "tick_back": partial(transport.step, -1),
            "tick_forward": partial(transport.step, 1),
            "previous_mark": self._previous_mark,
            "next_mark": self._next_mark,
            "to_start": lambda: transport.seek(0),
            "to_end": lambda: transport.seek(transport.last),
            "drive_again": self._drive_again,
        }
        """By the name of their action."""
        self._notices = notices
        self._other: tuple[Retune, bool] | None = None
        self._finished: RedriveJob | None = None
        self._cuts, self._shown_tick = 0, first
        self.frame_state = self._make_frame_state()

    @property
    def has_other_tune(self) -> bool:
        return self._other is not None

    def retuned(self, tune: Tune) -> Tune:
        """The tune to use instead of a recorded one. It is the same if no other is being tried."""
        return tune if self._other is None else self._other[0](tune)

    def try_tune(self, retune: Retune, first: int, *, follow: bool = False) -> None:
        """Drives the run again from a tick, and then shows it with the original as its ghost.

        A later call replaces this one. Raises InputError if the range can't be driven.
        """
        redrive_job = RedriveJob(self.source.original, retune, first, self._last, follow=follow)
        if self.redrive_job is not None:
            self.redrive_job.close()
        self.redrive_job, self._other = redrive_job, (retune, follow)

    def advance(self, elapsed_s: float, scrub: float = 0.0) -> None:
        if self.redrive_job is not None:
            self._work(self.redrive_job)
            elapsed_s = 0.0
        self.transport.advance(elapsed_s, scrub)

    def show(self) -> None:
        """Updates `frame_state`. Call it last: the next read of the source moves its world."""
        self.frame_state = self._make_frame_state()

    def close(self) -> None:
        for redrive_job in (self.redrive_job, self._finished):
            if redrive_job is not None:
                redrive_job.close()

    def _work(self, redrive_job: RedriveJob) -> None:
        spent: RedriveJob | None = redrive_job
        with self._notices.reporting("redrive", _NOT_DRIVEN):
            if (source := redrive_job.work(REDRIVE_SLICE_S)) is None:
                return
            self.source, self.marks = source, marks_of(source.events, source.shortest_jump_s)
            self.transport.last = source.last
            self.transport.seek(self.transport.position)
            self._notices.problems.pop("redrive", None)
            spent, self._finished = self._finished, redrive_job
        self.redrive_job = None
        if spent is not None:
            spent.close()

    def _make_frame_state(self) -> FrameState:
        source, transport = self.source, self.transport
        tick, unbroken = transport.tick, source.teleports.unbroken(transport.tick)
        if self._shown_tick not in unbroken or abs(tick - self._shown_tick) > _CUT_TICKS:
            self._cuts += 1
        self._shown_tick = tick
        ghosts = []
        if ghost := source.ghost_at(tick):
            tune = source.original.run.tune_at(ghost[1])
            car = between(*_last_step(*ghost), transport.share, tune)[0]
            ghosts.append(GhostCar(car, tune=tune))
        playback, own_tick = source.at(tick)
        before, cars = (after_cuts(each, self._cuts) for each in _last_step(playback, own_tick))
        running = transport.is_running and self.redrive_job is None
        rate = transport.speed if running else 1.0
        world, props = playback.world_at(own_tick), playback.props_at(own_tick)
        return FrameState(
            world, before, cars, props, transport.share, rate, not running, ghosts=ghosts
        )

    def _drive_again(self) -> None:
        if self._other is None:
            self._notices.tell("redrive", "There is no other tune. Move a slider in the panel.")
            return
        with self._notices.reporting("redrive", _NOT_DRIVEN):
            self.try_tune(self._other[0], self.transport.tick, follow=self._other[1])

    def _previous_mark(self) -> None:
        transport = self.transport
        before = transport.tick - (_JUST_PASSED_TICKS if transport.playing else 0)
        self._go_to([mark for mark in self.marks if _lead_in(mark) < before][-1:], 0)

    def _next_mark(self) -> None:
        later = [mark for mark in self.marks if _lead_in(mark) > self.transport.tick]
        self._go_to(later[:1], self.transport.last)

    def _go_to(self, found: list[Mark], otherwise: int) -> None:
        self.transport.seek(_lead_in(found[0]) if found else otherwise)
        if found:
            self._notices.tell("mark", f"Next: {found[0].text}")


def _lead_in(mark: Mark) -> int:
    return max(mark.first - LEAD_IN_TICKS, 0)


def _last_step(playback: Playback, tick: int) -> tuple[Cars, Cars]:
    """The cars before and after the last step. A recorded rewind is not interpolated."""
    before, after = playback.cars_at(tick - 1), playback.cars_at(tick)
    return before if before["tick"][0] + 1 == after["tick"][0] else after, after

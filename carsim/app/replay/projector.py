"""A replay as the player has it, with time and another tune under keys. It needs no window."""

from collections.abc import Callable, Mapping
from functools import partial

from carsim.app.notices import Notices
from carsim.app.replay.marks import Mark, marks_of
from carsim.app.replay.transport import Transport
from carsim.app.replay.trial import Trial
from carsim.app.shown import Shown, after_cuts
from carsim.car.tune import Tune
from carsim.play.playback import Playback
from carsim.play.reel import Reel
from carsim.play.stretch import Retune
from carsim.render.ghosts import GhostCar
from carsim.render.interpolation import Cars, between
from carsim.units import TICK_HZ

TRIAL_SLICE_S = 0.04
"""How much of a frame goes to driving another tune."""
LEAD_IN_TICKS = TICK_HZ
"""Going to a mark stops this far before it, to show what led there."""
_JUST_PASSED_TICKS = TICK_HZ // 2
_CUT_TICKS = 2 * TICK_HZ
_NOT_DRIVEN = "The other tune was not driven."


class Projector:
    def __init__(self, playback: Playback, ticks: tuple[int, int], notices: Notices) -> None:
        """It begins at the first of the `ticks`, and shows nothing after the second."""
        first, self._last = ticks
        self.reel = Reel(playback, self._last)
        self.marks: list[Mark] = marks_of(self.reel.events)
        self.transport = transport = Transport(self._last, first)
        self.trial: Trial | None = None
        """The one that is being driven. Until it is done, the reel stays as it was."""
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
        self._finished: Trial | None = None
        self._cuts, self._shown_tick = 0, first
        self.shown = self._show()

    @property
    def has_other_tune(self) -> bool:
        return self._other is not None

    def retuned(self, tune: Tune) -> Tune:
        """The other tune in place of a recorded one, if there is another."""
        return tune if self._other is None else self._other[0](tune)

    def try_tune(self, retune: Retune, first: int, *, follow: bool = False) -> None:
        """Drives the run again from a tick, and then shows that with the original as its ghost.

        A later call takes this one's place. Raises InputError if the range can't be driven.
        """
        trial = Trial(self.reel.original, retune, first, self._last, follow=follow)
        if self.trial is not None:
            self.trial.close()
        self.trial, self._other = trial, (retune, follow)

    def advance(self, elapsed_s: float, scrub: float = 0.0) -> None:
        if self.trial is not None:
            self._work(self.trial)
            elapsed_s = 0.0
        self.transport.advance(elapsed_s, scrub)

    def show(self) -> None:
        """Updates `shown`. Its world holds only until the reel is next read, so call this last."""
        self.shown = self._show()

    def close(self) -> None:
        for trial in (self.trial, self._finished):
            if trial is not None:
                trial.close()

    def _work(self, trial: Trial) -> None:
        spent: Trial | None = trial
        with self._notices.reporting("trial", _NOT_DRIVEN):
            if (reel := trial.work(TRIAL_SLICE_S)) is None:
                return
            self.reel, self.marks = reel, marks_of(reel.events)
            self.transport.last = reel.last
            self.transport.seek(self.transport.position)
            self._notices.problems.pop("trial", None)
            spent, self._finished = self._finished, trial
        self.trial = None
        if spent is not None:
            spent.close()

    def _show(self) -> Shown:
        reel, transport = self.reel, self.transport
        tick, unbroken = transport.tick, reel.leaps.unbroken(transport.tick)
        if self._shown_tick not in unbroken or abs(tick - self._shown_tick) > _CUT_TICKS:
            self._cuts += 1
        self._shown_tick = tick
        ghosts = []
        if ghost := reel.ghost_at(tick):
            car = between(*_last_step(*ghost), transport.share)[0]
            ghosts.append(GhostCar(car, tune=reel.original.run.tune_at(ghost[1])))
        playback, own_tick = reel.at(tick)
        before, cars = (after_cuts(each, self._cuts) for each in _last_step(playback, own_tick))
        running = transport.is_running and self.trial is None
        rate = transport.speed if running else 1.0
        world = playback.world_at(own_tick)
        return Shown(world, before, cars, transport.share, rate, not running, ghosts=ghosts)

    def _drive_again(self) -> None:
        if self._other is None:
            self._notices.tell("trial", "There is no other tune. Move a slider in the panel.")
            return
        with self._notices.reporting("trial", _NOT_DRIVEN):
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
    """The cars before it and after. A recorded rewind is no step to draw the middle of."""
    before, after = playback.cars_at(tick - 1), playback.cars_at(tick)
    return before if before["tick"][0] + 1 == after["tick"][0] else after, after

"""One participant's way through a study: briefing, countdown, drive and questions."""

from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto

import numpy as np

from carsim.car.controls import Controls
from carsim.errors import CarsimError
from carsim.lab.study.attempt import Attempt
from carsim.lab.study.participant_session import ParticipantSession
from carsim.lab.study.questions import Question, next_question
from carsim.play.drive import Drive
from carsim.play.pacing import MAX_CATCH_UP_S, Pacer
from carsim.recording.library import Library

COUNTDOWN_S = 2.0
DEAF_S = 0.5
"""A card ignores keys for this long, since the player may still be pressing driving keys."""


class Phase(Enum):
    BRIEFING = auto()
    COUNTDOWN = auto()
    DRIVING = auto()
    RATING = auto()
    DONE = auto()


class StudySession:
    def __init__(
        self, participant_session: ParticipantSession, warn: Callable[[str], None]
    ) -> None:
        self.participant_session = participant_session
        self.pacer = Pacer()
        self.phase, self.phase_s = Phase.BRIEFING, DEAF_S
        self.question: Question | None = None
        self.option: int | None = None
        """Which of its answers is chosen, and not yet confirmed."""
        self.outcome = ""
        """The result of the practice run that has just ended."""
        self.problem = ""
        """Why the last step could not be saved. Confirming tries it again."""
        self._warn = warn
        self._open = ExitStack()
        self._unsaved = False
        self._prepare_attempt(practice=participant_session.design.practice_s > 0.0)

    def advance(self, elapsed_s: float, controls: Callable[[np.void], Controls]) -> None:
        self.phase_s += min(elapsed_s, MAX_CATCH_UP_S)
        if self.phase is Phase.COUNTDOWN and self.phase_s >= COUNTDOWN_S:
            self._enter(Phase.DRIVING)
        elif self.phase is Phase.DRIVING:
            attempt = self.attempt
            for _ in range(self.pacer.ticks(elapsed_s)):
                self.before = attempt.sim.cars.copy()
                attempt.tick(controls(attempt.car))
                if attempt.is_over:
                    self._end_attempt()
                    break

    def choose(self, answer: int | str) -> None:
        """A number from 1, or a car's letter."""
        options = self.question.options if self.question else ()
        if isinstance(answer, int) and 1 <= answer <= len(options):
            self.option = answer - 1
        elif isinstance(answer, str) and answer in options and self.phase_s >= DEAF_S:
            self.option = options.index(answer)

    def nudge(self, step: int) -> None:
        """Moves the choice. At first no answer is chosen, so that none is suggested."""
        if self.question and self.phase_s >= DEAF_S:
            count = len(self.question.options)
            first = count // 2 if self.question.ends else 0 if step < 0 else count - 1
            self.choose(1 + (first if self.option is None else self.option + step))

    def confirm(self) -> None:
        if self.phase_s < DEAF_S:
            return
        if self.phase is Phase.BRIEFING:
            if self.is_practice or self._saved(self.participant_session.begin):
                self._enter(Phase.COUNTDOWN)
        elif self.phase is Phase.RATING and self.option is not None and self._save_pass():
            self._answer(self.option)

    def close(self) -> None:
        self._open.close()
        if not self._save_pass():
            self._warn(f"The last pass was not saved. {self.problem}")

    def _prepare_attempt(self, *, practice: bool) -> None:
        self._open.close()
        participant_session, design = self.participant_session, self.participant_session.design
        self.is_practice, self.letter, self.turn = (
            practice,
            participant_session.letter,
            participant_session.turn,
        )
        sim = self._open.enter_context(participant_session.simulation())
        record = None if practice else Library()
        drive = self._open.enter_context(Drive(sim, record=record, warn=self._warn))
        if drive.recorder is not None:
            drive.recorder.player = participant_session.player.name
        seconds = design.practice_s if practice else design.seconds
        self.attempt = Attempt(drive, seconds, one_lap=design.by_lap_time and not practice)
        self._recorder = drive.recorder
        self.before = sim.cars.copy()
        """The cars one tick ago."""

    def _end_attempt(self) -> None:
        result = self.attempt.result
        if self.is_practice:
            by_lap_time = self.participant_session.design.by_lap_time
            reached = "Practice is over" if by_lap_time else f"Practice reached {result.score}"
            self.outcome = f"{reached}. {result.crash}".strip()
            self._prepare_attempt(practice=False)
            self._enter(Phase.BRIEFING)
        else:
            # Save before the rating, so that quitting cannot undo a poor pass.
            self._unsaved = True
            if self._recorder is not None:
                self._recorder.ending = "crash" if result.crash else "finished"
            player = self.participant_session.player
            driven = player.model_copy(update={"passes": [*player.passes, result]})
            self.question = next_question(self.participant_session.design, driven)
            self._save_pass()
            self._enter(Phase.RATING)

    def _answer(self, option: int) -> None:
        participant_session = self.participant_session
        if not self._saved(lambda: participant_session.answer(option)):
            return
        self.option, self.outcome = None, ""
        self.question = next_question(participant_session.design, participant_session.player)
        if self.question:
            self._enter(Phase.RATING)
        elif participant_session.is_done:
            self._enter(Phase.DONE)
        else:
            self._prepare_attempt(practice=self.participant_session.design.practice_s > 0.0)
            self._enter(Phase.BRIEFING)

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_s = phase, 0.0

    def _save_pass(self) -> bool:
        if self._unsaved:
            self._unsaved = not self._saved(
                lambda: self.participant_session.add(self.attempt.result, begun=True)
            )
        return not self._unsaved

    def _saved(self, save: Callable[[], None]) -> bool:
        try:
            save()
        except CarsimError as error:
            self.problem = str(error)
            return False
        self.problem = ""
        return True

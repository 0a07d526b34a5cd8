"""One player's way through a study. Each change is saved as it is made."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import Tune
from carsim.drivers.checkpoints import with_checkpoints
from carsim.errors import InputError
from carsim.lab.study.participants import letter
from carsim.lab.study.questions import answered
from carsim.lab.study.record import Participant, Pass, Study
from carsim.lab.study.study_file import update_study
from carsim.sim.simulation import Simulation
from carsim.world.gym import Gym


class ParticipantSession:
    def __init__(self, path: Path, study: Study, player: Participant, gym: Gym) -> None:
        """A new player is written to the file with their first change."""
        self.path, self.design, self.player = path, study.design, player
        self._gym, self._saved = gym, player
        self._course: tuple[int, Gym] | None = None

    @property
    def turn(self) -> int:
        """How many scored passes are done."""
        return len(self.player.passes)

    @property
    def is_done(self) -> bool:
        return self.turn == self.design.turns

    @property
    def round(self) -> int:
        return self.turn // len(self.player.order)

    @property
    def letter(self) -> str:
        return letter(self.turn % len(self.player.order))

    def simulation(self) -> Simulation:
        """The simulation for the next pass.

        Within a round, every tune gets the same road and bumps.
        """
        design, order = self.design, self.player.order
        seed = design.seed + self.player.first_seed + self.round
        if self._course is None or self._course[0] != seed:
            seconds = max(design.seconds, design.practice_s)
            if design.by_lap_time:
                rules = replace(self._gym.rules, crash_on_roof=True)
                self._course = seed, replace(self._gym, rules=rules)
            else:
                self._course = seed, with_checkpoints(self._gym, seed, seconds)
        changes = design.candidates[order[self.turn % len(order)]].changes
        # With no files it has no preset, and so the same paint as all the others.
        tune = Tune(self.letter, PARAMETERS.defaults() | design.base | changes)
        return Simulation(self._course[1], tune, seed=seed)

    def begin(self) -> None:
        """A scored pass counts as abandoned until it is added, however the program ends."""
        self._change(lambda player: {"abandoned": player.abandoned + 1})

    def add(self, result: Pass, *, begun: bool = False) -> None:
        self._change(lambda p: {"passes": [*p.passes, result], "abandoned": p.abandoned - begun})

    def hold(self, result: Pass) -> None:
        """Adds a pass that is written only with the next change."""
        self.player = self.player.model_copy(update={"passes": [*self.player.passes, result]})

    def rate(self, rating: int) -> None:
        """Rates the last pass."""
        rated = Pass.model_validate(self.player.passes[-1].model_dump() | {"rating": rating})
        self._change(lambda player: {"passes": [*player.passes[:-1], rated]})

    def answer(self, option: int) -> None:
        """Answers the next question, with an index into its options."""
        self._change(lambda p: {"passes": [*p.passes[:-1], answered(self.design, p, option)]})

    def _change(self, fields: Callable[[Participant], dict[str, object]]) -> None:
        before, after = self._saved, self.player.model_copy(update=fields(self.player))

        def apply(study: Study) -> Study:
            saved = next((each for each in study.players if each.id == before.id), before)
            if study.design != self.design or saved != before:
                raise InputError(
                    f'{self.path}: the study or "{before.name}" was changed by something else. '
                    "Close any other window of theirs, and start again."
                )
            return study.having(after)

        update_study(self.path, apply)
        self.player = self._saved = after

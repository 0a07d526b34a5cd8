"""Edits the car's tune: changes, undo, the A and B slots, saving and reloading."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.parameters import Value, in_short
from carsim.play.notices import Notices
from carsim.play.tuning.car_list import CarList, EditedCar
from carsim.play.tuning.drafts import Drafts, Leftover
from carsim.play.tuning.edits import differences

_LISTED = 3


class TuneEditor:
    def __init__(
        self,
        tune: Tune,
        overrides: Mapping[str, Value],
        apply: Callable[[Tune], None],
        notices: Notices,
    ) -> None:
        """`apply` gets the tune after each change."""
        self.car_list = CarList(tune, overrides)
        self._drafts = Drafts()
        self._apply, self._notices = apply, notices
        self._model_warning = ""

    @property
    def car(self) -> EditedCar:
        return self.car_list.car

    @property
    def leftover(self) -> Leftover | None:
        """Changes to this car that an earlier window did not save."""
        return self._drafts.leftover(self.car.saved)

    def tune(self, changes: Mapping[str, Value]) -> bool:
        """False if they are refused, as sizes that contradict each other are. A notice says why."""
        try:
            self.car.change(changes)
        except InputError as error:
            self._notices.tell("refused", f"Not changed: {error}")
            return False
        self._notices.news.pop("refused", None)
        self._apply(self.car.tune)
        return True

    def settle(self) -> None:
        """Call it whenever no slider is held: it ends a step for undo, and writes the drafts."""
        self.car.slot.edits.settle(self.car.tune.values)
        with self._notices.reporting("draft", "Unsaved changes are not being kept."):
            self._drafts.keep(self.car_list.unsaved)

    def undo(self) -> None:
        self._step("undo", self.car.slot.edits.undo(self.car.tune.values))

    def redo(self) -> None:
        self._step("redo", self.car.slot.edits.redo(self.car.tune.values))

    def swap(self) -> None:
        self.settle()
        self.car.swap()
        self._apply(self.car.tune)
        changes = differences(self.car.tune.values, self.car.other.tune.values)
        said = in_words(changes) or f"the same as {self.car.other.name}"
        self._notices.tell("tune", f"Tune {self.car.slot.name}: {said}")

    def revert(self) -> None:
        self.settle()
        self.car.revert()
        self._apply(self.car.tune)

    def save(self, name: str) -> None:
        with self._notices.reporting("save", "Not saved. Your changes still apply."):
            path = self.car_list.save(name)
            self._notices.problems.pop("car", None)
            self._notices.resolved("save", f"Saved {path}")
            self._apply(self.car.tune)

    def restore(self) -> None:
        if (leftover := self.leftover) and self.tune(leftover.changes):
            self.settle()  # which writes them again, before their old file goes
            if "draft" not in self._notices.problems:
                self._drafts.discard(leftover)

    def discard(self) -> None:
        if leftover := self.leftover:
            self._drafts.discard(leftover)

    def next_car(self) -> None:
        self.settle()
        with self._notices.reporting("car", "That car won't load. Press again for the next."):
            self.car_list.next_car()
            self._apply(self.car.tune)
            self._notices.resolved("car", f"Car: {self.car_list.label}")

    def choose_car(self, path: Path) -> None:
        """`path` is one of `car_list.files`."""
        self.settle()
        with self._notices.reporting("car", "That car won't load."):
            self.car_list.choose(path)
            self._apply(self.car.tune)
            self._notices.problems.pop("car", None)

    def reload(self) -> None:
        with self._notices.reporting("car", "Not reloaded. This is the last tune that worked."):
            if self.car.reload_if_saved():
                self._apply(self.car.tune)
                self._notices.resolved("car", f"Reloaded the car {self.car.tune.name}")
        model = self.car.tune.model
        if (warning := model.warning if model else "") != self._model_warning:
            self._model_warning = warning
            self._notices.problems.pop("model", None)
            if warning:
                self._notices.problems["model"] = f"Trouble with the car's model.\n{warning}"
                print(warning, file=sys.stderr)

    def close(self) -> None:
        """For quitting, which a stray key can do."""
        self.car.slot.edits.settle(self.car.tune.values)
        with self._notices.reporting("draft", "Unsaved changes could not be kept."):
            self._drafts.keep(self.car_list.unsaved, again=True)
            for path in self._drafts.paths:
                print(f"Unsaved changes are kept in {path}", file=sys.stderr)

    def _step(self, way: str, changes: Mapping[str, Value]) -> None:
        if changes and not self.tune(changes):
            self.car.slot.edits.pass_over(self.car.tune.values)
            return
        said = f"{way.capitalize()}: {in_words(changes)}" if changes else f"Nothing to {way}"
        self._notices.tell("tune", said)


def in_words(changes: Mapping[str, Value], listed: int = _LISTED) -> str:
    """`inertia.pitch 2, grip.hold false and 3 more`."""
    parts = [f"{key} {_in_brief(value)}" for key, value in changes.items()]
    more = f" and {len(parts) - listed} more" if len(parts) > listed else ""
    return ", ".join(parts[:listed]) + more


def _in_brief(value: Value) -> str:
    if isinstance(value, tuple):
        return f"{len(value)} point{'s' * (len(value) > 1)}" if value else "cleared"
    return in_short(value) or "cleared"

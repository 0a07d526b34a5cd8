"""What `carsim.fit` returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from carsim.api.arguments import PathName, path_of
from carsim.api.tables import TableRow, Tabular
from carsim.car.tune import Tune, is_preset, load_tune, save_tune
from carsim.errors import InputError
from carsim.files.writing import check_writable
from carsim.lab.fit.goal import Target
from carsim.lab.manoeuvre import Reading
from carsim.parameters import Value, in_full


@dataclass(frozen=True)
class TargetOutcome:
    target: Target
    before: Reading
    reached: Reading

    @property
    def is_met(self) -> bool:
        return self.target.is_met(self.reached)

    @property
    def verdict(self) -> str:
        if isinstance(self.reached, str):
            return f"missed: {self.reached}"
        if self.is_met or not self.target.value:
            return "met" if self.is_met else "missed"
        return f"missed by {self.target.error(self.reached):+.0%}"


class FitResult(Tabular):
    """Its rows are the targets, each with what the base and the fitted tune give."""

    def __init__(
        self,
        base: Tune,
        values: Mapping[str, Value],
        outcomes: Sequence[TargetOutcome],
        trials: int,
        success: str,
        advice: str,
        remark: str = "",
    ) -> None:
        self._base, self._outcomes, self._success = base, outcomes, success
        self._remarks = [remark] if remark else []
        self.changes: dict[str, Value] = {k: v for k, v in values.items() if v != base.values[k]}
        """What differs from the base. It can be given as `overrides`."""
        self.tune: Tune = base.changed(self.changes)
        """It can be given as `car`."""
        self.metrics: dict[str, float | None] = {
            each.target.metric.name: _number(each.reached) for each in outcomes
        }
        self.missed: list[str] = [each.target.metric.name for each in outcomes if not each.is_met]
        self.trials: int = trials
        """How many tunes were measured."""
        self.advice: str = advice if self.missed else ""
        """What to try after a miss."""
        self._file: Path | None = None

    def save(self, path: PathName) -> None:
        """Writes a car file. One that is already there keeps its comments."""
        check_car_file(file := path_of("-o", path))
        self.tune, self._file = save_tune(self.tune, file), file

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("metrics", "missed", "changes", "trials")}

    def text(self) -> str:
        """As the command prints it."""
        width = max(map(len, self.metrics))
        lines = [f"{'':<{width}}{'before':>10}{'target':>10}{'reached':>10}"]
        for each in self._outcomes:
            metric = each.target.metric
            cells = metric.text(each.before), f"{each.target.value:.5g}", metric.text(each.reached)
            numbers = "".join(f"{cell:>10}" for cell in cells)
            lines.append(f"{metric.name:<{width}}{numbers}  {metric.unit:<7}{each.verdict}")
        return "\n".join([*lines, "", *self._captions()])

    def __iter__(self) -> Iterator[TableRow]:
        for each in self._outcomes:
            yield {
                "metric": each.target.metric.name,
                "before": _number(each.before),
                "target": each.target.value,
                "reached": _number(each.reached),
                "unit": each.target.metric.unit,
                "met": each.is_met,
            }

    def __repr__(self) -> str:
        return self.text()

    def _captions(self) -> Sequence[str]:
        was = self._base.values
        lines = [f"{k} = {in_full(v)}  (was {in_full(was[k])})" for k, v in self.changes.items()]
        what = f"Wrote {self._file}, the" if self._file else "This is the"
        verdict = f"It misses {', '.join(self.missed)}." if self.missed else self._success
        return [*lines, *self._remarks, f"{what} best of {self.trials} tunes. {verdict}"]


def check_car_file(path: Path) -> None:
    """Before the search, so that its result is not lost for want of a place."""
    if is_preset(path):
        raise InputError(f"-o: {path} is a preset, which cannot be changed. Choose another name.")
    check_writable(path)
    if path.exists() and not path.is_file():
        raise InputError(f"-o: {path} is not a file. Give the name of a car file.")
    if path.is_file() and path.stat().st_size:
        try:
            load_tune(path)
        except InputError as error:
            raise InputError(f"-o: only a car file can be replaced. {error}") from error


def _number(reading: Reading) -> float | None:
    return None if isinstance(reading, str) else reading

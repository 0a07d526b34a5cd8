"""The points that a user gave for a track, and what can be wrong with them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from carsim.errors import InputError
from carsim.world.meshes import Points
from carsim.world.track.curves import Mask, blurred

MAX_POINTS = 100_000
MAX_LENGTH_M = 100_000
MIN_WIDTH_M, MAX_WIDTH_M = 0.2, 200.0
MAX_BANK_DEG = 60.0
MAX_GRADE = 1.5
SAME_PLACE_M = 0.001


@dataclass(frozen=True, eq=False)
class Knots:
    """Each array has a row for each point."""

    points: Points
    left_m: Points
    """From the point to the road's left edge."""
    right_m: Points
    bank_rad: Points
    """Positive lifts the outside of a bend."""
    roll_rad: Points
    """Positive lifts the left edge."""
    closed: bool = False
    gaps: tuple[int, ...] = ()
    """The indices of the points after which there is no road."""
    file: Path | None = None
    lines: tuple[int, ...] = ()
    """The line number of each point in that file."""

    def name(self, index: float) -> str:
        """What a message calls the point nearest to this index."""
        nearest = round(index) % len(self.points)
        line = f" (line {self.lines[nearest]} of {self.file.name})" if self.file else ""
        return f"point {nearest + 1}{line}"

    @property
    def steps(self) -> Points:
        """From each point to the next, and from the last to the first."""
        return np.roll(self.points, -1, axis=0) - self.points

    @property
    def linked(self) -> Mask:
        """Which of those steps are part of the track."""
        return np.append(np.ones(len(self.points) - 1, bool), self.closed)

    @property
    def width_m(self) -> float:
        """The median width."""
        return float(np.median(self.left_m + self.right_m))

    @property
    def ends_at_start(self) -> bool:
        return len(self.points) > 2 and bool(np.abs(self.steps[-1]).max() < SAME_PLACE_M)

    def as_loop(self) -> "Knots":
        """A last point that repeats the first is dropped."""
        kept = slice(len(self.points) - self.ends_at_start)
        return replace(
            self,
            points=self.points[kept],
            left_m=self.left_m[kept],
            right_m=self.right_m[kept],
            bank_rad=self.bank_rad[kept],
            roll_rad=self.roll_rad[kept],
            closed=True,
        )

    def smoothed(self, reach_m: float) -> "Knots":
        order = np.arange(len(self.points) + self.closed) % len(self.points)
        along_m = np.append(0.0, np.hypot(*self.steps[self.linked, :2].T).cumsum())
        columns = (*self.points.T, self.left_m, self.right_m, self.bank_rad, self.roll_rad)
        x, y, z, left_m, right_m, bank_rad, roll_rad = (
            # Rounding must not tilt a level road, or vary an even width.
            blurred(column[order] - column[0], along_m, reach_m, self.closed)[: len(column)]
            + column[0]
            for column in columns
        )
        smooth = replace(self, points=np.column_stack([x, y, z]), left_m=left_m, right_m=right_m)
        return replace(smooth, bank_rad=bank_rad, roll_rad=roll_rad)


def check(knots: Knots) -> None:
    """Raises InputError for the first point that a road cannot be built through."""
    count, least = len(knots.points), 3 if knots.closed else 2
    if count < least:
        kind = "a closed" if knots.closed else "an open"
        given = f"it ends at {knots.name(count - 1)}" if count else "it has no points"
        raise InputError(f"{given}, but {kind} track needs at least {least} points. Add more.")
    steps = knots.steps[knots.linked]
    runs_m, rises_m = np.hypot(*steps[:, :2].T), np.abs(steps[:, 2])
    for index in np.flatnonzero(np.maximum(runs_m, rises_m) < SAME_PLACE_M)[:1]:
        raise InputError(
            f"{knots.name(index + 1)} repeats {knots.name(index)}. Delete one of them."
        )
    for index in np.flatnonzero(rises_m > MAX_GRADE * runs_m)[:1]:
        raise InputError(
            f"from {knots.name(index)} to {knots.name(index + 1)} the height changes by "
            f"{rises_m[index]:.4g} m in {runs_m[index]:.4g} m, which is too steep. "
            'A point is x, y and then its height. If y is the height, set up = "y".'
        )
    if runs_m.sum() > MAX_LENGTH_M:
        longest = int(runs_m.argmax())
        raise InputError(
            f"it is {runs_m.sum() / 1000:,.0f} km long, and the limit is {MAX_LENGTH_M // 1000} "
            f"km. Its longest step, after {knots.name(longest)}, is {runs_m[longest]:,.0f} m. "
            'Check that point, or set "scale" if the points are not in metres.'
        )
    if runs_m.sum() < knots.width_m / 4:
        raise InputError(
            f"from point 1 to {knots.name(count - 1)} it is only {runs_m.sum():.2g} m long, and "
            f'it is {knots.width_m:g} m wide. Set "scale" if the points are not in metres.'
        )
    widths_m = knots.left_m + knots.right_m
    wrong = (widths_m < MIN_WIDTH_M) | (widths_m > MAX_WIDTH_M)
    for index in np.flatnonzero(wrong | (np.minimum(knots.left_m, knots.right_m) < 0))[:1]:
        raise InputError(
            f"at {knots.name(index)} the road reaches {knots.left_m[index]:g} m to the left and "
            f"{knots.right_m[index]:g} m to the right. Neither may be negative, and together "
            f"they must be from {MIN_WIDTH_M:g} to {MAX_WIDTH_M:g} m."
        )
    tilts_deg = np.degrees(np.abs(knots.bank_rad) + np.abs(knots.roll_rad))
    for index in np.flatnonzero(tilts_deg > MAX_BANK_DEG + 1e-9)[:1]:
        raise InputError(
            f"at {knots.name(index)} the road is banked by {tilts_deg[index]:.4g}°, and the limit "
            f"is {MAX_BANK_DEG:g}°. Lower it."
        )

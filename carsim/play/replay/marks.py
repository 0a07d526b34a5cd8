"""A run's events as the timeline marks them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from carsim.play.moves import MIN_JUMP_S
from carsim.recording.messages import Event
from carsim.units import TICK_HZ, lap_text

MERGED_TICKS = TICK_HZ // 2
"""Events of one kind that are this close together, as from a dragged slider, become one mark."""

LAP_KINDS = ("lap", "void_lap")

_TEXTS = {
    "jump": "jump, {size:.2f} s in the air",
    "bottom_out": "bottom-out at {size:.1f} m/s",
    "impact": "impact at {size:.1f} m/s",
    "sector": "sector in {size:.3f} s",
    "crash": "crash: {text:.60}",
    "reset": "put back",
    "put_back": "put back",
    "recover": "back on the wheels",
    "restart": "restart",
    "restore": "rewind",
    "set_tune": "change of tune",
    "set_gym": "change of gym",
}


class Mark(NamedTuple):
    first: int
    last: int
    kind: str
    text: str
    size: float = 0.0
    """A lap's time."""


def marks_of(
    events: Iterable[Event], shortest_jump_s: Callable[[int], float] = lambda _tick: MIN_JUMP_S
) -> list[Mark]:
    """In the order in which they begin. A jump lasts from its take-off to its landing."""
    marks: list[Mark] = []
    laps: list[Mark] = []
    newest: dict[str, int] = {}
    for event in events:
        kind, tick = event.kind, event.tick
        if kind == "lap":
            laps.append(_lap_mark(event, laps))
        if kind not in _TEXTS or (kind == "jump" and event.size < shortest_jump_s(tick)):
            continue
        if kind != "jump" and kind in newest and tick - marks[newest[kind]].last <= MERGED_TICKS:
            marks[newest[kind]] = marks[newest[kind]]._replace(last=tick)
            continue
        first = tick - round(min(event.size * TICK_HZ, tick)) if kind == "jump" else tick
        newest[kind] = len(marks)
        marks.append(Mark(first, tick, kind, _TEXTS[kind].format(size=event.size, text=event.text)))
    return sorted([*marks, *laps])


def _lap_mark(lap: Event, earlier: list[Mark]) -> Mark:
    """A lap's mark. It starts at the start line, or near it if the lap was rewound."""
    number, room = len(earlier) + 1, lap.tick - (earlier[-1].last if earlier else 0)
    first = lap.tick - round(min(max(lap.size, 0.0) * TICK_HZ, room))
    if lap.text:
        return Mark(first, lap.tick, "void_lap", f"lap {number}, void: {lap.text:.60}")
    return Mark(first, lap.tick, "lap", f"lap {number}, {lap_text(lap.size)}", lap.size)

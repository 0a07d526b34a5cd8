"""What a block's frames say to people and plotting tools: events, and the car at 10 Hz."""

import json
from itertools import count

import numpy as np

from carsim.recording.container import TickMessage
from carsim.recording.layout import COLUMNS, Words
from carsim.recording.messages import Event, Topic
from carsim.sim.state import CAR, CRASHES, VOIDS
from carsim.units import TICK_HZ

PLOT_STEP = TICK_HZ // 10
MIN_JUMP_S = 0.25
MIN_IMPACT_MPS = 4.0

_CAR = int(Topic.CAR)
_PLOTTED = {
    **{f"{axis}_m": f"position.{index}" for index, axis in enumerate("xyz")},
    **{name: name for name in ("speed_mps", "yaw_deg", "slip_deg", "rpm", "score")},
    **{name: name for name in ("throttle", "brake", "steer")},
}
_PLOT_COLUMNS = np.array([COLUMNS.index(column) for column in _PLOTTED.values()])
_PLOT_TEXT = ("{" + ",".join(f'"{name}":%.2f' for name in _PLOTTED) + "}").encode()
PLOT_SCHEMA = json.dumps(
    {"type": "object", "properties": {name: {"type": "number"} for name in _PLOTTED}}
).encode()

_COUNTERS = ("jumps", "bottom_outs", "resets", "crashed", "sector", "lap_ends")
_IMPACTS = COLUMNS.index("impacts_mps")
_WATCHED = np.array([*map(COLUMNS.index, _COUNTERS), _IMPACTS])


def plot_messages(frames: Words, first: int) -> list[TickMessage]:
    """The first car on every tenth of a second, as JSON."""
    skip = -first % PLOT_STEP
    rows = frames[skip:-1:PLOT_STEP, 0].take(_PLOT_COLUMNS, 1).view(np.float64).tolist()
    ticks = count(first + skip, PLOT_STEP)
    return [(_CAR, tick, _PLOT_TEXT % tuple(row)) for tick, row in zip(ticks, rows, strict=False)]


def find_events(frames: Words, first: int) -> list[Event]:
    """What happened to the first car, in order."""
    # The first car's columns come first in a frame, so `take` needs no car number.
    began, ended = frames[0].take(_WATCHED).tolist(), frames[-1].take(_WATCHED).tolist()
    if began == ended:
        return []  # most blocks; a crash that came and went shows as a reset
    impacts = frames[:, 0, _IMPACTS].view(np.float64)
    if began[:-1] == ended[:-1] and impacts[-1] - impacts[0] < MIN_IMPACT_MPS:
        return []
    cars = frames.view(CAR)[:, 0, 0]
    after, absorbed = cars[1:], np.diff(impacts)

    def rose(name: str) -> list[int]:
        return np.flatnonzero(after[name] > cars[name][:-1]).tolist()

    found = [
        (step, "jump", after["jump_s"][step], f"{after['jump_m'][step]:.0f} m")
        for step in rose("jumps")
        if after["jump_s"][step] >= MIN_JUMP_S
    ]
    # Wheels reach their stops a few ticks apart, which is one bottom-out to whoever watches.
    found += [(step, "bottom_out", absorbed[step:].sum(), "") for step in rose("bottom_outs")[:1]]
    hits = np.flatnonzero((absorbed >= MIN_IMPACT_MPS) & (after["scraping"] != 0)).tolist()
    found += [(step, "impact", absorbed[step], "") for step in hits[:1]]
    found += [
        (step, "crash", after["speed_mps"][step], CRASHES[after["crashed"][step]])
        for step in rose("crashed")
    ]
    found += [(step, "reset", 0.0, "") for step in rose("resets")]
    events = [
        Event(first + step + 1, kind, round(float(size), 3), text)
        for step, kind, size, text in sorted(found)
    ]
    for step in rose("sector"):
        if not (car := after[step])["lap_void"]:
            ends_s = [0.0, *car["splits_s"][: car["sector"]].tolist()]
            events.append(Event(first + step + 1, "sector", ends_s[-1] - ends_s[-2]))
    for step in rose("lap_ends"):
        time_s, void = float(after["last_lap_s"][step]), VOIDS[after["last_void"][step]]
        events.append(Event(first + step + 1, "lap", time_s, void))
    return sorted(events, key=lambda event: event.tick)

"""The telemetry around the cursor, at every tick, read a page at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from carsim.play.playback import Playback
from carsim.play.replay.source import ReplaySource, is_lost
from carsim.render.interpolation import Cars
from carsim.sim.state import CAR
from carsim.units import KMH_PER_MPS

PAGE_TICKS = 60
PAGES_A_FRAME = 3
"""Each page has to be simulated, so after a seek the plots fill in over a few frames."""

Values = NDArray[np.float64]


class Channel(NamedTuple):
    unit: str
    least_span: float
    """The plot's smallest range, so that it doesn't magnify noise."""
    digits: int
    read: Callable[[Cars], Values]


def _field(name: str) -> Callable[[Cars], Values]:
    return lambda cars: cars[name]


CHANNELS = {
    "speed": Channel("km/h", 20, 0, lambda cars: cars["speed_mps"] * KMH_PER_MPS),
    "slip": Channel("°", 10, 1, _field("slip_deg")),
    "yaw rate": Channel("°/s", 20, 0, _field("yaw_rate_dps")),
    "compression": Channel("cm", 5, 1, lambda cars: 100 * cars["wheels"]["compression_m"].max(1)),
    "pitch": Channel("°", 5, 1, _field("pitch_deg")),
    "pitch rate": Channel("°/s", 20, 0, _field("pitch_rate_dps")),
    "roll": Channel("°", 5, 1, _field("roll_deg")),
    "height": Channel("m", 1, 2, lambda cars: cars["position"][:, 2]),
    "sideways": Channel("m/s²", 5, 1, _field("accel_lat_mps2")),
    "forward": Channel("m/s²", 5, 1, _field("accel_long_mps2")),
    "grip": Channel("/s", 2, 1, _field("grip")),
    "engine": Channel("rpm", 1000, 0, _field("rpm")),
    "steer": Channel("", 0.5, 2, _field("steer")),
    "throttle": Channel("", 0.5, 2, _field("throttle")),
    "brake": Channel("", 0.5, 2, _field("brake")),
}


class Traces:
    def __init__(self, source: ReplaySource) -> None:
        self.source = source
        self._pages: dict[int, Values] = {}

    def around(self, tick: int, reach: int) -> Values:
        """(the car and its ghost, CHANNELS, tick - reach to tick + reach). NaN where unknown."""
        low, high = (tick - reach) // PAGE_TICKS, (tick + reach) // PAGE_TICKS
        wanted = range(max(low, 0), min(high, self.source.last // PAGE_TICKS) + 1)
        self._pages = {number: page for number, page in self._pages.items() if number in wanted}
        missing = sorted(
            set(wanted) - self._pages.keys(), key=lambda n: abs(n - tick // PAGE_TICKS)
        )
        for number in missing[:PAGES_A_FRAME]:
            self._pages[number] = self._page(number)
        blank = _blank()
        pages = [self._pages.get(number, blank) for number in range(low, high + 1)]
        first = tick - reach - low * PAGE_TICKS
        return np.concatenate(pages, axis=2)[:, :, first : first + 2 * reach + 1]

    def _page(self, number: int) -> Values:
        source, page = self.source, _blank()
        ticks = range(number * PAGE_TICKS, min((number + 1) * PAGE_TICKS, source.last + 1))
        page[0, :, : len(ticks)] = _read([source.at(tick) for tick in ticks])
        if ghosts := [place for tick in ticks if (place := source.ghost_at(tick))]:
            page[1, :, len(ticks) - len(ghosts) : len(ticks)] = _read(ghosts)
        return page


def _blank() -> Values:
    return np.full((2, len(CHANNELS), PAGE_TICKS), np.nan)


def _read(places: list[tuple[Playback, int]]) -> Values:
    cars = np.frombuffer(b"".join(run.cars_at(tick)[:1].tobytes() for run, tick in places), CAR)
    values = np.array([channel.read(cars) for channel in CHANNELS.values()])
    values[:, [is_lost(*place) for place in places]] = np.nan
    return values

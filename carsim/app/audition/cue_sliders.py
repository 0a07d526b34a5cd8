"""Sliders that stand in for a car's RPM, load, speed and slip. They can also sweep or rev."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from carsim.audio.cue import MAX_RPM, MAX_SPEED_MPS, SURFACES, Cue, steady_cue
from carsim.car.parameters import Drivetrain
from carsim.parameters import Schema, Value, parameter

IDLE_RPM = Drivetrain().idle_rpm
REDLINE_RPM = Drivetrain().redline_rpm
REV_UP_RPM_PER_S = 9000.0
REV_DOWN_RPM_PER_S = 4000.0
EVENT_MPS = 9.0
EVENTS = MappingProxyType(
    {
        "Shift": ("gear", 1),
        "Jump": ("hops", 1),
        "Land": ("jumps", 1),
        "Crash": ("impacts_mps", EVENT_MPS),
    }
)
"""The counter of each, and its step."""

Sweeps = Mapping[str, tuple[float, float]]
"""The start and the end for each dial that moves."""

# fmt: off


@dataclass(frozen=True)
class CueValues:
    rpm: float = parameter(
        IDLE_RPM, unit="rpm", low=300.0, high=MAX_RPM, help="Engine speed.",
    )
    load: float = parameter(
        1.0, low=0.0, high=1.0, help="From a closed throttle to a wide open one.",
    )
    speed: float = parameter(
        0.0, unit="m/s", low=0.0, high=MAX_SPEED_MPS / 2,
        help="Drives the wind, the rolling noise and the grinding of ice.",
    )
    slip: float = parameter(
        0.0, unit="m/s", low=0.0, high=40.0, help="How fast the tires slide. At 0 they grip.",
    )
    surface: str = parameter("asphalt", choices=SURFACES, help="What the wheels are on.")


# fmt: on

CUE_SLIDERS = Schema(CueValues())


class CueSliders:
    def __init__(self, values: Mapping[str, Value], sweeps: Sweeps, sweep_s: float) -> None:
        self.values = CUE_SLIDERS.defaults() | dict(values)
        self.sweeps = dict(sweeps) or {"rpm": (IDLE_RPM, REDLINE_RPM)}
        self.sweep_s = sweep_s
        self.sweeping = bool(sweeps)
        self.revving = False
        self._swept = 0.0
        """0..1 on the way out, 1..2 on the way back."""
        self._revved_rpm = 0.0
        self._events = Cue()

    def play_event(self, name: str) -> None:
        """One of the EVENTS, as the car would report it."""
        counter, step = EVENTS[name]
        self._events = self._events._replace(**{counter: getattr(self._events, counter) + step})

    def set(self, changes: Mapping[str, Value]) -> None:
        """Changing a dial that is being swept ends the sweep."""
        self.values |= changes
        self.sweeping = self.sweeping and self.sweeps.keys().isdisjoint(changes)

    def advance(self, elapsed_s: float) -> Cue:
        if self.sweeping:
            share = min(self._swept, 2.0 - self._swept)
            self.values |= {key: a + (b - a) * share for key, (a, b) in self.sweeps.items()}
            self._swept = (self._swept + elapsed_s / self.sweep_s) % 2.0
        held: CueValues = CUE_SLIDERS.build(self.values)
        cue = steady_cue(held.rpm, held.load, held.speed, held.slip, held.surface)
        counters = {counter: getattr(self._events, counter) for counter, _ in EVENTS.values()}
        cue = cue._replace(landing_mps=EVENT_MPS, **counters)
        if self.revving:
            top_rpm = max(REDLINE_RPM, held.rpm)
            rpm = max(self._revved_rpm, held.rpm) + REV_UP_RPM_PER_S * elapsed_s
            self._revved_rpm = min(rpm, top_rpm)
            return cue._replace(rpm=self._revved_rpm, load=1.0, limiting=float(rpm >= top_rpm))
        self._revved_rpm -= REV_DOWN_RPM_PER_S * elapsed_s
        if self._revved_rpm > held.rpm:
            return cue._replace(rpm=self._revved_rpm, load=0.0)
        self._revved_rpm = 0.0
        return cue

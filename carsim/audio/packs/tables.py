"""The tables of a pack file."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from carsim.audio.cue import MAX_RPM, SURFACES
from carsim.audio.mix_levels import MAX_GAIN_DB, MAX_LAYERS, MIN_GAIN_DB
from carsim.audio.packs.crossfade import LOADS
from carsim.audio.voices.sampled import VOICES
from carsim.world.schema import FileName, Name, Table, one_of

MAX_CYLINDERS = 24
MIN_LAYER_RPM = 300.0

Load = str | float
"""One of the LOADS, or a number from 0 to 1 that has no name."""


def _load(value: object) -> Load:
    if isinstance(value, str) and value.strip().lower() in LOADS:
        return value.strip().lower()
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1:
        return next((name for name, number in LOADS.items() if number == value), float(value))
    raise ValueError('must be "off", "mid", "on", "both", or a number from 0 to 1 without quotes')


Gain = Annotated[float, Field(ge=MIN_GAIN_DB, le=MAX_GAIN_DB)]
Rpm = Annotated[float, Field(ge=MIN_LAYER_RPM, le=MAX_RPM)]
Stack = Annotated[int, Field(ge=1, le=MAX_LAYERS)]
CheckedLoad = Annotated[Load, BeforeValidator(_load)]


class PackTable(Table):
    description: Annotated[str, Field(max_length=1000)] = ""
    cylinders: Annotated[int, Field(ge=1, le=MAX_CYLINDERS)]
    # These are checked on their own, so that an error can say which one is wrong.
    recipe: object = None
    tone: object = None
    mix: object = None
    curves: object = None
    effects: object = None
    layer: object = None
    ramp: object = None
    sample: object = None


class MixTable(Table):
    master_db: Gain = 0.0
    engine_db: Gain = 0.0
    tire_db: Gain = 0.0
    rolling_db: Gain = 0.0
    ice_db: Gain = 0.0
    wind_db: Gain = 0.0
    impact_db: Gain = 0.0


class LayerTable(Table):
    name: Name | None = None
    file: FileName | None = None
    rpm: Rpm
    load: CheckedLoad = "both"
    stack: Stack | None = None
    gain_db: Gain = 0.0
    exact: bool = False


class RampTable(Table):
    name: Name | None = None
    file: FileName
    from_rpm: Rpm
    to_rpm: Rpm
    stack: Stack | None = None
    load: CheckedLoad = "both"
    gain_db: Gain = 0.0


class SampleTable(Table):
    voice: Annotated[str, one_of(*VOICES)]
    file: FileName
    surface: Annotated[str, one_of(*SURFACES)] | None = None
    gain_db: Gain = 0.0

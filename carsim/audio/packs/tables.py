"""The tables of a pack file."""

from typing import Annotated

from pydantic import Field

from carsim.audio.cue import MAX_RPM
from carsim.audio.mix_levels import MAX_GAIN_DB, MIN_GAIN_DB
from carsim.world.schema import FileName, Name, Table, one_of

MAX_CYLINDERS = 24
MIN_LAYER_RPM = 300.0

Gain = Annotated[float, Field(ge=MIN_GAIN_DB, le=MAX_GAIN_DB)]


class PackTable(Table):
    description: Annotated[str, Field(max_length=1000)] = ""
    cylinders: Annotated[int, Field(ge=1, le=MAX_CYLINDERS)]
    # These are checked on their own, so that an error can say which one is wrong.
    recipe: object = None
    mix: object = None
    layer: object = None
    curves: object = None
    effects: object = None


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
    rpm: Annotated[float, Field(ge=MIN_LAYER_RPM, le=MAX_RPM)]
    load: Annotated[str, one_of("on", "off", "both")] = "both"
    gain_db: Gain = 0.0

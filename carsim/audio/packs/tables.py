"""The tables of a pack file."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from carsim.audio.cue import MAX_RPM
from carsim.audio.mix_levels import MAX_GAIN_DB, MIN_GAIN_DB
from carsim.world.schema import FileName, Name, Share, Table, one_of

MAX_CYLINDERS = 24
MIN_LAYER_RPM = 300.0
MAX_LIST = 24


def _as_tuple(value: object) -> tuple[object, ...]:
    if not isinstance(value, list) or len(value) > MAX_LIST:
        raise ValueError(f"must be a list in square brackets, of at most {MAX_LIST} numbers")
    return tuple(value)


Listed = BeforeValidator(_as_tuple)
Gain = Annotated[float, Field(ge=MIN_GAIN_DB, le=MAX_GAIN_DB)]
Hertz = Annotated[float, Field(ge=20, le=16_000)]
PipeLength = Annotated[float, Field(ge=0.1, le=10)]


class PackTable(Table):
    description: Annotated[str, Field(max_length=1000)] = ""
    cylinders: Annotated[int, Field(ge=1, le=MAX_CYLINDERS)]
    # These are checked on their own, so that an error can say which one is wrong.
    recipe: object = None
    mix: object = None
    layer: object = None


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


class Recipe(Table):
    """How a layer is synthesised. [recipe] holds what layers share, and each may override it."""

    firing_order: Annotated[tuple[int, ...], Listed] = ()
    """Cylinder numbers. By default 1, 2, 3 and so on."""
    left_bank: Annotated[tuple[int, ...], Listed] = ()
    """The cylinders that blow into the left pipe. The rest use the right one."""
    left_pipe_m: PipeLength = 2.0
    right_pipe_m: PipeLength = 2.3
    exhaust_hz: Annotated[tuple[Hertz, ...], Listed] = (120.0, 420.0)
    intake_hz: Annotated[tuple[Hertz, ...], Listed] = (330.0, 900.0)
    muffler_hz: Hertz = 1200.0
    pulse_deg: Annotated[float, Field(ge=2, le=180)] = 30.0
    unevenness: Share = 0.2
    variation: Share = 0.2
    rasp: Share = 0.3
    intake: Share = 0.3
    clatter: Share = 0.1
    pops: Share = 0.0
    body: Annotated[float, Field(ge=0, le=0.9)] = 0.3
    seed: Annotated[int, Field(ge=0, le=2**32 - 1)] = 0

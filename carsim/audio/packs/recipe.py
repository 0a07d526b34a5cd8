"""The keys from which an engine layer is synthesised."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from carsim.world.schema import Share, Table

MAX_LIST = 24


def _as_tuple(value: object) -> tuple[object, ...]:
    if not isinstance(value, list | tuple) or len(value) > MAX_LIST:
        raise ValueError(f"must be a list in square brackets, of at most {MAX_LIST} numbers")
    return tuple(value)


def _key(default: object, description: str) -> Any:
    return Field(default, description=description)


Listed = BeforeValidator(_as_tuple)
Hertz = Annotated[float, Field(ge=20, le=16_000)]
PipeLength = Annotated[float, Field(ge=0.1, le=10)]


class Recipe(Table):
    """How a layer is synthesised. [recipe] holds what layers share, and each may override it."""

    firing_order: Annotated[tuple[int, ...], Listed] = _key(
        (), "The cylinders, in the order in which they fire. By default 1, 2, 3 and so on."
    )
    left_bank: Annotated[tuple[int, ...], Listed] = _key(
        (), "The cylinders that blow into the left pipe. The rest use the right one."
    )
    left_pipe_m: PipeLength = _key(2.0, "Longer is deeper.")
    right_pipe_m: PipeLength = _key(2.3, "Unequal pipes keep the banks' notes from cancelling.")
    exhaust_hz: Annotated[tuple[Hertz, ...], Listed] = _key(
        (120.0, 420.0), "The resonances of the exhaust."
    )
    intake_hz: Annotated[tuple[Hertz, ...], Listed] = _key(
        (330.0, 900.0), "The resonances of the airbox."
    )
    muffler_hz: Hertz = _key(1200.0, "Lower is duller.")
    pulse_deg: Annotated[float, Field(ge=2, le=180)] = _key(
        30.0, "How long a pulse lasts, in degrees of the crank. Wider is softer."
    )
    unevenness: Share = _key(0.2, "How much the cylinders differ in strength and timing.")
    variation: Share = _key(0.2, "How much one cycle differs from the next.")
    rasp: Share = _key(0.3, "Steepened waves and turbulence in the exhaust.")
    intake: Share = _key(0.3, "The level of the intake.")
    clatter: Share = _key(0.1, "The level of the valves.")
    pops: Share = _key(0.0, "The level of pops in the exhaust.")
    body: Annotated[float, Field(ge=0, le=0.9)] = _key(
        0.3, "The least share of the power that is at the firing frequency."
    )
    seed: Annotated[int, Field(ge=0, le=2**32 - 1)] = _key(0, "A variation of the same engine.")
    pulse_ms: Annotated[float, Field(ge=0, le=5)] = _key(
        0.0, "Added to a pulse at any RPM: the time that gas takes to leave the cylinder."
    )
    headers_m: Annotated[float, Field(ge=0, le=1)] = _key(
        0.0, "How much the cylinders' own pipes differ in length. It roughens the top of the range."
    )
    throttle: Share = _key(1.0, "Lower makes the engine duller and less even.")
    knock: Share = _key(0.0, "The level of the block, which rings with every order at high RPM.")
    roar: Share = _key(0.0, "The level of rushing gas: noise that pulses with the firing.")
    roar_hz: Hertz = _key(900.0, "Above this, the knock and the roar fall away.")
    swell: Share = _key(0.0, "How much the harmonics swell and trade strength.")
    space: Share = _key(0.0, "Echoes from the engine bay, the bodywork and the road.")

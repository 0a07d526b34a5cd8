"""The [rules] and [road] tables of a gym file."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from carsim.errors import InputError
from carsim.world.gym import RoadSettings, Rules
from carsim.world.schema import LengthOrZero, Share, Table

Amount = Annotated[float, Field(ge=0, le=3)]


class RulesTable(Table):
    gravity_mps2: Annotated[float, Field(ge=0, le=100)] = Rules.gravity_mps2
    constant_speed_mps: Annotated[float, Field(ge=0, le=200)] = Rules.constant_speed_mps
    crash_on_roof: bool = Rules.crash_on_roof
    crash_tilt_deg: Annotated[float, Field(ge=0, le=180)] = Rules.crash_tilt_deg
    ceiling_m: LengthOrZero = Rules.ceiling_m
    checkpoint_radius_m: Annotated[float, Field(ge=1, le=1000)] = Rules.checkpoint_radius_m


class RoadTable(Table):
    width_m: Annotated[float, Field(ge=4, le=60)] = RoadSettings.width_m
    narrowing: Annotated[float, Field(ge=0, le=0.6)] = RoadSettings.narrowing
    harder_over_m: Annotated[float, Field(ge=1, le=1e9)] = RoadSettings.harder_over_m
    curviness: Amount = RoadSettings.curviness
    hills: Amount = RoadSettings.hills
    crests: Amount = RoadSettings.crests
    banking_deg: Annotated[float, Field(ge=0, le=25)] = RoadSettings.banking_deg
    dirt: Share = RoadSettings.dirt
    ice: Share = RoadSettings.ice
    bumpy: Share = RoadSettings.bumpy


def read_rules(value: object, path: Path) -> Rules:
    return Rules() if value is None else Rules(**_read(RulesTable, "rules", value, path))


def read_road(value: object, path: Path) -> RoadSettings | None:
    return None if value is None else RoadSettings(**_read(RoadTable, "road", value, path))


def _read(table: type[Table], name: str, value: object, path: Path) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f'{path}: "{name}" must be one table. Start it with the line [{name}].')
    return table.read(value, f"{path}: {name}").model_dump()

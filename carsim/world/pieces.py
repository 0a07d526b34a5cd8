"""The types of piece that a gym file can list: their keys, defaults and limits."""

import math
from abc import abstractmethod
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Self

from pydantic import Field, model_validator

from carsim.world import shapes
from carsim.world.built import Built, Section
from carsim.world.gym import Mesh
from carsim.world.level.table import MeshFile
from carsim.world.piece_table import PieceTable
from carsim.world.schema import (
    Length,
    LengthOrZero,
    one_of,
    parts,
)
from carsim.world.track.table import TrackTable

MIN_BANK_RUN = 5
"""A bank's smallest ratio of length to height. A shorter bank would be a wall across the road."""

Size = Annotated[tuple[Length, Length, Length], parts("length, width, height")]
Turn = Annotated[str, one_of("left", "right")]


class Shape(PieceTable):
    """A piece that is one mesh."""

    @abstractmethod
    def shape(self, folder: Path) -> Mesh:
        """The piece's mesh, in its own frame."""

    def build(self, folder: Path) -> Built:
        return Built((Section(self.shape(folder), color=self.color),))


class Plane(Shape):
    size: Annotated[tuple[Length, Length], parts("length, width")] = (400.0, 400.0)

    def shape(self, folder: Path) -> Mesh:
        return shapes.plane(*self.size)


class Box(Shape):
    size: Size = (4.0, 4.0, 2.0)

    def shape(self, folder: Path) -> Mesh:
        return shapes.box(*self.size)


class Ramp(Shape):
    size: Annotated[tuple[Length, ...], parts("length, width", "length, width, height")] = (12, 10)
    angle_deg: Annotated[float, Field(ge=0.1, le=85)] = 15.0
    deck_m: LengthOrZero = 0.0
    back_m: LengthOrZero = 0.0
    foot_radius_m: LengthOrZero = 0.0

    @property
    def height_m(self) -> float:
        length_m, _, *given = self.size
        return given[0] if given else length_m * math.tan(math.radians(self.angle_deg))

    @model_validator(mode="after")
    def _has_one_height(self) -> Self:
        if len(self.size) == 3 and "angle_deg" in self.model_fields_set:
            raise ValueError(
                '"angle_deg" and the third part of "size" both set its height. Keep one.'
            )
        return self

    @model_validator(mode="after")
    def _feet_end_below_the_top(self) -> Self:
        for run_m in filter(None, (self.size[0], self.back_m)):
            angle = math.atan2(self.height_m, run_m)
            most_m = math.hypot(self.height_m, run_m) / math.tan(angle / 2)
            _require_at_most("foot_radius_m", self.foot_radius_m, most_m, "on so short a slope")
        return self

    def shape(self, folder: Path) -> Mesh:
        length_m, width_m = self.size[:2]
        return shapes.ramp(
            length_m, width_m, self.height_m, self.deck_m, self.back_m, self.foot_radius_m
        )


class Quarterpipe(Shape):
    radius_m: Length = 8.0
    width_m: Length = 20.0
    angle_deg: Annotated[float, Field(ge=1, le=90)] = 90.0
    deck_m: LengthOrZero = 4.0

    def shape(self, folder: Path) -> Mesh:
        return shapes.quarterpipe(self.radius_m, self.width_m, self.angle_deg, self.deck_m)


class Halfpipe(Quarterpipe):
    width_m: Length = 60.0
    floor_m: LengthOrZero = 20.0

    def shape(self, folder: Path) -> Mesh:
        return shapes.halfpipe(
            self.radius_m, self.width_m, self.angle_deg, self.deck_m, self.floor_m
        )


class Loop(Shape):
    radius_m: Annotated[Length, Field(ge=1)] = 10.0
    width_m: Length = 10.0
    dish_deg: Annotated[float, Field(ge=0, le=25)] = 15.0
    turn: Turn = "left"

    @model_validator(mode="after")
    def _exit_can_clear_entry(self) -> Self:
        _require_at_most("width_m", self.width_m, 3 * self.radius_m, '(3 times "radius_m")')
        return self

    def shape(self, folder: Path) -> Mesh:
        return shapes.handed(shapes.loop(self.radius_m, self.width_m, self.dish_deg), self.turn)


class Bank(Shape):
    radius_m: Length = 60.0
    width_m: Length = 20.0
    angle_deg: Annotated[float, Field(gt=0, le=70)] = 25.0
    arc_deg: Annotated[float, Field(ge=10, le=360)] = 180.0
    turn: Turn = "left"

    @model_validator(mode="after")
    def _has_an_inner_edge(self) -> Self:
        _require_at_most("width_m", self.width_m, 1.5 * self.radius_m, '(1.5 times "radius_m")')
        return self

    @model_validator(mode="after")
    def _has_room_to_rise(self) -> Self:
        height_m = shapes.bank_height_m(self.width_m, self.angle_deg)
        length_m = self.radius_m * math.radians(self.arc_deg)
        if length_m < MIN_BANK_RUN * height_m:
            raise ValueError(
                f"it rises {height_m:.3g} m, so it must be {MIN_BANK_RUN * height_m:.3g} m long, "
                f'not {length_m:.3g}. Raise "radius_m" or "arc_deg", or lower "angle_deg".'
            )
        return self

    def shape(self, folder: Path) -> Mesh:
        curve = shapes.bank(self.radius_m, self.width_m, self.angle_deg, self.arc_deg)
        return shapes.handed(curve, self.turn)


class Hill(Shape):
    size: Size = (60.0, 60.0, 4.0)

    @model_validator(mode="after")
    def _is_no_spike(self) -> Self:
        if self.size[2] > min(self.size[:2]) / 2:
            raise ValueError(
                f'the height in "size" is {self.size[2]:g}, but must be at most half of the '
                'length and of the width. Lower it, or use type = "cone".'
            )
        return self

    def shape(self, folder: Path) -> Mesh:
        return shapes.hill(*self.size)


class Ring(Shape):
    radius_m: Length = 30.0
    width_m: Length = 0.5
    arc_deg: Annotated[float, Field(ge=1, le=360)] = 360.0

    @model_validator(mode="after")
    def _is_at_most_a_disc(self) -> Self:
        _require_at_most("width_m", self.width_m, 2 * self.radius_m, '(twice "radius_m")')
        return self

    def shape(self, folder: Path) -> Mesh:
        return shapes.ring(self.radius_m, self.width_m, self.arc_deg)


class Cone(Shape):
    radius_m: Length = 0.3
    height_m: Length = 0.9

    def shape(self, folder: Path) -> Mesh:
        return shapes.cone(self.radius_m, self.height_m)


PIECE_TYPES: MappingProxyType[str, type[PieceTable]] = MappingProxyType(
    {
        "plane": Plane,
        "box": Box,
        "ramp": Ramp,
        "quarterpipe": Quarterpipe,
        "halfpipe": Halfpipe,
        "loop": Loop,
        "bank": Bank,
        "hill": Hill,
        "ring": Ring,
        "cone": Cone,
        "mesh": MeshFile,
        "track": TrackTable,
    }
)


def _require_at_most(key: str, value: float, limit: float, reason: str) -> None:
    if value > limit:
        raise ValueError(f'"{key}" is {value:g}, but must be at most {limit:g} {reason}.')

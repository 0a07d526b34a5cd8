"""The keys that every piece has, whatever its type."""

import os
from abc import abstractmethod
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from carsim.world.built import Built
from carsim.world.schema import ORIGIN, Name, Paint, Position, Rotation, Roughness, Table

MAX_PIECES = 10_000


class Placed(Table):
    """The keys that every piece and every prop has."""

    type: str
    name: Name | None = None
    position: Position = ORIGIN
    rotation_deg: Rotation = ORIGIN
    color: Paint | None = None
    repeat: Annotated[int, Field(ge=1, le=MAX_PIECES)] = 1
    step: Position = ORIGIN

    @model_validator(mode="after")
    def _copies_lie_apart(self) -> Self:
        if self.repeat > 1 and not any(self.step):
            raise ValueError('"repeat" needs "step", the [x, y, z] from one copy to the next.')
        return self


class PieceTable(Placed):
    surface: Name = "asphalt"
    roughness: Roughness | None = None
    solid: bool = True

    def named_surfaces(self) -> list[str]:
        """The surfaces that the piece names. They must exist, even if no triangle uses them."""
        return [self.surface]

    @abstractmethod
    def build(self, folder: Path) -> Built:
        """`folder` holds the gym's file."""


def named_path(file: str, folder: Path) -> Path:
    """The file that a gym in `folder` names."""
    # A gym that was written on Windows has backslashes.
    return folder / os.path.expanduser(file.replace("\\", "/"))  # noqa: PTH111

"""Reads the [[layer]], [[ramp]] and [[sample]] tables of a pack file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from carsim.audio.mix_levels import BUSES, MASTER, MAX_LAYERS
from carsim.audio.packs.crossfade import LOADS
from carsim.audio.packs.finding import in_any_spelling
from carsim.audio.packs.recipe import Recipe
from carsim.audio.packs.tables import LayerTable, Load, PackTable, RampTable, SampleTable
from carsim.audio.packs.tone import Tone
from carsim.errors import InputError, suggestion, unknown
from carsim.world.schema import Table

RAMP_WEIGHT = 8
"""A ramp counts as this many layers."""
MAX_SAMPLES = 64
LEAST_RAMP_RATIO = 1.1
ON_A_SURFACE = ("rolling", "squeal")

T = TypeVar("T", bound=Table)
Place = tuple[str, int]
"""The kind of a table, and its index among those of its kind."""


@dataclass(frozen=True)
class LayerEntry:
    """A [[layer]] or a [[ramp]]."""

    name: str
    rpm: float
    """The labelled RPM. For a ramp, the RPM at its start."""
    load: Load
    source: Path | Recipe
    place: Place = ("layer", 0)
    tone: Tone | None = None
    exact: bool = False
    to_rpm: float | None = None
    """Only a ramp has one."""
    stack: int = 0
    """Layers of one stack fade into each other, and all stacks play at once."""

    @property
    def load_share(self) -> float | None:
        """From 0 to 1, or None for any load."""
        return LOADS[self.load] if isinstance(self.load, str) else self.load

    def shares_load(self, other: "LayerEntry") -> bool:
        return self.load == other.load or "both" in (self.load, other.load)


@dataclass(frozen=True)
class SampleEntry:
    voice: str
    source: Path
    surface: str | None
    gain_db: float
    place: Place


def one_table(key: str, value: object, path: Path) -> dict[str, Any]:
    if value is None or isinstance(value, dict):
        return value or {}
    raise InputError(f'{path}: "{key}" must be one table. Start it with the line [{key}].')


def read_layers(head: PackTable, path: Path, folder: Path) -> dict[LayerEntry, float]:
    """Each layer and then each ramp, with its gain in dB. Paths are relative to `folder`."""
    layers, ramps = _tables("layer", head.layer, path), _tables("ramp", head.ramp, path)
    if not (layers or ramps):
        raise InputError(f"{path}: the pack has no layers. Start each with the line [[layer]].")
    if len(layers) + RAMP_WEIGHT * len(ramps) > MAX_LAYERS:
        counted = f", as a ramp counts as {RAMP_WEIGHT}" if ramps else ""
        raise InputError(f"{path}: the pack has more than {MAX_LAYERS} layers{counted}. Use fewer.")
    recipe, tone = one_table("recipe", head.recipe, path), one_table("tone", head.tone, path)
    Recipe.read(recipe, f"{path}: recipe")
    Tone.read(tone, f"{path}: tone")
    gains_db: dict[LayerEntry, float] = {}
    for kind, tables in (("layer", layers), ("ramp", ramps)):
        for index, keys in enumerate(tables):
            where = f"{path}: {kind} {index + 1}"
            table: LayerTable | RampTable
            if kind == "ramp":
                table = _own_keys(RampTable, keys, where, Tone)
                entry = _ramp(table, folder, where)
            else:
                table = _own_keys(LayerTable, keys, where, Recipe, Tone)
                source = _source(table, keys, head, folder, where)
                entry = LayerEntry(
                    f"{table.rpm:g}", table.rpm, table.load, source, exact=table.exact
                )
            if isinstance(entry.source, Path):
                entry = replace(entry, tone=Tone.read(tone | _those_of(Tone, keys), where))
            earlier = list(gains_db)
            name = _name(entry, table.name, earlier, where)
            stack = table.stack - 1 if table.stack else _stack(entry, earlier)
            gains_db[replace(entry, name=name, stack=stack, place=(kind, index))] = table.gain_db
    return gains_db


def read_samples(head: PackTable, path: Path, folder: Path) -> Iterator[SampleEntry]:
    numbers = count(1)
    for index, keys in enumerate(_tables("sample", head.sample, path)):
        where, files = f"{path}: sample {index + 1}", keys.get("file")
        several = [keys | {"file": f} for f in files] if isinstance(files, list) and files else []
        for each in several or [keys]:
            if next(numbers) > MAX_SAMPLES:
                raise InputError(f"{path}: it has more than {MAX_SAMPLES} samples. Use fewer.")
            table = SampleTable.read(each, where)
            if table.surface and table.voice not in ON_A_SURFACE:
                raise InputError(f'{where}: "surface" is for "rolling" and "squeal". Remove it.')
            if (table.voice, table.surface) == ("squeal", "boost"):
                raise InputError(f'{where}: on "boost", tires squeal as on "asphalt". Use that.')
            source = _sound_file(table.file, folder, where)
            yield SampleEntry(table.voice, source, table.surface, table.gain_db, ("sample", index))


def _tables(kind: str, value: object, path: Path) -> list[dict[str, Any]]:
    tables = [value] if isinstance(value, dict) else [] if value is None else value
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise InputError(f'{path}: "{kind}" must be tables. Start each with the line [[{kind}]].')
    return tables


def _those_of(kind: type[Table], keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if key in kind.model_fields}


def _own_keys(kind: type[T], keys: Mapping[str, object], where: str, *others: type[Table]) -> T:
    known = [*kind.model_fields, *(key for other in others for key in other.model_fields)]
    for key in keys:
        if key not in known:
            raise unknown("key", key[:60], known, where)
    return kind.read(_those_of(kind, keys), where)


def _source(
    table: LayerTable, keys: Mapping[str, object], head: PackTable, folder: Path, where: str
) -> Path | Recipe:
    own, tone = _those_of(Recipe, keys), _those_of(Tone, keys)
    if table.file is not None:
        if own:
            raise InputError(f'{where}: "{min(own)}" has no effect with a "file". Remove one.')
        return _sound_file(table.file, folder, where)
    if not own and head.recipe is None:
        raise InputError(f'{where}: "file" is missing. Name a loop, or add a [recipe].')
    if tone:
        raise InputError(f'{where}: "{min(tone)}" is for a layer with a "file". Remove it.')
    shared = head.recipe if isinstance(head.recipe, dict) else {}
    return _recipe(shared | own, head.cylinders, where)


def _ramp(table: RampTable, folder: Path, where: str) -> LayerEntry:
    if max(table.from_rpm, table.to_rpm) < LEAST_RAMP_RATIO * min(table.from_rpm, table.to_rpm):
        raise InputError(
            f'{where}: "from_rpm" and "to_rpm" are nearly the same. Give the RPMs at the two ends '
            "of the sweep, or make a steady recording a [[layer]]."
        )
    source = _sound_file(table.file, folder, where)
    return LayerEntry("ramp", table.from_rpm, table.load, source, to_rpm=table.to_rpm)


def _sound_file(name: str, folder: Path, where: str) -> Path:
    if found := in_any_spelling(folder, name):
        return found
    path = folder / name.replace("\\", "/")
    hint = suggestion(path.name, (other.name for other in folder.iterdir()))
    remedy = hint if hint.endswith("?") else "Give its path from the pack's folder."
    raise InputError(f'{where}: there is no file "{path}". {remedy}')


def _recipe(table: Mapping[str, object], cylinders: int, where: str) -> Recipe:
    recipe = Recipe.read(table, where)
    numbers = list(range(1, cylinders + 1))
    if recipe.firing_order and sorted(recipe.firing_order) != numbers:
        raise InputError(f'{where}: "firing_order" must name each of 1 to {cylinders} once.')
    if not set(recipe.left_bank) <= set(numbers):
        raise InputError(f'{where}: "left_bank" may only name cylinders from 1 to {cylinders}.')
    return recipe


def _name(entry: LayerEntry, given: str | None, earlier: list[LayerEntry], where: str) -> str:
    taken = (MASTER, *BUSES, *(other.name for other in earlier))
    if given is None:
        name = entry.name if entry.load == "both" else f"{entry.name}_{entry.load}"
        names = (name if number == 1 else f"{name}_{number}" for number in count(1))
        return next(name for name in names if name not in taken)
    if given.lower() in taken:
        raise InputError(f'{where}: the name "{given.lower()}" is taken. Choose another.')
    return given.lower()


def _stack(entry: LayerEntry, earlier: list[LayerEntry]) -> int:
    """The first stack that has no layer yet at this RPM and load."""
    taken = {other.stack for other in earlier if entry.shares_load(other) and _meet(entry, other)}
    return next(number for number in count() if number not in taken)


def _meet(one: LayerEntry, other: LayerEntry) -> bool:
    """Whether two loops have the same RPM, or the middle of one ramp lies within another."""
    if one.to_rpm is None or other.to_rpm is None:
        return (one.rpm, one.to_rpm) == (other.rpm, other.to_rpm)
    first, second = sorted((one.rpm, one.to_rpm)), sorted((other.rpm, other.to_rpm))
    return any(a[0] < sum(b) / 2 < a[1] for a, b in ((first, second), (second, first)))

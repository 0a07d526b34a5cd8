"""Finds and reads a pack's `pack.toml`. This is quick: no sound is read or made."""

import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from carsim.audio.curves import Curves, Effects
from carsim.audio.mix_levels import BUSES, MASTER, MAX_LAYERS, MixLevels
from carsim.audio.packs.recipe import Recipe
from carsim.audio.packs.tables import LayerTable, MixTable, PackTable
from carsim.car.tune import Tune
from carsim.errors import InputError, suggestion, unknown
from carsim.files.folders import find_file, is_reserved, named_files, shipped_folder, user_folder
from carsim.files.reading import read_toml

PACK_FILE = "pack.toml"
DEFAULT_PACK = "v8"

_KIND = "sound pack"


@dataclass(frozen=True)
class LayerEntry:
    name: str
    rpm: float
    """As labelled."""
    load: str
    """ "on", "off" or "both"."""
    source: Path | Recipe


@dataclass(frozen=True)
class PackFile:
    path: Path
    cylinders: int
    layers: tuple[LayerEntry, ...]
    gains_db: Mapping[str, float]
    curves: Curves
    effects: Effects

    @property
    def name(self) -> str:
        return self.path.parent.name if self.path.name.lower() == PACK_FILE else self.path.stem

    @property
    def files(self) -> tuple[Path, ...]:
        """Itself, then its loops."""
        sources = (layer.source for layer in self.layers)
        return (self.path, *(source for source in sources if isinstance(source, Path)))

    @property
    def is_built_in(self) -> bool:
        return self.path.parent.parent == shipped_folder("sounds").resolve()

    def mix_levels(self) -> MixLevels:
        return MixLevels.set_to(self.gains_db)


def user_packs_folder() -> Path:
    return user_folder() / "sounds"


def named_packs() -> dict[str, Path]:
    """The files of the built-in packs, and then of those in the user's folder, by name."""
    return named_files(_KIND, _packs_in(shipped_folder("sounds")), _packs_in(user_packs_folder()))


def read_pack(pack: str | os.PathLike[str] = DEFAULT_PACK, relative_to: Path = Path()) -> PackFile:
    """Reads a pack by its name, its folder or its file."""
    path = _find(pack, relative_to).resolve()
    head = PackTable.read(read_toml(path), str(path))
    shared = _table("recipe", head.recipe, path)
    Recipe.read(shared, f"{path}: recipe")
    mix = MixTable.read(_table("mix", head.mix, path), f"{path}: mix")
    gains_db = {key.removesuffix("_db"): gain for key, gain in mix.model_dump().items()}
    layers: list[LayerEntry] = []
    for number, entry in enumerate(_entries(head.layer, path), 1):
        where = f"{path}: layer {number}"
        own = {key: value for key, value in entry.items() if key in Recipe.model_fields}
        for key in entry.keys() - own.keys() - LayerTable.model_fields.keys():
            raise unknown("key", key[:60], [*LayerTable.model_fields, *Recipe.model_fields], where)
        table = LayerTable.read({key: entry[key] for key in entry if key not in own}, where)
        source: Path | Recipe
        if table.file is not None:
            if own:
                raise InputError(f'{where}: "{min(own)}" does nothing to a "file". Remove one.')
            source = _loop_file(table.file, path.parent, where)
        elif own or head.recipe is not None:
            source = _recipe(shared | own, head.cylinders, where)
        else:
            raise InputError(f'{where}: "file" is missing. Name a loop, or add a [recipe].')
        layer = LayerEntry(_layer_name(table), table.rpm, table.load, source)
        _check_apart(layer, layers, where)
        layers.append(layer)
        gains_db[layer.name] = table.gain_db
    curves = Curves.read(_table("curves", head.curves, path), f"{path}: curves")
    effects = Effects.read(_table("effects", head.effects, path), f"{path}: effects")
    return PackFile(path, head.cylinders, tuple(layers), gains_db, curves, effects)


def tune_pack(tune: Tune) -> PackFile:
    """The pack that `sound.pack` names. A path is from a file of the car, or else from here."""
    name = str(tune.values["sound.pack"]).strip()
    folders = (file.parent for file in tune.files)
    beside = (folder for folder in folders if os.path.exists(folder / name.replace("\\", "/")))  # noqa: PTH110
    return read_pack(name, next(beside, Path()))


def _packs_in(folder: Path) -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(folder.glob(f"*/{PACK_FILE}"))}


def _find(pack: str | os.PathLike[str], relative_to: Path) -> Path:
    built_in, saved = _packs_in(shipped_folder("sounds")), _packs_in(user_packs_folder())
    name = pack.lower() if isinstance(pack, str) else ""
    folder = relative_to / os.path.expanduser(os.fspath(pack).replace("\\", "/"))  # noqa: PTH111
    comes_first = is_reserved(_KIND, name) or name in map(str.lower, saved)
    if not comes_first and os.path.isdir(folder):  # noqa: PTH112  (never raises)
        if path := _in_any_spelling(folder, PACK_FILE):
            return path
        if name not in built_in:
            raise InputError(
                f"{folder}: this folder has no {PACK_FILE}. Add one that lists the loops."
            )
    return find_file(_KIND, pack, built_in, saved=saved, relative_to=relative_to)


def _in_any_spelling(folder: Path, name: str) -> Path | None:
    """A pack from Windows or macOS may spell a path in another case, or with its accents apart."""
    path = folder
    try:
        for part in Path(name.replace("\\", "/")).parts:
            if (path / part).exists():
                path /= part
            else:
                path = next(other for other in path.iterdir() if _plain(other.name) == _plain(part))
    except (OSError, ValueError, StopIteration):
        return None
    return path


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _table(key: str, value: object, path: Path) -> dict[str, Any]:
    if value is None or isinstance(value, dict):
        return value or {}
    raise InputError(f'{path}: "{key}" must be one table. Start it with the line [{key}].')


def _entries(value: object, path: Path) -> list[dict[str, Any]]:
    entries = [value] if isinstance(value, dict) else value
    if not (entries and isinstance(entries, list) and all(isinstance(e, dict) for e in entries)):
        raise InputError(f"{path}: the pack has no layers. Start each with the line [[layer]].")
    if len(entries) > MAX_LAYERS:
        raise InputError(f"{path}: the pack has more than {MAX_LAYERS} layers. Use fewer.")
    return entries


def _loop_file(name: str, folder: Path, where: str) -> Path:
    if found := _in_any_spelling(folder, name):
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


def _layer_name(table: LayerTable) -> str:
    suffix = "" if table.load == "both" else f"_{table.load}"
    return (table.name or f"{table.rpm:g}{suffix}").lower()


def _check_apart(layer: LayerEntry, earlier: list[LayerEntry], where: str) -> None:
    for number, other in enumerate(earlier, 1):
        if other.rpm == layer.rpm and {other.load, layer.load} != {"on", "off"}:
            raise InputError(
                f"{where}: layer {number} already plays at {layer.rpm:g} rpm. "
                'Change "rpm", or give one load = "on" and the other load = "off".'
            )
    if layer.name in (MASTER, *BUSES, *(other.name for other in earlier)):
        raise InputError(f'{where}: the name "{layer.name}" is taken. Choose another.')

"""Sliders for a pack's recipe, tone and effects, made from their tables' declarations."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from imgui_bundle import imgui

from carsim.app.audition.pack_editor import PackEditor
from carsim.app.input.names import SHORTCUT_LABEL
from carsim.app.window.sliders import bar
from carsim.app.window.text import printable
from carsim.app.window.theme import ACCENT, COOL, TEXT
from carsim.audio.curves import Effects
from carsim.audio.packs.editing import Where, keys_in
from carsim.audio.packs.entries import LayerEntry
from carsim.audio.packs.pack_file import PackFile
from carsim.audio.packs.recipe import Recipe
from carsim.audio.packs.tone import Tone
from carsim.parameters import Parameter, number_of
from carsim.world.schema import Table

MOST_SEEDS = 99
_LABEL_WIDTH = 118.0
_FOOTER_LINES = 4.2
_FORMATS = (("_hz", "%.0f Hz"), ("_db", "%+.1f dB"), ("_m", "%.2f m"), ("_deg", "%.1f°"))
_USAGE = f"{SHORTCUT_LABEL}+click types a value. A right click resets it."


class _Values(NamedTuple):
    """What the sliders stand for."""

    table: Table
    own: set[str]
    """The keys that this table sets itself, and doesn't inherit from a shared table or default."""


def draw_recipe(editor: PackEditor, chosen: LayerEntry | None) -> LayerEntry | None:
    """Returns the layer that the sliders are for, or None for all."""
    layers = [layer for layer in editor.pack.layers if isinstance(layer.source, Recipe)]
    if not layers:
        imgui.text_wrapped("Every layer is a recording. The Tone tab shapes those.")
        return chosen
    return _draw_shared(editor, Recipe, "recipe", layers, chosen)


def draw_tone(editor: PackEditor, chosen: LayerEntry | None) -> LayerEntry | None:
    layers = [layer for layer in editor.pack.layers if isinstance(layer.source, Path)]
    if not layers:
        imgui.text_wrapped("No layer is a recording. Drop sound files on this window to add some.")
        return chosen
    return _draw_shared(editor, Tone, "tone", layers, chosen)


def draw_effects(editor: PackEditor) -> None:
    _draw_sliders(editor, Effects, "effects", "effects", [])


def _draw_shared(
    editor: PackEditor,
    kind: type[Table],
    name: str,
    layers: list[LayerEntry],
    chosen: LayerEntry | None,
) -> LayerEntry | None:
    one = chosen if chosen in layers else None
    imgui.set_next_item_width(-1)
    names = ["All layers", *(printable(f"Only {layer.name}") for layer in layers)]
    changed, at = imgui.combo("##scope", 1 + layers.index(one) if one else 0, names)
    _draw_sliders(editor, kind, name, one.place if one else name, [] if one else layers)
    return (layers[at - 1] if at else None) if changed else chosen


def _draw_sliders(
    editor: PackEditor, kind: type[Table], name: str, where: Where, sharing: list[LayerEntry]
) -> None:
    pack = editor.pack
    now, saved = _values(pack, kind, name, where), _saved(editor, kind, name, where)
    footer = _USAGE
    imgui.begin_child(name, (0, -_FOOTER_LINES * imgui.get_text_line_height_with_spacing()))
    for key, index, declared in _sliders(now.table):
        value, old = _part(now.table, key, index), _part(saved.table, key, index)
        others = sum(key in keys_in(pack.text, layer.place) for layer in sharing)
        imgui.begin_group()
        imgui.align_text_to_frame_padding()
        label = key if index is None else f"{key} {index + 1}"
        color = ACCENT if value != old else COOL if key in now.own and where != name else TEXT
        imgui.text_colored(color, label + " *" * bool(others))
        imgui.same_line(_LABEL_WIDTH)
        imgui.set_next_item_width(-1)
        new = bar(f"##{label}", declared, value or 0.0, _format(key, declared), old)
        imgui.end_group()
        if imgui.is_item_hovered() or imgui.is_item_active():
            note = f"\n* {others} of {len(sharing)} layers have their own." if others else ""
            footer = declared.help + note
        if new is not None:
            number = new if isinstance(new, int) else float(f"{number_of(new):.3g}")
            editor.change({where: {key: _with_part(now.table, key, index, number)}})
        elif imgui.is_item_clicked(imgui.MouseButton_.right):
            editor.change({where: {key: getattr(saved.table, key) if key in saved.own else None}})
    imgui.end_child()
    imgui.separator()
    imgui.text_wrapped(footer)


def _values(pack: PackFile, kind: type[Table], name: str, where: Where) -> _Values:
    own = {k: v for k, v in keys_in(pack.text, where).items() if k in kind.model_fields}
    return _Values(kind.read(keys_in(pack.text, name) | own, name), set(own))


def _saved(editor: PackEditor, kind: type[Table], name: str, where: Where) -> _Values:
    """A layer that is new has nothing of its own."""
    names = {layer.place: layer.name for layer in editor.pack.layers}
    places = (layer.place for layer in editor.stored.layers if layer.name == names.get(where))  # type: ignore[arg-type]
    if where != name and (place := next(places, None)):
        return _values(editor.stored, kind, name, place)
    shared = _values(editor.stored, kind, name, name)
    return shared if where == name else shared._replace(own=set())


def _sliders(table: Table) -> Iterator[tuple[str, int | None, Parameter]]:
    """One for each number, and for each number in a list of frequencies."""
    for key, declared in _declared(type(table)).items():
        value = getattr(table, key)
        for index in range(len(value)) if isinstance(value, tuple) else (None,):
            yield key, index, declared


@cache
def _declared(kind: type[Table]) -> dict[str, Parameter]:
    declared = {}
    for key, field in kind.model_json_schema()["properties"].items():
        number = field.get("items", field)
        low, high = (number.get(end, number.get(short)) for end, short in _ENDS)
        if low is not None and high is not None:
            help = kind.model_fields[key].description or ""
            if number["type"] == "integer":
                declared[key] = Parameter(0, help, low=low, high=min(high, MOST_SEEDS))
            else:
                declared[key] = Parameter(0.0, help, low=low, high=high)
    return declared


_ENDS = (("minimum", "ge"), ("maximum", "le"))


def _part(table: Table, key: str, index: int | None) -> Any:
    value = getattr(table, key)
    if index is None:
        return min(value, MOST_SEEDS) if isinstance(value, int) else value
    return value[index] if index < len(value) else None


def _with_part(table: Table, key: str, index: int | None, number: float) -> object:
    if index is None:
        return number
    parts = getattr(table, key)
    return (*parts[:index], number, *parts[index + 1 :])


def _format(key: str, declared: Parameter) -> str:
    usual = "%d" if isinstance(declared.default, int) else "%.2f"
    return next((shown for end, shown in _FORMATS if key.endswith(end)), usual)

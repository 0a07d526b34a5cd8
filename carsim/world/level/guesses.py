"""Guesses from the names in a level: its surfaces, and which nodes are collision meshes."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from carsim.meshes.names import words
from carsim.meshes.parts import Material, MeshPart
from carsim.world.level.patterns import MAX_NAME, NOT_SOLID, folded, surfaces_of


def _any_word(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b\d*({choices.replace(' ', '|').replace('_', ' ?')})(e?s)?\d*\b")


_ROAD = _any_word(
    "road\\w* asphalt\\w* tarmac street (race_)?track raceway circuit highway course lane pit_lane "
    "strasse straße route carretera estrada strada"
)
_SURFACES = {
    "boost": _any_word("boost(er|pad)? turbo (speed|dash)_(pad|panel|strip) zipper"),
    "sand": _any_word("sandy? beach dune desert gravel_trap sand_trap"),
    "ice": _any_word("ice icy frozen snowy? glacier"),
    "dirt": _any_word("dirt\\w* mud(dy)? gravel soil earth clay off_road"),
    "grass": _any_word("grass\\w* gras lawn turf meadow verge"),
    "bumpy": _any_word("bumpy cobble\\w* rumble"),
}
_PAVED = _any_word("concrete cement pavement paving sidewalk [ck][eu]rb bridge ramp")
_AIRY = _any_word(
    "leaf leaves foliage bush shrub flower fern weed tuft grass_blade cloud sky(?!_scraper) "
    "sky_(box|dome|sphere) water ocean fog smoke decal shadow"
)
_BUILT = _any_word("tower tank wall house building fountain barrier pot box rock roof ground")
_SKY = _any_word("sky_(box|dome|sphere)")
_PLANT = _any_word("grass\\w* plant tree branch pine palm vegetation")

_COLLIDER = re.compile(
    r"^u(?:cx|bx|cp|sp)_|[-_$](?:conv)?colonly\b"
    r"|^colli(?:der|sion)s?[-_ ]?|[-_. ]?colli(?:der|sion)s?(?:[-_ ]?mesh)?(?=[-_. \d]*$)"
)
_MAYBE_COLLIDER = re.compile(r"^(?:col|phys|physics)[-_]|[-_.](?:phys|physics|hitbox)$")
_COLLIDERS = re.compile(r"colli(?:der|sion)s?(?:[-_ ]?(?:mesh(?:es)?|group))?")
_NOT_COLLIDER = re.compile(r"(?:no|non|with)[-_ ]?colli")
_INVISIBLE = _any_word("collision collider invisible no_draw")
_UNUSED = re.compile(r"[-_$](?:noimp|navmesh|occonly)\b|^nav_?mesh|[-_. ]lod_?[1-9]\b")
_MIN_LEVEL_M = 15.0
_NUMBERED = re.compile(r"[-_. ]?\d+$")
_START = _any_word("spawn(point)? start(line)? player_start finish(line)? pole_position")


def names_road(part: MeshPart) -> int:
    """2 if it is called a road, 1 if it is paved, and otherwise 0."""
    return _road_rank(part.material.name, part.names[-1] if part.names else "")


def names_start(name: str) -> bool:
    return bool(_START.search(words(name)))


def guessed_names(parts: Sequence[MeshPart]) -> tuple[dict[str, str], list[str]]:
    """Values for `materials` and `hidden`."""
    surface_of = cache(_surface)
    materials = {
        material.name: surface
        for material in dict.fromkeys(part.material for part in parts)
        if (surface := _material_surface(material))
    }
    uses = Counter(name for part in parts for name in set(part.names))
    for part, known in zip(parts, surfaces_of(parts, _distinct(materials)), strict=True):
        # Ignore a node that contains everything. It names the level, as in "Ice World".
        own = [name for name in part.names[:-1] if uses[name] < len(parts)] + [*part.names[-1:]]
        name = next(filter(surface_of, reversed(own)), "")
        if name and (not known or (surface_of(name) == NOT_SOLID and name == own[-1])):
            materials.setdefault(name, surface_of(name))
    if all(surface == NOT_SOLID for surface in surfaces_of(parts, _distinct(materials))):
        materials = {name: each for name, each in materials.items() if each != NOT_SOLID}
    hidden = _hidden(parts, materials)
    return _distinct(materials), list(_distinct(dict.fromkeys(hidden, "")))


def guessed_up(parts: Sequence[MeshPart], usual: str, scale: float) -> str:
    """Guesses the up axis.

    It differs from `usual` if the level is thin along the other axis, and most faces point that
    way.
    """
    facing, low, high = np.zeros(3), np.full(3, np.inf), np.full(3, -np.inf)
    for part in parts[:: 1 + len(parts) // 500]:
        stride = 1 + len(part.faces) // 2000
        corners = part.vertices[part.faces[::stride]]
        a, b, c = corners.transpose(1, 0, 2)
        facing += stride * np.abs(np.cross(b - a, c - a)).sum(axis=0)
        low, high = np.minimum(low, corners.min((0, 1))), np.maximum(high, corners.max((0, 1)))
    up, other = (1, 2) if usual == "y" else (2, 1)
    size = high - low
    lies_so = facing[other] > 1.5 * facing[up] and size[other] < 0.5 * min(size[up], size[0])
    return "xyz"[other] if lies_so and scale * min(size[up], size[0]) > _MIN_LEVEL_M else usual


def _road_rank(material: str, node: str) -> int:
    text = words(material, node)
    return 2 if _ROAD.search(text) else int(bool(_PAVED.search(text)))


def _surface(name: str) -> str:
    text = words(name)
    is_paved = _ROAD.search(text) or _PAVED.search(text)
    if _SKY.search(text) or (_AIRY.search(text) and not (is_paved or _BUILT.search(text))):
        return NOT_SOLID
    found = (surface for surface, named in _SURFACES.items() if named.search(text))
    return next(found, "asphalt" if is_paved else "")


def _material_surface(material: Material) -> str:
    has_holes = material.texture and (material.alpha_cutoff or material.blended)
    text = words(material.name)
    if has_holes and _PLANT.search(text) and not _ROAD.search(text):
        return NOT_SOLID
    return _surface(material.name)


def _hidden(parts: Sequence[MeshPart], materials: dict[str, str]) -> list[str]:
    """Finds the collision meshes to hide.

    A collider replaces the node that it is named after, so this also updates `materials`.
    """
    nodes = {folded(name): name for part in parts for name in part.names}
    drawn: dict[str, MeshPart] = {}
    for part in sorted(parts, key=lambda part: len(part.faces)):
        drawn |= {folded(name): part for name in part.names[-1:]}
    surfaces = dict(zip(parts, surfaces_of(parts, _distinct(materials)), strict=True))
    hidden = [
        name
        for name in dict.fromkeys(part.material.name for part in parts)
        if _INVISIBLE.search(words(name)) and not _NOT_COLLIDER.search(folded(name))
    ]
    changes: dict[str, str] = {}
    for key, name in nodes.items():
        stem = _MAYBE_COLLIDER.sub("", _COLLIDER.sub("", key))
        stems = (stem, _NUMBERED.sub("", stem), _NUMBERED.sub("", _NUMBERED.sub("", stem)))
        twin = next((each for each in stems if each != key and each in drawn), None)
        if _UNUSED.search(key):
            hidden.append(name)
            changes[name] = NOT_SOLID
        elif key not in drawn:
            hidden += [name] if _COLLIDERS.fullmatch(key) else []
        elif _NOT_COLLIDER.search(key):
            continue
        elif _COLLIDER.search(key) or (twin and _MAYBE_COLLIDER.search(key)):
            hidden.append(name)
            if twin:
                both = (surfaces[drawn[key]] or "", surfaces[drawn[twin]] or "")
                changes[name] = next((each for each in both if each in _SURFACES), "asphalt")
                changes[nodes[twin]] = NOT_SOLID
    gone = set(hidden)
    if all(gone & {part.material.name, *part.names} for part in parts):
        return []
    materials |= changes
    return hidden


def _distinct(table: dict[str, str]) -> dict[str, str]:
    """Keeps names that a gym file can hold: no patterns, and no two that differ only in case."""
    first: dict[str, str] = {}
    for name in table:
        if folded(name) and not re.search(r"[*?\ud800-\udfff]", name):
            first.setdefault(folded(name), name)
    return {name[:MAX_NAME].strip(): table[name] for name in first.values()}

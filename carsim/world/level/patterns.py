"""Matches the patterns of `materials` and `hidden` with the names in a mesh file."""

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from carsim.errors import InputError, suggestion
from carsim.meshes.names import comparable
from carsim.meshes.parts import MeshPart

NOT_SOLID = "none"
MAX_WILDCARDS = 200
MAX_NAME = 200
"""Characters of a name past this length are ignored."""
MAX_LISTED = 60


class Patterns:
    """`*` stands for any text and `?` for one character. Letter case doesn't count."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._given = {folded(pattern): pattern for pattern in patterns}
        wild = [key for key in self._given if "*" in key or "?" in key]
        if len(wild) > MAX_WILDCARDS:
            raise InputError(f"more than {MAX_WILDCARDS} patterns have a * or a ?. Use fewer.")
        self._wild = {
            key: re.compile(fnmatch.translate(key.replace("[", "[[]")))
            for key in sorted(wild, key=lambda key: -len(key.replace("*", "")))
        }
        self.best = cache(self._best)

    def unmatched(self, names: Iterable[str]) -> list[str]:
        known = {folded(name) for name in names}
        return [
            pattern
            for key, pattern in self._given.items()
            if key not in known
            and not (key in self._wild and any(map(self._wild[key].match, known)))
        ]

    def _best(self, name: str) -> str | None:
        """The name itself, or else the longest pattern that matches it."""
        if (key := folded(name)) in self._given:
            return self._given[key]
        return next((self._given[k] for k, form in self._wild.items() if form.match(key)), None)


def folded(name: str) -> str:
    return comparable(name[:MAX_NAME].strip())


def surfaces_of(parts: Sequence[MeshPart], materials: Mapping[str, str]) -> list[str | None]:
    """Each part's surface.

    Its material is matched first, then its nodes from the innermost, then `*`. But a node that is
    marked as not solid always wins over the material.
    """
    patterns = Patterns(key for key in materials if key.strip() != "*")
    rest = next((value for key, value in materials.items() if key.strip() == "*"), None)

    def named(*names: str) -> str | None:
        return next((materials[key] for name in names if (key := patterns.best(name))), None)

    of_nodes = (named(*reversed(part.names)) for part in parts)
    return [
        node if node == NOT_SOLID else named(part.material.name) or node or rest
        for part, node in zip(parts, of_nodes, strict=True)
    ]


def hidden_of(parts: Sequence[MeshPart], hidden: Iterable[str]) -> list[bool]:
    patterns = Patterns(hidden)
    return [any(map(patterns.best, (part.material.name, *part.names))) for part in parts]


def check_matched(key: str, patterns: Iterable[str], parts: Sequence[MeshPart]) -> None:
    materials = dict.fromkeys(part.material.name for part in parts)
    nodes = dict.fromkeys(name for part in parts for name in part.names)
    for pattern in Patterns(patterns).unmatched([*materials, *nodes]):
        hint = suggestion(pattern.strip("*"), filter(None, [*materials, *nodes][:2000]))
        raise InputError(
            f'"{pattern:.100}" in "{key}" matches no material or node. '
            f"{hint + ' ' if hint.endswith('?') else ''}"
            f"Its materials: {listed(materials, MAX_LISTED)}. "
            f"Its nodes: {listed(nodes, MAX_LISTED)}."
        )


def listed(names: Iterable[str], most: int) -> str:
    """Names as a list for a message, with unprintable characters replaced."""
    given = sorted(filter(None, names), key=str.lower)
    plain = ("".join(c if c.isprintable() else "?" for c in name[:60]) for name in given[:most])
    more = f" and {len(given) - most:,} more" if len(given) > most else ""
    return ", ".join(f'"{name}"' for name in plain) + more or "none"

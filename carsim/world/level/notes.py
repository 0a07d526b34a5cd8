"""Says what was guessed about a level."""

from carsim.meshes.formats import UP_AXES
from carsim.world.level.contents import LevelGuesses
from carsim.world.level.patterns import NOT_SOLID, listed

SMALL_M, LARGE_M = 8.0, 50_000.0
MAX_NAMED = 4


def findings(guesses: LevelGuesses, suffix: str) -> list[str]:
    """A sentence for each guess. `suffix` is that of the level's file."""
    by_surface: dict[str, list[str]] = {}
    for name, surface in guesses.materials.items():
        by_surface.setdefault(surface, []).append(name)
    airy = by_surface.pop(NOT_SOLID, [])
    named = [f"{surface} for {listed(names, MAX_NAMED)}" for surface, names in by_surface.items()]
    lines = [
        f"Surfaces: {'; '.join(named)}." if named else "No surface could be guessed from its names."
    ]
    if len(guesses.colors) > 1:
        lines.append(
            "Its ground has several colours in one material, and each can have its own surface: "
            f"{listed(guesses.colors, len(guesses.colors))}."
        )
    if airy:
        lines.append(f"Not solid: {listed(airy, MAX_NAMED)}.")
    if guesses.hidden:
        lines.append(f"Not drawn: {listed(guesses.hidden, MAX_NAMED)}.")
    if guesses.up != UP_AXES[suffix.lower()]:
        lines.append(f"It lies with {guesses.up} up.")
    if spawn := guesses.spawn:
        place = ", ".join(f"{part:.10g}" for part in spawn.position)
        lines.append(
            f"The spawn is {guesses.spawn_reason}, at [{place}], facing {spawn.yaw_deg:g}°."
        )
    else:
        lines.append("Nothing in it is level enough for a spawn.")
    if not SMALL_M <= max(guesses.size_m) <= LARGE_M:
        lines.append(
            f"It is {round(max(guesses.size_m), 2):,.10g} m across, so it may need a scale."
        )
    return lines

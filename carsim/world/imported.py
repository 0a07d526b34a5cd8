"""A gym's file for a mesh or a centre line, with what carsim guesses about it."""

from pathlib import Path

import tomlkit

from carsim.errors import InputError, one_warning
from carsim.files.commenting import comment_lines, path_from
from carsim.world.bare import bare_piece
from carsim.world.level.contents import LevelGuesses, LevelOptions
from carsim.world.level.loading import read_level
from carsim.world.level.notes import findings
from carsim.world.level.patterns import MAX_LISTED, NOT_SOLID, listed
from carsim.world.level.table import MeshFile
from carsim.world.surfaces import BUILT_IN_SURFACES
from carsim.world.track.table import TrackTable

_TRACK_KEYS = (
    ("closed = true", "Whether the last point joins the first."),
    ("width_m = 12", "In place of the widths in the file."),
    ("kerbs = false", 'Or true, "left" or "right".'),
    ("walls = true", "They keep cars on the track."),
    ("smooth_m = 10", "Evens out points that were measured roughly."),
)


class ImportedGym:
    def __init__(self, source: Path, scale: float = 1.0, up: str | None = None) -> None:
        if (piece := bare_piece(source)) is None:
            raise InputError(
                f"{source}: this is not a mesh or a centre line. "
                "Give a .glb, .gltf, .obj, .stl or .csv file."
            )
        self._source = source
        self._keys = piece | ({"scale": scale} if scale != 1 else {}) | ({"up": up} if up else {})
        self._guesses: LevelGuesses | None = None
        self.files: tuple[Path, ...] = (source,)
        self.warnings: tuple[str, ...] = ()
        if piece["type"] == "track":
            built = TrackTable.read(self._keys, str(source)).build(source.parent)
            self.findings, self.warnings = list(built.findings), built.warnings
            return
        mesh = MeshFile.read(self._keys, str(source))
        level = read_level(source, LevelOptions(mesh.up, mesh.scale, None))
        assert level.guesses
        self._guesses, self.files = level.guesses, level.files
        self.warnings = (one_warning(level.warnings),) if level.warnings else ()
        self.findings = findings(level.guesses, source.suffix)

    def text(self, output: Path) -> str:
        """As the file at `output` must say it."""
        notes = (*self.findings, *self.warnings, "Correct whatever is wrong, and save.")
        lines = [line for note in notes for line in comment_lines(note)]
        source = self._source.parent.resolve() / self._source.name
        keys = self._keys | {"file": path_from(source, output.resolve())}
        if self._guesses:
            return "\n".join([*lines, *self._mesh_lines(keys, self._guesses)]) + "\n"
        lines += ["", "[[piece]]", *_assignments(keys)]
        return "\n".join([*lines, *(f"# {key:<16}# {help}" for key, help in _TRACK_KEYS)]) + "\n"

    def _mesh_lines(self, keys: dict[str, object], guesses: LevelGuesses) -> list[str]:
        lines = []
        if spawn := guesses.spawn:
            lines += ["", "[[spawn]]", "# On the ground. A yaw of 0 faces +x, and 90 faces +y."]
            lines += _assignments({"position": list(spawn.position), "yaw_deg": spawn.yaw_deg})
        size = " by ".join(f"{round(part, 1):,.10g}" for part in guesses.size_m)
        lines += ["", "[[piece]]", *_assignments({"type": "mesh", "file": keys["file"]})]
        lines += ['# The axis of the file that points up: "y" or "z".']
        lines += _assignments({"up": guesses.up})
        lines += [f"# Metres in one unit of the file. The level now measures {size} m."]
        lines += ["# If you change this, multiply the spawn's position by the same factor."]
        lines += _assignments({"scale": keys.get("scale", 1)})
        lines += ["# For whatever is not listed under [piece.materials].", 'surface = "asphalt"']
        lines += ["# Materials and nodes that are not drawn, such as collision meshes."]
        hidden = tomlkit.item(guesses.hidden).multiline(len(guesses.hidden) > 2)
        lines += [f"hidden = {hidden.as_string()}"]
        surfaces = ", ".join(surface.name for surface in BUILT_IN_SURFACES)
        lines += ["", "[piece.materials]"]
        lines += comment_lines(
            "The name of a material or a node, in which * stands for any text, and its surface: "
            f'{surfaces}, or "{NOT_SOLID}" to drive through it.'
        )
        lines += _assignments(dict(guesses.materials), quoted=True)
        if others := guesses.other_materials:
            lines += comment_lines(f"Its other materials: {listed(others, 10 * MAX_LISTED)}.")
        return lines


def _assignments(keys: dict[str, object], *, quoted: bool = False) -> list[str]:
    return [
        f"{tomlkit.item(key).as_string() if quoted else key} = {tomlkit.item(value).as_string()}"
        for key, value in keys.items()
    ]

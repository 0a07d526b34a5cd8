"""The commented car file that `carsim import car` writes for a model."""

from pathlib import Path

import tomlkit

from carsim.car.model_size import sizing
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import MODEL, REVERSED, Tune, base_name
from carsim.errors import InputError
from carsim.files.commenting import comment_lines, path_from
from carsim.meshes.model_file import ModelFile, full_place
from carsim.parameters import Value


class ImportedCar:
    """Raises InputError for a model that can't be read. `pack` is a name or a full path."""

    def __init__(
        self,
        path: Path,
        base: Tune,
        length_m: float | None = None,
        *,
        reverse: bool = False,
        pack: str | Path | None = None,
    ) -> None:
        model = ModelFile(full_place(str(path), Path()), reverse)
        if (mesh := model.loaded.mesh) is None:
            raise InputError(model.loaded.error)
        sized = sizing(mesh, path, base.values, length_m)
        self._base, self._model, self._pack = base, Path(model.place), pack
        self._values: dict[str, Value] = {MODEL: model.place, REVERSED: reverse, **sized.values}
        number = base.changed(self._values, str(path)).number
        self.files = [*base.files, *model.loaded.stamps]
        self.warnings = [*filter(None, [sized.warning]), *mesh.warnings]
        self.findings = [
            *mesh.findings,
            f"Its body is {number('body.length_m'):.3g} m long, {number('body.width_m'):.3g} m "
            f"wide and {number('body.height_m'):.3g} m high. Its wheelbase is "
            f"{number('body.wheelbase_m'):.3g} m, its track {number('body.track_m'):.3g} m and "
            f"its wheel radius {number('wheels.radius_m'):.3g} m.",
        ]

    def text(self, output: Path) -> str:
        """As the file at `output` must say it."""
        target = output.resolve()
        notes = (*self.findings[:-1], *self.warnings, "Correct whatever is wrong, and save.")
        lines = [*(line for note in notes for line in comment_lines(note)), ""]
        lines += [*comment_lines("Every value that is not set here comes from this car.")]
        lines += [_assignment("base", base_name(self._base.files[0], target))]
        values = self._values | {MODEL: path_from(self._model, target)}
        if pack := self._pack:
            values["sound.pack"] = path_from(pack, target) if isinstance(pack, Path) else pack
        for group in dict.fromkeys(key.partition(".")[0] for key in values):
            lines += ["", f"[{group}]"]
            for key in (key for key in values if key.startswith(f"{group}.")):
                lines += comment_lines(PARAMETERS[key].help)
                lines += [_assignment(key.partition(".")[2], values[key])]
        return "\n".join(lines) + "\n"


def _assignment(name: str, value: Value) -> str:
    return f"{name} = {tomlkit.item(value).as_string()}"

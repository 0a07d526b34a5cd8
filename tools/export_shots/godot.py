"""One picture of the Godot demo."""

import json
import shutil
from pathlib import Path

import godot_project
from pictures import Shot
from virtual_screen import virtual_screen


def shoot(folder: Path, shot: Shot, png: Path) -> None:
    """`folder` is a finished export."""
    shutil.copy(Path(__file__).with_suffix(".gd"), folder / "shot.gd")
    wanted = {name: getattr(shot, name) for name in ("at_s", "eye", "aim", "fov_deg")}
    options = "--audio-driver", "Dummy", "--fixed-fps", 60, "--quit-after", 6000
    size = "--resolution", "{}x{}".format(*shot.size)
    script = "--script", "shot.gd", "--", json.dumps(wanted | {"png": str(png)})
    with virtual_screen(shot.size) as display:
        done = godot_project.run(folder, *options, *size, *script, DISPLAY=display)
    if not png.exists():
        raise SystemExit(f"Godot took no picture:\n{done.stdout}")

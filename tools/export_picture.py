"""Draws one jump in carsim and in its exports: docs/pictures/export.jpg and tutorial.jpg.

Run `python3 tools/engines.py` once, and then `.venv/bin/python tools/export_picture.py`. Each
panel is that engine's own drive, with the throttle held for the same time.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from export_shots import godot, three
from pictures import FOLDER, SHOTS, Shot, draw, jpeg
from PIL import Image, ImageDraw, ImageFont

from carsim.car.tune import load_tune
from carsim.codegen.export import export
from carsim.files.writing import replacing
from carsim.media.examples.files import example_files
from carsim.world.gym_file import load_gym

HERO = replace(SHOTS["hero"], fov_deg=50.0, size=(640, 560))
VAN = replace(HERO, at_s=4.25, eye=(3.5, -8.5, 0.3), aim=(-1.5, 0.0, -0.7), size=(960, 540))
TARGETS = {"godot": ("Godot", godot.shoot), "three": ("three.js", three.shoot)}
SHEET_WIDTH, GAP = 1440, 6


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, data in example_files().items():
            (folder / file).write_bytes(data)
        van = replace(VAN, gym=str(folder / "park.glb"), car=str(folder / "van.glb"))
        _save("tutorial.jpg", van, "godot")
    _save("export.jpg", HERO, "godot", "three")


def _save(name: str, shot: Shot, *targets: str) -> None:
    panels = {"carsim": Image.fromarray(draw(shot))}
    for target in targets:
        label, shoot = TARGETS[target]
        with tempfile.TemporaryDirectory() as place:
            folder, png = Path(place) / target, Path(place) / "shot.png"
            export(target, load_tune(shot.car), load_gym(shot.gym), None, folder)
            shoot(folder, shot, png)
            panels[label] = Image.open(png).convert("RGB")
    path, data = FOLDER / name, jpeg(np.asarray(_side_by_side(panels, shot.size)))
    with replacing(path) as draft:
        draft.write_bytes(data)
    print(f"{path}: {len(data) // 1000} kB")


def _side_by_side(panels: dict[str, Image.Image], size: tuple[int, int]) -> Image.Image:
    width = (SHEET_WIDTH + GAP) // len(panels) - GAP
    height = width * size[1] // size[0]
    sheet = Image.new("RGB", (SHEET_WIDTH, height), "white")
    pen, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default(24)
    for number, (label, panel) in enumerate(panels.items()):
        left = number * (width + GAP)
        sheet.paste(panel.resize((width, height), Image.Resampling.LANCZOS), (left, 0))
        card = left + 14, height - 54, left + 42 + pen.textlength(label, font), height - 14
        pen.rounded_rectangle(card, 9, (15, 18, 30, 190))
        pen.text((left + 28, height - 34), label, "white", font, "lm")
    return sheet


if __name__ == "__main__":
    main()

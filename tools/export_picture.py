"""Draws docs/pictures/export.jpg: one jump in carsim, in Godot and in a browser.

Run `python3 tools/engines.py` once, and then `.venv/bin/python tools/export_picture.py`. Each
panel is that engine's own drive, with the throttle held for the same time.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from export_shots import godot, three
from pictures import FOLDER, SHOTS, draw, jpeg
from PIL import Image, ImageDraw, ImageFont

from carsim.car.tune import load_preset
from carsim.codegen.export import export
from carsim.files.writing import replacing
from carsim.world.gym_file import load_gym

SHOT = replace(SHOTS["hero"], fov_deg=50.0, size=(640, 560))
PANEL = 476, 416
GAP = 6


def main() -> None:
    panels = {"carsim": Image.fromarray(draw(SHOT))}
    for label, target, shoot in (
        ("Godot", "godot", godot.shoot),
        ("three.js", "three", three.shoot),
    ):
        with tempfile.TemporaryDirectory() as name:
            folder, png = Path(name) / target, Path(name) / "shot.png"
            export(target, load_preset(SHOT.car), load_gym(SHOT.gym), None, folder)
            shoot(folder, SHOT, png)
            panels[label] = Image.open(png).convert("RGB")
    path, data = FOLDER / "export.jpg", jpeg(np.asarray(_side_by_side(panels)))
    with replacing(path) as draft:
        draft.write_bytes(data)
    print(f"{path}: {len(data) // 1000} kB")


def _side_by_side(panels: dict[str, Image.Image]) -> Image.Image:
    width, height = PANEL
    sheet = Image.new("RGB", (len(panels) * (width + GAP) - GAP, height), "white")
    pen, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default(24)
    for number, (label, panel) in enumerate(panels.items()):
        left = number * (width + GAP)
        sheet.paste(panel.resize(PANEL, Image.Resampling.LANCZOS), (left, 0))
        card = left + 14, height - 54, left + 42 + pen.textlength(label, font), height - 14
        pen.rounded_rectangle(card, 9, (15, 18, 30, 190))
        pen.text((left + 28, height - 34), label, "white", font, "lm")
    return sheet


if __name__ == "__main__":
    main()

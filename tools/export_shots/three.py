"""A picture of the browser demo, from Chromium."""

from pathlib import Path

from node_project import link_packages, npm_start, run_script
from pictures import Shot


def shoot(folder: Path, shot: Shot, png: Path) -> None:
    """`folder` is a finished export. The car drives flat out from the first spawn."""
    framing = {"atS": shot.at_s, "eye": shot.eye, "aim": shot.aim, "fovDeg": shot.fov_deg}
    with npm_start(link_packages(folder)) as address:
        script = Path(__file__).with_name("three_shot.js")
        result = run_script(folder, script, address, framing, shot.size, png.absolute())
    if result["logged"]:
        raise RuntimeError(f"The page logged errors: {result['logged']}")

"""Eight exported cars in Godot at 60 Hz, with its step. The aim is under a third of real time."""

import tempfile
from pathlib import Path

import godot_project

from benchmarks.timing import row
from carsim.car.tune import load_preset
from carsim.codegen.folder import write_folder
from carsim.codegen.job import tune_json
from carsim.codegen.targets.godot import code_files


def measure() -> None:
    tunes = {f"{name}.json": tune_json(load_preset(name)) for name in ("arcade", "realistic")}
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)
        write_folder(project, "godot", code_files() | tunes)
        for physics in godot_project.PHYSICS_ENGINES:
            godot_project.configure(project, {"physics/3d/physics_engine": physics})
            shares, errors = godot_project.run_script(project, Path(__file__).with_suffix(".gd"))
            if errors:
                raise SystemExit(errors)
            for kind, share in shares.items():
                ratio = share / shares["VehicleBody3D"]
                row(f"{physics}, {kind}", 100 * share, "% of a core", ratio)
    print("  The ratio is to eight of Godot's own VehicleBody3D, in the same scene.")

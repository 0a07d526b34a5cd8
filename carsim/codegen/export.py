"""Exports a car: a target's own files, with the tune and its reference traces."""

import importlib
from pathlib import Path

from carsim.audio.packs.pack_file import PackFile, tune_pack
from carsim.car.tune import Tune
from carsim.codegen.folder import (
    NEW_SUFFIX,
    FolderChanges,
    check_folder,
    exported_target,
    write_folder,
)
from carsim.codegen.job import TUNE_FILE, ExportJob, tune_json
from carsim.codegen.targets import TARGETS
from carsim.codegen.traces import trace_files
from carsim.errors import InputError, unknown
from carsim.world.gym import Gym


def export(
    target: str, tune: Tune, gym: Gym, pack: PackFile | None, folder: Path, seed: int = 0
) -> list[str]:
    """Writes the export. Returns notes on what was left out, and which user files were kept."""
    if target not in TARGETS:
        raise unknown("target", target, TARGETS)
    check_folder(folder, target)
    job = ExportJob(tune, gym, pack or tune_pack(tune), seed)
    files = importlib.import_module(f"carsim.codegen.targets.{target}").files(job)
    files |= {TUNE_FILE: tune_json(tune), **trace_files(tune)}
    return job.notes + _notes(folder, write_folder(folder, target, files))


def write_tune(folder: Path, tune: Tune) -> list[str]:
    """Replaces only the tune.json of an earlier export. It is fast enough to follow a slider."""
    target = exported_target(folder)
    if target is None:
        raise InputError(f"{folder}: there is no export here. Export the car first.")
    return _notes(folder, write_folder(folder, target, {TUNE_FILE: tune_json(tune)}, whole=False))


def _notes(folder: Path, changes: FolderChanges) -> list[str]:
    return [
        f"Kept your {folder / name}. "
        + (
            f"carsim's version is beside it, as {Path(name).name}{NEW_SUFFIX}."
            if name + NEW_SUFFIX in changes.written
            else "To get carsim's version, move yours away and export again."
        )
        for name in changes.kept
    ]

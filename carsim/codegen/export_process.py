"""Runs one export in a process of its own, so that a window keeps its frame rate and its OpenGL."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from carsim.audio.packs.pack_file import PackFile
from carsim.car.tune import Tune
from carsim.codegen.export import export
from carsim.errors import CarsimError
from carsim.files.folders import PACKAGE
from carsim.world.gym import Gym


class ExportOrder(NamedTuple):
    """The arguments of `export`."""

    target: str
    tune: Tune
    gym: Gym
    pack: PackFile | None
    folder: Path
    seed: int


def export_in_process(order: ExportOrder) -> list[str]:
    """Runs the export and waits for it. Returns or raises as `export` does."""
    paths = filter(None, (os.environ.get("PYTHONPATH"), str(PACKAGE.parent)))
    try:
        done = subprocess.run(
            # -P keeps modules in the working folder from being imported.
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(tuple(order)),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"},
        )
    except OSError as error:
        raise CarsimError(f"Cannot start the export ({error}). Try `carsim export`.") from error
    answers = [line for line in done.stdout.splitlines() if line.startswith(b'{"')]
    if not answers:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CarsimError(f"The export stopped ({cause or done.returncode}). Try `carsim export`.")
    answer = json.loads(answers[-1])
    if "error" in answer:
        raise CarsimError(answer["error"])
    return list(answer["notes"])


def _answer() -> dict[str, object]:
    try:
        return {"notes": export(*pickle.load(sys.stdin.buffer))}
    except CarsimError as error:
        return {"error": str(error)}


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)
    print("\n" + json.dumps(_answer()), flush=True)
    os._exit(0)  # all files are closed, and a normal exit would keep the panel waiting

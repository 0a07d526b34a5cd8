"""Loading a textured level, with and without the cache, and a tick on it."""

import io
import shutil
import time
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import trimesh
from PIL import Image

from benchmarks.scaling import cost_apart
from benchmarks.timing import row
from carsim import Controls, Simulation
from carsim.errors import CarsimNote
from carsim.meshes import obj
from carsim.world import gym_file
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym
from carsim.world.level import cache, table
from carsim.world.pieces import PIECE_TYPES

TRIANGLES = 500_000
TICKS = 2400


def measure() -> None:
    with (
        TemporaryDirectory() as top,
        patch.object(cache, "cache_folder", lambda: Path(top)),
        warnings.catch_warnings(action="ignore", category=CarsimNote),
    ):
        folder = Path(top)
        for suffix in (".glb", ".obj"):
            _loading(folder, suffix)
        _ticks(folder / "level.glb")
        _growth(folder)


def _loading(folder: Path, suffix: str) -> None:
    _write(folder / f"bare{suffix}", TRIANGLES, textured=False)
    level = _write(folder / f"level{suffix}", TRIANGLES, textured=True)
    (folder / "bare.toml").write_text(f'[[piece]]\ntype = "mesh"\nfile = "bare{suffix}"\n')
    _image().save(image := io.BytesIO(), "PNG")

    def flat() -> Gym:
        """The plain way: positions alone, with no smoothing, and an OBJ line by line."""
        Image.open(image).convert("RGBA")
        with (
            patch.object(gym_file, "PIECE_TYPES", {**PIECE_TYPES, "mesh": table.FlatMeshFile}),
            patch.object(obj, "runs", lambda text: [(text, False)]),
        ):
            return load_gym(folder / "bare.toml")

    loads = {
        f"{TRIANGLES:,} flat triangles as {suffix}, and an image": flat,
        "  as a textured level, with every guess": lambda: _uncached(level),
        "  from the cache": lambda: load_gym(level),
    }
    _compare(loads)
    if suffix == ".glb":
        names = ("the same, and into a Simulation", *list(loads)[1:])
        _compare({n: partial(_start, load) for n, load in zip(names, loads.values(), strict=True)})


def _start(load: Callable[[], Gym]) -> None:
    Simulation(load()).close()


def _compare(jobs: Mapping[str, Callable[[], object]]) -> None:
    times = _best_s(jobs)
    for name, time_s in times.items():
        row(name, time_s, "s", time_s / next(iter(times.values())))


def _ticks(level: Path) -> None:
    def circling(sim: Simulation) -> Callable[[], None]:
        def drive() -> None:
            controls = Controls(throttle=0.7, steer=0.15)
            sim.restart()
            for _ in range(TICKS):
                sim.step(controls)

        return drive

    with Simulation("flat") as flat, Simulation(level) as hills:
        times = _best_s({"flat": circling(flat), "level": circling(hills)}, rounds=9)
    row("a tick on it", times["level"] / TICKS * 1e6, "µs", times["level"] / times["flat"])


def _growth(folder: Path) -> None:
    usual_s = usual_mb = 0.0
    for triangles in (TRIANGLES, 10 * TRIANGLES):
        level = _write(folder / "level.glb", triangles, textured=True)
        time_s, peak_mb = min(cost_apart(partial(_uncached, level)) for _ in range(3))
        usual_s, usual_mb = usual_s or time_s, usual_mb or peak_mb
        row(f"loading {triangles:,} triangles", time_s, "s", time_s / usual_s)
        row("  its most memory", peak_mb, "MB", peak_mb / usual_mb)


def _uncached(level: Path) -> Gym:
    shutil.rmtree(level.parent / "levels", ignore_errors=True)
    return load_gym(level)


def _best_s(jobs: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Processor time. The jobs take turns."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - began)
    return best


def _image() -> Image.Image:
    return Image.fromarray(np.random.default_rng(0).integers(60, 120, (1024, 1024, 3), np.uint8))


def _write(path: Path, triangles: int, *, textured: bool) -> Path:
    """Rolling hills, in squares of 2 m."""
    side = int((triangles / 2) ** 0.5) + 1
    x, z = 2.0 * np.indices((side, side)).reshape(2, -1) - side
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, side, 1, side + 1, side])).reshape(-1, 3)
    vertices = np.column_stack([x, 2 * np.sin(x / 40) * np.cos(z / 50), z])
    slopes = (np.cos(x / 40) * np.cos(z / 50) / 20, -np.sin(x / 40) * np.sin(z / 50) / 25)
    normals = np.column_stack([-slopes[0], np.ones_like(x), -slopes[1]])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    mesh = trimesh.Trimesh(vertices, faces, vertex_normals=normals, process=False)
    if textured:
        visual: Any = trimesh.visual
        material = visual.material.PBRMaterial("Road", baseColorTexture=_image())
        mesh.visual = visual.TextureVisuals(vertices[:, ::2] / 20, material)
    mesh.export(path, include_normals=textured)
    return path

"""Runs scripts in an exported Godot project, for tests, benchmarks and pictures."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import engines

PHYSICS_ENGINES = ("GodotPhysics3D", "Jolt Physics")
PATIENCE_S = 900
RESULT = "RESULT "
"""A script prints this, and then JSON."""


def configure(project: Path, settings: Mapping[str, object]) -> None:
    """Overrides the project's settings, by their full names."""
    lines = ((*name.partition("/"), json.dumps(value)) for name, value in settings.items())
    text = "".join(f"[{section}]\n{key}={value}\n" for section, _, key, value in lines)
    (project / "override.cfg").write_text(text, encoding="utf-8")


def command(project: Path, *arguments: object) -> list[str]:
    return [str(engines.godot()), "--path", str(project), *map(str, arguments)]


def variables(project: Path, **more: str) -> dict[str, str]:
    """Godot's logs, caches and settings then stay out of the user's home."""
    homes = (f"XDG_{kind}_HOME" for kind in ("DATA", "CONFIG", "CACHE"))
    return {**os.environ, **dict.fromkeys(homes, str(project / ".home")), **more}


def run(project: Path, *arguments: object, **more: str) -> subprocess.CompletedProcess[str]:
    """All that it prints is in `stdout`."""
    return subprocess.run(
        command(project, *arguments),
        env=variables(project, **more),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE_S,
    )


def run_script(project: Path, script: Path, *arguments: object) -> tuple[Any, str]:
    """Without a window, as fast as it can. Returns the script's result, and all else it said."""
    shutil.copy(script, project)
    options = "--headless", "--no-header", "--fixed-fps", 60, "--quit-after", 20_000
    printed = run(project, *options, "--script", script.name, "--", *arguments).stdout
    before, found, after = printed.partition(RESULT)
    if not found:
        raise RuntimeError(f"{script.name} gave no result:\n{printed[:5000]}")
    result, _, after = after.partition("\n")
    return json.loads(result), (before + after).strip()

"""Measures speed and memory: `.venv/bin/python tools/bench.py [NAME ...]`.

Each module in `benchmarks/` with a `measure` function is one benchmark. The comparisons with
other vehicles and environments need the `bench` extra.
"""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path


def main() -> int:
    files = sorted(Path(__file__).with_name("benchmarks").glob("*.py"))
    names = [file.stem for file in files if "\ndef measure(" in file.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser(description="Measure speed and memory.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(names)}")
    chosen = parser.parse_args().names or names
    if unknown := set(chosen) - set(names):
        parser.error(f"unknown benchmark {min(unknown)}. Choose from: {', '.join(names)}.")
    if len(chosen) == 1:
        return _measure(chosen[0])
    # A process each, or one would inherit the other's heap, and its link to a closed display.
    return max(abs(subprocess.run([sys.executable, __file__, name]).returncode) for name in chosen)


def _measure(name: str) -> int:
    try:
        module = importlib.import_module(f"benchmarks.{name}")
        print(f"{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
        module.measure()
    except ModuleNotFoundError as error:
        remedy = f"{sys.executable} -m pip install -e '.[bench]'"
        print(f"{name} needs {error.name}. Install it with: {remedy}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())

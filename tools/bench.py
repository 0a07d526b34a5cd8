"""Measures speed and memory: `.venv/bin/python tools/bench.py [NAME ...]`.

Each module in `benchmarks/` with a `measure` function is one benchmark. The comparison with
Bullet's own vehicle needs the `bench` extra.
"""

import argparse
import importlib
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
    status = 0
    for name in chosen:
        try:
            module = importlib.import_module(f"benchmarks.{name}")
            print(f"{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
            module.measure()
        except ModuleNotFoundError as error:
            remedy = f"{sys.executable} -m pip install -e '.[bench]'"
            print(f"{name} needs {error.name}. Install it with: {remedy}", file=sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    sys.exit(main())

"""The exported car in Node, beside Rapier's own vehicle controller. Both include Rapier's step."""

from pathlib import Path
from tempfile import TemporaryDirectory

from node_project import run_script, write_adapter

from benchmarks.timing import row


def measure() -> None:
    with TemporaryDirectory() as folder:
        cases = run_script(write_adapter(Path(folder)), Path(__file__).with_name("javascript.js"))
    for case in cases:
        row(f"Rapier's vehicle: {case['name']}", case["theirsUs"], "µs a step")
        row("  carsim's", case["theirsUs"] * case["ratio"], "µs a step", case["ratio"])

"""Redraws the tuning guide's plots and rewrites docs/metrics.md: `.venv/bin/python tools/guide.py`.

The tunes are read from the guide's own tables, so that a plot shows what its text says.
"""

import io
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from carsim.car.tune import Tune, load_tune
from carsim.files.writing import replacing, write_text
from carsim.lab import figures
from carsim.lab.catalogue import MEASUREMENTS, METRICS
from carsim.lab.measurement import Metric
from carsim.lab.report.text import markdown

DOCS = Path(__file__).resolve().parents[1] / "docs"
PALETTE_COLORS = 64


@dataclass(frozen=True)
class Symptom:
    picture: str
    metric: Metric
    before: Tune
    after: Tune


def symptoms() -> Iterator[Symptom]:
    """One for each row of the guide's first table, and the section that it links to."""
    guide = (DOCS / "tuning.md").read_text(encoding="utf-8")
    sections = {
        part.split("\n")[0].lower().replace(" ", "-"): part for part in guide.split("\n## ")
    }
    for anchor, metric in re.findall(
        r"^\| \[.*\]\(#(.*)\) \|.*\| `(\w+)` \|$", guide, re.MULTILINE
    ):
        (picture,) = re.findall(r"\]\((pictures/.*\.png)\)", sections[anchor])
        rows = re.findall(r"^\| `(.*?)` \| (.*?) \| (.*?) \|", sections[anchor], re.MULTILINE)
        before, after = (load_tune().changed({row[0]: row[at] for row in rows}) for at in (1, 2))
        yield Symptom(picture, METRICS[metric], before, after)


def draw(symptom: Symptom, path: Path) -> None:
    metric = symptom.metric
    measurement = next(measurement for measurement in MEASUREMENTS if metric in measurement.metrics)
    outcomes = {
        "After": measurement.attempt(symptom.after),
        "Before": measurement.attempt(symptom.before),
    }
    runs = [outcome.run for outcome in outcomes.values()]
    labels = [
        f"{when}: {metric.name} = {metric.text(outcome.readings[metric.name])}"
        for when, outcome in outcomes.items()
    ]
    with figures.styled():
        panels = [(c, [c.line(run) for run in runs if run]) for c in measurement.charts]
        figure = figures.chart_row(panels, legend=labels)
        png = figures.rendered(figure, "png")
    with replacing(path) as draft:
        Image.open(io.BytesIO(png)).convert("RGB").quantize(
            PALETTE_COLORS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        ).save(draft, optimize=True)


def main() -> int:
    write_text(DOCS / "metrics.md", markdown())
    print("docs/metrics.md")
    for symptom in symptoms():
        draw(symptom, DOCS / symptom.picture)
        print(f"docs/{symptom.picture}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""HTML pages that need no other file, no script and no network."""

import base64
import re
from collections.abc import Callable, Mapping
from typing import Any

import jinja2
from matplotlib.figure import Figure

from carsim.lab import figures


def filled(
    template: str, filters: Mapping[str, Callable[[Any], object]], /, **values: object
) -> str:
    """One of `templates/`, with every value escaped."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= filters
    page = templates.get_template(template).render(colors=figures.COLORS, **values)
    return page.encode(errors="replace").decode()  # a file's name need not be valid Unicode


def embedded(figure: Figure) -> str:
    """For an image's `src`. Call it within `figures.styled`."""
    # The reader's own interface font, in place of one that only matplotlib is sure to have.
    svg = figures.rendered(figure, "svg")
    svg = re.sub(rb"'DejaVu Sans'[^;\"]*", b"system-ui, sans-serif", svg)
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()

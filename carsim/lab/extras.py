"""What to say when an optional library is not installed."""

import shlex
import sys
from importlib import metadata

from carsim.errors import CarsimError


def missing_extra(feature: str, library: str, extra: str) -> CarsimError:
    """It names the libraries themselves, since a wheel's user has no checkout to install from."""
    listed = (line.partition(";") for line in metadata.requires("carsim") or ())
    wanted = [
        name.strip() for name, _, when in listed if extra in when.replace('"', "'").split("'")
    ]
    command = shlex.join([sys.executable, "-m", "pip", "install", *wanted])
    return CarsimError(
        f'{feature} needs {library}, the extra "{extra}". Install it with: {command}'
    )

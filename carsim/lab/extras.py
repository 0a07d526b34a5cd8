"""What to say when an optional library is not installed."""

import sys

from carsim.errors import CarsimError


def missing_extra(feature: str, library: str, extra: str) -> CarsimError:
    return CarsimError(
        f"{feature} needs {library}. In carsim's folder, install it with: "
        f"{sys.executable} -m pip install -e '.[{extra}]'"
    )

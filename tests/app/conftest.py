import numpy as np
import pytest

from carsim.car.state import CAR
from tests.app.desktop import x_server


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name


@pytest.fixture
def car():
    """The record of a car that stands on its wheels, for a test to change."""
    record = np.zeros(1, CAR)[0]
    record["grounded"] = 4
    return record

import os
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from carsim.compiler import STRICT_VARIABLE
from carsim.sim.state import CAR
from tests import linux_only
from tools.benchmarks.sound_server import private_output

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever of our modules are imported, so a test's examples
# would depend on the tests that ran before it. It has no setting for this.
providers._get_local_constants = lambda: providers._local_constants
os.environ[STRICT_VARIABLE] = "1"
# The tests' pads are simulated, and under Wine XInput cannot be imported.
os.environ["PYGLET_WIN32_DISABLE_XINPUT"] = "1"


def pytest_ignore_collect(collection_path):
    if sys.platform != "linux" and linux_only.has_file(collection_path):
        return True
    return None


def pytest_collection_modifyitems(items, config):
    if sys.platform != "linux":
        left_out = [item for item in items if linux_only.has_test(item)]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if not linux_only.has_test(item)]
    # The longest files start first, or one process would finish them while the others wait.
    items.sort(key=lambda item: item.path.name not in ("test_docs.py", "test_wheel.py"))


@pytest.fixture(autouse=True)
def carsim_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's data."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("CARSIM_HOME", str(home))
    return home


@pytest.fixture(autouse=True, scope="session")
def no_speakers(tmp_path_factory):
    """No test is heard on the machine's own speakers."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in private_output(tmp_path_factory.mktemp("sound")).items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def car():
    """The record of a car that stands on its wheels, for a test to change."""
    record = np.zeros(1, CAR)[0]
    record["grounded"] = 4
    return record

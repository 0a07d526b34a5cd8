from pathlib import Path

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test in this folder needs an engine, so only `tools/test.py --engines` runs it."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker("engines")

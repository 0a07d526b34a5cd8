import pytest

from tests.app.desktop import x_server


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name

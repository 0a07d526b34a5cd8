from tests.cli.conftest import carsim as command  # noqa: F401
from tests.cli.conftest import in_an_empty_folder  # noqa: F401

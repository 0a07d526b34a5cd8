"""Rules for where code lives and what it is called."""

from pathlib import Path

import carsim

PACKAGE = Path(carsim.__file__).parent


def test_every_module_of_the_app_is_in_the_folder_of_a_screen_or_a_shared_part():
    assert [path.name for path in (PACKAGE / "app").glob("*.py")] == ["__init__.py"]

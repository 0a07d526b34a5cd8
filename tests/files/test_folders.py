from pathlib import Path

import pytest

from carsim.errors import InputError
from carsim.files.folders import cache_folder, find_file, user_folder

NAMED = {"ramps": Path("built-in/ramps.toml"), "flat": Path("built-in/flat.toml")}


def test_variables_move_the_user_folder_and_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("CARSIM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CARSIM_CACHE", str(tmp_path / "cache"))
    assert (user_folder(), cache_folder()) == (tmp_path / "home", tmp_path / "cache")
    monkeypatch.setenv("CARSIM_HOME", "")
    assert user_folder().is_absolute()
    assert user_folder().name == "carsim"


def test_a_built_in_name_in_any_letter_case_wins_over_a_file(tmp_path):
    (tmp_path / "ramps.toml").touch()
    assert find_file("gym", "Ramps", NAMED, relative_to=tmp_path) == NAMED["ramps"]
    assert find_file("gym", "ramps.toml", NAMED, relative_to=tmp_path) == tmp_path / "ramps.toml"


@pytest.mark.parametrize("spelling", ["mine/park.toml", "mine/park", "mine\\park.toml"])
def test_a_path_may_lack_its_suffix_or_have_backslashes(tmp_path, spelling):
    path = tmp_path / "mine" / "park.toml"
    path.parent.mkdir()
    path.touch()
    assert find_file("gym", spelling, NAMED, relative_to=tmp_path) == path


def test_a_wrong_name_gets_the_nearest_and_a_wrong_path_says_where_it_looked():
    with pytest.raises(InputError, match=r'unknown gym "rmaps"\. Did you mean "ramps"\?'):
        find_file("gym", "rmaps", NAMED)
    with pytest.raises(InputError, match=r'no gym file at "here.park\.toml"'):
        find_file("gym", "park.toml", NAMED, relative_to=Path("here"))


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000, "~nobody-of-this-name/a.toml"])
def test_a_name_that_no_file_can_have_is_bad_input(name):
    with pytest.raises(InputError):
        find_file("gym", name, NAMED)

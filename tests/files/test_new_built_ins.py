"""A built-in that a later version adds never captures a name that a user has taken."""

import shutil
from pathlib import Path

import pytest

from carsim.audio.packs.pack_file import named_packs, read_pack, tune_pack, user_packs_folder
from carsim.car import tune
from carsim.car.tune import cars_folder, load_preset, load_tune, save_tune
from carsim.errors import InputError
from carsim.files import folders
from carsim.recording import stored_gym
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.world import assembly, gym_file
from carsim.world.gym_file import load_gym
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface

PLANE = '[[piece]]\ntype = "plane"\n'
PACK = "cylinders = 3\n[recipe]\n[[layer]]\nrpm = 2000\n"
MOSS = Surface("moss", "moss", grip=0.4)
BUILT_IN, OWN = 3.25, 7.5


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path.resolve()


def pitch(car):
    return load_tune(car).values["inertia.pitch"]


@pytest.fixture(autouse=True)
def package(tmp_path, monkeypatch):
    """A copy of carsim's data, which has gained a car, a gym and a pack called "hover"."""
    package = tmp_path.resolve() / "package"
    shutil.copytree(tune.PRESET_FOLDER, package / "presets")
    for name in ("gyms", "sounds"):
        shutil.copytree(folders.shipped_folder(name), package / name)
    write(package / "presets/hover.toml", f"inertia.pitch = {BUILT_IN}")
    write(package / "gyms/hover.toml", PLANE)
    write(package / "sounds/hover/pack.toml", PACK)
    monkeypatch.setattr(folders, "PACKAGE", package)
    monkeypatch.setattr(tune, "PRESET_FOLDER", package / "presets")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return package


@pytest.fixture
def add_moss(monkeypatch):
    def add():
        for module in (assembly, gym_file, stored_gym):
            monkeypatch.setattr(module, "BUILT_IN_SURFACES", (*BUILT_IN_SURFACES, MOSS))

    return add


def test_a_new_car_yields_to_a_saved_car_and_that_to_a_file_here():
    assert pitch("Hover") == BUILT_IN
    with pytest.raises(InputError, match='Did you mean "hover"'):
        load_tune("hovre")
    write(cars_folder() / "hover.toml", f"inertia.pitch = {OWN}")
    assert pitch("hover") == pitch("HOVER") == OWN
    write("hover.toml", "inertia.pitch = 2.5")
    assert pitch("hover") == 2.5
    assert pitch("built-in:hover") == load_preset("hover").values["inertia.pitch"] == BUILT_IN


def test_a_base_is_the_file_beside_the_car_unless_that_is_the_car_itself():
    mine = write("cars/mine.toml", 'base = "hover"')
    assert pitch(mine) == BUILT_IN
    write("cars/hover.toml", f"inertia.pitch = {OWN}")
    assert pitch(mine) == OWN
    assert pitch(write("cars/hover.toml", 'base = "hover"')) == pitch(mine) == BUILT_IN


def test_a_car_saved_from_a_new_preset_keeps_it_when_its_name_is_taken_later():
    save_tune(load_tune("hover").changed({"inertia.yaw": 2.0}), Path("mine.toml"))
    write("hover.toml", f"inertia.pitch = {OWN}")
    assert (pitch("mine"), load_tune("mine").preset) == (BUILT_IN, "hover")


def test_a_new_gym_yields_to_a_file_here(package):
    built_in = load_gym("hover").files
    assert built_in == (package / "gyms/hover.toml",)
    own = write("hover.toml", PLANE)
    assert (load_gym("hover").files, load_gym("built-in:hover").files) == ((own,), built_in)
    assert load_gym(gym_file.built_in_name(built_in[0])).files == built_in


def test_a_new_pack_yields_to_a_folder_here_or_beside_the_car_or_saved(package):
    Path("hover").mkdir()  # with no pack in it
    assert read_pack("hover").is_built_in
    here = write("hover/pack.toml", PACK)
    assert read_pack("hover").path == here
    beside = write("cars/hover/pack.toml", PACK)
    assert tune_pack(load_tune(write("cars/mine.toml", 'sound.pack = "hover"'))).path == beside
    saved = write(user_packs_folder() / "Hover/pack.toml", PACK)
    assert read_pack("hover").path == saved
    listed = named_packs()
    assert {saved, package / "sounds/hover/pack.toml"} <= set(listed.values())
    assert all(read_pack(name).path == path for name, path in listed.items())


def test_the_first_built_in_names_still_win(package):
    for name in ("arcade", "drift", "realistic", "stunt"):
        write(cars_folder() / f"{name}.toml", "what")
        write(f"{name}.toml", "what")
        assert load_tune(name).files[0].parent == package / "presets"
        assert load_tune(write("mine.toml", f'base = "{name}"')).preset == name
    for name in ("air", "flat", "halfpipe", "handling", "playground", "ramps", "road", "surfaces"):
        write(f"{name}.toml", "what")
        assert folders.find_file("gym", name, gym_file.built_in_gyms()).parent == package / "gyms"
    for name in ("inline4", "v8", "v12"):
        write(user_packs_folder() / name / "pack.toml", "what")
        write(f"{name}/pack.toml", "what")
        assert read_pack(name).is_built_in


@pytest.mark.parametrize("name", ["moss", "mud"])
def test_a_new_surface_changes_nothing_in_a_gym_or_its_stored_form(add_moss, name):
    text = f'[[surface]]\nname = "{name}"\nrolling = 2\n{PLANE}surface = "{name}"\n'
    stored = pack_gym(load_gym(write("park.toml", text)))
    add_moss()
    gym = load_gym("park")
    assert gym.surfaces[gym.pieces[0].surface] == Surface(name, "asphalt", rolling=2.0)
    assert pack_gym(gym) == stored
    assert read_gym(stored).surfaces == gym.surfaces


def test_a_new_surface_is_there_for_a_gym_that_asks_for_it(add_moss):
    add_moss()
    gym = read_gym(pack_gym(load_gym(write("park.toml", PLANE + 'surface = "Moss"'))))
    assert gym.surfaces[gym.pieces[0].surface] == MOSS
    with pytest.raises(InputError, match='Did you mean "moss"'):
        load_gym(write("park.toml", PLANE + 'surface = "mosss"'))

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from carsim.car.parameters import PARAMETERS
from carsim.car.size import contradictions
from carsim.car.tune import MAX_BASES, cars_folder, load_tune, presets, save_tune
from carsim.errors import InputError
from carsim.files.reading import read_toml


def allowed(declared):
    if isinstance(declared.default, bool):
        return st.booleans()
    if declared.is_curve:
        return st.sampled_from([(), ((0.0, 2.5), (10.0, 1 / 3))])
    if declared.is_color:
        return st.sampled_from(["", "#12ab00"])
    if declared.choices:
        return st.sampled_from(declared.choices)
    if isinstance(declared.default, str):
        return st.sampled_from(["v12", 'my "loud" pack', "C:\\sounds\\Motör"])
    if isinstance(declared.default, int):
        return st.integers(int(declared.low), int(declared.high))
    return st.floats(declared.low, declared.high)


# A model must exist, and has tests of its own.
KEYS = [key for key in PARAMETERS if key != "body.model"]
CHANGES = st.lists(
    st.sampled_from(KEYS).flatmap(lambda key: st.tuples(st.just(key), allowed(PARAMETERS[key])))
).map(dict)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    return write


def test_every_default_is_allowed_and_arcade_is_the_defaults():
    assert PARAMETERS.check(PARAMETERS.defaults()) == load_tune("arcade").values


def test_the_presets_are_those_of_the_manual_with_arcade_first():
    assert " ".join(load_tune(name).name for name in presets()) == (
        "arcade drift kart rally realistic rocket stunt truck"
    )


def test_a_file_wins_over_its_base_which_is_found_beside_it(write):
    write("cars/team.toml", 'base = "Stunt"\ngrip.sliding = 3\ninertia.pitch = 2')
    tune = load_tune(write("cars/mine.toml", 'base = "team.toml"\n[inertia]\npitch = 5'))
    assert tune.values == {**load_tune("stunt").values, "grip.sliding": 3, "inertia.pitch": 5}
    assert (tune.name, tune.preset) == ("mine", "stunt")
    assert [path.stem for path in tune.files[:3]] == ["mine", "team", "stunt"]


def test_changing_a_tune_leaves_the_first_as_it_was():
    tune = load_tune()
    assert tune.changed({"inertia.pitch": "9.5"}).number("inertia.pitch") == 9.5
    assert tune.values == PARAMETERS.defaults()


def test_a_cycle_of_bases_is_spelled_out(write):
    write("b.toml", 'base = "./a.toml"')
    with pytest.raises(InputError, match=r"cycle: a\.toml -> b\.toml -> a\.toml"):
        load_tune(write("a.toml", 'base = "b.toml"'))
    with pytest.raises(InputError, match=r"cycle: c\.toml -> c\.toml"):
        load_tune(write("c.toml", 'base = "c"'))


def test_a_chain_of_bases_has_a_limit(write):
    paths = [write("0.toml", "grip.sliding = 3")]
    paths += [write(f"{n + 1}.toml", f'base = "{n}.toml"') for n in range(MAX_BASES + 1)]
    assert load_tune(paths[-2]).values["grip.sliding"] == 3
    with pytest.raises(InputError, match=f"more than {MAX_BASES} bases"):
        load_tune(paths[-1])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("grip.slidng = 2", r'unknown key "grip\.slidng"\. Did you mean "grip\.sliding"\?'),
        ("grip.sliding = nan", r'"grip\.sliding" must be a number from'),
        ('base = "drfit"', 'Did you mean "drift"'),
        ('base = "gone.toml"', "no base file at"),
        ("base = 3", '"base" must be a preset or a path'),
        ('[grip]\nbase = "drift"', '"base" must come before the first'),
        ("", "it sets nothing"),
    ],
)
def test_a_fault_in_a_base_is_blamed_on_the_base(write, text, said):
    write("team.toml", text)
    with pytest.raises(InputError, match=rf"team\.toml: .*{said}"):
        load_tune(write("mine.toml", 'base = "team.toml"'))


def test_a_saved_tune_lists_only_what_differs_from_its_preset(tmp_path):
    save_tune(load_tune("drift").changed({"inertia.pitch": 9.5}), tmp_path / "mine.toml")
    assert read_toml(tmp_path / "mine.toml") == {"base": "drift", "inertia": {"pitch": 9.5}}


@given(CHANGES, CHANGES)
def test_any_tune_reads_back_exactly_after_each_save(tmp_path, first, second):
    tune = load_tune("stunt")
    for changes in (first, second):
        assume(not any(contradictions(tune.values | changes)))
        wanted = tune.changed(changes)
        tune = save_tune(wanted, tmp_path / "mine.toml")
        assert tune.values == wanted.values


def test_a_copy_in_another_folder_still_finds_its_base(write, tmp_path):
    tune = load_tune(write("cars/team.toml", "grip.sliding = 3"))
    assert save_tune(tune, tmp_path / "saved" / "mine.toml").values == tune.values
    assert read_toml(tmp_path / "saved" / "mine.toml") == {"base": "../cars/team.toml"}


def test_saving_over_its_own_base_makes_no_cycle(write):
    team = write("team.toml", 'base = "drift"\ngrip.sliding = 3')
    tune = load_tune(write("mine.toml", 'base = "team.toml"\ninertia.pitch = 9.5'))
    assert save_tune(tune, team).values == tune.values
    assert read_toml(team)["base"] == "drift"


def test_neither_a_preset_nor_a_file_of_another_kind_is_saved_over(write):
    gym = write("park.toml", '[[piece]]\ntype = "plane"\n')
    for path, said in ((presets()["drift"], "a preset cannot"), (gym, "not a car file")):
        before = path.read_bytes()
        with pytest.raises(InputError, match=said):
            save_tune(load_tune(), path)
        assert path.read_bytes() == before


def test_a_saved_car_is_known_by_name_after_presets_and_files_here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cars_folder().mkdir()
    for name in ("Mine", "drift"):
        (cars_folder() / f"{name}.toml").write_text("inertia.pitch = 7.5")
    assert load_tune("mine").values["inertia.pitch"] == 7.5
    assert load_tune("drift").values["inertia.pitch"] != 7.5
    with pytest.raises(InputError, match='Did you mean "Mine"'):
        load_tune("Mien")
    (tmp_path / "Mine.toml").write_text("inertia.pitch = 2.5")
    assert load_tune("Mine").values["inertia.pitch"] == 2.5

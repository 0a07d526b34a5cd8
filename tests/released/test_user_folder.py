"""Released cars, unsaved changes, scores, settings, bindings and packs open whole, and go on."""

import json
import tomllib
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
import soundfile

from carsim import Simulation
from carsim.app.input.bindings import load_bindings, save_layout
from carsim.app.window.settings import SettingsFile
from carsim.car.tune import load_tune, save_tune
from carsim.play.scores import BestScores, Contest, Score
from carsim.play.tuning.drafts import Drafts

KART = {"body.mass_kg": 400, "grip.sliding": 2.5, "drivetrain.gears": 3}
SCORES = json.loads((Path(__file__).parent / "stored/home/scores.json").read_text("utf-8"))

pytestmark = pytest.mark.usefixtures("home")


def read_toml(path):
    return tomllib.loads(Path(path).read_text("utf-8"))


@pytest.mark.parametrize(
    ("car", "base", "changes"),
    [
        ("kart", "drift", KART),
        ("heavy-kart", "drift", KART | {"body.mass_kg": 600}),
        ("tuned-kart.toml", "drift", KART | {"drift.kick": 6}),
        ("my-arcade", "arcade", {"inertia.pitch": 2, "grip.hold": False, "sound.pack": "v12"}),
    ],
)
def test_a_saved_car_keeps_its_name_and_values_and_drives(document, car, base, changes):
    """No preset that comes later may capture the name `kart`."""
    assert document(f"params --car {car}") == {
        key: entry | {"value": changes.get(key, entry["value"])}
        for key, entry in document(f"params --car {base}").items()
    }
    assert document(f"run flat --car {car} --driver demo --seconds 1")["distance_m"] > 2


def test_a_saved_car_is_saved_again(home):
    before = load_tune("kart")
    save_tune(before.changed({"inertia.yaw": 2}), home / "cars/kart.toml")
    assert load_tune("kart").values == {**before.values, "inertia.yaw": 2}


@pytest.mark.parametrize(
    ("car", "changes"),
    [
        ("kart", {"steering.lock_deg": 40}),
        ("stunt", {"air.leveling": 0.5, "drivetrain.layout": "front"}),
    ],
)
def test_unsaved_changes_are_offered_to_their_car_until_discarded(home, car, changes):
    saved, drafts = load_tune(car), Drafts()
    assert drafts.leftover(saved).changes == changes
    assert drafts.leftover(load_tune("drift")) is None
    assert load_tune(home / f"unsaved/{car}.toml").values == {**saved.values, **changes}
    drafts.discard(drafts.leftover(saved))
    assert Drafts().leftover(saved) is None


def contest(row, **overrides):
    gym = {"road": "road", "lane": "lane.toml"}[row["gym"]]
    with Simulation(gym, row["car"], overrides, row["seed"]) as sim:
        return Contest.of(sim.gym, sim.seed, sim.tune)


def test_every_best_score_is_found_and_outlasts_the_beating_of_another():
    released = [Score(row["score"], row["distance_m"]) for row in SCORES["scores"]]
    contests = [contest(row) for row in SCORES["scores"]]
    assert len(contests) == 6
    for index, each in enumerate(contests):
        scores = BestScores(pytest.fail)
        assert [scores.best(other) for other in contests] == released
        assert scores.submit(each, Score(1.0, 1.0)) == released[index]
        assert scores.submit(each, Score(900.0 + index, 500.0)) == released[index]
        released[index] = Score(900.0 + index, 500.0)
    assert [BestScores(pytest.fail).best(each) for each in contests] == released


def test_a_best_score_does_not_pass_to_an_edited_car_or_road():
    row, scores, lane = SCORES["scores"][-1], BestScores(pytest.fail), Path("lane.toml")
    assert scores.best(contest(row, **{"grip.gripping": 20})) is None
    lane.write_text(lane.read_text().replace("width_m = 11", "width_m = 20"))
    assert scores.best(contest(row)) is None


def test_every_setting_applies_and_outlasts_a_change_to_another(home):
    tables = read_toml(home / "settings.toml")
    released = {(group, key): value for group in tables for key, value in tables[group].items()}
    assert len(released) == 19

    def applied():
        current = SettingsFile().current
        return {names: reduce(getattr, names, current) for names in released}

    assert applied() == released
    settings = SettingsFile()
    settings.set("sound.volume", 0.25)
    settings.save()
    assert applied() == released | {("sound", "volume"): 0.25}


@pytest.mark.parametrize("device", ["keyboard", "gamepad"])
def test_every_binding_keeps_its_one_job_and_outlasts_a_change_to_another(home, device):
    """The file uses inputs that had no job, such as Shift and Q. No new default may take them."""
    released = read_toml(home / "bindings.toml")[device]
    assert len(released) == 33

    def check():
        layout = getattr(load_bindings(), device)
        assert {action: list(layout[action]) for action in released} == released
        inputs = [name for names in layout.values() for name in names]
        assert len(inputs) == len(set(inputs))

    check()
    released["help"] = ["f9" if device == "keyboard" else "left_stick_up"]
    save_layout(device, {"help": tuple(released["help"])})
    check()


@pytest.mark.parametrize(("layer", "rpm", "load"), [("2000_off", 2400, 0), ("4000_on", 3600, 1)])
def test_an_exported_pack_plays_each_layer_at_its_pitch(command, layer, rpm, load):
    options = f"--solo {layer} --rpm {rpm} --load {load} --seconds 1"
    assert "warning" not in command(f"audition my-engine {options} --wav out.wav").err.lower()
    sound, rate = soundfile.read("out.wav")
    spectrum = np.abs(np.fft.rfft(sound[:, 0]))
    assert sound.std() > 0.005
    assert spectrum.argmax() * rate / len(sound) == pytest.approx(rpm / 30, abs=1)


def test_an_exported_pack_is_exported_again_with_its_gains(command):
    command("audition my-engine --export again")
    released, again = read_toml("my-engine/pack.toml"), read_toml("again/pack.toml")
    assert again["cylinders"] == 4 and released["mix"].items() <= again["mix"].items()
    for before, after in zip(released["layer"], again["layer"], strict=True):
        assert after["rpm"] == pytest.approx(before["rpm"], rel=0.005)
        assert all(after[key] == before[key] for key in ("name", "load", "gain_db"))

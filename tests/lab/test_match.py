import numpy as np
import pytest
from pytest import approx

import carsim
from carsim.car.tune import load_tune
from carsim.errors import CarsimNote
from carsim.lab.fit.match.comparison import compare
from carsim.lab.fit.match.drive_log import read_log
from carsim.lab.worlds import kept_worlds
from carsim.units import TICK_HZ
from tools.benchmarks.match import path_of, random_drive, unseen_errors, write_log

HIDDEN = {"drivetrain.power_wpkg": 100, "steering.cornering_mps2": 13}
HEADER = "time_s,throttle,steer,x_m,y_m"


@pytest.fixture(autouse=True, scope="module")
def one_world():
    with kept_worlds():
        yield


@pytest.fixture(scope="module")
def ticks():
    """A column for each thing that a game might log, of a tune that is like no preset."""
    drive = random_drive(1, 12)
    path = path_of(load_tune().changed(HIDDEN), drive)
    throttle, brake, handbrake, steer = np.array(drive).T[:4]
    return {
        "time": np.arange(len(path)) / TICK_HZ, "x": path.real, "y": path.imag,
        "speed": np.abs(np.gradient(path)) * TICK_HZ,
        "throttle": throttle, "brake": brake, "handbrake": handbrake, "steer": steer,
    }  # fmt: skip


def saved(folder, columns, rows=slice(None, None, 4)):
    table = np.column_stack(list(columns.values()))[rows]
    np.savetxt(folder / "log.csv", table, "%.4f", ",", header=",".join(columns), comments="")
    return folder / "log.csv"


def without(columns, *names):
    return {name: values for name, values in columns.items() if name not in names}


def turned(ticks, up, side):
    path = (ticks["x"] + 1j * ticks["y"]) * np.exp(2j) + (900 - 70j)
    place = {
        "Position.X": path.real,
        f"Position.{side}": path.imag,
        f"Position.{up}": 0 * path.real,
    }
    return without(ticks, "x", "y", "speed") | place


UNEVEN = np.unique(np.random.default_rng(0).integers(0, 12 * TICK_HZ, 240))
FORMS = {
    "y up, elsewhere": lambda t: (turned(t, "Y", "Z"),),
    "z up, steering to the left": lambda t: (turned(t, "Z", "Y") | {"steer": -t["steer"]},),
    "speed only": lambda t: (without(t, "x", "y"),),
    "moving start, by the clock": lambda t: (
        without(t, "speed") | {"time": t["time"] + 1.7e9},
        slice(3 * TICK_HZ, None, 4),
    ),
    "uneven": lambda t: (without(t, "speed"), UNEVEN),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_finds_a_hidden_tune_however_the_log_is_kept(tmp_path, ticks, form):
    keys = list(HIDDEN)[: 1 if form == "speed only" else 2]
    known = {key: value for key, value in HIDDEN.items() if key not in keys}
    log = saved(tmp_path, *FORMS[form](ticks))
    fit = carsim.fit(match=log, vary=keys, overrides=known, trials=30)
    assert (fit.changes | known, fit.missed) == (approx(HIDDEN, rel=0.03), [])


def test_from_another_preset_it_predicts_drives_that_it_did_not_see(tmp_path):
    write_log(tmp_path / "log.csv", "truck", random_drive(1, 12))
    fit = carsim.fit(match=tmp_path / "log.csv", car="stunt", trials=70)
    assert unseen_errors(load_tune("truck"), fit.tune, runs=1).max() < 2.0
    assert "The preset truck drives most like the log" in fit.text()
    assert [key for key in fit.changes if key.startswith(("air.", "sound.", "body.style"))] == []


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["rough", "moving"])
def test_it_does_not_chase_what_a_log_cannot_show(tmp_path, kind):
    write_log(tmp_path / "log.csv", "drift", random_drive(1, 20), kind)
    fit = carsim.fit(match=tmp_path / "log.csv", trials=150)
    assert unseen_errors(load_tune("drift"), fit.tune, runs=1).max() < 2.0


@pytest.mark.slow
def test_it_refines_a_preset_that_is_nearly_right(tmp_path):
    logged = load_tune("kart").changed(
        {"drivetrain.acceleration_curve": [[0, 11], [15, 7], [25, 4]]}
    )
    write_log(tmp_path / "log.csv", logged, random_drive(2, 8))
    fit = carsim.fit(match=tmp_path / "log.csv", trials=150)
    fitted, preset = (unseen_errors(logged, car, runs=1) for car in (fit.tune, load_tune("kart")))
    assert fitted[0, 0] < min(2.0, preset[0, 0] / 2)


def test_it_says_so_when_what_may_change_cannot_match(tmp_path, ticks):
    fit = carsim.fit(match=saved(tmp_path, ticks), vary="inertia.pitch", trials=4)
    assert "path_error_pct" in fit.missed and "leave out --vary" in fit.advice


def test_a_respawn_cuts_the_log_in_two(tmp_path, ticks):
    twice = {name: np.tile(values[: 4 * TICK_HZ], 2) for name, values in ticks.items()}
    with pytest.warns(CarsimNote, match="jumps after 4.0 s"):
        logs = read_log(saved(tmp_path, twice | {"time": ticks["time"][: 8 * TICK_HZ]}))
    assert len(logs) == 2
    assert compare(load_tune().changed(HIDDEN).values, 0.0, logs, None).error < 1e-3


def test_a_spreadsheets_copy_reads_the_same(tmp_path, ticks):
    text = saved(tmp_path, ticks).read_text().replace(",", ";").replace(".", ",")
    text = text.replace("time;", "Time (s);").replace("speed", "Speed [m/s]")
    (tmp_path / "b.csv").write_text(f"My kart\n\n{text}\n", "utf-16", newline="\r\n")
    (plain,), (copy,) = read_log(tmp_path / "log.csv"), read_log(tmp_path / "b.csv")
    assert all(np.array_equal(value, vars(copy)[name]) for name, value in vars(plain).items())


@pytest.mark.parametrize(
    ("header", "row", "rows", "said"),
    [
        ("a,b", "1,2", 50, "needs the time, the controls, and the position or the speed"),
        ("throttle,steer,x_m,y_m", "1,0,{n},0", 50, 'the time ("time_s", in seconds)'),
        ("time_s,x_m,y_m", "{t},{n},0", 50, 'the throttle ("throttle"'),
        ("time_s,throttle,x_m", "{t},1,{n}", 50, 'or the speed ("speed_mps"'),
        ("time_s,throttle,speed_kmh", "{t},1,{n}", 50, 'by 3.6, and call the column "speed_mps"'),
        ("Time (ms),throttle,speed", "{n},1,5", 50, "needs seconds. Divide it by 1000"),
        ("time,throttle,X [cm],Y [cm]", "{t},1,{n},0", 50, "needs metres. Divide it by 100"),
        ("time,throttle,Speed (furlongs)", "{t},1,5", 50, "needs metres a second"),
        ("time,throttle,Steer (deg),speed", "{t},1,0,5", 50, "a number from -1 to 1"),
        ("time,throttle,speed", "{n}6,1,5", 50, "milliseconds"),
        ("time,throttle,speed", "{t},100,5", 50, "line 2"),
        ("time,throttle,speed,speed_mps", "{t},1,5,5", 50, "Keep one"),
        ("time,throttle,x,y,speed", "{t},1,{n},0,36", 50, "3.6 times what the positions show"),
        (HEADER, "{t},1,0,{n}00,0", 50, "divide centimetres by 100"),
        (HEADER, "-{t},1,0,{n},0", 50, "goes back"),
        (HEADER, "{t},0,0,0,0", 50, "never drives"),
        (HEADER, "{t},1,0,{n},0", 5, "at least 20 rows"),
        (HEADER, "", 0, "too few rows (0"),
    ],
)
def test_a_log_that_cannot_be_used_says_what_it_needs(tmp_path, header, row, rows, said):
    lines = [header, *(row.format(n=n, t=n / 10) for n in range(rows))]
    (tmp_path / "log.csv").write_text("\n".join(lines))
    with pytest.raises(carsim.InputError) as raised:
        read_log(tmp_path / "log.csv")
    assert said in str(raised.value)


def test_a_path_that_bends_needs_the_steering(tmp_path, ticks):
    with pytest.raises(carsim.InputError, match='no column "steer"'):
        read_log(saved(tmp_path, without(ticks, "steer")))

"""Bad input ends in status 2, nothing on stdout, and a message with the place and the remedy."""

from pathlib import Path

import pytest

RUN = "run flat --seconds 1 --json"
PLANE = '[[piece]]\ntype = "plane"\nsize = [9, 9]\n'
MESH = '[[piece]]\ntype = "mesh"\nfile = "track.obj"\n'


def assert_refused(result, *said):
    assert (result.status, result.out) == (2, "")
    assert [words for words in said if words not in result.err] == [], result.err


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("run rmaps --seconds 1", ['unknown gym "rmaps"', 'Did you mean "ramps"?']),
        ("drive halfpip", ['Did you mean "halfpipe"?']),
        ("run park.toml --seconds 1", ['no gym file at "park.toml"']),
        (f"{RUN} --car drfit", ['unknown car "drfit"', 'Did you mean "drift"?']),
        ("--car stnt", ['Did you mean "stunt"?']),
        (f"{RUN} --set grip.slidng=2", ["--set", 'Did you mean "grip.sliding"?']),
        (f"{RUN} --set grip.sliding=nan", ["--set", '"grip.sliding" must be a number from']),
        ("params --set inertia.pitch=1e9", ["--set", '"inertia.pitch" must be a number from']),
        ("params --set grip.model=fancy", ['"averaged" or "per_wheel"']),
        ("params --set grip.hold", ["--set", "has no value"]),
        ("params --json --markdown", ["only one"]),
        ("--car drift params", ["after the command"]),
        (f"{RUN} --spawn strat", ['Did you mean "start"?']),
        (f"{RUN} --driver dmeo", ["--driver", 'Did you mean "demo"?']),
        (f"{RUN} --at 1,2", ["--at", "three finite numbers"]),
        (f"{RUN} --velocity nan,0,0", ["--velocity", "three finite numbers"]),
        (f"{RUN} --velocity 1e300,0,0", ['"velocity" must be three numbers from']),
        (f"{RUN} --spin 0,0,1e300", ['"spin" must be three numbers from']),
        (f"{RUN} --at 1e300,0,0", ['"at" must be three numbers from']),
        (f"{RUN} --at 0,0,1 --spawn start", ["--spawn and --at"]),
        (f"{RUN} --seed -1", ["--seed", "Invalid value"]),
        (f"{RUN} --inputs gone.csv", ["gone.csv", "cannot read it"]),
        (f"{RUN} --inputs in.csv --driver demo", ["--inputs and --driver"]),
        (f"{RUN} --csv .", ["this is a folder"]),
        (f"{RUN} --csv /dev/stdout", ["cannot both go to stdout"]),
        ("run flat", ["--seconds is missing"]),
        ("run flat --seconds nan", ["--seconds", "from 0 to 86400"]),
        ("run flat --seconds -1", ["--seconds", "from 0 to 86400"]),
        ("run flat --seconds soon", ["--seconds", "Invalid value"]),
        ("drive --screenshot shot.txt", ["shot.txt", ".png"]),
        ("drive --frames 0", ["--frames", "Invalid value"]),
        ("rnu", ["rnu", "run"]),
    ],
)
def test_a_bad_option_is_refused(carsim, line, said):
    assert_refused(carsim(line), *said)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[grip]\nslidng = 2", ['unknown key "grip.slidng". Did you mean "grip.sliding"?']),
        ("grip.sliding = nan", ['"grip.sliding" must be a number from', "not nan"]),
        ("grip.sliding = -1", ['"grip.sliding" must be a number from', "not -1"]),
        ('base = "arcde"', ['Did you mean "arcade"?']),
        ('base = "car.toml"', ["cycle: car.toml -> car.toml"]),
        ("\ngrip.sliding 2", ["not valid TOML", "line 2"]),
    ],
)
def test_a_bad_car_file_is_refused(carsim, text, said):
    Path("car.toml").write_text(text)
    assert_refused(carsim(f"{RUN} --car car.toml"), "car.toml: ", *said)


@pytest.mark.parametrize(
    ("text", "mesh", "said"),
    [
        (PLANE + 'surface = "asfalt"', None, ["park.toml", 'Did you mean "asphalt"?']),
        (PLANE + "postion = [0, 0, 0]", None, ["park.toml", 'Did you mean "position"?']),
        (PLANE + "position = [0, nan, 0]", None, ["park.toml", "position"]),
        (PLANE.replace("[9, 9]", "[9, -9]"), None, ["park.toml", "size"]),
        (MESH, None, ["park.toml", "track.obj"]),
        (MESH, "", ["track.obj"]),
        (MESH, "v 0 0 0\nv 1 0 0\n", ["track.obj", "no triangles"]),
    ],
)
def test_a_bad_gym_file_is_refused(carsim, text, mesh, said):
    Path("park.toml").write_text(text)
    if mesh is not None:
        Path("track.obj").write_text(mesh)
    assert_refused(carsim("run park.toml --seconds 1 --json"), *said)


def test_a_malformed_input_file_is_refused_and_earlier_telemetry_is_kept(carsim):
    Path("in.csv").write_text("time_s,throttle\n0,1\n1,full\n")
    Path("out.csv").write_text("earlier")
    result = carsim(f"{RUN} --inputs in.csv --csv out.csv")
    assert_refused(result, 'in.csv, line 3: "throttle" must be a finite number')
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.parametrize("name", ["in.csv", "car.toml", "park.toml"])
def test_telemetry_never_overwrites_a_file_that_the_run_reads(carsim, name):
    files = {"in.csv": "time_s,brake\n0,1\n", "car.toml": 'base = "drift"', "park.toml": PLANE}
    for path, text in files.items():
        Path(path).write_text(text)
    result = carsim(f"run park.toml --car car.toml --inputs in.csv --csv ./{name}")
    assert_refused(result, f"would overwrite {name}")
    assert Path(name).read_text() == files[name]

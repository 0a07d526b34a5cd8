"""The translated laws and each language's tune loader, run by that language's own tools."""

import json
import shutil
import subprocess
from pathlib import Path

import engines
import numpy as np
import pytest

from carsim.codegen.core import HOST_CALLS, RESERVED, written_in
from carsim.codegen.job import tune_json
from carsim.codegen.translator.reader import read_program
from tests.engines import ticks

RUNNERS = Path(__file__).with_name("replay")
LANGUAGES = ("c", "csharp", "javascript", "gdscript")


def output_of(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and not done.stderr, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    return ticks.replay_kernel(tmp_path_factory.mktemp("kernel"))


@pytest.fixture(scope="module", params=LANGUAGES)
def run(request, kernel, tmp_path_factory):
    """Gives lines to a language's runner. Returns its rows, and its messages about tunes."""
    language, folder = request.param, tmp_path_factory.mktemp(request.param)
    shutil.copytree(RUNNERS, folder, dirs_exist_ok=True)
    name, build, command = {
        "c": ("carsim.h", "gcc -std=c99 -O1 replay.c -o replay -lm", ["./replay"]),
        "csharp": ("Carsim.cs", "mcs Replay.cs Carsim.cs", ["mono", "Replay.exe"]),
        "javascript": ("core.mjs", "", ["node", "replay.mjs"]),
        "gdscript": (
            "core.gd",
            "touch project.godot",
            [engines.godot(), "--headless", "-s", "replay.gd"],
        ),
    }[language]
    program = read_program([*HOST_CALLS, kernel[0]], RESERVED)
    (folder / name).write_text(written_in(language, program), encoding="utf-8")
    if build:
        output_of(*build.split(), folder=folder)

    def run(lines):
        (folder / "cases.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        printed = output_of(*command, folder=folder).splitlines()
        rows = [line[4:].replace(",", " ").split() for line in printed if line.startswith("row ")]
        return np.array(rows, float), [line for line in printed if line.startswith("refused")]

    run.language = language
    return run


@pytest.fixture(scope="module")
def reference(kernel):
    """The lines of the cases, and for each row: what compiled Python makes of it, and its units."""
    lines, results, units, rigs = [], [], [], []
    for seed, tune in enumerate(ticks.tunes()):
        lines.append(tune_json(tune).decode().replace("\n", ""))
        for rig, mode in ticks.cases(tune, seed):
            row = np.hstack([ticks.numbers_of(rig[part])[0] for part in ("car", "inputs")])
            lines.append(" ".join(map(repr, [*row.tolist(), mode])))
            ticks.compiled_tick(rig, mode)
            results.append(ticks.numbers_of(rig["car"])[0])
            units.append([ticks.unit_of(name, tune) for name in kernel[1]])
            rigs.append(rig)
    return lines, np.array(results), np.array(units), np.concatenate(rigs)


def test_the_ticks_cover_every_kind_of_driving_with_both_grip_models(reference):
    rigs = reference[3]
    for model in (0, 1):
        cars = rigs["car"][rigs["model"]["tune"]["grip"]["model"] == model]
        wheels = cars["wheels"]
        kinds = {
            "gripping": (cars["grounded"] == 4) & ~wheels["sliding"].any(axis=1),
            "sliding": (wheels["sliding"] * wheels["contact"]).any(axis=1),
            "on the stops": wheels["bottomed"].any(axis=1),
            "in the air": cars["grounded"] == 0,
            **{name: cars[name] != 0 for name in ("drifting", "boosting", "kicks", "leveling_dps")},
        }
        assert {name: int(found.sum()) for name, found in kinds.items() if found.sum() < 10} == {}


def test_single_ticks_agree_with_compiled_python(run, kernel, reference):
    lines, expected, units, rigs = reference
    (rows, refused), expected = run(lines), expected.copy()
    if run.language == "gdscript":  # whose solver stops sooner
        for results in (rows, expected):
            ticks.share_loads(results, kernel[1], rigs["car"]["wheels"]["bottomed"].all(axis=1))
    errors = ticks.differences(rows, expected, kernel[1])
    if run.language == "gdscript":  # whose vectors have 32 bits
        errors, limit = errors / np.maximum(np.abs(expected), units), 1e-4
    else:
        errors, limit = errors / np.maximum(np.abs(expected), 1.0), 1e-9
    worst = dict(sorted(zip(kernel[1], errors.max(axis=0), strict=True), key=lambda pair: pair[1]))
    print(f"{run.language}: {len(rows)} ticks, worst error {errors.max():.1e}")
    assert refused == []
    assert {name: error for name, error in worst.items() if not error <= limit} == {}


BAD_TUNES = {
    "grip.slidng": {"grip.slidng": 1},
    "grip.nope": {"grip": {"nope": 1}},
    '"grip"': {"grip": 3},
    "grip.sliding": {"grip.sliding": 31},
    "grip.bias": {"grip.bias": "0.1"},
    "aero.drag": {"aero.drag": None},
    "inertia.yaw": {"inertia.yaw": True},
    "drivetrain.gears": {"drivetrain.gears": 2.5},
    "grip.hold": {"grip.hold": 1},
    "grip.model": {"grip.model": "aver"},
    "drift.mode": {"drift.mode": 1},
    "sound.pack": {"sound.pack": [1]},
    "steering.radius_curve": {"steering.radius_curve": [[10, 5], [5, 6]]},
    "drivetrain.acceleration_curve": {"drivetrain.acceleration_curve": [[n, 5] for n in range(17)]},
}


def test_a_bad_tune_is_refused_by_its_key_and_the_car_keeps_its_own(run, reference):
    tune, row = reference[0][0], reference[0][8]
    bad = [json.dumps({"aero.downforce": 0.02, **values}) for values in BAD_TUNES.values()]
    rows, refused = run([tune, row, *bad, row, '{"aero.downforce": 0.02}', row])
    assert [key in message for key, message in zip(BAD_TUNES, refused, strict=True)] == [True] * 14
    assert (rows[0] == rows[1]).all() and (rows[0] != rows[2]).any()


def test_missing_keys_take_their_defaults_and_tables_may_be_nested(run, reference):
    arcade, row = reference[0][0], reference[0][8]
    flat = '{"grip.model": "per_wheel", "drift.level1.time_s": 1, "body.model": "a \\"b\\" {c"}'
    nested = '{ "Grip" : {"model":"Per_Wheel"},\t"drift": {"level1": {"time_s": 1e0}} }'
    rows, refused = run([flat, row, nested, row, arcade, row, flat, "{}", row])
    assert refused == []
    assert (rows[0] == rows[1]).all() and (rows[2] == rows[3]).all() and (rows[0] != rows[2]).any()

"""What the translator takes and refuses. tests/engines/ runs what it writes."""

import importlib.util
import re
import sys
from dataclasses import fields
from pathlib import Path
from textwrap import indent

import numpy as np
import pytest

import carsim.car
from carsim.car.model import build_model
from carsim.car.parameters import PARAMETERS, Surfaces
from carsim.car.rig import Rig, set_surface
from carsim.car.tune import load_tune
from carsim.codegen.core import LANGUAGES, RESERVED, core_program, core_source
from carsim.codegen.languages.c import CWriter
from carsim.codegen.languages.csharp import CSharpWriter
from carsim.codegen.languages.gdscript import GDScriptWriter
from carsim.codegen.languages.javascript import JavaScriptWriter
from carsim.codegen.languages.layout import WIDTH
from carsim.codegen.translator.reader import read_program
from carsim.codegen.translator.source import Untranslatable

HEAD = """import math
from carsim.car.state import State
from carsim.vector import along, load, store
def law(car: State, x: float, n: int) -> None:
"""


@pytest.fixture
def program_of(tmp_path, monkeypatch):
    def read(body):
        path = tmp_path / f"{tmp_path.name}.py"
        path.write_text(HEAD + indent(body, "    ") + "\n")
        spec = importlib.util.spec_from_file_location(path.stem, path)
        monkeypatch.setitem(sys.modules, path.stem, module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return read_program([module.law], RESERVED)

    return read


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("y = [x for x in car.wheels]", "outside the subset"),
        ("raise ValueError", "outside the subset"),
        ("y = n // 2", "operator"),
        ("y = math.gamma(x)", "usual maths"),
        ("n = x", "it is a float, and must be an int"),
        ("y = x or 1.0", "must be a bool"),
        ("car.velocity[0] = x", "whole vector"),
        ("y = car.velocity[n]", "fixed index"),
        ("y = car.wheels[-1]", "positive"),
        ("y = car.speed", "no such field"),
        ("x, car.rpm = car.rpm, x", "two lines"),
        ("lock = x", "reserved"),
        ("y = along(load(car.spin), load(car.spin))", "every argument"),
        ("for i in range(0, 4, 2): break", "without a step"),
    ],
)
def test_code_outside_the_subset_is_refused_with_its_file_and_line(program_of, line, why, tmp_path):
    with pytest.raises(Untranslatable, match=why) as refusal:
        program_of(f"car.rpm = 1.0\n{line}")
    assert str(refusal.value).startswith(f"{tmp_path / tmp_path.name}.py:6: ")


@pytest.mark.parametrize(
    ("writer", "lines"),
    [
        (
            CWriter,
            ["car->rpm = (double)n / car->gear", "x * carsim_square(x - 1.0)", "double top_m;"],
        ),
        (
            CSharpWriter,
            ["car.Rpm = (double)n / car.Gear", "(car.Drifting ? 1.0 : 0.0)", "double topM;"],
        ),
        (
            JavaScriptWriter,
            ["car.rpm = n / car.gear;", "Number(car.drifting)", "let topM;", "const near2"],
        ),
        (
            GDScriptWriter,
            ["car.rpm = float(n) / car.gear", "car.spin -= car.velocity * x", "var top_m:"],
        ),
    ],
)
def test_each_language_gets_its_own_names_conversions_and_scopes(program_of, writer, lines):
    body = """\
car.rpm = n / car.gear  # never rounded
if n:
    near2 = x * (x - 1.0) ** 2
    top_m = near2 - (x - car.drifting)
else:
    top_m = 0.0
store(car.spin, along(load(car.spin), load(car.velocity), -x))
car.air_s = top_m"""
    text = "\n".join(writer(program_of(body)).functions())
    assert [line for line in (*lines, "never rounded", "near2 - (x - ") if line not in text] == []


def test_every_law_is_translated():
    translated = {(function.module, function.line) for function in core_program().functions}
    left_out = [
        f"{path.stem}:{number + 1}"
        for path in Path(carsim.car.__file__).parent.glob("*.py")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if line == "@kernel" and (path.stem, number + 1) not in translated
    ]
    assert left_out == [] and len(translated) > 100


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_core_is_tidy_and_keeps_our_comments(language):
    text = core_source(language)
    lines = text.expandtabs(4).splitlines()
    assert [line for line in lines if len(line) > WIDTH or line != line.rstrip()] == []
    assert re.findall(r"\w+\.py\b|Numba|NumPy|PyBullet|@ \w+$", text) == []
    assert "Decides whether each grounded wheel grips or slides" in text


def test_a_rigs_surface_takes_the_multiples_of_the_one_that_it_is_like():
    names = [field.name for field in fields(Surfaces)]
    values = {f"surface.{name}.grip": 0.5 + number / 4 for number, name in enumerate(names)}
    rigs = np.zeros(1, Rig.dtype)
    rigs["model"] = build_model(load_tune().changed(values).values)
    for like in range(len(names)):
        set_surface(rigs.view(np.recarray)[0], like, like, 2.0, 1.0, 1.0, False)
    assert rigs["surfaces"]["grip"][0, : len(names)].tolist() == [2 * v for v in values.values()]


def test_the_manual_gives_every_parameter_its_place_in_the_model():
    text = (Path(__file__).parents[2] / "docs" / "model.md").read_text(encoding="utf-8")
    named = set(re.findall(r"[a-z]+(?:\.[\w*]+)+", text))
    patterns = [re.escape(key).replace(r"\*", r"\w*") for key in named]
    assert [key for key in PARAMETERS if not any(re.fullmatch(p, key) for p in patterns)] == []
    groups = {key.partition(".")[0] for key in PARAMETERS}
    keys = [p for p in patterns if p.partition("\\")[0] in groups and not p.endswith(r"\.py")]
    assert [p for p in keys if not any(re.fullmatch(p, key) for key in PARAMETERS)] == []

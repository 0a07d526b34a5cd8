import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim.errors import InputError
from carsim.meshes import obj
from carsim.meshes.obj_runs import runs
from carsim.meshes.reading import read_parts
from carsim.meshes.sources import MeshSources


def lines_of(seed, form, sign, colors=False):
    rng = np.random.default_rng(seed)
    lines = []
    for keyword, width in (("v", 6 if colors else 3), ("vt", 2), ("vn", 3)):
        lines += [
            f"{keyword} " + " ".join(f"{x:.4g}" for x in row) for row in rng.random((40, width))
        ]
    for name in "ab":
        lines.append(f"usemtl {name}")
        for corners in rng.integers(3, 6, 20):
            numbers = sign * rng.integers(1, 41, (corners, 3))
            lines.append("f " + " ".join(form.format(*corner) for corner in numbers))
    return lines


def read(folder, lines):
    (folder / "a.obj").write_text("\n".join(lines) + "\n")
    parts = read_parts(MeshSources(folder / "a.obj"))
    arrays = ((p.vertices, p.faces, p.uvs, p.normals, p.colors) for p in parts)
    return [[None if each is None else each.tolist() for each in part] for part in arrays]


@settings(max_examples=16)
@given(
    seed=st.integers(0, 99),
    form=st.sampled_from(["{0}", "{0}/{1}", "{0}//{2}", "{0}/{1}/{2}"]),
    sign=st.sampled_from([1, -1]),
    colors=st.booleans(),
)
def test_runs_read_as_their_lines_do_one_by_one(tmp_path, seed, form, sign, colors):
    lines = lines_of(seed, form, sign, colors)
    assert sum(is_run for _, is_run in runs("\n".join(lines) + "\n")) == 5
    assert read(tmp_path, lines) == read(tmp_path, [f" {line}" for line in lines])


@pytest.mark.parametrize(
    ("number", "line", "said"),
    [
        (30, "v 1 2 1e999", "a vertex must be"),
        (30, "v 1 2 3-e", "a vertex must be"),
        (150, "f 1 2 41", "the face uses vertex 41"),
        (150, "f 1 2 -41", "a face must be"),
    ],
)
def test_a_fault_in_a_run_is_named_by_its_line(tmp_path, monkeypatch, number, line, said):
    monkeypatch.setattr(obj, "_BLOCK_LINES", 70)
    lines = lines_of(0, "{0}", 1)
    lines[number - 1] = line
    with pytest.raises(InputError, match=f"line {number}: {said}"):
        read(tmp_path, lines)

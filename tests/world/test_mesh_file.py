import json
import warnings

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim.errors import InputError
from carsim.meshes import parts
from carsim.meshes.parts import MAX_OBJECTS
from carsim.world.gym_file import load_gym
from carsim.world.mesh_file import read_mesh
from tests.world.geometry import heights

SQUARE = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n"
SOLID = "solid a\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendfacet\nendsolid a\n"
BOX = trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)])
FORMATS = ["obj", "stl", "stl_ascii", "glb", "gltf"]


def export(folder, kind, model=BOX):
    path = folder / f"box.{kind.removesuffix('_ascii')}"
    if kind == "gltf":
        for name, data in trimesh.exchange.gltf.export_gltf(trimesh.Scene(model)).items():
            (path if name.endswith(".gltf") else folder / name).write_bytes(data)
    else:
        data = model.export(file_type=kind)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def mesh_piece(name, keys=""):
    return f"[[piece]]\ntype = 'mesh'\nfile = '{name}'\n{keys}"


def obj(folder, text, encoding="utf-8"):
    (folder / "track.obj").write_bytes(text.encode(encoding))
    return read_mesh(folder / "track.obj", "z", 1)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_is_read_with_its_usual_axis_up_and_is_watched(read, tmp_path, kind):
    path = export(tmp_path, kind)
    gym = read(mesh_piece(path.name))
    mesh = gym.pieces[0].mesh
    assert len(mesh.faces) == 12
    assert np.ptp(mesh.vertices, axis=0) == approx([1, 2, 3] if "stl" in kind else [1, 3, 2])
    assert (np.vecdot(mesh.vertices - mesh.vertices.mean(axis=0), mesh.normals) > 0).all()
    assert set(gym.files[1:]) == {path.resolve(), *tmp_path.resolve().glob("*.bin")}


def test_up_scale_and_a_windows_path_are_honoured(read, tmp_path):
    (tmp_path / "models").mkdir()
    export(tmp_path / "models", "obj")
    gym = read(mesh_piece("models\\box.obj", "up = 'Z'\nscale = 2"))
    assert tuple(gym.pieces[0].mesh.vertices.max(axis=0)) == (2, 4, 6)


def test_each_object_of_a_gltf_scene_stands_where_the_scene_puts_it(tmp_path):
    scene = trimesh.Scene(BOX)
    scene.add_geometry(BOX.copy(), transform=trimesh.transformations.translation_matrix([9, 0, 0]))
    mesh = read_mesh(export(tmp_path, "glb", scene), "z", 1)
    assert (len(mesh.faces), mesh.vertices[:, 0].max()) == (24, 10)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SQUARE.replace("\n", "\r\n"), "utf-8-sig"),
        (SQUARE.upper(), "utf-16"),
        ("# Café\nmtllib gone.mtl\n" + SQUARE.replace("\n", " # note\n\n  "), "cp1252"),
        (SQUARE.replace(" ", "\t"), "utf-8"),
        (SQUARE.replace("1 2 3 4", "1/1/1 2//1 \\\n3/1 4"), "utf-8"),
        (SQUARE.replace("1 2 3 4", "-4 -3 -2 -1") + "v 9 9 9\n", "utf-8"),
    ],
)
def test_an_obj_reads_the_same_however_it_was_written(tmp_path, text, encoding):
    clean = obj(tmp_path, SQUARE)
    assert np.array_equal(obj(tmp_path, text, encoding).vertices, clean.vertices)


def test_a_concave_quad_keeps_its_notch(tmp_path):
    dart = obj(tmp_path, "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4\n")
    assert (len(heights(dart, 2.1, 0.5)), len(heights(dart, 2.1, 2))) == (0, 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("track.obj", None, "cannot read it"),
        ("track.fbx", "", "must be .obj, .stl, .gltf or .glb"),
        ("track.obj", "", "the file is empty"),
        ("track.obj", "v 0 0 0\n", "no triangles"),
        ("track.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangles with any area"),
        ("track.obj", SQUARE.replace("2 2 0", "2 nan 0"), "line 3: a vertex must be"),
        ("track.obj", SQUARE.replace("2 2 0", "2,5 2 0"), "line 3: a vertex must be"),
        ("track.obj", SQUARE + "f 0 1 2\n", "line 6: a face must be"),
        ("track.obj", SQUARE + "f 1 2 9\n", "line 6: the face uses vertex 9"),
        ("track.stl", "solid a\nendsolid a\n", "no triangles"),
        ("track.stl", "solid a\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 nan 0\nendsolid", "finite"),
        ("track.stl", SOLID.replace("1 0 0", "1,5 0 0"), "decimal commas"),
        ("track.stl", SOLID + SOLID[:-12], "cut short"),
        ("track.obj", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("track.gltf", "<html>", "not valid glTF"),
        ("track.gltf", '{"buffers": [{"uri": "my%20data.bin"}]}', "my data.bin: cannot read"),
        ("track.gltf", json.dumps({"extensionsRequired": ["EXT_mesh_bends"]}), "EXT_mesh_bends"),
    ],
)
def test_a_bad_mesh_is_named_with_its_piece_and_cause(refusal, tmp_path, name, text, message):
    if text is not None:
        (tmp_path / name).write_text(text)
    said = refusal(mesh_piece(name))
    assert "piece 1 (mesh)" in said
    assert message in said


def test_an_stl_may_be_padded_or_have_a_keyword_in_its_name(tmp_path):
    path = export(tmp_path, "stl")
    path.write_bytes(path.read_bytes() + bytes(2))
    assert len(read_mesh(path, None, 1).faces) == 12
    path.write_text(SOLID.replace("solid a", "solid vertex 7"))
    assert len(read_mesh(path, None, 1).faces) == 1


@pytest.mark.parametrize("kind", FORMATS)
def test_too_many_triangles_are_refused_before_they_are_built(tmp_path, monkeypatch, kind):
    path = export(tmp_path, kind)
    monkeypatch.setattr(parts, "MAX_TRIANGLES", 12)
    assert len(read_mesh(path, None, 1).faces) == 12
    monkeypatch.setattr(parts, "MAX_TRIANGLES", 11)
    monkeypatch.delattr(trimesh, "load_scene")
    with pytest.raises(InputError, match="more than 11 triangles"):
        read_mesh(path, None, 1)


def test_too_many_objects_vertices_or_corners_are_refused(tmp_path, monkeypatch):
    (tmp_path / "a.gltf").write_text(json.dumps({"nodes": [{}] * (MAX_OBJECTS + 1)}))
    with pytest.raises(InputError, match="objects"):
        read_mesh(tmp_path / "a.gltf", None, 1)
    with pytest.raises(InputError, match="in one statement"):
        obj(tmp_path, "f " + ("1 " * 30_000 + "\\\n") * 4)
    monkeypatch.setattr(parts, "MAX_VERTICES", 3)
    with pytest.raises(InputError, match="more than 3 vertices"):
        obj(tmp_path, SQUARE)


def test_a_backslash_that_became_a_tab_is_explained(refusal):
    assert "/ in place of" in refusal('[[piece]]\ntype = "mesh"\nfile = "meshes\\track.obj"')


@pytest.mark.parametrize("kind", FORMATS[1:])
def test_a_file_that_was_cut_short_is_refused(tmp_path, kind):
    path = export(tmp_path, kind)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(InputError, match="cut short"):
        read_mesh(path, None, 1)


@pytest.mark.parametrize("kind", FORMATS)
@given(place=st.floats(0, 0.999), damage=st.binary(min_size=1, max_size=4))
def test_a_damaged_file_gives_a_finite_mesh_or_an_input_error(tmp_path, kind, place, damage):
    path = export(tmp_path, kind)
    data = path.read_bytes()
    start = int(place * len(data))
    path.write_bytes(data[:start] + damage + data[start + len(damage) :])
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            gym = load_gym(path)
    except InputError as error:
        assert str(tmp_path) in str(error)
    else:
        arrays = [each for p in gym.pieces for each in (p.mesh.vertices, p.mesh.normals)]
        assert all(np.isfinite(each).all() for each in (*arrays, gym.spawns[0].position))

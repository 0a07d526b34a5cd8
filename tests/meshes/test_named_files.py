"""What a mesh may make carsim open, and how much it may unpack."""

import DracoPy
import meshopt
import numpy as np
import pytest
from PIL import Image

from carsim.errors import InputError
from carsim.meshes import parts, sources
from carsim.meshes.compression import draco_counts
from carsim.meshes.reading import read_parts
from carsim.meshes.sources import MeshSources
from tests.meshes.models import Gltf, picture
from tests.world.level.levels import grid, textured

TRIANGLE = np.eye(3, dtype="f4")
SHEET = grid(np.dstack([*np.indices((6, 6)), np.zeros((6, 6))]))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "level").mkdir()
    return tmp_path / "level/a.gltf"


@pytest.fixture
def opened(monkeypatch):
    names, read = [], sources.read_bytes
    monkeypatch.setattr(
        sources, "read_bytes", lambda p, most: names.append(p.name) or read(p, most)
    )
    return names


def with_buffer(path, uri, spare=0):
    (path.parent / uri).write_bytes(TRIANGLE.tobytes() + bytes(spare))
    file = Gltf()
    attributes = {"POSITION": file.accessor(TRIANGLE)}
    file["buffers"][0]["uri"] = uri
    return MeshSources(file.save(path, attributes), kept=False)


@pytest.mark.parametrize(("uri", "spare"), [("a.bin", 9), ("a.data", 0), ("../a.bin", 0)])
def test_a_buffer_that_seems_to_be_the_meshs_own_is_read(path, uri, spare):
    assert read_parts(with_buffer(path, uri, spare))[0].vertices.tolist() == TRIANGLE.tolist()


@pytest.mark.parametrize(
    ("uri", "spare"), [("notes.txt", 9), (".notes", 0), ("../notes.txt", 0), ("../other.bin", 9)]
)
def test_any_other_buffer_is_refused_unopened(path, opened, uri, spare):
    with pytest.raises(InputError, match=r"not a \.bin file in its folder"):
        read_parts(with_buffer(path, uri, spare))
    assert opened == ["a.gltf"]


@pytest.mark.parametrize("uri", ["../notes", "notes.txt", "file:///notes.png", "//notes.png"])
def test_a_texture_that_is_no_image_here_is_not_opened(path, opened, uri):
    for name in ("../notes", "notes.txt"):
        (path.parent / name).write_bytes(picture((9, 9, 9)))
    read_parts(mesh := MeshSources(textured("Paint", uri).write(path)))
    assert (opened, len(mesh.warnings)) == (["a.gltf"], 1)


def test_a_full_path_means_the_image_beside_the_mesh(path):
    for folder, red in ((path.parent, 200), (path.parent.parent, 9)):
        (folder / "map.png").write_bytes(picture((red, 0, 0)))
    file = textured("Paint", str(path.parent.parent / "map.png")).write(path)
    assert read_parts(MeshSources(file))[0].material.texture.pixels[0, 0, 0] == 200


@pytest.mark.parametrize("maps", ["map_Kd holes.png", "map_Kd red.png\nmap_d mask.png"])
def test_an_mtl_cuts_out_by_a_textures_alpha_or_by_a_mask(tmp_path, maps):
    (tmp_path / "red.png").write_bytes(picture((255, 0, 0)))
    Image.fromarray(np.uint8([[255]] * 2 + [[0]] * 2)).save(tmp_path / "mask.png")
    Image.fromarray(np.uint8([[[255, 0, 0, 255]], [[0, 0, 0, 0]]])).save(tmp_path / "holes.png")
    (tmp_path / "A.MTL").write_text(f"newmtl a\n{maps}\n")
    faces = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{faces}")
    material = read_parts(MeshSources(tmp_path / "a.obj"))[0].material
    assert material.alpha_cutoff == 0.5
    assert material.texture.pixels[:, 0].tolist() == [[255, 0, 0, 255], [0, 0, 0, 0]]


def with_meshopt(path, count=3):
    file = Gltf(extensionsRequired=["EXT_meshopt_compression"])
    attributes = {"POSITION": file.accessor(TRIANGLE)}
    packed = file["bufferViews"][file.view(meshopt.encode_gltf_buffer(TRIANGLE, "ATTRIBUTES"))]
    keys = packed | {"mode": "ATTRIBUTES", "count": count, "byteStride": 12}
    file["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": keys}
    file["buffers"][0] = {
        "byteLength": 36,
        "extensions": {"EXT_meshopt_compression": {"fallback": True}},
    }
    return MeshSources(file.save(path, attributes))


def test_meshopt_is_read_and_too_much_is_refused_before_it_is_unpacked(path, monkeypatch):
    assert read_parts(with_meshopt(path))[0].vertices.tolist() == TRIANGLE.tolist()
    monkeypatch.delattr(meshopt, "decode_gltf_buffer")
    with pytest.raises(InputError, match="unpacks to more than 500 MB"):
        read_parts(with_meshopt(path, 10**8))


@pytest.mark.parametrize("keys", [{}, {"preserve_order": True}, {"create_metadata": True}])
def test_draco_that_holds_more_than_it_declares_is_refused_undecoded(path, monkeypatch, keys):
    data = DracoPy.encode(*SHEET, **keys)
    assert draco_counts(data) == (50, 36)
    file = Gltf()
    packed = {"bufferView": file.view(data), "attributes": {"POSITION": 0}}
    draco = {"KHR_draco_mesh_compression": packed}
    file.save(path, {"POSITION": file.accessor(TRIANGLE)}, extensions=draco)
    monkeypatch.setattr(parts, "MAX_TRIANGLES", 49)
    monkeypatch.delattr(DracoPy, "decode")
    with pytest.raises(InputError, match="more than 49 triangles"):
        read_parts(MeshSources(path))


def test_many_instances_as_one_part_are_where_a_few_would_be(path, monkeypatch):
    rng, file = np.random.default_rng(0), Gltf()
    widths = {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 3}
    places = {name: file.accessor(rng.normal(size=(70, n))) for name, n in widths.items()}
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": places}}
    file.save(path, {"POSITION": file.accessor(TRIANGLE), "NORMAL": file.accessor(TRIANGLE)})
    (whole,) = read_parts(MeshSources(path))
    monkeypatch.setattr("carsim.meshes.gltf.MAX_INSTANCES_APART", 70)
    apart = read_parts(MeshSources(path))
    assert whole.triangles == pytest.approx(np.concatenate([part.triangles for part in apart]))
    assert whole.normals == pytest.approx(np.concatenate([part.normals for part in apart]))

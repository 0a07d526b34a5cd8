import DracoPy
import numpy as np
import pytest
import trimesh
from pytest import approx
from trimesh.transformations import euler_matrix, translation_matrix

from carsim.errors import InputError
from carsim.meshes import sources as mesh_sources
from carsim.meshes.reading import read_parts
from carsim.meshes.sources import MeshSources
from tests.meshes.models import Gltf, data_uri, picture

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
SQUARE = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.gltf"


def triangles(path):
    return np.concatenate([part.triangles for part in read_parts(MeshSources(path))])


def areas(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def textured(path, image, **material):
    use = {"index": 0, **material.pop("use", {})}
    base = {"baseColorTexture": use, "baseColorFactor": [1, 0.5, 1, 0.25]}
    file = Gltf(textures=[{"source": 0}], materials=[{"pbrMetallicRoughness": base, **material}])
    file["images"] = [image(file) if callable(image) else image]
    uvs = file.accessor([[0, 0], [1, 0], [0, 1]])
    file.save(path, {"POSITION": file.accessor(TRIANGLE), "TEXCOORD_0": uvs}, material=0)
    (part,) = read_parts(sources := MeshSources(path))
    return part, sources


def test_a_scene_gives_the_triangles_that_trimesh_gives_and_in_its_order(tmp_path):
    scene, random = trimesh.Scene(), np.random.default_rng(1)
    for number, parent in enumerate([None, None, "0", "0", "2", None]):
        matrix = translation_matrix(random.normal(size=3)) @ euler_matrix(*random.normal(size=3))
        matrix[:3, :3] *= random.uniform(0.5, 2, 3) * (1, 1, -1 if number == 2 else 1)
        scene.add_geometry(
            trimesh.creation.box(), str(number), parent_node_name=parent, transform=matrix
        )
    scene.export(tmp_path / "a.glb")
    theirs = trimesh.load_scene(tmp_path / "a.glb", process=False).dump()
    ours = triangles(tmp_path / "a.glb")
    assert ours == approx(np.concatenate([mesh.triangles for mesh in theirs]))
    assert ("0", "2", "4") in [part.names for part in read_parts(MeshSources(tmp_path / "a.glb"))]


def test_quantised_positions_are_scaled_and_strides_are_followed(path):
    file = Gltf(extensionsRequired=["KHR_mesh_quantization"])
    padded = np.array([[0, 0, 0, 9], [32767, 0, 0, 9], [0, -32768, 0, 9]], "i2").tobytes()
    view = file.view(padded, byteStride=8)
    file.save(path, {"POSITION": file.accessor(TRIANGLE, "i2", normalized=True, bufferView=view)})
    assert triangles(path).tolist() == [[[0, 0, 0], [1, 0, 0], [0, -1, 0]]]


def test_instances_and_sparse_positions_are_read(path):
    file = Gltf()
    places = {"TRANSLATION": file.accessor([[10, 0, 0], [20, 0, 0]])}
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": places}}
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": file.view(np.array([0, 7, 0], "f4").tobytes())},
    }
    file.save(path, {"POSITION": file.accessor(TRIANGLE, sparse=sparse)})
    assert triangles(path)[:, 2].tolist() == [[10, 7, 0], [20, 7, 0]]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_one_way(path, mode, order):
    file = Gltf()
    square = file.accessor([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]])
    file.save(path, {"POSITION": square}, indices=file.accessor(order, "u2"), mode=mode)
    assert areas(triangles(path)).tolist() == [[0, 0, 2]] * 2


def test_draco_is_unpacked(path):
    file, box = Gltf(), trimesh.creation.box((1, 2, 3))
    draco = {"bufferView": file.view(DracoPy.encode(box.vertices, box.faces))}
    file["accessors"].append({"componentType": 5126, "type": "VEC3", "count": 8})
    extensions = {"KHR_draco_mesh_compression": draco | {"attributes": {"POSITION": 0}}}
    corners = triangles(file.save(path, {"POSITION": 0}, extensions=extensions))
    assert np.vecdot(corners[:, 0], areas(corners)).sum() / 3 == approx(6, rel=1e-3)


def test_normals_follow_a_stretched_and_mirrored_node_and_colours_are_scaled(path):
    file = Gltf(nodes=[{"mesh": 0, "scale": [-2, 1, 1], "rotation": [0, 0.6, 0, 0.8]}])
    attributes = {
        "POSITION": file.accessor(np.eye(3)),
        "NORMAL": file.accessor(np.ones((3, 3)) / 3**0.5),
        "COLOR_0": file.accessor([[255, 51, 0]] * 3, "u1", normalized=True),
    }
    (part,) = read_parts(MeshSources(file.save(path, attributes)))
    across = areas(part.triangles)[0]
    assert part.normals[0] == approx(across / np.linalg.norm(across))
    assert part.colors[0] == approx([1, 0.2, 0, 1])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_texture_may_be_a_file_or_lie_inside(path, kind):
    data = picture((255, 255, 255), kind)
    (path.parent / "my map").write_bytes(data)
    inside = [{"uri": data_uri(data)}, lambda file: {"bufferView": file.view(data)}]
    for image in (*inside, {"uri": "my%20map"}):
        part, sources = textured(path, image, alphaMode="MASK", alphaCutoff=0.3)
        assert part.material.texture.pixels[:, 0, 0] == approx([255, 0], abs=8)
        assert (part.material.color, part.material.alpha_cutoff) == ((1, 0.5, 1, 0.25), 0.3)
    assert list(sources.stamps) == [path, path.parent / "my map"]


def test_a_textures_transform_moves_the_uvs(path):
    transform = {"offset": [1, 2], "scale": [2, 3], "rotation": np.pi / 2}
    use = {"extensions": {"KHR_texture_transform": transform}}
    part, _ = textured(path, {"uri": data_uri(picture((0, 0, 0)))}, use=use)
    assert part.uvs == approx(np.array([[1, 2], [1, 0], [4, 2]]))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("gone.png", "cannot read"),
        ("file:///a.png", "not a file on this"),
        ("notes.txt", "not PNG"),
        ("big.png", "too large"),
    ],
)
def test_a_bad_texture_gives_one_warning_and_is_not_kept(path, monkeypatch, name, said):
    (path.parent / "notes.txt").write_text("private")
    (path.parent / "big.png").write_bytes(picture((0, 0, 0)))
    monkeypatch.setattr(mesh_sources, "MAX_IMAGE_SIDE", 1)
    part, sources = textured(path, {"uri": name})
    (warning,) = sources.warnings
    assert said in warning and name in warning
    assert (part.material.texture, list(sources.contents)) == (None, ["a.gltf"])


def test_a_buffer_must_be_a_bin_file_and_all_files_count_towards_the_limit(path):
    for name in ("notes.txt", "a.bin"):
        (path.parent / name).write_bytes(bytes(1000))
    with pytest.raises(InputError, match=r"not a \.bin file"):
        triangles(Gltf(buffers=[{"uri": "notes.txt"}]).save(path, {}))
    with pytest.raises(InputError, match="with the files that it names"):
        read_parts(MeshSources(Gltf(buffers=[{"uri": "a.bin"}]).save(path, {}), max_bytes=1050))


def test_instances_past_the_limit_are_refused_before_they_are_read(path):
    file = Gltf()
    places = {"TRANSLATION": file.accessor([[0, 0, 0]], count=10**9)}
    file["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": places}}
    with pytest.raises(InputError, match="more than 5,000,000 triangles"):
        triangles(file.save(path, {"POSITION": file.accessor(TRIANGLE)}))


def test_an_obj_has_its_names_colours_and_textures(tmp_path):
    (tmp_path / "my paint.png").write_bytes(picture((255, 0, 0)))
    (tmp_path / "my car.mtl").write_text(
        "newmtl Glass\nKd 0 0 0.5\nd 0.4\n\nnewmtl Paint\nKd 0 0 0\n"
        "map_Kd -s 1 1 1 -clamp on C:\\Art\\my paint.png\n"
    )
    (tmp_path / "a.obj").write_text(
        f"mtllib my car.mtl\n{SQUARE}vt 0.25 1\nvn 0 0 2\no Door\nusemtl Paint\n"
        "f 1/1/1 2/1/1 3/-1/-1\ng Window\nusemtl Glass\nf 1 3 4\n"
    )
    door, window = read_parts(sources := MeshSources(tmp_path / "a.obj"))
    assert (door.names, window.names, sources.warnings) == (("Door",), ("Door", "Window"), [])
    assert (door.uvs[0].tolist(), door.normals[0].tolist()) == ([0.25, 0], [0, 0, 1])
    assert door.material.texture.pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert (window.material.color, window.material.blended) == ((0, 0, 0.5, 0.4), True)


@pytest.mark.parametrize(
    ("options", "uv"),
    [("-s 4 2 1", (1, 0.5)), ("-o .5 -0.25 0 -s 2", (1, 0)), ("-bm 2", (0.25, 0.25))],
)
def test_a_texture_s_scale_and_offset_in_an_mtl_move_the_coordinates(tmp_path, options, uv):
    (tmp_path / "a.png").write_bytes(picture((255, 0, 0)))
    (tmp_path / "a.mtl").write_text(f"newmtl Road\nmap_Kd {options} a.png\n")
    faces = "vt 0.25 0.25\nusemtl Road\nf 1/1 2/1 3/1\n"
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{SQUARE}{faces}")
    (part,) = read_parts(MeshSources(tmp_path / "a.obj"))
    assert part.material.texture and part.uvs[0].tolist() == [uv[0], 1 - uv[1]]


def test_an_obj_without_its_mtl_is_unpainted_with_one_warning(tmp_path):
    (tmp_path / "a.obj").write_text(f"mtllib gone.mtl\n{SQUARE}usemtl a\nf 1 2 3 4\n")
    (part,) = read_parts(sources := MeshSources(tmp_path / "a.obj"))
    assert (part.material.color, len(sources.warnings)) == (None, 1)
    assert tmp_path / "gone.mtl" in sources.stamps


@pytest.mark.parametrize(
    ("used", "library", "is_painted", "warnings"),
    [
        ("Cafe\u0301", "newmtl CAF\u00c9\nKd 1 0 0", True, 0),
        ("Road", "newmtl Grass\nKd 1 0 0", False, 1),
        ("Road", "", False, 1),
        ("None", "", False, 0),
    ],
)
def test_a_material_that_the_mtl_lacks_is_reported(tmp_path, used, library, is_painted, warnings):
    (tmp_path / "a.mtl").write_text(library, "utf-8")
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\n{SQUARE}usemtl {used}\nf 1 2 3 4\n", "utf-8")
    (part,) = read_parts(sources := MeshSources(tmp_path / "a.obj"))
    assert (part.material.color is not None, len(sources.warnings)) == (is_painted, warnings)
    assert all(used in warning for warning in sources.warnings)


@pytest.mark.parametrize(("face", "side"), [("1 5 2 3 4", 1), ("1 4 3 2 5", -1)])
def test_a_concave_face_keeps_its_notch_and_its_side(tmp_path, face, side):
    (tmp_path / "a.obj").write_text(f"{SQUARE}v 1 1.5 0\nf {face}\n")
    signed = side * areas(triangles(tmp_path / "a.obj"))[:, 2]
    assert (signed.sum(), signed.min() >= 0) == (approx(2.5), True)

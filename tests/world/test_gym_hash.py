import numpy as np
import pytest
import trimesh

from carsim.world import shapes
from carsim.world.gym import Mesh
from carsim.world.gym_file import load_gym

YARD = """
[[surface]]
name = "mud"
grip = 0.5

[[piece]]
type = "hill"
surface = "mud"
"""


@pytest.fixture
def digest(tmp_path):
    def of(text):
        (tmp_path / "yard.toml").write_text(text)
        return load_gym(tmp_path / "yard.toml").digest

    return of


@pytest.mark.parametrize(
    "text",
    [
        'description = "Ours"' + YARD,
        YARD + 'name = "mound"\ncolor = "#112233"',
        YARD + "size = [60, 60.0, 4]\nsolid = true",
        YARD + "[rules]\nceiling_m = 0",
        YARD.replace('[[surface]]\nname = "mud"', "[surface.mud]").replace("[[piece]]", "[piece]"),
    ],
)
def test_labels_paint_defaults_and_spelling_do_not_count(digest, text):
    assert digest(text) == digest(YARD)


def test_whatever_changes_a_drive_counts(digest):
    additions = [
        *("", "size = [60, 60, 4.001]", "solid = false", 'roughness = "B"', "[road]"),
        *("[road]\nice = 0", "[rules]\nceiling_m = 9", "[[spawn]]\nyaw_deg = 1"),
        *("[[waypoint]]\nposition = [1, 0, 0]", "[[checkpoint]]\nposition = [1, 0, 0]"),
        '[[piece]]\ntype = "cone"\nsolid = false',
    ]
    texts = [YARD + addition for addition in additions] + [YARD.replace("0.5", "0.6")]
    assert len(set(map(digest, texts))) == len(texts)


def test_the_rounding_of_generated_vertices_does_not_count(digest, monkeypatch):
    before, hill = digest(YARD), shapes.hill(60, 60, 4)
    nudged = Mesh(np.nextafter(hill.vertices, np.inf), hill.normals, hill.faces)
    monkeypatch.setattr(shapes, "hill", lambda *size: nudged)
    assert digest(YARD) == before


def test_a_meshs_own_buffer_counts(digest, tmp_path):
    for name, data in trimesh.exchange.gltf.export_gltf(trimesh.creation.box().scene()).items():
        (tmp_path / name).write_bytes(data)
    text = '[[piece]]\ntype = "mesh"\nfile = "model.gltf"'
    before = digest(text)
    for buffer in tmp_path.glob("*.bin"):
        half, more = np.float32(0.5).tobytes(), np.float32(0.75).tobytes()
        buffer.write_bytes(buffer.read_bytes().replace(half, more, 1))
    assert digest(text) != before

import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from carsim.errors import CarsimWarning
from carsim.world.gym_file import load_gym, pieces_as_first_released
from carsim.world.mesh_file import read_mesh
from tests.meshes.models import picture
from tests.world.geometry import ground_under
from tests.world.level.levels import LevelFile, mesh_piece, slab, swept, textured

PLACES = {"field": (0, 50), "road": (0, 0), "verge": (0, 7), "bush": (200, 0), "pit": (300, 0)}


@pytest.fixture(autouse=True)
def park(tmp_path):
    level = LevelFile().add("Road", "Tarmac", slab(0, 0, 100, 10))
    level.add("Road", "Grass.002", slab(0, 7, 100, 4)).add(
        "Field", "Grass.001", slab(0, 0, 150, 150)
    )
    level.add("Bush [1]", "Leaves", slab(200, 0, 2, 2), inside="Scenery")
    return level.add("Pit", None, slab(300, 0, 9, 9)).write(tmp_path / "park.gltf")


def surfaces(gym):
    def under(x, y):
        try:
            return gym.surfaces[ground_under(gym, x, y, 0)[1].surface].name
        except ValueError:
            return None

    return " ".join(str(under(*place)) for place in PLACES.values())


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", "asphalt asphalt asphalt asphalt asphalt"),
        ("surface = 'ice'", "ice ice ice ice ice"),
        ('materials = { "Grass*" = "grass", "Road" = "dirt", "Leaves" = "none" }',
         "grass dirt grass None asphalt"),
        ('materials = { "*" = "Sand", "grass.00?" = "grass", "GRASS.001" = "ice" }',
         "ice sand grass sand sand"),
        ('materials = { "G*" = "dirt", "Grass*2" = "boost", "Scenery" = "ice" }',
         "dirt asphalt boost ice asphalt"),
        ('materials = { "Leaves" = "dirt", "Bush [1]" = "none", "*" = "none", "Pit" = "sand" }',
         "None None None None sand"),
        ('surface = "ice"\nmaterials = "guess"', "grass asphalt grass None ice"),
    ],
)  # fmt: skip
def test_materials_and_nodes_get_their_surfaces(read, keys, expected):
    gym = read(mesh_piece("park.gltf", keys))
    assert surfaces(gym) == expected
    assert sum(len(piece.mesh.faces) for piece in gym.pieces if piece.visible) == 10


def test_a_gyms_own_grass_keeps_its_meaning(read):
    own = "[[surface]]\nname = 'grass'\ngrip = 3\n"
    gym = read(own + mesh_piece("park.gltf", "materials = { 'Grass*' = 'grass' }"))
    grass = gym.surfaces[ground_under(gym, 0, 50, 0)[1].surface]
    assert (grass.like, grass.grip, grass.rolling) == ("asphalt", 3, 1)


def test_what_is_hidden_is_solid_and_not_drawn(read):
    gym = read(
        mesh_piece("park.gltf", "hidden = ['pit', 'Scen*']\nmaterials = { Leaves = 'none' }")
    )
    assert not ground_under(gym, 300, 0, 0)[1].visible
    assert [piece.mesh.vertices[:, 0].max() for piece in gym.pieces if piece.visible] == [
        75,
        50,
        50,
    ]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("materials = { Tarmak = 'dirt' }", 'Did you mean "Tarmac"?'),
        ("materials = { 'Sand*' = 'sand' }", ': "Grass.001", "Grass.002", "Leaves", "Tarmac"'),
        ("hidden = 'UCX_*'", 'Its nodes: "Bush [1]", "Field", "Pit", "Road", "Scenery"'),
        ("materials = { Road = 'gras' }", 'unknown surface "gras". Did you mean "grass"?'),
        ("materials = { Grass.001 = 'grass' }", "names and surfaces in quotes"),
        ("materials = 'grass'", 'must be "guess"'),
        ("materials = { Road = '' }", "empty"),
        ("hidden = [1]", "must be names in quotes"),
    ],
)  # fmt: skip
def test_a_bad_map_says_what_there_is(refusal, keys, said):
    assert said in refusal(mesh_piece("park.gltf", keys))


def test_looks_follow_their_vertices_and_turn_with_the_piece(read, tmp_path):
    shape = swept([(0, 0), (4, 0), (8, 4)])
    shades, lean = np.abs(shape[0]) / 10, np.tile((0.6, 0, 0.8), (6, 1))
    red = {"name": "Red", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}
    LevelFile().add("A", red, shape, COLOR_0=shades, NORMAL=lean).write(tmp_path / "a.gltf")
    (piece,) = read(mesh_piece("a.gltf", "rotation_deg = [0, 0, 90]\ncolor = 'blue'")).pieces
    look = piece.mesh.appearance
    assert (piece.color, look.material.color) == ((0, 0, 1), (1, 0, 0, 1))
    assert look.colors[:, :3] == approx(np.abs(piece.mesh.vertices[:, [1, 0, 2]]) / 10)
    assert look.normals == approx(np.tile((0, 0.6, 0.8), (len(look.normals), 1)))


def test_tiles_share_a_texture_that_is_in_two_files(read, tmp_path):
    (tmp_path / "map.png").write_bytes(picture((255, 0, 0)))
    for name in ("a.gltf", "b.gltf"):
        textured("Paint", "Map.PNG").write(tmp_path / name)
    gym = read(
        "".join(mesh_piece(f"{n}.gltf", f"position = [{x}, 0, 0]") for x, n in enumerate("aba"))
    )
    (material,) = {piece.mesh.appearance.material for piece in gym.pieces}
    assert material.texture.pixels[0, 0].tolist() == [255, 0, 0, 255]


def test_missing_textures_give_one_warning_and_are_watched_for(read, tmp_path):
    for name in "ab":
        textured("Paint", f"{name}.png").write(tmp_path / f"{name}.gltf")
    with pytest.warns(CarsimWarning, match=r"a\.png: cannot read it.*1 more like it") as said:
        gym = read(mesh_piece("a.gltf") + mesh_piece("b.gltf") + mesh_piece("a.gltf", "scale = 2"))
    assert len(said) == 1
    assert {piece.mesh.appearance.material.texture for piece in gym.pieces} == {None}
    assert tmp_path.resolve() / "b.png" in gym.files


def test_a_mesh_whose_looks_are_broken_can_still_be_driven_on(read, tmp_path):
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 0 0 9\nv 9 0 0\nvn up\nf 1 2 3\n")
    with pytest.warns(CarsimWarning, match="line 4.*drawn without its materials"):
        assert len(read(mesh_piece("a.obj")).pieces[0].mesh.faces) == 1


def test_a_mesh_can_be_had_as_the_first_release_hashed_it(read, park):
    (piece,) = pieces_as_first_released(read(mesh_piece("park.gltf", "position = [1, 2, 3]")))
    expected = read_mesh(park, None, 1).vertices + np.array([1.0, 2.0, 3.0])
    assert piece.mesh.vertices.tobytes() == expected.tobytes()


def test_a_props_materials_become_one_unless_it_has_its_own_colour(tmp_path):
    (tmp_path / "map.png").write_bytes(picture((255, 0, 0)))
    blue = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}
    textured("Paint", "map.png").add("Top", blue, slab(0, 0, 9, 9, 5)).write(tmp_path / "a.gltf")
    prop = "[[prop]]\ntype = 'mesh'\nfile = 'a.gltf'\nmass_kg = 1\n"
    (tmp_path / "my.toml").write_text(f"{prop}{prop}color = 'green'")
    with warnings.catch_warnings(action="error"):
        gym = load_gym(tmp_path / "my.toml")
    mesh, look = gym.props[0].mesh, gym.props[0].mesh.appearance
    pixels = look.material.texture.pixels
    columns, rows = (look.uvs * pixels.shape[1::-1]).astype(int).T
    seen = (pixels[rows, columns] / 255 * look.colors)[:, :3]
    on_top = mesh.vertices[:, 2] > mesh.vertices[:, 2].mean()
    assert {*map(tuple, seen[on_top])} == {(0, 0, 1)}
    assert {*map(tuple, seen[~on_top])} == {(1, 0, 0), (0, 0, 0)}
    assert gym.props[1].mesh.appearance.material.color is None
    assert tmp_path.resolve() / "map.png" in gym.files


def test_parts_that_are_alike_become_one_piece(read, tmp_path):
    level = LevelFile()
    for n in range(5):
        level.add(f"Cube.{n}", None, slab(10 * n, 0, 9, 9), COLOR_0=[[n / 4, 0, 0]] * 4)
    level.write(tmp_path / "a.gltf")
    (piece,) = read(mesh_piece("a.gltf")).pieces
    assert piece.mesh.appearance.colors[:, 0] == approx(
        (piece.mesh.vertices[:, 0] / 10).round() / 4
    )


def test_the_manuals_example_loads(read, park):
    page = (Path(__file__).parents[3] / "docs/levels.md").read_text(encoding="utf-8")
    example = re.search("```toml(.*?)```", page, re.DOTALL)[1].replace("level.glb", "park.gltf")
    park.write_text(park.read_text().replace('"Pit"', '"UCX_Pit"'))
    assert surfaces(read(example)) == "grass asphalt grass None asphalt"

import numpy as np
import pytest
import trimesh
from pytest import approx

from carsim.errors import CarsimNote, InputError
from carsim.meshes.parts import Material, MeshPart, TextureImage
from carsim.world.gym_file import load_gym
from carsim.world.level.guesses import guessed_names
from carsim.world.meshes import rotation_matrix
from tests.world.geometry import ground_under
from tests.world.level.levels import LevelFile, slab, strip


def bare(level, folder):
    with pytest.warns(CarsimNote) as said:
        gym = load_gym(level.write(folder / "level.gltf"))
    (note,) = said
    return gym, str(note.message)


def guessed(*names):
    """Each is a material's name, then those of its nodes."""
    parts = (each.split("/") for each in (*names, "/Other"))
    return guessed_names([MeshPart(None, [], material=Material(m), names=(*n,)) for m, *n in parts])


@pytest.mark.parametrize(
    ("surface", "names"),
    [
        ("asphalt", "Road road_01 M_Asphalt 1ROAD RaceTrack Concrete.001 SkyRoad Kerbs"),
        ("grass", "Grass GrassMaterial 2GRASS grass02 mat-lawn RoadVerge Grassland"),
        ("sand", "Sand sand_01 Beach GravelTrap"),
        ("dirt", "Dirt DirtRoad Mud gravel"),
        ("ice", "Ice IcyRoad Snow"),
        ("boost", "Boost BoostPad booster_2 SpeedPad"),
        ("none", "Leaves TreeLeaves.003 Bushes Skybox SkyDome Water Clouds"),
        (None, "Police Office Sandstone Sandwich SkyScraper WaterTower Tree Material.001 Notice"),
    ],
)
def test_whole_words_in_a_name_give_its_surface(surface, names):
    for name in names.split():
        expected = {name: surface} if surface else {}
        assert guessed(f"{name}/Cube")[0] == guessed(f"Palette/{name}")[0] == expected


def test_a_node_around_the_whole_level_says_nothing_of_its_ground():
    parts = [MeshPart(None, [], names=("Ice World", name)) for name in ("Cube", "Sand")]
    assert guessed_names(parts)[0] == {"Sand": "sand"}


def test_grass_that_is_cut_out_of_cards_is_not_solid():
    cards = Material("Grass", texture=TextureImage(None), alpha_cutoff=0.5)
    parts = [MeshPart(None, [], material=material) for material in (cards, Material())]
    assert guessed_names(parts)[0] == {"Grass": "none"}


@pytest.mark.parametrize(
    "name",
    ["UCX_House", "UCX_House_01", "House-colonly", "House-convcolonly", "HouseCollider",
     "House_collision", "House_Collision.001", "Collider_House", "COL_House"],
)  # fmt: skip
def test_a_collider_is_hidden_and_takes_the_place_of_its_twin(name):
    assert guessed("/House", f"/{name}") == ({name: "asphalt", "House": "none"}, [name])


@pytest.mark.parametrize("name", ["House-col", "Column", "Col_de_Turini", "Fence_NoCollision"])
def test_other_names_are_drawn(name):
    assert guessed(f"/{name}")[1] == []


def test_colliders_may_be_a_group_or_a_material_and_lower_detail_is_left_out():
    names = ("/Colliders/Cube", "Invisible/Wall", "/Rock_LOD0", "/Rock_LOD1")
    assert guessed(*names) == ({"Rock_LOD1": "none"}, ["Invisible", "Colliders", "Rock_LOD1"])


def test_a_hidden_road_is_driven_on_with_the_surface_of_the_one_that_is_drawn(tmp_path):
    level = LevelFile().add("Lane", "Mud", slab(0, 0, 90, 8, z=0.2))
    gym, note = bare(level.add("UCX_Lane", None, slab(0, 0, 90, 8)), tmp_path)
    height, piece = ground_under(gym, 0, 0, 0)
    assert (height, piece.visible, gym.surfaces[piece.surface].name) == (0, False, "dirt")
    assert 'Not drawn: "UCX_Lane"' in note


@pytest.mark.parametrize(("yaw_deg", "width", "z"), [(0, 8, 0), (33, 6, 40), (104, 24, -7)])
def test_the_spawn_is_in_the_middle_of_a_straight_road_and_faces_along_it(
    tmp_path, yaw_deg, width, z
):
    along = np.array([np.cos(np.radians(yaw_deg)), np.sin(np.radians(yaw_deg)), 0])
    left, middle = np.cross((0, 0, 1), along), np.array([700, -300, z])
    line = middle + np.linspace(-100, 100, 9)[:, None] * along
    level = LevelFile().add("A", "Road", strip(line + left * width / 2, line - left * width / 2))
    gym, note = bare(level.add("B", "Grass", slab(0, 0, 3000, 3000, z)), tmp_path)
    (spawn,) = gym.spawns
    assert (spawn.position - middle) @ left == approx(0, abs=0.4)
    assert (spawn.position[2], (spawn.yaw_deg - yaw_deg + 90) % 180) == approx((z, 90), abs=0.1)
    assert 'asphalt for "Road"' in note and 'grass for "Grass"' in note and "on the road" in note


@pytest.mark.parametrize(("size", "yaw_deg"), [(10, 90), (12, 0), (20, 30), (30, 140)])
def test_the_spawn_on_one_tile_faces_between_its_walls(tmp_path, size, yaw_deg):
    turn, level = rotation_matrix((0, 0, yaw_deg)).T, LevelFile()
    for name, (vertices, faces) in (
        ("Start", slab(0, 0, size, size)),
        ("Left", slab(0, 0.47 * size, size, 0.06 * size, 0.7)),
        ("Right", slab(0, -0.47 * size, size, 0.06 * size, 0.7)),
    ):
        level.add(name, "Road", (vertices @ turn, faces))
    (spawn,) = bare(level, tmp_path)[0].spawns
    assert (spawn.yaw_deg - yaw_deg + 90) % 180 == approx(90, abs=3)


@pytest.mark.parametrize("radius", [30, 400])
def test_the_spawn_on_a_ring_faces_round_it(tmp_path, radius):
    turn = np.linspace(0, 2 * np.pi, 49)
    ring = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    level = LevelFile().add("Cube", None, strip(ring * (radius - 5), ring * (radius + 5)))
    (spawn,) = bare(level, tmp_path)[0].spawns
    x, y, _ = spawn.position
    assert np.hypot(x, y) == approx(radius, abs=2)
    assert (spawn.yaw_deg - np.degrees(np.arctan2(y, x))) % 180 == approx(90, abs=15)


def test_the_spawn_is_by_its_marker_under_a_roof_and_faces_away_from_a_wall(tmp_path):
    wall = trimesh.creation.box(bounds=[(66, -5, 0), (67, 5, 3)])
    level = LevelFile().add("Road", None, slab(0, 0, 300, 10)).mark("PlayerStart", (60, 0, 1))
    level.add("Road above", None, slab(0, 0, 400, 30, z=6)).add(
        "Wall", None, (wall.vertices, wall.faces)
    )
    gym, note = bare(level, tmp_path)
    assert (*gym.spawns[0].position, gym.spawns[0].yaw_deg) == approx((60, 0, 0, 180), abs=0.5)
    assert 'by "PlayerStart"' in note


@pytest.mark.parametrize(("y", "expected"), [(200, 200), (1e20, 0)])
def test_a_marker_off_the_road_counts_if_there_is_ground_near_it(tmp_path, y, expected):
    level = LevelFile().add("Road", None, slab(0, 0, 100, 8)).mark("Spawn", (0, y, 0))
    (spawn,) = bare(level.add("Grass", None, slab(0, 0, 900, 900)), tmp_path)[0].spawns
    assert spawn.position[1] == approx(expected, abs=4)


def test_a_level_with_z_up_is_stood_up(tmp_path):
    trimesh.Trimesh(*slab(0, 0, 100, 20, z=3)).export(tmp_path / "a.obj")
    with pytest.warns(CarsimNote, match="z up"):
        assert load_gym(tmp_path / "a.obj").spawns[0].position[2] == 3


def test_another_kind_of_model_is_told_what_to_export(tmp_path):
    (tmp_path / "a.fbx").write_bytes(bytes(9))
    with pytest.raises(InputError, match=r"must be \.obj"):
        load_gym(tmp_path / "a.fbx")

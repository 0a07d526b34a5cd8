import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim.errors import InputError
from carsim.world.gym import Spawn
from carsim.world.gym_file import load_gym
from carsim.world.pieces import PIECE_TYPES

PLANE = '[[piece]]\ntype = "plane"\n'


def piece(kind, *lines):
    return "\n".join(["[[piece]]", f'type = "{kind}"', *lines, ""])


def test_a_bare_piece_is_smooth_asphalt_at_the_origin_with_nothing_under_it(read):
    gym = read(PLANE)
    (plane,) = gym.pieces
    assert (gym.surfaces[plane.surface].name, plane.roughness) == ("asphalt", None)
    assert tuple(plane.mesh.vertices.max(axis=0)) == (200, 200, 0)
    assert (gym.name, gym.spawns, gym.rules.gravity_mps2) == ("my", (Spawn("start"),), 9.81)


def test_a_piece_is_turned_then_moved_then_repeated(read):
    keys = "size = [4, 2, 1]", "rotation_deg = [0, 0, 90]", "position = [10, 0, 0.5]"
    gym = read(piece("box", *keys, "repeat = 2", "step = [5, 0, 0]"))
    assert [tuple(p.mesh.vertices.max(axis=0)) for p in gym.pieces] == [(11, 2, 1), (16, 2, 1)]


def test_spawns_waypoints_checkpoints_and_rules_are_read_in_order(read):
    gym = read(
        PLANE
        + '[[spawn]]\nname = "pit"\nposition = [1, 2, 3]\nyaw_deg = 90\n[[spawn]]\n'
        + "[[waypoint]]\nposition = [1, 0, 0]\n[[waypoint]]\nposition = [2, 0, 0]\n"
        + "[[checkpoint]]\nposition = [3, 0, 0]\n[rules]\ngravity_mps2 = 1.62\n"
    )
    assert gym.spawns == (Spawn("pit", (1, 2, 3), 90), Spawn("spawn-2"))
    assert (gym.waypoints, gym.checkpoints) == (((1, 0, 0), (2, 0, 0)), ((3, 0, 0),))
    assert gym.rules.gravity_mps2 == 1.62


@pytest.mark.parametrize("head", ['[[surface]]\nname = "Mud"', "[surface.mud]"])
def test_a_users_surface_takes_what_it_leaves_out_from_the_one_it_is_like(read, head):
    gym = read(f'{head}\nlike = "dirt"\ngrip = 0.3\n' + piece("plane", 'surface = "MUD"'))
    mud, dirt = gym.surfaces[gym.pieces[0].surface], gym.surfaces[1]
    assert (mud.name, mud.like, mud.grip, mud.traction) == ("mud", "dirt", 0.3, dirt.traction)


def test_a_changed_built_in_surface_keeps_its_place(read):
    gym = read('[[surface]]\nname = "ice"\ngrip = 0.01\n' + PLANE)
    assert [surface.name for surface in gym.surfaces] == ["asphalt", "dirt", "ice", "bumpy"]
    assert (gym.surfaces[2].like, gym.surfaces[2].grip) == ("ice", 0.01)


@pytest.mark.parametrize(
    ("keys", "roughness"),
    [
        ('surface = "bumpy"', "D"),
        ('roughness = "b"', "B"),
        ('surface = "bumpy"\nroughness = "none"', None),
    ],
)
def test_a_pieces_roughness_overrides_its_surfaces(read, keys, roughness):
    assert read(PLANE + keys).pieces[0].roughness == roughness


@pytest.mark.parametrize("color", ['"red"', '"#FF0000"', "[1, 0, 0]"])
def test_a_colour_is_a_name_a_hex_code_or_three_shares(read, color):
    assert read(PLANE + f"color = {color}").pieces[0].color == approx((1, 0, 0))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_in_any_letter_case_reads_the_same(tmp_path, encoding):
    text = 'Description = "15°"\r\n\r\n[[Piece]]\r\nType = "Ramp"\r\nSurface = "Ice"\r\n'
    (tmp_path / "windows.toml").write_bytes(text.encode(encoding))
    gym = load_gym(tmp_path / "windows.toml")
    assert (gym.description, gym.pieces[0].kind, gym.pieces[0].surface) == ("15°", "ramp", 2)


def test_an_unknown_gym_suggests_the_nearest():
    with pytest.raises(InputError, match='Did you mean "halfpipe"'):
        load_gym("half-pipe")


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        (PLANE + "positon = [0, 0, 0]", "position"),
        (piece("loop", "radius = 9"), "radius_m"),
        (piece("quaterpipe"), "quarterpipe"),
        (PLANE + 'surface = "asfalt"', "asphalt"),
        ("[surface.gravel]\n" + PLANE + 'surface = "gravle"', "gravel"),
        ('[surface.mud]\nlike = "dirty"\n' + PLANE, "dirt"),
        (PLANE + 'color = "ornage"', "orange"),
        (PLANE + "[[spawns]]", "spawn"),
        (PLANE + "[rules]\ngravity = 3", "gravity_mps2"),
    ],
)
def test_a_misspelt_name_suggests_the_nearest(refusal, text, nearest):
    assert f'Did you mean "{nearest}"?' in refusal(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            PLANE * 2 + "position = [0, nan, 0]",
            'line 3: piece 2 (plane): part 2 of "position" is nan',
        ),
        (piece("loop", "radius_m = inf"), '"radius_m" is inf, but must be a finite number'),
        (PLANE + "size = [-1, 4]", 'part 1 of "size" is -1, but must be at least 0.001'),
        (PLANE + "size = [1, 2, 3]", "must be [length, width]"),
        (piece("ramp", "angle_deg = 90"), "must be at most 85"),
        (piece("ramp", 'angle_deg = "15°"'), "must be a number, without quotes or a unit"),
        (piece("ramp", "size = [9, 9, 2]", "angle_deg = 9"), "Keep one"),
        (piece("ramp", "foot_radius_m = 500"), '"foot_radius_m" is 500, but must be at most'),
        (piece("loop", "width_m = 40"), '"width_m" is 40, but must be at most 30'),
        (piece("bank", "arc_deg = 10"), 'Raise "radius_m" or "arc_deg"'),
        (piece("hill", "size = [4, 4, 9]"), "at most half"),
        (PLANE + "repeat = 2", '"repeat" needs "step"'),
        (PLANE + 'roughness = "F"', 'must be one of "A"'),
        (PLANE + '[[spawn]]\nname = "a"\n[[spawn]]\nname = "A"', "spawn 2 (A): another spawn"),
        (PLANE + "[[waypoint]]", 'waypoint 1: "position" is missing'),
        (PLANE + "[rules]\ngravity_mps2 = -9.81", "must be at least 0"),
        ("[[piece]]\nsize = [1, 1]", '"type" is missing'),
        ("piece = 3", "[[piece]]"),
        ("[[piece]\n", "line 1"),
        ("", "the gym is empty"),
        (PLANE + "position = [999999, 0, 0]", "the limit is 1,000,000 m"),
        ((PLANE + "repeat = 6000\nstep = [1, 0, 0]\n") * 2, "more than 10,000 pieces"),
        (piece("loop", "repeat = 9000", "step = [1, 0, 0]"), "more than 5,000,000 triangles"),
    ],
)
def test_a_fault_is_named_with_its_place_and_rule(refusal, text, message):
    assert message in refusal(text)


numbers = st.floats() | st.floats(0, 100) | st.integers(-5, 100)
values = (
    numbers.map(repr)
    | st.lists(numbers, max_size=4).map(repr)
    | st.text("az#.\\/~ \0é", max_size=6).map(json.dumps)
    | st.sampled_from(["true", "{a = 1}", "1979-05-27", "[[1]]"])
)


@pytest.mark.parametrize("kind", PIECE_TYPES)
@given(data=st.data())
def test_any_values_give_a_finite_gym_or_an_input_error(read, kind, data):
    keys = st.sampled_from([key for key in PIECE_TYPES[kind].model_fields if key != "type"])
    table = data.draw(st.dictionaries(keys, values, max_size=2))
    try:
        gym = read(piece(kind, *(f"{key} = {value}" for key, value in table.items())))
    except InputError as error:
        assert "my.toml, line 1: piece 1" in str(error)
    else:
        mesh = gym.pieces[0].mesh
        assert np.isfinite(mesh.vertices).all() and np.isfinite(mesh.normals).all()

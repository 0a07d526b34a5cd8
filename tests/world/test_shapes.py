from math import radians, tan
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from pytest import approx

from carsim.errors import InputError
from carsim.world.meshes import turned
from carsim.world.pieces import PIECE_TYPES
from tests.world.geometry import degrees_between, face_normals, heights

BUILT = [kind for kind in PIECE_TYPES if kind not in ("mesh", "track")]
CURVED = {
    "ramp": {"foot_radius_m": 30, "deck_m": 4, "back_m": 20},
    "quarterpipe": {},
    "halfpipe": {},
    "loop": {},
    "bank": {},
    "hill": {},
}


def shape(kind, **keys):
    return PIECE_TYPES[kind].read({"type": kind, **keys}, "test").shape(Path())


def widest_facet_deg(mesh):
    """Of a triangle's three edges the widest is a quad's diagonal, so this takes the second."""
    corners = mesh.normals[mesh.faces]
    return np.sort(degrees_between(corners, np.roll(corners, 1, axis=1)))[:, 1].max()


@pytest.mark.parametrize("kind", BUILT)
def test_faces_are_wound_as_their_normals_point(kind):
    mesh = shape(kind, **CURVED.get(kind, {}))
    apart = degrees_between(mesh.normals[mesh.faces], face_normals(mesh)[:, None])
    assert apart.max() < (16 if kind == "cone" else 3)


@pytest.mark.parametrize("kind", CURVED)
def test_a_curved_piece_has_facets_of_at_most_two_degrees(kind):
    assert 1 < widest_facet_deg(shape(kind, **CURVED[kind])) <= 2 + 1e-9


@pytest.mark.parametrize("kind", ["quarterpipe", "loop", "bank"])
def test_a_curve_leaves_the_ground_at_its_origin_without_step_or_kink(kind):
    mesh = shape(kind)
    assert np.abs(heights(mesh, 0.001, 0)).min() < 1e-3
    touching = (np.abs(mesh.vertices[:, 2]) < 1e-9) & (mesh.normals[:, 2] > 0.5)
    assert touching.any()
    assert mesh.normals[touching, 2] == approx(1)


def test_a_box_is_centred_on_its_position():
    corners = shape("box", size=[4, 2, 1]).vertices
    assert [*corners.min(axis=0), *corners.max(axis=0)] == [-2, -1, -0.5, 2, 1, 0.5]


def test_a_plain_ramp_rises_from_its_origin_at_its_angle():
    ramp = shape("ramp", size=[12, 10], angle_deg=15)
    assert ramp.vertices[:, 0].min() == 0
    for x in (0.01, 6, 11.99):
        assert heights(ramp, x, 1) == approx(x * tan(radians(15)))


def test_a_tabletop_goes_up_along_and_down():
    table = shape("ramp", size=[10, 8, 2], deck_m=5, back_m=20)
    assert [heights(table, x, 1).max() for x in (5, 12, 25, 35)] == approx([1, 2, 1, 0])


def test_a_rounded_foot_starts_level_and_leaves_the_lip_where_it_was():
    ramp = shape("ramp", size=[12, 10], angle_deg=20, foot_radius_m=30)
    first = np.where(ramp.normals[:, 1] == 0, ramp.vertices[:, 0], np.inf).argmin()
    assert ramp.vertices[first, [0, 2]] == approx([-30 * tan(radians(10)), 0])
    assert ramp.normals[first] == approx([0, 0, 1])
    assert heights(ramp, 11, 1) == approx(11 * tan(radians(20)))


def test_a_quarter_pipe_is_a_true_circle_whose_normals_point_at_its_axis():
    pipe = shape("quarterpipe", radius_m=12)
    curve = (pipe.normals[:, 0] < 0) & (pipe.normals[:, 1] == 0)
    axis = (pipe.vertices + 12 * pipe.normals)[curve]
    assert axis[:, 0] == approx(0, abs=1e-9)
    assert axis[:, 2] == approx(12)
    assert pipe.normals[curve, 0].min() == -1


def test_a_half_pipe_has_a_floor_between_two_equal_walls():
    pipe = shape("halfpipe", radius_m=8, floor_m=20)
    assert heights(pipe, 9.9, 1) == approx(0)
    for x in (-14, 14):
        assert heights(pipe, x, 1) == approx(8 - np.sqrt(48), abs=0.002)


@pytest.mark.parametrize(("turn", "side"), [("left", 1), ("right", -1)])
def test_a_loop_comes_back_to_the_ground_beside_its_entry(turn, side):
    loop = shape("loop", radius_m=10, width_m=8, turn=turn)
    on_ground = (np.abs(loop.vertices[:, 2]) < 1e-9) & (loop.normals[:, 2] > 0.5)
    across = np.sort(loop.vertices[on_ground, 1] * side)
    entry, way_out = across[across < 4.5], across[across > 4.5]
    assert entry[[0, -1]] == approx([-4, 4])
    assert way_out[[0, -1]] == approx([5, 13])
    assert loop.vertices[:, 2].max() == approx(20.4, abs=0.01)


def test_a_loop_is_dished_at_its_top():
    loop = shape("loop", radius_m=10, width_m=8, dish_deg=15)
    ceiling = (loop.vertices[:, 2] > 19) & (loop.normals[:, 2] < -0.9)
    skew = np.arcsin(9 / (2 * np.pi * 10))
    sideways = loop.normals[ceiling] @ (np.sin(skew), np.cos(skew), 0)
    assert np.degrees(np.arcsin([sideways.min(), sideways.max()])) == approx([-15, 15], abs=0.1)


def test_a_bank_reaches_its_angle_and_ends_on_the_ground():
    bank = shape("bank", radius_m=60, width_m=20, angle_deg=25, arc_deg=180)
    inner, outer = heights(bank, 60, 60.01).max(), heights(bank, 65, 60.01).max()
    assert (outer - inner) / 5 == approx(tan(radians(25)), rel=0.01)
    assert heights(bank, 0.01, 125) == approx(0, abs=0.001)


def test_a_hill_has_its_height_in_the_middle_and_a_level_foot():
    hill = shape("hill", size=[60, 40, 4])
    assert heights(hill, 0.01, 0.001) == approx(4, abs=0.001)
    assert hill.normals[hill.vertices[:, 2] < 1e-9, 2] == approx(1)


def test_an_arc_of_a_ring_starts_on_the_right_and_turns_left():
    corners = shape("ring", radius_m=10, width_m=2, arc_deg=90).vertices
    assert [*corners.min(axis=0), *corners.max(axis=0)] == [0, -11, 0, 11, 0, 0]


@pytest.mark.parametrize(
    ("rotation", "normal"),
    [((90, 0, 0), (0, -1, 0)), ((0, 90, 0), (1, 0, 0)), ((0, 90, 90), (0, 1, 0))],
)
def test_a_piece_turns_as_a_car_does(rotation, normal):
    assert tuple(turned(shape("plane"), rotation).normals[0]) == normal


lengths = st.floats(0.5, 300)
sizes = st.lists(lengths, min_size=3, max_size=3)
KEYS = {
    "ramp": {"size": sizes, "deck_m": lengths, "back_m": lengths, "foot_radius_m": lengths},
    "quarterpipe": {"radius_m": lengths, "width_m": lengths, "angle_deg": st.floats(1, 90)},
    "loop": {"radius_m": lengths, "width_m": lengths, "dish_deg": st.floats(0, 25)},
    "bank": {
        "radius_m": lengths,
        "width_m": st.floats(0.5, 40),
        "angle_deg": st.floats(1, 70),
        "arc_deg": st.floats(10, 360),
    },
    "hill": {"size": sizes},
}


@pytest.mark.parametrize("kind", KEYS)
@given(data=st.data())
def test_any_allowed_piece_is_finite_finely_faceted_and_of_modest_size(kind, data):
    try:
        mesh = shape(kind, **data.draw(st.fixed_dictionaries({}, optional=KEYS[kind])))
    except InputError:
        reject()
    assert np.isfinite(mesh.vertices).all()
    assert np.abs(np.linalg.norm(mesh.normals, axis=1) - 1).max() < 1e-9
    assert widest_facet_deg(mesh) <= 2 + 1e-6
    assert (np.vecdot(mesh.normals[mesh.faces[:, 0]], face_normals(mesh)) > 0).all()
    assert 0 < len(mesh.faces) < 150_000

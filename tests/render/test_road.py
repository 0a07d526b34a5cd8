import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim.render.palette import LOOKS
from carsim.render.road.faces import triangles
from carsim.render.road.scenery import scenery_vertices
from carsim.render.road.stream import SIGHT_M
from carsim.render.view import View
from carsim.world.gym_file import load_gym
from carsim.world.road import land
from carsim.world.road.land import land_of
from carsim.world.road.plan import VERGE_M
from carsim.world.road.road import CHUNK_M, STATION_M, Road
from carsim.world.road.signs import signs_of
from carsim.world.surfaces import RESERVED_SURFACES
from tests.render.scenes import HEIGHT, around, changed, looking, plane

GYM = load_gym("road")
SEEDS, CHUNKS = st.integers(-(2**63) + 1, 2**63 - 1), st.integers(-3, 120)


def road_of(seed):
    return Road(GYM.road, GYM.surfaces, seed)


def spot(road, at_m, left_m=0.0, up_m=0.0):
    station = road.stations(at_m, at_m)[0]
    heading, rise = station["heading_rad"], left_m * math.tan(station["bank_rad"]) + up_m
    return station["position"] + (-left_m * math.sin(heading), left_m * math.cos(heading), rise)


def driving(road, at_m, up_m=2.6):
    return looking(spot(road, at_m, up_m=up_m), spot(road, at_m + 20, up_m=up_m - 2), 64)


@given(SEEDS, CHUNKS)
def test_neighbouring_chunks_meet_exactly(seed, number):
    one, other = (land_of(road_of(seed), number + n) for n in (0, 1))
    assert (one.points[-1] + one.origin == other.points[0] + other.origin).all()
    assert one.normals[-1] == pytest.approx(other.normals[0])
    assert one.nearness("ice")[-1] == pytest.approx(other.nearness("ice")[0])


@pytest.mark.parametrize("coarse", [False, True])
def test_the_triangles_cover_a_chunk_once_and_leave_no_crack(coarse):
    faces = np.vstack([triangles(part, coarse) for part in ("terrain", "roadway")])
    corners = np.stack(np.divmod(faces, land.COLUMNS), axis=-1)
    (a, b), (c, d) = (corners[:, 1] - corners[:, 0]).T, (corners[:, 2] - corners[:, 0]).T
    areas = (a * d - b * c) / 2
    assert areas.min() > 0 and areas.sum() == (land.ROWS - 1) * (land.COLUMNS - 1)
    edges = {(face[n], face[n - 1]) for face in faces.tolist() for n in range(3)}
    for row, column in (divmod(a, land.COLUMNS) for a, b in edges if (b, a) not in edges):
        assert row in (0, land.ROWS - 1) or column in (0, land.COLUMNS - 1)


@settings(max_examples=25)
@given(SEEDS, CHUNKS)
def test_no_part_of_a_tree_is_over_the_verge(seed, number):
    ground = land_of(road := road_of(seed), number)
    drawn = scenery_vertices(ground)[0]
    poles = 2 * 8 * 3 * len(signs_of(ground))  # their vertices come last
    trees = drawn[: len(drawn) - poles, :2] + ground.origin[:2]
    stations = road.stations((number - 4) * CHUNK_M, (number + 5) * CHUNK_M)
    gaps = np.linalg.norm(trees[::3, None] - stations["position"][:, :2], axis=2)
    assert (gaps - stations["width_m"] / 2).min() > VERGE_M


@pytest.mark.parametrize("seed", range(3))
def test_signs_announce_every_surface_and_mark_the_outside_of_turns(seed):
    road = road_of(seed)
    signs = [
        (40 * number + sign.row, sign)
        for number in range(41)
        for sign in signs_of(land_of(road, number))
    ]
    stations = road.stations(0, 4100)
    starts = [n + 1 for n in np.flatnonzero(np.diff(stations["surface"]))]
    hazards = [(n, GYM.surfaces[stations["surface"][n]].like) for n in starts]
    warned = {(row + 90 / STATION_M, face) for row, sign in signs for face in sign.faces}
    assert len(hazards) > 4 and all(each in warned for each in hazards if each[1] != "asphalt")
    chevrons = [(row, sign) for row, sign in signs if sign.faces == ("chevron",)]
    assert chevrons and all(sign.side * stations["curvature"][row] < 0 for row, sign in chevrons)
    boards = {(row * STATION_M, sign.faces[0]) for row, sign in signs if "km" in sign.faces}
    assert boards == {(1000 * n, str(n)) for n in range(1, 5)}


def test_each_surface_is_drawn_in_its_colour_where_the_wheels_find_it(renderer):
    road = road_of(0)
    renderer.scene.load(GYM, 0)
    stations = road.stations(0, 4000)
    hues = np.array([look.color / np.sum(look.color) for look in LOOKS.values()])
    for index in range(len(RESERVED_SURFACES)):
        at_m = stations["distance_m"][np.argmax(stations["surface"] == index)] + 20
        view = looking(spot(road, at_m - 10, up_m=20), spot(road, at_m))
        seen = around(renderer.shot(view), view, spot(road, at_m, 3.0), 4) / (1.1, 1.04, 1.03)
        assert np.abs(hues - seen / seen.sum()).sum(axis=1).argmin() == index


@pytest.mark.parametrize("up_m", [2.6, 30.0])
def test_the_farthest_chunk_comes_and_goes_unseen(renderer, monkeypatch, up_m):
    road, stream = road_of(1), renderer.scene
    stream.load(GYM, 1)
    for at_m in range(0, 3000, 430):
        eye = spot(road, at_m, up_m=up_m)
        view = looking(eye, eye + np.array([1, 0, 0]), 30)
        whole, chunks = renderer.shot(view), stream.road.chunks
        far = [n for n in chunks if road.grid(n)[..., 0].min() > eye[0] + SIGHT_M - 30]
        with monkeypatch.context() as patch:
            patch.setattr(stream.road, "approach", lambda _: None)
            patch.setattr(stream.road, "chunks", {n: chunks[n] for n in chunks if n not in far})
            assert far and not changed(whole, renderer.shot(view), 3).any()


def test_driving_on_loads_one_chunk_a_frame_at_most_and_frees_those_behind(renderer):
    road = road_of(2)
    renderer.scene.load(GYM, 2)
    stream = renderer.scene.road
    stream.approach(spot(road, 0))
    for at_m in range(0, 4000, 5):
        before = set(stream.chunks)
        stream.approach(spot(road, at_m))
        assert len(set(stream.chunks) - before) <= 1 and len(stream.chunks) < 40
    assert min(stream.chunks) > 20


def test_a_picture_does_not_depend_on_where_the_camera_has_been(renderer):
    road = road_of(3)
    renderer.scene.load(GYM, 3)
    first = renderer.shot(driving(road, 1500))
    for at_m in (9000, -300):
        assert changed(first, renderer.shot(driving(road, at_m))).mean() > 0.1
    assert not changed(first, renderer.shot(driving(road, 1500)), 0).any()


def test_at_200_km_a_millimetre_moves_the_picture_smoothly(renderer):
    """A 32-bit float has steps of 16 mm there, which would hold the picture and then jerk it."""
    renderer.scene.load(GYM, 0)
    view = driving(road_of(0), 200_000, 1.0)
    views = (View(np.add(view.eye, (0.001 * n, 0, 0)), view.forward, view.up) for n in range(20))
    steps = np.abs(np.diff([renderer.shot(each)[HEIGHT // 2 :] for each in views], axis=0))
    sizes = steps.mean(axis=(1, 2, 3))
    assert view.eye[0] > 2**17 and 0 < sizes.max() < 2 * sizes.min()


def test_the_terrain_takes_the_colour_of_the_gyms_grass(renderer):
    view, reds = looking((0, 0, 20), (10, 12, 0)), []
    for color in ((0.3, 0.6, 0.3), (0.9, 0.6, 0.3)):
        surfaces = [replace(s, color=color) if s.name == "grass" else s for s in GYM.surfaces]
        renderer.scene.load(replace(GYM, surfaces=tuple(surfaces)), 0)
        reds.append(around(renderer.shot(view), view, (10, 12, 0), 5)[0] / 255)
    assert reds == pytest.approx([0.3, 0.9], abs=0.15)


def test_another_gym_takes_the_road_away(renderer):
    view = looking((0, 0, 3), (20, 0, 1))
    before = renderer.shot(view)
    renderer.scene.load(GYM, 0)
    assert changed(before, renderer.shot(view)).any()
    renderer.load(plane(40_000, 40_000))
    assert not changed(before, renderer.shot(view), 0).any() and not renderer.scene.road.chunks

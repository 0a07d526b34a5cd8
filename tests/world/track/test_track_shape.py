import math
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim.errors import InputError
from carsim.world.gym_file import load_gym
from carsim.world.piece_table import PieceTable
from carsim.world.track.stretches import StretchTable
from carsim.world.track.table import TrackTable
from tests.world.geometry import face_normals
from tests.world.track.courses import EXAMPLE, STRAIGHT, Probe, circle, eight, lefts, track

MANUAL = (Path(__file__).parents[3] / "docs" / "tracks.md").read_text(encoding="utf-8")


def test_the_road_goes_through_each_point_and_overshoots_no_height(read):
    gym = read(track(closed=True, width_m=12, walls=True))
    probe = Probe(gym)
    assert [probe.height(x, y) for x, y, _ in EXAMPLE] == approx([0, 0, 4, 0], abs=0.005)
    assert {probe.surface(x, y) for x, y, _ in EXAMPLE} == {"asphalt"}
    heights = gym.course.points[:, 2]
    assert (heights.min(), heights.max()) == approx((0, 4), abs=0.01)


def test_points_on_a_circle_give_that_circle_however_they_are_spaced(read):
    points = [point for number, point in enumerate(circle(80, 60)) if number % 5 not in (1, 2)]
    course = read(track(points, closed=True)).course
    assert np.hypot(*(course.points[:, :2] - (0, 80)).T) == approx(80, abs=0.05)
    assert course.along_m[-1] == approx(160 * math.pi, rel=1e-3)
    assert course.gates_m == approx(np.arange(3) * 160 * math.pi / 3, abs=0.5)


def test_each_point_has_its_own_width_with_the_verge_beyond(read):
    probe = Probe(read(track(STRAIGHT, width_m=[8, 8, 20, 14], verge_m=3, verge="sand")))
    for x, half_m in ((50, 4), (100, 4), (200, 10), (299.9, 7)):
        found = [probe.surface(x, -half_m - out_m) for out_m in (-0.1, 0.1, 2.9, 3.1)]
        assert found == ["asphalt", "sand", "sand", None]


@pytest.mark.parametrize("turn", [1, -1])
def test_a_bank_leans_into_its_bend_and_a_roll_lifts_the_left(read, turn):
    for key, left_m in (("bank_deg", -turn), ("roll_deg", 1)):
        probe = Probe(read(track(circle(60, turn=turn), closed=True, **{key: 20})))
        assert probe.height(0, 4) == approx(left_m * 4 * math.tan(math.radians(20)), abs=0.01)


def test_one_bank_for_all_leans_into_left_and_right_bends(read):
    course = read(track(eight(6), closed=True, bank_deg=15)).course
    east, west = course.points[:, 0].argmax(), course.points[:, 0].argmin()
    assert course.normals[[east, west], 0] == approx([-0.259, 0.259], abs=0.01)


def test_walls_stand_beyond_the_verge_where_they_are_asked_for(read):
    opening = {"from_m": 100, "to_m": 150, "walls": "right"}
    probe = Probe(read(track(STRAIGHT, opening, walls=True, verge_m=1.5, wall_height_m=2)))
    hits = [probe.cast((x, 0, 1.9), (0, side, 0)) for x in (50, 125) for side in (1, -1)]
    assert [hit and hit[0] for hit in hits] == approx([7.5, 7.5, None, 7.5])
    assert probe.cast((50, 0, 2.1), (0, 1, 0)) is None
    assert probe.cast((125, 7.7, 1), (1, 0, 0))[0] == approx(25, abs=0.2)


def test_kerbs_rise_beside_bends_only(read):
    points = [[-300, 0], [-200, 0], [-100, 0], [-30, 0], *circle(40)[:5]]
    with_kerbs, without = (Probe(read(track(points, kerbs=kerbs))) for kerbs in (True, False))
    assert with_kerbs.surface(-200, 7.3) == without.surface(46.5, 40) == "grass"
    assert with_kerbs.surface(46.5, 40) == with_kerbs.surface(33.5, 40) == "asphalt"
    assert 0.015 < with_kerbs.height(46.5, 40) < 0.03


def test_a_gap_has_no_road_and_its_ramp_is_steepest_at_the_lip(read):
    points = [[0, 0, 0], [100, 0, 0], [140, 0, 3], [160, 0, 2], [200, 0, 0], [300, 0, 0]]
    gym = read(track(points, gaps=[3], walls=True))
    probe = Probe(gym)
    heights = [probe.height(x, 0) for x in (90, 120, 139.99, 140.01, 159.99, 160.01)]
    assert heights == approx([0, 0.75, 3, None, None, 2], abs=0.01)
    normal = probe.cast((139.99, 0, 9), (0, 0, -1))[1]
    assert -normal[0] / normal[2] == approx(2 * 3 / 40, abs=0.002)
    assert probe.cast((150, 0, 3), (0, 1, 0)) is None
    x = gym.course.points[:, 0]
    assert np.array_equal(gym.course.gaps, (x > 139.999) & (x < 159.999))
    assert not any(140 < x < 159.999 for x, _, _ in gym.waypoints)
    assert Probe(read(track(points, gaps=3, land="grass"))).height(150, 0) < 0


def test_stretches_and_pads_cover_what_they_say_and_a_later_one_wins(read):
    dirt = {"from_point": 2, "to_point": 3.5, "surface": "Dirt"}
    pad = {"from_m": 95, "length_m": 10, "width_m": 3, "left_m": 2, "surface": "boost"}
    probe = Probe(read(track(STRAIGHT, dirt, pad)))
    along = [probe.surface(x, 2) for x in (94.7, 95.3, 104.7, 105.3, 249.7, 250.3)]
    assert along == ["asphalt", "boost", "boost", "dirt", "dirt", "asphalt"]
    across = [probe.surface(102, y) for y in (0.49, 0.51, 3.49, 3.51)]
    assert across == ["dirt", "boost", "boost", "dirt"]


@pytest.mark.parametrize("end", [{"to_point": 2}, {"length_m": 2 * 10 * math.pi}])
def test_a_stretch_may_pass_the_start(read, end):
    points = circle(60)
    probe = Probe(read(track(points, {"from_point": 12, "surface": "ice"} | end, closed=True)))
    found = [probe.surface(*point[:2]) for point in circle(60, 24)[-3:] + circle(60, 24)[:4]]
    assert found[::2] + found[3:4] == ["asphalt", "ice", "ice", "asphalt", "ice"]


def test_a_bridge_leaves_the_road_below_it_clear(read):
    gym = read(track(eight(6), closed=True, walls=True, land="grass", trees=40))
    probe, points = Probe(gym), gym.course.points
    assert (probe.height(0, 0), probe.height(0, 0, above=5)) == approx((6, 0), abs=0.01)
    for eyes in (points + (0, 0, 1) + side * lefts(gym.course) for side in (-5, 0, 5)):
        ways = np.roll(eyes, -1, axis=0) - eyes
        assert not any(probe.cast(eye, way, 1.0) for eye, way in zip(eyes, ways, strict=True))


def test_the_spawn_is_behind_the_start_and_moves_with_the_piece(read):
    gym = read(track(STRAIGHT, position=[10, 20, 5], rotation_deg=[0, 0, 90]))
    assert not gym.course.closed and gym.course.gates_m == approx((45, 115, 185, 255), abs=0.2)
    assert (*gym.spawns[0].position, gym.spawns[0].yaw_deg) == approx((10, 59, 5, 90), abs=0.2)
    assert np.array(gym.waypoints)[[0, -1]] == approx(np.array([(10, 20, 5), (10, 320, 5)]))


def test_the_spawn_keeps_out_of_a_gap_before_the_start(read):
    gym = read(track(circle(60), closed=True, gaps=[12]))
    assert Probe(gym).height(*gym.spawns[0].position[:2]) == approx(0)


def test_a_last_point_that_repeats_the_first_closes_the_track(read):
    closed = read(track(closed=True, width_m=[9, 10, 11, 12])).course
    repeated = read(track([*EXAMPLE, EXAMPLE[0]], width_m=[9, 10, 11, 12, 9])).course
    assert repeated.closed and np.array_equal(repeated.points, closed.points)
    assert not read(track()).course.closed


def test_paint_leaves_the_gyms_hash_alone_and_a_stretch_does_not(read):
    looks = {"wall_color": "red", "color": "blue", "markings": False}
    ice = {"from_m": 5, "to_m": 9, "surface": "ice"}
    plain, painted, icy = (read(t).digest for t in (track(), track(**looks), track(EXAMPLE, ice)))
    assert plain == painted != icy


def random_track(random, size):
    count = random.randint(5, 9)
    angles = (np.arange(count) + [random.uniform(-0.25, 0.25) for _ in range(count)]) / count
    points = [
        [
            *(random.uniform(70, 130) * size * np.array([math.cos(a), math.sin(a)])).tolist(),
            random.uniform(0, 9) * size,
        ]
        for a in math.tau * angles
    ]
    pad = {"from_point": random.uniform(1, 4), "length_m": 9 * size, "width_m": 3 * size}
    return track(
        points,
        pad | {"surface": "boost", "left_m": random.uniform(-4, 4) * size},
        closed=random.random() < 0.7,
        width_m=[random.uniform(8, 16) * size for _ in points],
        bank_deg=[random.uniform(-5, 25) for _ in points],
        verge_m=random.choice([0, 2, 8]) * size,
        gaps=random.choice([[], [2]]),
        walls=random.choice([True, False, "left"]),
        land="grass",
        hills_m=random.choice([0, 30]) * size,
    )


@settings(max_examples=6)
@given(st.randoms(use_true_random=True), st.sampled_from([0.25, 1.0, 1.0]))
def test_any_road_is_whole_and_smooth_with_nothing_poking_through(tmp_path, random, size):
    (path := tmp_path / "random.toml").write_text(random_track(random, size))
    try:
        gym = load_gym(path)
    except InputError as error:
        assert "folds over itself" in str(error)
        return
    probe, course = Probe(gym), gym.course
    inside = ~(course.gaps | np.roll(course.gaps, 1))
    inside[[0, -1]] &= course.closed
    half_m = course.widths_m / 2 - 1.2 * min(1.5 * size, 1)
    for share in (-1, random.uniform(-1, 1), 1):
        places = course.points + lefts(course) * (share * half_m)[:, None]
        for place in places[inside]:
            depth_m, _, surface = probe.cast(np.add(place, (0, 0, 2)), (0, 0, -1))
            assert abs(depth_m - 2) < 0.015 and surface in ("asphalt", "boost"), place
    for piece in gym.pieces:
        smooth = piece.mesh.normals[piece.mesh.faces].mean(axis=1)
        if piece.color is None and gym.surfaces[piece.surface].name != "grass":
            # All but the slivers inside a bend that is about to fold.
            assert np.quantile(np.vecdot(face_normals(piece.mesh), smooth), 0.01) > 0.998


def test_the_manual_lists_every_key_and_its_examples_load(tmp_path):
    own = TrackTable.model_fields.keys() - PieceTable.model_fields.keys() - {"stretch"}
    firsts = "".join(re.findall(r"^\|(.*?)\|", MANUAL, re.MULTILINE))
    assert own | StretchTable.model_fields.keys() <= set(re.findall(r"`(\w+)`", firsts))
    for text in re.findall("```toml(.*?)```", MANUAL, re.DOTALL):
        (path := tmp_path / "example.toml").write_text(text)
        assert load_gym(path).course

"""What the chase camera shows beside walls, under ceilings and behind poles."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from pytest import approx

from carsim import Simulation
from carsim.render.camera import Camera, CameraSettings
from carsim.world import shapes
from carsim.world.gym import Gym, Piece
from carsim.world.meshes import moved
from tests.render.scenes import RIDE_M, pixel_of, plane, posed, scaled

SETTINGS = CameraSettings(shake=0)
CABIN = np.array([[-1.05, -0.58, -0.3], [0.45, 0.58, 0.78]])


def block(low, high):
    mesh = shapes.box(*np.subtract(high, low))
    return moved(mesh, low - mesh.vertices.min(axis=0))


def world(*blocks, scale=1.0):
    pieces = [Piece("box", block(*np.multiply(each, scale))) for each in blocks]
    return Simulation(Gym("staged", (plane(900, 900), *pieces)))


def wall(height_m):
    """Its face is at x = -50."""
    return (-52, -99, 0), (-50, 99, height_m)


def ceiling(height_m, until_x=-10):
    return (-52, -99, height_m), (until_x, 99, height_m + 0.5)


def film(sim, start, yaw_deg, speed_mps, seconds, scale=1.0):
    """Views at 30 frames a second of a car that moves along its nose, with its centre and nose."""
    camera, tune = Camera(), scaled(scale)
    nose = np.array([math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg)), 0])
    for frame in range(round(30 * seconds) + 1):
        (car,) = posed(start + nose * speed_mps * frame / 30, yaw_deg, 0, nose * speed_mps * scale)
        car["position"] *= scale
        car["gear"] = math.copysign(1, speed_mps)
        yield camera.follow(car, 1 / 30, SETTINGS, sim.ray, tune), car["position"], nose


def shows(sim, view, point):
    pixel, way = pixel_of(view, point, 160, 90), view.eye - point
    in_frame = pixel is not None and 0 < pixel[0] < 160 and 0 < pixel[1] < 90
    return in_frame and not sim.ray(point, way, np.linalg.norm(way) + view.near_m)


def is_behind_cabin(view, centre, nose, point):
    line = (np.linspace(view.eye, point, 200) - centre) / view.scale
    local = line @ np.array([nose, [-nose[1], nose[0], 0], [0, 0, 1]]).T
    return ((local > CABIN[0]) & (local < CABIN[1])).all(axis=1).any()


def check(sim, view, centre, nose):
    for ahead_m in (0, 2):
        assert shows(sim, view, centre + nose * ahead_m * view.scale)
    for ahead_m in (12, 30):
        point = centre + (nose * ahead_m - (0, 0, RIDE_M - 0.05)) * view.scale
        assert shows(sim, view, point)
    if np.linalg.norm(view.eye - centre) < 5.5 * view.scale:  # from afar one sees past its sides
        assert not is_behind_cabin(view, centre, nose, point)
    assert abs(view.right[2]) < 0.01


def backed_up(yaw_deg, gap_m=0.0):
    """Where a car stands whose rear corner is this far from the wall."""
    yaw = math.radians(yaw_deg)
    return np.array([-50 + gap_m + 2.1 * math.cos(yaw) + 0.9 * abs(math.sin(yaw)), 0, 0])


@pytest.mark.parametrize(
    "blocks",
    [[wall(height_m)] for height_m in (1, 1.8, 2, 2.4, 3, 5, 30)]
    + [[wall(5), ceiling(height_m)] for height_m in (1.7, 2.2, 3, 4.5)],
)
def test_the_car_and_the_way_ahead_show_with_a_wall_behind(blocks):
    with world(*blocks) as sim:
        for yaw_deg, gap_m in product((0, 25, -50, 75, -88), (0, 1, 3)):
            *_, last = film(sim, backed_up(yaw_deg, gap_m), yaw_deg, 0, 0.1)
            check(sim, *last)


@pytest.mark.parametrize(
    "blocks", [*([wall(h)] for h in (1.3, 1.8, 2, 2.4, 4, 30)), [wall(5), ceiling(2.2)]]
)
def test_they_show_all_the_way_to_the_wall_and_away_and_the_camera_never_jumps(blocks):
    with world(*blocks) as sim:
        for yaw_deg, speed_mps in product((0, 40, -80), (-6, 5, 25)):
            start = backed_up(yaw_deg)
            if speed_mps < 0:
                start += 6 * np.array([np.cos(np.radians(yaw_deg)), np.sin(np.radians(yaw_deg)), 0])
            frames = list(film(sim, start, yaw_deg, speed_mps, 1))
            for frame in frames[::3]:
                check(sim, *frame)
            for (before, start, _), (after, end, _) in pairwise(frames):
                assert np.linalg.norm((after.eye - end) - (before.eye - start)) < 0.8


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("above", [[], [ceiling(2)]])
def test_they_show_from_a_corner(side, above):
    with world(wall(5), ((-52, side - 0.05, 0), (0, side + 0.05, 5)), *above) as sim:
        *_, last = film(sim, backed_up(0), 0, 0, 1)
        check(sim, *last)


@pytest.mark.parametrize("height_m", [1.8, 2.5])
@pytest.mark.parametrize("speed_mps", [8, 30, 70])
def test_it_ducks_before_a_tunnel_and_keeps_its_distance(height_m, speed_mps):
    with world(ceiling(height_m, -30)) as sim:
        frames = list(film(sim, np.array([-54 - 0.5 * speed_mps, 0, 0]), 0, speed_mps, 1.5))
        for view, centre, nose in frames:
            assert shows(sim, view, centre)
            assert centre[0] < -52 or shows(sim, view, centre + 20 * nose)
            assert centre[0] - view.eye[0] > 5
    heights_m = [view.eye[2] for view, _, _ in frames]
    assert min(heights_m) < height_m - 0.3 and np.abs(np.diff(heights_m)).max() < 0.4


@pytest.mark.parametrize("speed_mps", [4, 25])
def test_it_looks_under_a_beam_and_is_not_pulled_in(speed_mps):
    with world(ceiling(2.0, -51.8)) as sim:
        for view, centre, _ in film(sim, np.array([-56, 0, 0]), 0, speed_mps, 12 / speed_mps):
            assert not sim.ray(centre, view.eye - centre, np.linalg.norm(view.eye - centre))
            assert centre[0] - view.eye[0] > 5


@pytest.mark.parametrize("width_m", [0.05, 0.4])
def test_a_pole_that_hides_little_of_the_car_does_not_pull_the_camera_in(width_m):
    with world(((-53, -width_m / 2, 0), (-53 + width_m, width_m / 2, 9))) as sim:
        ((view, _, _),) = film(sim, np.array([-50, 0, 0]), 0, 0, 0)
    assert view.eye[0] == approx(-50 - SETTINGS.distance_m)


@pytest.mark.parametrize("scale", [0.4 / 4.2, 12 / 4.2])
def test_a_car_of_any_size_gives_the_same_picture_in_a_world_of_its_size(scale):
    views = []
    for each in (1.0, scale):
        with world(wall(5), ceiling(2.2), scale=each) as sim:
            *_, last = film(sim, backed_up(25), 25, 0, 0.2, each)
            check(sim, *last)
            views.append(last[0])
    standard, scaled = views
    assert scaled.eye == approx(standard.eye * scale, abs=1e-3)
    assert scaled.forward == approx(standard.forward, abs=1e-3)
    assert scaled.near_m == approx(standard.near_m * scale)

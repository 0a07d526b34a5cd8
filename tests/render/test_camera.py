import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from carsim.parameters import Schema
from carsim.render.camera import MODES, Camera, CameraSettings
from tests.render.scenes import TUNE, posed

SETTINGS = CameraSettings()
LIMITS = Schema(SETTINGS)


def solid_behind(point, normal):
    """The ray test of one endless plane."""

    def ray(origin, direction, length_m):
        closing = -np.dot(direction, normal)
        distance_m = np.dot(np.subtract(origin, point), normal) / closing if closing > 1e-9 else -1
        hit = SimpleNamespace(distance_m=distance_m, normal=normal)
        return hit if 0 <= distance_m <= length_m else None

    return ray


FLOOR = solid_behind((0, 0, 0), (0, 0, 1))


def filmed(car_at, seconds, fps=60, settings=SETTINGS, ray=FLOOR, mode="chase"):
    camera = Camera(mode)
    frames = range(round(seconds * fps) + 1)
    return [camera.follow(car_at(i / fps)[0], 1 / fps, settings, ray, TUNE) for i in frames]


def bearing_deg(view):
    return math.degrees(math.atan2(view.forward[1], view.forward[0]))


def test_in_a_drift_the_chase_camera_looks_along_the_path_and_not_the_nose():
    views = filmed(lambda t: posed((30 * t, 0, 0), min(80 * t, 40), velocity=(30, 0, 0)), 2)
    assert 0 <= bearing_deg(views[-1]) < 6


def reversing(speed_mps):
    return posed(velocity=(-speed_mps, 0, 0), gear=-1)


@pytest.mark.parametrize(("speed_mps", "bearing"), [(2, 0), (6, 0), (8, 180), (20, 180)])
@pytest.mark.parametrize("fps", [30, 144])
def test_it_swings_round_smoothly_to_look_back_only_in_fast_reverse(speed_mps, bearing, fps):
    views = filmed(lambda t: reversing(min(20 * t, speed_mps)), 3.5, fps)
    assert abs(bearing_deg(views[-1])) == approx(bearing, abs=1)
    rates_dps = np.diff(np.unwrap([bearing_deg(view) for view in views], period=360)) * fps
    assert np.abs(rates_dps).max() < 190 and np.abs(np.diff(rates_dps)).max() * fps < 1000


def test_it_looks_back_until_the_car_has_nearly_stopped():
    views = filmed(lambda t: reversing(9 if t < 1 else 6 + 2 * math.sin(9 * t) if t < 4 else 2), 7)
    assert all(view.forward[0] < -0.9 for view in views[:240])
    assert bearing_deg(views[-1]) == approx(0, abs=1)


@pytest.mark.parametrize("yaw_dps", [120, 250, 500])
def test_a_spin_never_turns_the_camera_round(yaw_dps):
    def spinning(t):
        gear = -1 if math.cos(math.radians(yaw_dps * t)) < 0 else 1
        return posed(yaw_deg=yaw_dps * t, velocity=(20, 0, 0), yaw_rate_dps=yaw_dps, gear=gear)

    assert max(abs(bearing_deg(view)) for view in filmed(spinning, 4)) < 15


def test_a_slide_in_reverse_gear_does_not_make_it_look_back():
    views = filmed(lambda t: posed(velocity=(-9, 6, 0), gear=-1), 3)
    assert all(view.forward[0] > 0.5 for view in views)


def test_it_stays_level_and_on_course_while_the_car_tumbles():
    def tumbling(t):
        return posed((20 * t, 0, 9), 200 * t, 300 * t, (20, 0, 0), grounded=0, contact=0, air_s=t)

    for view in filmed(tumbling, 2):
        assert view.right == approx([0, -1, 0], abs=1e-6)


def test_it_is_the_same_at_any_frame_rate():
    def circling(t):
        cos, sin = math.cos(t), math.sin(t)
        return posed((25 * sin, -25 * cos, 0), math.degrees(t), velocity=(25 * cos, 25 * sin, 0))

    slow, fast = (filmed(circling, 2, fps)[-1] for fps in (25, 240))
    assert np.linalg.norm(slow.eye - fast.eye) < 0.15
    assert slow.fov_deg == approx(fast.fov_deg)


def test_the_view_widens_with_speed_by_the_setting():
    parked, fast = (filmed(lambda t, v=v: posed(velocity=(v, 0, 0)), 1)[-1] for v in (0, 70))
    assert parked.fov_deg == SETTINGS.fov_deg
    assert fast.fov_deg == approx(SETTINGS.fov_deg + SETTINGS.fov_widening_deg)


def test_a_landing_shakes_the_view_briefly_unless_shake_is_off():
    def landing(t):
        return posed(jumps=int(t > 0.1), landing_mps=8)

    on, off = (filmed(landing, 2, settings=CameraSettings(shake=shake)) for shake in (1, 0))
    swing = [np.linalg.norm(view.forward - off[0].forward) for view in on]
    assert 0.004 < max(swing) < 0.03 and swing[-1] < 1e-4
    assert all(np.array_equal(view.forward, off[0].forward) for view in off)


def test_a_restart_cuts_to_the_new_place():
    views = filmed(lambda t: posed((500, 0, 0), 120, placements=1) if t else posed(), 1 / 60)
    assert bearing_deg(views[1]) == approx(120)


def test_the_orbit_camera_turns_zooms_and_keeps_above_the_ground():
    camera, (car,) = Camera("orbit"), posed()
    start = camera.follow(car, 1, SETTINGS, FLOOR, TUNE)
    camera.orbit(90, 0)
    camera.zoom(2)
    turned = camera.follow(car, 0, SETTINGS, FLOOR, TUNE)
    assert (bearing_deg(turned) - bearing_deg(start)) % 360 == approx(90)
    assert np.linalg.norm(turned.eye) < 0.85 * np.linalg.norm(start.eye)
    camera.orbit(0, -500)
    assert min(camera.follow(car, 0.02, SETTINGS, FLOOR, TUNE).eye[2] for _ in range(50)) > 0.3


def test_the_bonnet_camera_rides_on_the_car_and_glances_into_a_slide():
    (view,) = filmed(lambda t: posed(yaw_deg=40, velocity=(30, 0, 0)), 0, mode="bonnet")
    assert np.linalg.norm(view.eye - posed()["position"][0]) < 1.2
    assert 20 < bearing_deg(view) < 35


ANGLES, SPEEDS = st.floats(-180, 180), st.floats(-90, 90)
MOMENTS = st.tuples(ANGLES, ANGLES, st.tuples(SPEEDS, SPEEDS, SPEEDS), st.sampled_from([0, 4]))
ANY_SETTINGS = st.builds(
    CameraSettings, **{key: st.floats(p.low, p.high) for key, p in LIMITS.items()}
)


@pytest.mark.parametrize("mode", MODES)
@given(st.lists(MOMENTS, min_size=1, max_size=6), ANY_SETTINGS, st.floats(0, 2))
def test_any_motion_gives_a_sound_view_above_the_ground(mode, moments, settings, elapsed_s):
    camera = Camera(mode)
    for yaw, pitch, velocity, grounded in moments:
        (car,) = posed((0, 0, 2), yaw, pitch, velocity, grounded=grounded)
        view = camera.follow(car, elapsed_s, settings, FLOOR, TUNE)
        frame = np.array([view.forward, view.up, view.right])
        assert frame @ frame.T == approx(np.eye(3), abs=1e-6)
        assert view.eye[2] > 0.2

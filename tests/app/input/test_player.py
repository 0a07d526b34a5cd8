import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.app.input.bindings import load_bindings
from carsim.app.input.keyboard import KeyboardSettings
from carsim.app.input.levels import MIN_PRESS_TICKS, Levels
from carsim.app.input.pedals import REVERSE_DELAY_S
from carsim.app.input.player import PlayerControls
from carsim.car.controls import LOWEST, Controls
from carsim.units import TICK_HZ

SETTINGS = KeyboardSettings(steer_in_s=0.2, steer_out_s=0.1)


class Seat:
    def __init__(self, car):
        self.car, self.keys, self.pad = car, Levels(), Levels()
        self._player = PlayerControls(load_bindings(), self.keys, self.pad)

    def hold(self, *names, level=1.0):
        for name in names:
            self.keys.set(name, level)

    def release(self, *names):
        self.hold(*names, level=0.0)

    def after(self, ticks=MIN_PRESS_TICKS + 1):
        return [self._player.controls(self.car, SETTINGS) for _ in range(ticks)][-1]

    def move(self, forward_mps):
        self.car["forward_mps"], self.car["speed_mps"] = forward_mps, abs(forward_mps)


@pytest.fixture
def seat(car):
    return Seat(car)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("w", Controls(throttle=1)), ("up", Controls(throttle=1)),
        ("s", Controls(brake=1)), ("down", Controls(brake=1)),
        ("a", Controls(steer=-1)), ("left", Controls(steer=-1)),
        ("d", Controls(steer=1)), ("right", Controls(steer=1)), ("a d", Controls()),
        ("space", Controls(handbrake=1)), ("lshift", Controls(boost=1)), ("q", Controls(jump=1)),
        ("i", Controls(air_pitch=1)), ("k", Controls(air_pitch=-1)),
        ("j", Controls(air_roll=-1)), ("l", Controls(air_roll=1)),
        ("u", Controls(air_yaw=1)), ("o", Controls(air_yaw=-1)),
    ],
)  # fmt: skip
def test_each_default_key_works_its_control(seat, keys, expected):
    seat.move(10.0)
    seat.hold(*keys.split())
    assert seat.after(TICK_HZ) == expected


def test_keyboard_steering_takes_its_set_times_in_and_out(seat):
    seat.hold("d")
    assert seat.after(12).steer == pytest.approx(0.5)
    assert seat.after(12).steer == pytest.approx(1.0)
    seat.release("d")
    assert seat.after(6).steer == pytest.approx(0.5)
    assert seat.after(7).steer == 0.0


def test_a_tap_between_two_frames_still_counts(seat):
    seat.hold("space")
    seat.release("space")
    assert (seat.after(MIN_PRESS_TICKS).handbrake, seat.after(1).handbrake) == (1.0, 0.0)


def test_keys_held_through_the_takeoff_do_not_rotate_the_car(seat):
    seat.hold("w", "d")
    seat.after()
    seat.car["grounded"] = 0
    assert seat.after(TICK_HZ) == Controls(throttle=1, steer=1)


@pytest.mark.parametrize(
    ("key", "axis", "way"),
    [("w", "air_pitch", 1), ("s", "air_pitch", -1), ("a", "air_yaw", 1), ("d", "air_yaw", -1)],
)
def test_a_key_pressed_in_flight_rotates_the_car_in_that_flight_only(seat, key, axis, way):
    seat.hold(key)
    seat.after()
    seat.car["grounded"] = 0
    seat.release(key)
    seat.hold(key)
    assert getattr(seat.after(), axis) == way
    for grounded in (4, 0):
        seat.car["grounded"] = grounded
        assert getattr(seat.after(), axis) == 0


def test_brake_at_a_standstill_reverses_and_keeps_reversing(seat):
    seat.hold("s")
    assert seat.after(1) == Controls(throttle=-1)
    seat.move(-8.0)
    assert seat.after() == Controls(throttle=-1)


def test_braking_to_a_stop_leaves_a_moment_to_let_go(seat):
    seat.move(10.0)
    seat.hold("s")
    seat.after()
    seat.move(0.0)
    assert seat.after(round(REVERSE_DELAY_S * TICK_HZ) - 2) == Controls(brake=1)
    assert seat.after(4) == Controls(throttle=-1)


def test_throttle_first_stops_a_reversing_car(seat):
    seat.move(-8.0)
    seat.hold("w")
    assert seat.after() == Controls(brake=1)
    seat.move(0.0)
    assert seat.after() == Controls(throttle=1)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["w", "s", "a", "d", "space", "i", "k", "j", "l", "u", "o"]),
            st.sampled_from([0.0, 1.0]),
            st.floats(-30, 30),
            st.integers(0, 4),
        )
    )
)
def test_any_keys_give_controls_in_range_and_releasing_them_gives_none(car, events):
    seat = Seat(car)
    for key, level, forward_mps, car["grounded"] in events:
        seat.hold(key, level=level)
        seat.move(forward_mps)
        assert all(low <= value <= 1 for low, value in zip(LOWEST, seat.after(3), strict=True))
    seat.keys.release_all()
    assert seat.after(13) == Controls()

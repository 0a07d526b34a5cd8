"""Boost, jump and hold-to-drift from the player's side: keys into a real car, and what shows."""

import pytest

from carsim import Controls, Simulation
from carsim.app.hud.help import hints, move_hints
from carsim.app.input.actions import ACTIONS
from carsim.app.input.bindings import bindings_path, default_layout, load_bindings
from carsim.app.input.rumble import Rumble
from carsim.car.tune import load_tune
from carsim.play.cruise_control import CruiseControl
from carsim.play.moves import jumps_left, shortest_jump_s
from carsim.play.speed_units import KMH
from carsim.play.stunts import Stunts
from carsim.sim.start import Start
from carsim.units import GRAVITY, TICK_HZ, TICK_S
from tests.app.input.test_player import Seat


class Player(Seat):
    def __init__(self, sim):
        super().__init__(sim.cars[0])
        self.sim, self.stunts, self.rumble = sim, Stunts(self.car), Rumble(self.car)
        self.tilt_deg, self.motors = 0.0, (0.0, 0.0)
        """The most so far."""

    def play(self, keys, seconds):
        """With these keys down, and no others."""
        for name in ("w", "s", "a", "d", "q", "space", "lshift"):
            self.hold(name, level=float(name in keys.split()))
        for _ in range(round(seconds * TICK_HZ)):
            before = self.car.copy()
            self.sim.step(self.after(1))
            self.stunts.follow(self.car, shortest_jump_s(self.sim.tune, GRAVITY))
            self.tilt_deg = max(
                self.tilt_deg, *(abs(self.car[k]) for k in ("roll_deg", "pitch_deg"))
            )
            self.motors = tuple(map(max, self.motors, self.rumble.motors(before, self.car, TICK_S)))


def driving(car, speed_mps=12.0, **overrides):
    return Simulation("flat", car, overrides, start=Start(velocity=(speed_mps, 0, 0)))


def test_a_file_that_names_every_other_action_keeps_them_all_and_gains_both_moves():
    lines = []
    for device in ("keyboard", "gamepad"):
        older = {k: v for k, v in default_layout(device).items() if k not in ("boost", "jump")}
        lines += [f"[{device}]", *(f"{name} = {list(inputs)}" for name, inputs in older.items())]
    bindings_path().write_text("\n".join(lines))
    bindings = load_bindings()
    for name, action in ACTIONS.items():
        assert (bindings.keyboard[name], bindings.gamepad[name]) == action[2:]
    assert all(
        layout[m] for layout in (bindings.keyboard, bindings.gamepad) for m in ("boost", "jump")
    )


@pytest.mark.parametrize(
    ("name", "move"), [("left_stick_up", "boost"), ("left_stick_down", "jump")]
)
def test_a_stick_that_is_a_little_askew_only_steers(car, name, move):
    seat = Seat(car)
    seat.pad.set(name, 0.3)
    assert seat.after() == Controls()
    seat.pad.set(name, 0.7)
    assert seat.after() == Controls(**{move: 1})


@pytest.mark.parametrize(("car", "key"), [("kart", "space"), ("rocket", "q")])
@pytest.mark.parametrize("speed_mps", [3.0, 14.0, 22.0])
@pytest.mark.parametrize("before", ["w d", ""], ids=["held", "just after"])
def test_throttle_and_steering_do_not_flip_a_hop_or_a_jump(car, key, speed_mps, before):
    with driving(car, speed_mps) as sim:
        player = Player(sim)
        player.play(before, 0.6)
        player.play(f"{before} {key}", 0.15)
        assert not player.car["grounded"]
        player.play(f"w d {key}", 0.1)
        assert (player.car["air_pitch"], player.car["air_yaw"]) == (0, 0)
        player.play(f"w d {key}", 2.6)
        assert player.tilt_deg < 20 and player.car["grounded"] == 4


def test_the_rocket_flies_from_the_keyboard_and_is_not_called_stranded():
    with driving("rocket", 0.0) as sim:
        player, seen = Player(sim), []
        for keys, seconds in (("", 0.2), ("q", 0.2), ("s", 0.25), ("q", 0.1)):
            player.play(keys, seconds)
            seen.append(jumps_left(player.car, sim.tune))
        assert seen == [(2, 2), (1, 2), (1, 2), (0, 2)]
        player.play("lshift", 2.0)
        assert player.car["position"][2] > 10 and not player.stunts.stranded
        assert player.motors[0] > 0.3 and player.motors[1] == 0.5


@pytest.mark.parametrize("hop_mps", [2.4, 4.0, 6.0])
def test_a_drifts_hop_gets_no_jump_card_but_its_drift_and_burst_are_shown_and_felt(hop_mps):
    with driving("kart", 20.0, **{"drift.hop_mps": hop_mps}) as sim:
        player = Player(sim)
        player.play("w", 0.3)
        player.play("w d space", 0.1)
        player.play("w a space", 2.0)
        assert player.car["jumps"] and player.stunts.jump is None
        assert player.stunts.drift.time_s > 0.8
        player.motors = (0.0, 0.0)
        player.play("w", 0.1)
        assert player.motors[0] == pytest.approx(0.7) and player.motors[1] >= 0.3


def test_cruise_control_passes_boost_on_and_does_not_brake_against_it():
    with driving("rocket", 8.0) as sim:
        cruise = CruiseControl(sim)
        cruise.toggle(KMH)
        for _ in range(TICK_HZ):
            sim.step(cruise.applied(Controls(boost=1)))
        assert sim.state.speed_mps > 18 and cruise.kmh


def test_the_hint_names_the_moves_that_a_car_has():
    keys = load_bindings().keyboard
    arcade, kart, rocket = (
        {
            text.split()[0].strip(","): labels
            for text, labels in hints(keys, move_hints(load_tune(car)))
        }
        for car in ("arcade", "kart", "rocket")
    )
    assert arcade == {"tap": ["Space"]}
    assert kart == {"hold": ["Space"], "boost": ["Left shift"]}
    assert rocket == {"tap": ["Space"], "boost": ["Left shift"], "jump": ["Q"]}

"""The panel on real Dear ImGui with no window, worked with pyglet's Controller and with keys."""

import numpy as np
import pytest
from imgui_bundle import imgui

from carsim import Controls, Simulation
from carsim.app.input.bindings import load_bindings
from carsim.app.input.devices import InputDevices
from carsim.app.tuning.charts import CHASSIS
from carsim.app.tuning.pad_menu import nudged
from carsim.app.tuning.panel import TuningPanel
from carsim.app.tuning.plots import PAGES
from carsim.app.window.settings import SettingsFile
from carsim.app.window.theme import apply_theme
from carsim.car.parameters import PARAMETERS
from carsim.car.tune import load_tune
from carsim.car.warnings import ON_STOPS
from carsim.play.drive import Drive
from carsim.play.drive_session import DriveSession
from carsim.play.notices import Notices
from carsim.play.speed_units import KMH, MPH
from carsim.play.tuning.curves import formula_curve
from carsim.play.tuning.drive_target import DriveTarget
from carsim.sim.start import Start
from carsim.units import TICK_HZ
from tests.app.input.test_gamepad import FULL, Pad

RADIUS = "steering.radius_curve"
PITCH = "inertia.pitch"
DPAD = {"up": ("hat_y", -1), "down": ("hat_y", 1), "left": ("hat_x", -1), "right": ("hat_x", 1)}


class Rig:
    def __init__(self, sim):
        self.sim, self.drive, self.notices = sim, Drive(sim, history_s=60), Notices()
        self.session = session = DriveSession(self.drive, {}, self.notices)
        self.devices = InputDevices(load_bindings(), SettingsFile(), self.perform, lambda _: None)
        self.panel = TuningPanel(
            DriveTarget(session, self.drive), session.editor, self.devices, self.notices, {}
        )
        self.pad = Pad()
        self.devices.pads.on_connect(self.pad)

    def perform(self, action):
        {**self.session.commands, **self.panel.commands}.get(action, lambda: None)()

    def frames(self, count=1, unit=KMH):
        for _ in range(count):
            imgui.new_frame()
            self.panel.draw_panel(0.05)
            self.session.advance(0.05, self.devices.controls)
            self.panel.draw_results(unit)
            imgui.render()

    def press(self, *buttons, frames=1):
        for button in buttons:
            for down in (True, False):
                if button in DPAD:
                    axis, way = DPAD[button]
                    getattr(self.pad.device, axis).value = way * down
                else:
                    self.pad.set(button, down)
                self.frames(frames if down else 1)

    def jump(self):
        while not self.sim.cars["jumps"][0] or self.sim.cars["grounded"][0] < 4:
            self.drive.tick(Controls(throttle=1))

    @property
    def labels(self):
        return [entry.label for entry in self.panel.comparison.entries]


@pytest.fixture
def rig():
    context = imgui.create_context()
    io = imgui.get_io()
    io.set_ini_filename("")
    io.display_size = imgui.ImVec2(1280, 720)
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
    apply_theme()
    with Simulation("ramps", start=Start("ramp-20")) as sim:
        yield (made := Rig(sim))
        made.panel.release()
    imgui.destroy_context(context)


def test_the_d_pad_tunes_while_the_stick_steers_and_is_given_back_on_closing(rig):
    before, gym = rig.sim.tune.values, rig.sim.gym
    rig.pad.set("leftx", FULL)
    rig.press("back", "up", "right", "up", "left")
    assert rig.sim.tune.values[PITCH] > before[PITCH]
    assert rig.sim.tune.values["inertia.roll"] < before["inertia.roll"]
    assert rig.sim.cars["steer"][0] == 1 and rig.sim.gym is gym
    rig.press("back", "up")
    assert rig.sim.gym is not gym


def test_a_held_direction_repeats_and_the_pad_undoes_swaps_and_saves(rig):
    saved = rig.sim.tune.values[PITCH]
    rig.press("back", "start", "left")
    rig.press("left", frames=30)
    assert (held := rig.sim.tune.values[PITCH]) < saved - 1.5
    rig.press("rightstick")
    assert rig.sim.tune.values[PITCH] == saved
    rig.press("rightstick", "leftshoulder", "leftshoulder", "down", "down", "down", "right")
    assert (rig.panel.cursor.key, rig.sim.tune.values[PITCH]) == ("Undo", saved)
    rig.press("down", "right", "up", "up", "up", "right")
    assert load_tune(rig.sim.tune.files[0]).values[PITCH] == held
    assert rig.sim.tune.name == "my-arcade"


def test_a_change_shows_in_the_frame_that_it_is_made_in_and_leaves_the_drive_alone(rig):
    rig.jump()
    rig.press("start", "back")
    cars = rig.sim.cars.tobytes()
    assert rig.labels == ["as driven"]
    rig.session.editor.tune({PITCH: 1.0})
    rig.frames()
    assert rig.labels == ["as driven", "inertia.pitch 1"] and rig.sim.cars.tobytes() == cars
    assert len({ghost.color for ghost in rig.panel.what_if_view.ghosts}) == 2
    rig.press("start")
    assert not rig.panel.what_if_view.paths and rig.panel.what_if_view.overview is None


def test_the_fan_pauses_and_comes_over_a_few_frames_and_a_new_value_folds_it(rig):
    rig.jump()
    rig.devices.key_pressed("h")
    rig.frames()
    assert rig.session.halted and 1 <= len(rig.labels) < 6
    rig.frames(3)
    assert rig.labels[1:] == [f"{PITCH} {value}" for value in (0.5, 1.1, 2.2, 4.7, 10)]
    rig.press("left", "left")
    assert len(rig.labels) == 2


def test_the_legend_tells_dampings_apart_by_rebound_and_settling_time(rig, monkeypatch):
    rig.jump()
    rig.panel.cursor.key = "suspension.damping_ratio"
    rig.perform("fan")
    rig.frames(8)
    texts = []
    monkeypatch.setattr(imgui, "text_colored", lambda _color, text: texts.append(text))
    rig.frames()
    for column in ("rebound", "settles in"):
        place = texts.index(column) - texts.index("click one to keep it")
        assert len({texts[texts.index(label) + place] for label in rig.labels[1:]}) == 5


def test_the_pad_makes_the_what_if_follow_the_line(rig):
    rig.sim.set_gym("flat")
    for tick in range(900):
        rig.drive.tick(Controls(throttle=0.6, steer=0.4 * (tick > 400)))
    rig.press("start", "back")
    rig.session.editor.tune({"steering.cornering_mps2": 30.0})
    rig.frames()
    assert rig.panel.comparison.entries[1].trace.off_line_m > 5
    rig.panel.cursor.move_to("Follow line")
    rig.press("right", frames=2)
    assert rig.panel.comparison.entries[1].trace.off_line_m < 0.5


def test_the_first_big_landing_hints_at_what_if_once(rig):
    rig.frames()
    assert "what if" not in rig.notices.news
    rig.jump()
    rig.frames()
    assert "P, then Tab" in rig.notices.news.pop("what if").text
    rig.frames()
    assert "what if" not in rig.notices.news


def test_the_what_if_after_the_hint_reaches_back_to_its_jump_and_the_next_does_not(rig):
    rig.jump()
    rig.frames()
    for _ in range(8 * TICK_HZ):
        rig.drive.tick(Controls(brake=1))
    rig.press("start", "back", frames=3)
    assert rig.panel.comparison.entries[0].trace.jump.takeoff > 0
    rig.press("start", "start")
    assert rig.panel.comparison.what_if.ticks == 5 * TICK_HZ


def test_legend_and_plots_give_speeds_in_the_unit_that_is_chosen(rig, monkeypatch):
    rig.jump()
    rig.press("start", "back")
    texts = []
    monkeypatch.setattr(imgui, "text_colored", lambda _color, text: texts.append(text))
    rig.frames(unit=MPH)
    mph = f"{rig.sim.state.speed_mps / 0.44704:.1f}"
    assert f"{mph} mph" in texts and texts[texts.index("mph") - 1 :][:3] == ["Speed", "mph", mph]


@pytest.mark.parametrize("ticks", [0, 1, 700])
def test_every_page_of_plots_draws_live_and_fanned_however_short_the_past(rig, ticks):
    rig.session.waiting = not ticks
    for _ in range(ticks):
        rig.drive.tick(Controls(throttle=1))
    rig.panel.toggle()
    for fanned in (False, True):
        if fanned:
            rig.perform("fan")
        heights = set()
        for _ in PAGES:
            rig.perform("plots")
            rig.frames(2)
            heights.add(rig.panel.covered[1])
        assert len(heights) == 3
    assert len(rig.labels) == 6


def test_the_assists_plot_gives_the_kick_as_tuned_and_no_spike_at_a_restart():
    with Simulation("flat", start=Start(velocity=(25, 0, 0))) as sim:
        drive = Drive(sim, history_s=5)
        for tick in range(90):
            if tick == 60:
                sim.recover()
            drive.tick(Controls(steer=-1, handbrake=1))
        kick = CHASSIS[2].parts["kick"](drive.recent_cars(5))
        assert kick.max() == pytest.approx(np.degrees(sim.tune.number("drift.kick")))
        assert kick.min() == 0


@pytest.mark.parametrize("way", [-1, 1])
def test_nudges_reach_the_end_of_every_slider_in_allowed_steps(way):
    for key, declared in PARAMETERS.items():
        value = declared.default
        for _ in range(100):
            value = nudged(declared, value, way)
            assert declared.parse(value) == value, key
        assert not declared.is_number or value == (declared.low, declared.high)[way > 0], key


def test_the_pad_begins_a_curve_from_the_formula_scales_it_fans_it_out_and_clears_it(rig):
    formula = np.array(formula_curve(RADIUS, rig.sim.tune))
    rig.jump()
    rig.press("back")
    rig.panel.cursor.move_to(RADIUS)
    rig.press("right", "right")
    assert np.array(rig.sim.tune.values[RADIUS]) == pytest.approx(formula * (1, 1.05**2), rel=0.01)
    rig.press("leftstick")
    rig.frames(4)
    assert rig.labels[1:] == [f"{RADIUS} × {factor}" for factor in (0.5, 0.75, 1, 1.5, 2)]
    rig.press("down", "right")
    assert rig.sim.tune.values[RADIUS] == ()


def test_the_panel_warns_while_the_car_rests_on_its_stops(rig, monkeypatch):
    rig.press("back")
    texts = []
    monkeypatch.setattr(imgui, "text_colored", lambda _color, text: texts.append(text))
    for hz, warned in ((1.8, False), (0.9, True), (1.1, False)):
        rig.session.editor.tune({"suspension.frequency_hz": hz})
        texts.clear()
        rig.frames()
        assert (ON_STOPS in texts) is warned

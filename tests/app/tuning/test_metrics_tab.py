"""The Metrics tab on real Dear ImGui with no window, and real processes."""

import pytest
from imgui_bundle import imgui

from carsim.app.tuning.metrics.row import STALE_OPACITY
from carsim.app.tuning.metrics.tab import MOVED
from carsim.lab.catalogue import METRICS, measure
from carsim.lab.pool import Pool
from tests.app.tuning.test_panel import rig  # noqa: F401
from tests.lab.live.test_meter import until

PITCH, NOSE, FLIGHT = "inertia.pitch", "ramp_pitch_rate_dps", "ramp_pitch_deg"
BRAKING, BRAKES = "braking_100_m", "brakes.strength_mps2"


class Borrowed:
    """A pool that outlasts the test."""

    def __init__(self, pool):
        self.submit, self.is_closed = pool.submit, False

    def shutdown(self, wait):
        self.is_closed = True


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as shared:
        yield shared


@pytest.fixture
def tab(rig, pool):  # noqa: F811
    tab = rig.panel.metrics
    tab.meter.pool, tab.fitting.pool = Borrowed(pool), Borrowed(pool)
    tab.rig, tab.editor = rig, rig.session.editor
    rig.session.pacer.toggle_pause()
    yield tab
    tab.meter.rest()


def fitted(tab, name, wanted):
    tab.fitting.start(METRICS[name], wanted, tab.pins.names)
    until(lambda: tab.fitting.outcome, tab.rig.frames)
    return tab.fitting.outcome


def test_every_metric_is_listed_once_and_those_that_moved_come_first(tab):
    tab.editor.tune({PITCH: 1.0})
    tab.rig.panel.show_metrics()
    until(lambda: tab.meter.rows[NOSE].change, tab.rig.frames)
    tab.rig.frames()
    assert tab.listing[0][0] == MOVED and {NOSE, FLIGHT} <= set(tab.listing[0][1])
    assert sorted(name for _, names in tab.listing for name in names) == sorted(METRICS)

    # Under the mouse the order stays.
    imgui.get_io().add_mouse_pos_event(500, 200)
    tab.rig.frames(2)
    tab.editor.revert()
    tab.rig.frames(2)
    assert tab.listing[0][0] == MOVED
    imgui.get_io().add_mouse_pos_event(100, 200)
    tab.rig.frames(3)
    assert tab.listing[0][0] != MOVED


def test_only_what_is_on_screen_is_measured_and_a_stale_value_is_faint(tab, monkeypatch):
    def measured():
        return [name for name, row in tab.meter.rows.items() if row.reading is not None]

    tab.pins.toggle(BRAKING)
    tab.meter.pool.submit, submit = None, tab.meter.pool.submit
    tab.rig.frames(2)
    tab.meter.pool.submit = submit
    tab.rig.panel.toggle()
    until(measured, tab.rig.frames)
    assert measured() == [BRAKING] and not tab.meter.left

    opacities, drag_float = [], imgui.drag_float

    def noting(*arguments):
        opacities.append(imgui.get_style_color_vec4(imgui.Col_.text).w)
        return drag_float(*arguments)

    monkeypatch.setattr(imgui, "drag_float", noting)
    tab.rig.frames()
    tab.editor.tune({BRAKES: 6.0})
    tab.rig.frames()
    assert opacities == [1.0, pytest.approx(STALE_OPACITY)]


def test_a_fit_is_one_undo_even_right_after_another_change(tab):
    tab.editor.tune({PITCH: 2.0})
    before = tab.editor.car.tune.values
    outcome = fitted(tab, BRAKING, 40.0)
    tune = tab.rig.sim.tune
    assert outcome.met and measure(tune, [BRAKING])[BRAKING] == pytest.approx(40, rel=0.02)
    assert outcome.changes == {
        key: (old, tune.values[key]) for key, old in before.items() if old != tune.values[key]
    }
    assert next(iter(outcome.changes)) in tab.rig.notices.news["fit"].text
    tab.editor.undo()
    tab.rig.frames()
    assert tab.rig.sim.tune.values == before and tab.fitting.outcome is None


def test_a_fit_keeps_a_pinned_metric_and_says_when_it_cannot_get_there(tab):
    tab.pins.toggle(FLIGHT)
    before = measure(tab.editor.car.tune, [FLIGHT])[FLIGHT]
    outcome = fitted(tab, NOSE, 200.0)
    assert not outcome.met and "Could not reach 200" in outcome.message
    assert measure(tab.rig.sim.tune, [FLIGHT])[FLIGHT] == pytest.approx(before, abs=0.2)


def test_a_change_stops_a_fit_and_is_not_overwritten(tab):
    pool = tab.fitting.pool
    tab.fitting.start(METRICS[BRAKING], 40.0, ())
    tab.editor.tune({BRAKES: 7.0})
    tab.rig.frames(2)
    assert pool.is_closed and "Stopped" in tab.fitting.outcome.message
    assert tab.editor.car.changes == {BRAKES: 7.0}


def test_watching_pauses_narrows_the_sliders_and_ends_when_the_drive_goes_on(tab):
    session, panel = tab.rig.session, tab.rig.panel
    session.pacer.toggle_pause()
    session.waiting = False
    tab.editor.tune({BRAKES: 7.0})
    tab.watch(NOSE)
    until(lambda: panel.what_if_view.stage, tab.rig.frames)
    assert session.pacer.paused and panel.has_scene and tab.its_sliders == [BRAKES, PITCH]
    session.pacer.toggle_pause()
    tab.rig.frames()
    assert not (panel.has_scene or panel.what_if_view.stage or tab.its_sliders)

import json

import pytest

from carsim import Controls, InputError, Simulation
from carsim.api.hooked_drive import HookedDrive
from carsim.api.own_driver import driver_of
from tests.app.desktop import python, x_server

SCRIPT = """
import json, carsim

ticks = []

def watch(sim):
    ticks.append(sim.tick)
    return sim.tick < 45

driver = lambda sim: carsim.Controls(throttle=1, steer=sim.tick / 100)
state = carsim.drive("flat", driver=driver, on_tick=watch, mute=True)
recorded = carsim.load_run("last").ticks
try:
    carsim.drive("flat", on_tick=lambda sim: 1 / 0, mute=True)
except ZeroDivisionError:
    print(json.dumps([ticks, state.y_m, recorded]))
"""


@pytest.mark.slow
def test_a_script_drives_the_window_sees_every_tick_and_gets_its_own_errors(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with x_server() as display:
        done = python(display, tmp_path / "script.py")
    with Simulation("flat") as sim:
        for tick in range(45):
            sim.step(Controls(throttle=1, steer=tick / 100))
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [list(range(1, 46)), sim.state.y_m, 45]


@pytest.mark.slow
def test_the_window_draws_after_a_picture_was_drawn_without_one():
    script = """
import carsim
from carsim.render.offscreen import Offscreen

with Offscreen(8, 8):
    pass
errors = set()
def watch(sim):
    from pyglet.gl import glGetError
    errors.add(glGetError())

carsim.drive("flat", on_tick=watch, seconds=0.5, mute=True)
print(errors)
"""
    with x_server() as display:
        assert python(display, "-c", script).stdout.split() == ["ready", "{0}"]


@pytest.mark.parametrize(("last", "limit"), [(3, None), (9, 3)])
def test_a_drive_takes_no_tick_after_its_hook_or_its_time_has_ended_it(last, limit):
    driver = driver_of(lambda sim: Controls(throttle=1, boost=0.5))
    with Simulation("flat") as sim, HookedDrive(sim, driver=driver, history_s=1) as drive:
        drive.on_tick, drive.ticks_left = lambda sim: sim.tick < last, limit
        for _ in range(6):
            drive.tick()
        assert (sim.tick, sim.state.boost, drive.is_over, drive.rewind(2)) == (3, 0.5, True, 2)


def test_a_driver_that_returns_no_controls_is_told_so():
    with Simulation("flat") as sim, pytest.raises(InputError, match="must return"):
        driver_of(lambda sim: None).controls(sim)

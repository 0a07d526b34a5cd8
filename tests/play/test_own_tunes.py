"""A rival with its own tune keeps it in all that copies or changes a drive."""

from pytest import approx

from carsim import Controls, Drive, Simulation
from carsim.audio.rivals import rival_cues
from carsim.car.tune import load_tune
from carsim.play.drive_session import DriveSession
from carsim.play.look_ahead import LookAhead
from carsim.play.notices import Notices
from carsim.play.what_if import WhatIf

CARS = [None, None, "drift"]


def masses_kg(sim):
    return [tune.number("body.mass_kg") for tune in sim.tunes]


def test_the_panel_and_what_if_change_only_the_cars_that_share_the_players_tune():
    own_kg = load_tune("drift").number("body.mass_kg")
    with (
        Simulation("flat", cars=CARS) as sim,
        Simulation("flat", cars=3) as second,
        Drive(sim, history_s=1) as drive,
    ):
        session = DriveSession(drive, {}, Notices())
        drive.tick()
        session.editor.tune({"body.mass_kg": 700})
        drive.tick()
        assert masses_kg(sim) == [700, 700, own_kg]
        what_if = WhatIf(drive.recent(1), second)
        what_if.ask({"body.mass_kg": 800})
        what_if.finish()
        assert masses_kg(second) == [800, 800, own_kg]


def test_each_rival_is_heard_at_the_revs_of_its_own_engine():
    idle = load_tune().changed({"drivetrain.idle_rpm": 1500})
    with Simulation("flat", cars=[None, None, idle]) as sim:
        for _ in range(120):
            sim.step()
        heard = [cue.rpm for cue in rival_cues(sim.cars)]
        assert heard == approx([sim.tune.number("drivetrain.idle_rpm"), 1500], rel=0.01)


def test_the_look_ahead_gives_each_car_its_own_tune():
    flat_out = (Controls(throttle=1),) * 2
    with Simulation("flat", cars=2) as sim, LookAhead(sim) as ahead:
        sim.set_tune("realistic", car=1)
        sim.step(*flat_out)
        predicted = ahead.predict(100)[1]
        for _ in range(12):
            sim.step(*flat_out)
        assert predicted.tobytes() == sim.cars.tobytes()

import numpy as np

from carsim.lab.manoeuvre import perform
from carsim.lab.manoeuvres.drift_recovery import drift_recovery
from carsim.lab.manoeuvres.linked_drifts import linked_drifts
from carsim.lab.manoeuvres.step_steer import step_steer


def test_a_handbrake_turn_slides_and_straightens_without_chatter():
    run = perform(drift_recovery())
    assert 20 < run.at(run["slip_deg"], 1) <= run.metrics["handbrake_slip_deg"] < 90
    assert run.metrics["drift_recovery_s"] < 2
    assert (np.abs(np.diff(run["wheels"]["sliding"], axis=0)).sum(axis=0) == 2).all()


def test_a_tap_holds_a_drift_for_five_seconds_and_a_second_tap_links_it():
    run = perform(linked_drifts())
    assert 20 < run.metrics["drift_least_deg"] <= run.metrics["drift_most_deg"] < 45
    assert run.metrics["drift_speed_kept"] > 0.75
    assert run.metrics["drift_link_s"] < 1.5
    assert -45 < run["slip_deg"][-1] < -20


def test_without_carry_a_drift_bogs_down():
    run = perform(linked_drifts(), overrides={"drift.carry": 0})
    assert run.metrics["drift_speed_kept"] < 0.75


def test_carry_never_wins_back_more_than_was_scrubbed():
    weak_engine = {"drift.carry": 1, "drivetrain.power_wpkg": 10}
    assert perform(linked_drifts(), overrides=weak_engine)["speed_mps"].max() <= 30


def test_the_kick_throws_the_tail_out():
    slip = [
        perform(drift_recovery(), overrides={"drift.kick": kick}).metrics["handbrake_slip_deg"]
        for kick in (0, 3.5)
    ]
    assert slip[1] > 2 * slip[0]


def test_the_drift_preset_slides_without_the_handbrake():
    assert 25 < perform(step_steer(30), "drift").metrics["step_slip_deg"] < 50

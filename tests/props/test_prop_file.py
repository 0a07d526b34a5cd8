import math
import warnings
from dataclasses import replace

import numpy as np
import pytest

from carsim import Simulation
from carsim.errors import CarsimWarning, InputError
from carsim.recording.stored_gym import pack_gym, read_gym
from carsim.world.props import MAX_PROPS
from carsim.world.solids import inertia_per_kg
from tests.props.yards import FLOOR, JUMBLE, drive, places, prop, table, wall, yard

WEDGE = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


@pytest.mark.parametrize(
    ("kind", "keys", "size", "centre_z", "inertia_z"),
    [
        ("box", {"size": [2, 1, 3]}, (2, 1, 3), 0, 5 / 12),
        ("cone", {"radius_m": 1, "height_m": 2}, (2, 2, 2), -0.5, 0.3),
        ("barrel", {"size": [2, 2, 3]}, (2, 2, 3), 0, 0.5),
        ("ball", {"radius_m": 1}, (2, 2, 2), 0, 0.4),
    ],
)
def test_each_kind_has_its_size_and_its_mass_in_the_right_place(
    tmp_path, kind, keys, size, centre_z, inertia_z
):
    gym = yard(tmp_path, prop(kind, [9, 2, size[2] / 2], **keys))
    assert np.ptp(gym.props[0].mesh.vertices, axis=0) == pytest.approx(size)
    assert inertia_per_kg(gym.props[0].hull)[2] == pytest.approx(inertia_z, rel=0.05)
    with Simulation(gym) as sim:
        assert sim.props[0].position == pytest.approx((9, 2, size[2] / 2))
        assert sim.prop_states["position"][0, 2] == pytest.approx(size[2] / 2 + centre_z)
        assert not sim.props[0].moving


def test_a_mesh_turns_about_its_middle_and_its_file_counts_in_the_hash(tmp_path):
    (tmp_path / "wedge.obj").write_text(WEDGE)
    text = prop("mesh", [9, 0, 1], file="wedge.obj", up="z", rotation_deg=[0, 0, 90])
    gym = yard(tmp_path, text)
    with Simulation(gym) as sim:
        assert sim.prop_states["position"][0] == pytest.approx((9.5, -0.5, 0.75))
        drive(sim, 2)
        assert sim.props[0].position == pytest.approx((9, 0, 0.5), abs=0.03)
    assert (tmp_path / "wedge.obj").resolve() in gym.files
    (tmp_path / "wedge.obj").write_text(WEDGE.replace("v 0 0 1", "v 0 0 2"))
    assert yard(tmp_path, text).digest != gym.digest


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (table("prop", "box", [0, 0, 1]), '"mass_kg" is missing'),
        (prop("box", [0, 0, 1], 0), '"mass_kg" is 0, but must be at least 0.01'),
        (prop("box", "[0, nan, 1]"), 'part 2 of "position" is nan, but must be a finite number'),
        (prop("box", [0, 0, 1], bounce=2), '"bounce" is 2, but must be at most 1'),
        (prop("mesh", [0, 0, 1], file="gone.obj"), "gone.obj"),
        (prop("mesh", [0, 0, 1], file="flat.obj"), "the mesh is flat"),
        (prop("mesh", [0, 0, 1], file="flat.obj", scale=1000), 'Change "scale"'),
        (prop("barel", [0, 0, 1]), 'Did you mean "barrel"'),
        (prop("ball", [0, 0, 1], size=[1, 1, 2]), "a ball is round"),
        (prop("cone", [0, 0, 1], size=[1, 1, 2], radius_m=1), "Keep one"),
        (prop("box", [0, 0, 1], repeat=900, step=[0.001, 0, 0]), 'Raise "step"'),
    ],
)
def test_a_bad_prop_is_refused_with_its_line_and_the_rule(tmp_path, text, rule):
    (tmp_path / "flat.obj").write_text("v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n")
    with pytest.raises(InputError, match="line 4: prop 1") as error:
        yard(tmp_path, text)
    assert rule in str(error.value)


def test_too_many_props_are_refused_before_any_is_built(tmp_path):
    text = prop("mesh", [0, 0, 1], file="gone.obj", repeat=MAX_PROPS + 1, step=[2, 0, 0])
    with pytest.raises(InputError, match="more than 5,000 props"):
        yard(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        (prop("cone", [9, 0, 0]), "the ground"),
        (prop("box", [9, 0, 0.3]), "the ground"),
        (prop("ball", [9, 0, 1]) + table("piece", "box", [9, 0, 1]), "a piece"),
        (
            prop("box", [9, 0, 0.5]) + table("piece", "box", [9.3, 0.2, 1], size=[0.05, 0.05, 2]),
            "a piece",
        ),
        (prop("box", [9, 0, 0.5], repeat=3, step=[0.4, 0, 0]), "prop 1 "),
        (prop("barrel", [9, 0, 0.45]) + prop("box", [9, 0, 0.5]), "prop 1 "),
    ],
)
def test_a_prop_that_begins_inside_something_is_reported_and_eased_out(tmp_path, text, inside):
    with pytest.warns(CarsimWarning, match=rf"line \d+: prop \d.*begins inside.*{inside}"):
        sim = Simulation(yard(tmp_path, text))
    with sim:
        for _ in range(360):
            sim.step()
            assert np.abs(sim.prop_states["velocity"][:, :2]).max() < 3
        assert np.abs(places(sim) - (9, 0, 1.5)).max() < 3
        assert places(sim)[:, 2].min() > 0.1
        pairs = [(a, b) for n, a in enumerate(places(sim)) for b in places(sim)[:n]]
        assert all(math.dist(a, b) > 0.7 for a, b in pairs)


def test_props_that_only_touch_begin_at_rest_and_the_others_fall(tmp_path):
    bridge = prop("box", [9, 9, 0.5], repeat=2, step=[1.2, 0, 0])
    bridge += prop("box", [9.6, 9, 1.5])
    roof = table("piece", "plane", [9, 9, 5], size=[9, 9])
    loose = prop("box", [40, 0, 0.6]) + prop("box", [50, 0, 0.5]) + prop("box", [50.6, 0, 1.5])
    held = prop("box", [60, 0, 3], asleep=True)
    with warnings.catch_warnings(action="error"):
        sim = Simulation(yard(tmp_path, wall() + bridge + roof + loose + held))
    with sim:
        assert np.flatnonzero(sim.prop_states["moving"]).tolist() == [53, 55]
        drive(sim, 2)
        assert places(sim)[53:, 2] == pytest.approx([0.5, 0.5, 0.5, 3], abs=0.02)


@pytest.mark.parametrize("name", ["playground", "handling"])
def test_the_built_in_props_begin_at_rest_and_clear_of_everything(name):
    with Simulation(name) as sim:
        assert len(sim.props) > 20
        assert not sim.prop_note
        assert not any(sim.moved_props)


def test_a_stored_gym_keeps_its_props_and_refuses_impossible_ones(tmp_path):
    gym = yard(tmp_path, JUMBLE, FLOOR)
    stored = read_gym(pack_gym(gym))
    assert stored.digest == gym.digest
    assert pack_gym(stored) == pack_gym(gym)
    assert stored.props[0].mesh is stored.props[5].hull
    for change in ({"mass_kg": 0.0}, {"orientation": (0.0, 0.0, 0.0, 0.0)}):
        with pytest.raises(ValueError, match="out of range"):
            read_gym(pack_gym(replace(gym, props=(replace(gym.props[0], **change),))))

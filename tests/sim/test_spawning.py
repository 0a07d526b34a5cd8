"""A spawn under or inside the ground is moved onto it, and further cars line up behind it."""

import math
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from carsim import Controls, Drive, Simulation, Start
from carsim.errors import CarsimWarning
from carsim.play.drive_session import DriveSession
from carsim.play.notices import Notices
from carsim.world.gym_file import built_in_gyms
from tests.sim.sizes import SIZES, box, gym_of, plane, use_sizes

pytestmark = pytest.mark.filterwarnings("error::carsim.errors.CarsimWarning")

SPAWN = '[[spawn]]\nname = "pit"\n'
BURIED = {
    "under a track": ([plane(5)], 5),
    "far under it": ([plane(900)], 900),
    "just under it": ([plane(0.6)], 0.6),
    "under a slab": ([box(0, 0, 6, 90, 90, 1)], 6.5),
    "under two floors": ([plane(5), plane(12)], 5),
    "in a box": ([plane(), box(0, 0, 4, 90, 90, 8)], 8),
    "in a stack": ([plane(), box(0, 0, 3, 90, 90, 6), box(0, 0, 9, 60, 60, 6)], 12),
    "in nested boxes": ([box(0, 0, 0, 40, 40, 10), box(0, 0, 0, 90, 90, 30)], 15),
    "in a hill": ([plane(), '[[piece]]\ntype = "hill"\nsize = [400, 400, 6]\n'], 6),
}


def settled(sim):
    for _ in range(60):
        sim.step()
    assert (sim.state.grounded, sim.state.resets, sim.state.speed_mps < 0.2) == (4, 0, True)
    return sim.cars["wheels"]["point"][0, :, 2].mean()


@pytest.mark.parametrize("case", BURIED)
@pytest.mark.parametrize("name", SIZES)
def test_a_buried_spawn_is_moved_up_with_a_note_if_it_was_given(tmp_path, monkeypatch, name, case):
    use_sizes(monkeypatch, name)
    tables, top_m = BURIED[case]
    with Simulation(gym_of(tmp_path, *tables)) as sim:
        assert settled(sim) == approx(top_m, abs=0.05)
    note = rf'lot.toml: spawn "pit" at \[0, 0, 0\] .* starts at \[0, 0, {top_m}\]'
    with pytest.warns(CarsimWarning, match=note):
        sim = Simulation(gym_of(tmp_path, *tables, SPAWN))
    with sim:
        assert settled(sim) == approx(top_m, abs=0.05)
        sim.put_back()
        assert sim.cars["wheels"]["point"][0, 0, 2] == approx(top_m, abs=0.05)


@pytest.mark.parametrize("name", SIZES)
def test_tunnels_bridges_and_storeys_keep_their_spawns_and_grids(tmp_path, monkeypatch, name):
    use_sizes(monkeypatch, name)
    roof_m, wide = max(1.6 * SIZES[name].height_m, 0.5), 3 * SIZES[name].width_m
    bridge = box(0, 0, roof_m + 0.5, 300, 30, 1)
    walls = [box(0, side * wide, roof_m / 2, 300, 0.2, roof_m) for side in (1, -1)]
    ends = [box(side * 100, 0, roof_m / 2, 1, 30, roof_m) for side in (1, -1)]
    storeys = [plane(floor * roof_m) for floor in (-1, 1, 2)]
    for tables in ([bridge], [bridge, *walls], [bridge, *walls, *ends], storeys):
        with Simulation(gym_of(tmp_path, plane(), *tables, SPAWN), cars=5) as sim:
            assert settled(sim) == approx(0, abs=1e-6)
            assert sim.cars["position"][0, :2] == approx((0, 0), abs=0.01)
            assert (sim.cars["position"][:, 2] < roof_m / 2).all()


def test_a_bent_tunnel_of_one_sheet_that_faces_outward_keeps_its_spawn(tmp_path):
    turns, arch = np.linspace(-1.5, 1.5, 25)[:, None], np.linspace(0, math.pi, 7)
    radii = 40 + 4 * np.cos(arch)
    corners = np.stack(
        np.broadcast_arrays(radii * np.sin(turns), 40 - radii * np.cos(turns), 4 * np.sin(arch)), -1
    )
    lines = [f"v {x} {y} {z}" for x, y, z in corners.reshape(-1, 3)]
    lines += [f"f {n} {n + 7} {n + 8} {n + 1}" for n in range(1, 24 * 7) if n % 7]
    (tmp_path / "arch.obj").write_text("\n".join(lines))
    mesh = '[[piece]]\ntype = "mesh"\nfile = "arch.obj"\nup = "z"\n'
    with Simulation(gym_of(tmp_path, plane(), mesh, SPAWN)) as sim:
        assert sim._terrain.exits((0.0, 0.0, 1.0), (1.0, 0.01, 0.0)) == 1
        assert settled(sim) == approx(0, abs=1e-6)


def test_a_spawn_in_the_air_drops_even_under_a_roof(tmp_path):
    gym = gym_of(tmp_path, plane(-20), plane(5), SPAWN)
    with Simulation(gym) as sim:
        assert (sim.state.z_m, sim.state.grounded) == (approx(0.5, abs=0.1), 0)


@pytest.mark.parametrize("x_m", [0.3, 1.5])
def test_a_spawn_with_a_pole_or_a_low_roof_through_the_car_is_moved(tmp_path, x_m):
    for piece in (box(x_m, 0.2, 2, 0.05, 0.05, 4), box(x_m + 10, 0, 1.1, 20, 20, 0.1)):
        with pytest.warns(CarsimWarning, match="pit"):
            sim = Simulation(gym_of(tmp_path, plane(), piece, SPAWN))
        with sim:
            assert settled(sim) == approx(0, abs=1e-6) and sim.cars["impacts_mps"][0] == 0


def test_an_exact_start_stays_exact(tmp_path):
    with Simulation(gym_of(tmp_path, plane(5), SPAWN), start=Start(at=(1, 2, 3))) as sim:
        assert sim.cars["position"][0].tolist() == [1, 2, 3]


@pytest.mark.parametrize("gym", built_in_gyms())
def test_no_built_in_spawn_is_moved(gym):
    with Simulation(gym) as sim:
        for spawn in sim.gym.spawns:
            sim.restart(Start(spawn.name))
            assert math.dist(sim.cars["position"][0], spawn.position) < 0.7


def test_the_note_reaches_the_terminal_once_and_the_window(tmp_path):
    gym = gym_of(tmp_path, plane(5), SPAWN, '[[spawn]]\nname = "top"\nposition = [30, 0, 5]\n')
    command = [sys.executable, "-m", "carsim", "run", gym.files[0], "--seconds", "0.1"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert said.count('warning: lot.toml: spawn "pit"') == 1 and ".py" not in said
    with pytest.warns(CarsimWarning), Simulation(gym) as sim:
        session = DriveSession(Drive(sim), {}, notices := Notices())
        for expected in (True, False):
            session.advance(0.0, lambda _: Controls())
            assert any('"pit"' in text for text in notices.problems.values()) == expected
            session.commands["next_spawn"]()
        session.close()


@pytest.mark.parametrize("gym", ["flat", "road"])
@pytest.mark.parametrize("names", [("toy",), ("standard",), ("bus",), ("toy", "bus", "standard")])
def test_the_grid_is_spaced_for_the_largest_car(monkeypatch, gym, names):
    use_sizes(monkeypatch, *names)
    largest = max((SIZES[name] for name in names), key=lambda size: size.length_m)
    row_m, column_m = 7 * largest.length_m / 4.2, 3.5 * largest.width_m / 1.8
    with Simulation(gym, cars=5) as sim:
        expected = [
            (0, 0),
            *((-row * row_m, side * column_m) for row in (1, 2) for side in (0.5, -0.5)),
        ]
        assert sim.cars["position"][:, :2] == approx(np.array(expected), abs=1e-3)
        settled(sim)
        assert (sim.cars["grounded"] == 4).all() and not sim.cars["impacts_mps"].any()


def test_the_grid_leaves_out_places_with_a_pole_or_a_prop(tmp_path):
    pole, crate = box(-6, 1.6, 2, 0.05, 0.05, 4), box(-7, -1.75, 0.5, 1, 1, 1, "prop")
    with Simulation(gym_of(tmp_path, plane(), pole, crate + "mass_kg = 20\n"), cars=3) as sim:
        assert sim.cars["position"][1:, 0] == approx([-14, -14])

"""The cameras behind a car that the simulation really drives."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from carsim import Controls, Simulation
from carsim.render.camera import Camera, CameraSettings
from carsim.sim.start import Start
from tests.render.scenes import pixel_of

GYMS = {
    "loop": ('type = "loop"\nradius_m = 10\nwidth_m = 10', 32),
    "quarterpipe": ('type = "quarterpipe"\nradius_m = 12\nwidth_m = 40', 14),
}


@pytest.fixture
def film(request, tmp_path_factory):
    """Each frame's view, the car's position, and whether anything stood between the two."""
    return _filmed(request.param, tmp_path_factory.getbasetemp() / f"filmed-{request.param}.toml")


@cache
def _filmed(name, gym):
    piece, speed_mps = GYMS[name]
    gym.write_text(
        f'[[piece]]\ntype = "plane"\nsize = [900, 900]\n[[piece]]\nposition = [15, 0, 0]\n{piece}'
    )
    camera, frames = Camera(), []
    with Simulation(gym, start=Start(velocity=(speed_mps, 0, 0))) as sim:
        for _ in range(420):
            for _ in range(2):
                sim.step(Controls(throttle=float(name == "loop")))
            centre = sim.cars["position"][0].copy()
            view = camera.follow(sim.cars[0], 1 / 60, CameraSettings(shake=0), sim.ray, sim.tune)
            reach_m = np.linalg.norm(view.eye - centre)
            hit = sim.ray(tuple(centre), tuple((view.eye - centre) / reach_m), reach_m + 0.3)
            frames.append((view, centre, hit is not None))
    return frames


@pytest.mark.parametrize("film", GYMS, indirect=True)
def test_the_car_stays_in_clear_view_and_the_camera_never_jumps(film):
    assert max(centre[2] for _, centre, _ in film) > 6
    for view, centre, hidden in film:
        column, row = pixel_of(view, centre, 100, 100)
        assert 40 < column < 60 and 40 < row < 80 and not hidden
    for (before, start, _), (after, end, _) in pairwise(film):
        assert np.linalg.norm((after.eye - end) - (before.eye - start)) < 0.6
        assert np.linalg.norm(after.up - before.up) < np.radians(6)


@pytest.mark.parametrize("speed_mps", [15, 25, 45])
def test_the_horizon_and_the_car_stay_in_the_picture_through_a_long_jump(speed_mps):
    camera = Camera()
    with Simulation("playground", start=Start(velocity=(speed_mps, 0, 0))) as sim:
        car, longest_m = sim.cars[0], 0.0
        for _ in range(210):
            for _ in range(4):
                sim.step(Controls(throttle=1.0))
            view = camera.follow(car, 1 / 30, CameraSettings(), sim.ray, sim.tune)
            assert pixel_of(view, view.eye + view.forward * (1, 1, 0), 100, 100)[1] > 5
            assert pixel_of(view, car["position"], 100, 100)[1] < 75
            longest_m = max(longest_m, car["jump_m"])
    assert longest_m > 50


@pytest.mark.parametrize("film", ["loop"], indirect=True)
def test_the_view_turns_over_with_a_loop_and_comes_out_level(film):
    assert min(view.up[2] for view, _, _ in film) < -0.9
    assert max(abs(view.right[2]) for view, _, _ in film) < 0.3
    assert film[-1][0].up[2] > 0.9


@pytest.mark.parametrize("film", ["quarterpipe"], indirect=True)
def test_the_view_turns_round_only_at_the_foot_of_a_wall(film):
    assert all(view.right[1] < -0.9 for view, centre, _ in film if centre[2] > 4)
    assert film[-1][0].forward[0] < -0.9

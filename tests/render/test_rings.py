from dataclasses import replace

import numpy as np

from carsim import Controls, Simulation
from carsim.render.camera import Camera, CameraSettings
from carsim.render.offscreen import Offscreen
from carsim.render.scene import Scene
from carsim.render.view import View
from carsim.world.gym_file import load_gym
from tests.render.scenes import pixel_of

SIZE = (320, 180)


def test_the_next_ring_is_gold_and_turns_green_when_it_is_reached():
    gym = replace(load_gym("air"), checkpoints=((20, 0, 60), (50, 0, 75), (80, 0, 60)))
    view = View.looking(np.array([-5.0, 0, 64]), np.array([20.0, 0, 64]))

    def tops():
        scene.draw(offscreen.framebuffer, view, sim.cars, sim.tune)
        picture = offscreen.pixels().astype(int)
        places = [pixel_of(view, np.add(ring, (0, 0, 6)), *SIZE) for ring in gym.checkpoints[:2]]
        return [picture[int(row), int(column)] for column, row in places]

    def is_gold(color):
        return color[0] > color[1] > color[2] + 80

    with Offscreen(*SIZE) as offscreen, Simulation(gym) as sim:
        scene = Scene(offscreen.ctx)
        scene.load(gym)
        assert [is_gold(color) for color in tops()] == [True, False]
        while not sim.state.checkpoints:
            sim.step()
        first, second = tops()
        scene.release()
    assert is_gold(second)
    assert first[1] > first[0] + 80


def test_in_flight_the_chase_camera_looks_along_a_climb():
    camera = Camera()
    with Simulation("air") as sim:
        for tick in range(300):
            sim.step(Controls(air_pitch=-1.0 if tick < 90 else 0.0))
            view = camera.follow(sim.cars[0], 1 / 120, CameraSettings(), sim.ray, sim.tune)
        assert sim.state.pitch_deg < -20
        _, row = pixel_of(view, sim.cars[0]["position"] + 2 * sim.cars[0]["velocity"], *SIZE)
    assert 0.15 < row / SIZE[1] < 0.5

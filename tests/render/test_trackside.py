import numpy as np
import pytest

from carsim import Simulation
from carsim.render.trackside import choose_stand, trackside_view
from carsim.world.gym import Gym, Piece
from carsim.world.meshes import moved
from carsim.world.shapes import box
from tests.render.scenes import HEIGHT, WIDTH, pixel_of, plane, posed

PATH = np.linspace((-30, 0, 0.5), (30, 0, 0.5), 7)
NOSE = np.array([1.0, 0.0, 0.0])


@pytest.mark.parametrize("side", [-1, 1])
def test_the_stand_takes_the_side_asked_for_unless_a_wall_hides_the_car(side):
    wall = Piece("box", moved(box(200, 1, 30), (0, 4 * side, 15)))
    for pieces, wanted in (((plane(400, 400),), side), ((plane(400, 400), wall), -side)):
        with Simulation(Gym("yard", pieces)) as sim:
            assert choose_stand(PATH, NOSE, side, sim.ray, 1.0)[1] * wanted > 5


def test_it_zooms_so_that_the_car_keeps_its_size_in_the_middle():
    for distance_m in (10, 30, 70):
        car = posed((0, distance_m, 0))[0]
        view = trackside_view(np.array([0.0, 0.0, 2.0]), car, 1.0)
        tail, nose = (pixel_of(view, car["position"] + x * NOSE, WIDTH, HEIGHT)[0] for x in (-2, 2))
        assert nose - tail == pytest.approx(0.53 * HEIGHT, rel=0.05)
        assert (nose + tail) / 2 == pytest.approx(WIDTH / 2)

import numpy as np

from carsim.car.tune import load_tune
from carsim.sim.tunes import TuneSet
from tests.render.scenes import TUNE, WIDTH, around, changed, looking, plane, posed

CARS = np.concatenate([posed((-3, 0, 0)), posed((3, 0, 0))])


def test_a_rival_hangs_on_its_own_suspension(renderer):
    renderer.load(plane(60, 60))
    view, long = looking((0, -9, 0.6), (0, 0, 0.3)), TUNE.changed({"suspension.travel_m": 0.6})
    short, both = (renderer.shot(view, CARS, TuneSet(TUNE, {1: own})) for own in (TUNE, long))
    moved = changed(short, both)
    assert moved[:, WIDTH // 2 :].sum() > 100 and not moved[:, : WIDTH // 2].any()


def test_a_rival_with_its_own_tune_has_its_presets_paint(renderer):
    renderer.load(plane(60, 60))
    view, stunt, door = looking((0, -9, 1.5), (0, 0, 0.3)), load_tune("stunt"), (3, -0.9, 0.7)
    as_player = around(renderer.shot(view, CARS[1:], stunt), view, door)
    as_rival = around(renderer.shot(view, CARS, TuneSet(TUNE, {1: stunt})), view, door)
    sharing = around(renderer.shot(view, CARS, stunt), view, door)
    assert np.abs(as_rival - as_player).max() < 10 < np.abs(sharing - as_player).max()

"""The trees beside the road don't hide the car from the chase camera."""

from dataclasses import replace

import numpy as np
import pytest

from carsim import Simulation
from carsim.car.tune import load_tune
from carsim.render.camera import Camera, CameraSettings
from carsim.world.road.land import land_of
from carsim.world.road.roadside import roadside_of
from tests.render.scenes import changed, posed, prop


@pytest.fixture(scope="module")
def sim():
    with Simulation("road") as opened:
        yield opened


def test_the_car_shows_through_a_crown(renderer, sim):
    def paint(cars):
        """How many pixels of it show: those that change with the livery."""
        view = Camera().follow(cars[0], 0.0, CameraSettings(), sim.ray, sim.tune)
        red, blue = (renderer.shot(view, cars, tune) for tune in tunes)
        return changed(red, blue, 40).sum()

    renderer.scene.load(sim.gym, sim.seed)
    lands = [land_of(sim.road, number) for number in (0, 1)]
    tunes = load_tune("arcade"), load_tune("realistic")
    in_the_open = paint(posed(sim.cars["position"][0]))
    for model in ("pine", "oak"):
        trees = np.vstack(
            [
                land.origin + group.places
                for land in lands
                for group in roadside_of(land)
                if group.model == model
            ]
        )
        assert len(trees) >= 3 and in_the_open > 500
        for tree in trees[:3]:
            for offset in ((2.0, 1.5, 0.5), (4.5, -1.5, 0.5)):
                assert paint(posed(tree + offset)) > 0.75 * in_the_open, model


def test_a_prop_on_the_road_casts_a_shadow_after_a_road_without_props(renderer, sim):
    view = Camera().follow(sim.cars[0], 0.0, CameraSettings(), sim.ray, sim.tune)
    renderer.scene.load(sim.gym, sim.seed)
    bare = renderer.shot(view)
    overhead = prop("box", tuple(np.add(sim.cars["position"][0], (-6, 8, 10))), 3.0)
    renderer.scene.load(replace(sim.gym, props=(overhead,)), sim.seed)
    assert (renderer.shot(view) < 0.7 * bare)[90:, :, 0].sum() > 300

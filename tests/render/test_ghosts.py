import numpy as np

from carsim.render.ghosts import GhostCar
from tests.render.scenes import NO_CARS, TUNE, around, changed, looking, pixel_of, plane, posed

SIDE = looking((0, 14, 2), (0, 0, 0.6), fov_deg=40)
ABOVE = looking((5, -1, 25), (5, 0, 0))
RED, GREEN = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)


def shot(renderer, view, ghosts, cars=NO_CARS):
    renderer.scene.draw(renderer.screen.framebuffer, view, cars, TUNE, ghosts=ghosts)
    return renderer.screen.pixels().astype(int)


def test_each_ghost_has_its_own_colour(renderer):
    ghosts = [GhostCar(posed((-4, 0, 0))[0], RED), GhostCar(posed((4, 0, 0))[0], GREEN)]
    picture = shot(renderer, SIDE, ghosts)
    red, green = (around(picture, SIDE, (x, 0.9, 0.55)) for x in (-4, 4))
    assert red[0] > red[1] + 50 and green[1] > green[0] + 50


def test_the_ground_shows_through_a_ghost(renderer):
    ghost, roofs = [GhostCar(posed((5, 0, 0))[0])], []
    for surface in (0, 2):
        renderer.load(plane(400, 400, surface=surface))
        roofs.append(around(shot(renderer, ABOVE, ghost), ABOVE, (5, 0, 1.2)))
    assert np.abs(roofs[0] - roofs[1]).max() > 30


def test_a_ghost_around_the_camera_hides_nothing(renderer):
    inside = looking((0, 0, 1.0), (10, 0, 0.5))
    assert not changed(renderer.shot(inside), shot(renderer, inside, [GhostCar(posed()[0])])).any()


def test_going_back_in_time_takes_up_the_marks_laid_since(renderer):
    bare = renderer.shot(ABOVE)
    for tick in range(11):
        renderer.scene.track(posed((tick, 0, 0), tick=tick, slip_mps=9.0), TUNE)
    renderer.scene.track(posed((4, 0, 0), tick=4), TUNE)
    marked = changed(bare, renderer.shot(ABOVE)).any(axis=0)
    early, late = (int(pixel_of(ABOVE, np.array((x, 0.0, 0.0)), 320, 180)[0]) for x in (2, 9))
    assert marked[early] and not marked[late]

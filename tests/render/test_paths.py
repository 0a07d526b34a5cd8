import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carsim.collision.ground import Hit
from carsim.render.overview import Overview, Region
from carsim.render.paths import PathLine
from tests.render.scenes import HEIGHT, NO_CARS, TUNE, WIDTH, looking, pixel_of

MAGENTA = (1.0, 0.0, 1.0)


def painted(renderer, view, start, end):
    """How much of each pixel in the middle column the path has changed."""
    pictures = []
    for paths in ([], [PathLine(np.array([[start, end]], float), MAGENTA, 6 / HEIGHT)]):
        renderer.scene.draw(renderer.screen.framebuffer, view, NO_CARS, TUNE, paths=paths)
        pictures.append(renderer.screen.pixels()[:, WIDTH // 2, 1].astype(float))
    return 1 - pictures[1] / pictures[0]


@pytest.mark.parametrize("away_m", [5, 300])
def test_a_path_is_as_wide_on_screen_at_any_distance(renderer, away_m):
    view = looking((0, -away_m, 9), (0, 0, 9))
    assert painted(renderer, view, (-1, 0, 9), (1, 0, 9)).sum() == pytest.approx(5, abs=1)


def test_a_path_under_the_ground_shows_faintly(renderer):
    view = looking((0, -10, 9), (0, 0, -1))
    assert 0.2 < painted(renderer, view, (-3, 0, -1), (3, 0, -1)).max() < 0.4


@given(st.lists(st.tuples(*[st.floats(-200, 200)] * 3), min_size=2, max_size=9))
def test_the_overview_holds_every_point_in_the_free_window(points):
    points = np.array(points)
    view = Overview(points, 20, lambda *_: None, 1.0).view(16 / 9, Region(0.3, 0.2, 1, 0.8), 0)
    for point in points:
        x, y = pixel_of(view, point, 1600, 900)
        assert 480 < x < 1600 and 180 < y < 720


@pytest.mark.parametrize("wall_side", [-1, 1])
def test_the_overview_takes_the_side_that_no_wall_hides(wall_side):
    def ray(_origin, direction, _length_m):
        return Hit._make([1.0] * len(Hit._fields)) if direction[1] * wall_side > 0 else None

    points = np.linspace((0, 0, 1), (60, 0, 1), 20)
    assert Overview(points, 20, ray, 1.0).view(1, Region(), 0).eye[1] * wall_side < 0

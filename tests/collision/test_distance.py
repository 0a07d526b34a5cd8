import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import lsq_linear

from carsim.car.model import build_model, model_at
from carsim.car.tune import load_tune
from carsim.collision.distance import hull_to_edge

points = st.tuples(*[st.integers(-30, 30).map(lambda tenths: tenths / 10)] * 3)


@given(points, points)
def test_the_way_from_an_edge_to_the_hull_is_the_shortest(start, end):
    hull = model_at(build_model(load_tune().values)).hull
    differences = np.concatenate([hull.spheres["centre"] - point for point in (start, end)])
    # The nearest mix of the differences whose weights add up to 1.
    rows = np.vstack([differences.T, np.full(24, 1e4)])
    weights = lsq_linear(rows, [0, 0, 0, 1e4], (0, np.inf), method="bvls", tol=1e-14).x
    _, way = hull_to_edge(hull, start, end)
    assert np.allclose(way, weights @ differences, atol=1e-4)

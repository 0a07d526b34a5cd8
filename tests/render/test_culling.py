"""Only what is in view is drawn."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim.render.clusters import SIZE, Clusters, spatial_order
from carsim.render.view import View
from carsim.world.gym import Piece
from carsim.world.gym_file import load_gym
from carsim.world.meshes import points, sheet
from tests.render.scenes import looking


def test_leaving_out_what_is_out_of_view_changes_no_pixel(renderer, monkeypatch):
    renderer.scene.load(load_gym("halfpipe"))
    views = looking((-7, 2, 3), (0, 0, 0.5)), looking((30, 40, 25), (0, 0, 0))
    culled = [(renderer.shot(view), renderer.scene.triangles_drawn) for view in views]
    monkeypatch.setattr(View, "inward", lambda view, aspect: np.zeros((4, 3)))
    for view, (picture, drawn) in zip(views, culled, strict=True):
        assert np.array_equal(picture, renderer.shot(view))
        assert drawn < renderer.scene.triangles_drawn


def test_a_mesh_whose_triangles_are_in_no_order_is_culled_too(renderer):
    x, y = np.mgrid[-50:51, -50:51]
    mesh = sheet(points(x, y, 0), np.array([0, 0, 1.0]))
    np.random.default_rng(0).shuffle(mesh.faces)
    renderer.load(Piece("mesh", mesh))
    renderer.shot(looking((0, 0, 10), (0.01, 0, 0)))  # which shows 9 by 17 m of it
    assert 300 < renderer.scene.triangles_drawn < 1000


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=150), st.integers(0, 99))
def test_clusters_keep_each_triangle_in_view_with_its_own_call(calls, seed):
    random, calls = np.random.default_rng(seed), np.array(calls)
    corners = random.normal(size=(3 * len(calls), 3)).cumsum(axis=0).astype(np.float32)
    eye = random.normal(size=3)
    inward = looking(eye, random.normal(size=3)).inward(1.5)
    order = spatial_order(corners[::3].T, calls)
    clusters = Clusters(corners, np.arange(len(corners)).reshape(-1, 3)[order], calls[order])
    seen = clusters.within(eye, inward)
    in_view = np.flatnonzero(((corners - eye) @ inward.T > 0).all(axis=1))
    assert set(in_view) <= set(clusters.indices[seen].flat)
    assert (calls[clusters.indices // 3] == clusters.calls[:, None]).all()
    assert len(clusters.calls) < len(calls) / SIZE + 4

"""Only what is in view is drawn."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carsim.meshes.parts import Material, TextureImage
from carsim.render import ground_block
from carsim.render.clusters import SIZE, Clusters, spatial_order
from carsim.render.view import View
from carsim.world import shapes
from carsim.world.gym import Appearance, Piece
from carsim.world.gym_file import load_gym
from carsim.world.meshes import faceted, joined, moved, points, sheet
from tests.render.scenes import changed, looking, plane


def test_leaving_out_what_is_out_of_view_changes_no_pixel(renderer, monkeypatch):
    renderer.scene.load(load_gym("halfpipe"))
    views = looking((-7, 2, 3), (0, 0, 0.5)), looking((30, 40, 25), (0, 0, 0))
    culled = [(renderer.shot(view), renderer.scene.triangles_drawn) for view in views]
    monkeypatch.setattr(View, "inward", lambda view, aspect: np.zeros((4, 3)))
    for view, (picture, drawn) in zip(views, culled, strict=True):
        assert np.array_equal(picture, renderer.shot(view))
        assert drawn < renderer.scene.triangles_drawn


def test_a_mesh_whose_triangles_are_in_no_order_is_culled_too(renderer):
    x, y = np.mgrid[-30:31, -30:31]
    mesh = sheet(points(x, y, 0), np.array([0, 0, 1.0]))
    np.random.default_rng(0).shuffle(mesh.faces)
    renderer.load(Piece("mesh", mesh))
    renderer.shot(looking((0, 0, 10), (0.01, 0, 0)))  # which shows 9 by 17 m of it
    assert 300 < renderer.scene.triangles_drawn < 1000


def clutter(random):
    """Hills with lines on them, houses, and shards of every kind of material and of every size."""
    x, y = 3.0 * np.mgrid[-25:26, -25:26]
    hills = sheet(points(x, y, 3 * np.sin(x / 9) * np.cos(y / 13)), np.array([0, 0, 1.0]))
    # They lie a little under the ground, and show from afar only because of their layers.
    sunk = [moved(replace(hills, faces=hills.faces[n::40]), (0, 0, -0.02)) for n in range(12)]
    lines = [Piece("mesh", mesh, color=(1, n / 12, 1)) for n, mesh in enumerate(sunk)]
    places = random.uniform(-70, 70, (40, 3)) * (1, 1, 0)
    houses = joined([moved(shapes.box(*random.uniform(1, 14, 3)), place) for place in places])
    pieces = [Piece("mesh", hills), *lines, Piece("box", houses, 1)]
    texture = TextureImage(random.integers(0, 256, (4, 4, 4), np.uint8))
    for traits in ({}, {"one_sided": True}, {"alpha_cutoff": 0.5}, {"blended": True}):
        shards = random.normal(size=(400, 3, 3)) * random.lognormal(-0.5, 1, (400, 1, 1))
        mesh = faceted(shards + random.uniform(-70, 70, (400, 1, 3)) * (1, 1, 0.1))
        material = Material("", (*random.random(3), 1), texture, **traits)
        look = Appearance(material, uvs=random.random((1200, 2)))
        pieces.append(Piece("mesh", replace(mesh, appearance=look)))
    return pieces


@pytest.mark.parametrize("away_m", [0, 1900])
def test_the_sieve_drops_most_triangles_and_changes_no_pixel(renderer, monkeypatch, away_m):
    random, away = np.random.default_rng(away_m), np.array([away_m, 0, 0])
    pieces = [replace(piece, mesh=moved(piece.mesh, away)) for piece in clutter(random)]
    views = [
        View.looking(away + eye, away, np.array([*random.normal(0, 0.5, 2), 1]))
        for eye in random.uniform((-90, -90, 2), (90, 90, 9), (5, 3))
    ]
    pictures, drawn = [], []
    for limit in (0, np.inf):
        monkeypatch.setattr(ground_block, "SIFTED_ABOVE", limit)
        renderer.load(*pieces, plane(1, 1, -away))
        for view in views:
            pictures.append(renderer.shot(view))
            drawn.append(renderer.scene.triangles_drawn)
    assert not changed(*np.split(np.array(pictures), 2), by=1).any()
    assert sum(drawn[:5]) < 0.4 * sum(drawn[5:])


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

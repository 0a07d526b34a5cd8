"""Pieces and props that look as their mesh file says."""

from dataclasses import replace

import numpy as np
import pytest

from carsim.render.palette import SUN
from carsim.render.surface_map import surface_legend
from carsim.world import shapes
from carsim.world.gym import Gym, Piece
from carsim.world.meshes import turned
from carsim.world.surfaces import BUILT_IN_SURFACES, Surface
from tests.render.scenes import around, changed, dressed, image, looking, plane, posed, prop

RED, GREEN, BLUE, GREY = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (128, 128, 128, 255)
CLEAR = (255, 0, 255, 0)
ABOVE = looking((-0.5, 0, 14), (0, 0, 0))
QUARTERS = ((-2, -2, 0), (2, -2, 0), (-2, 2, 0), (2, 2, 0))


def part(size=8, at=(0, 0, 0), solid=True, **look):
    return Piece("mesh", dressed(plane(size, size, at).mesh, **look), solid=solid)


def colors_at(renderer, places, view=ABOVE):
    picture = renderer.shot(view)
    return np.array([around(picture, view, place, reach=2) for place in places])


def strongest(renderer, places, view=ABOVE):
    return colors_at(renderer, places, view).argmax(axis=1).tolist()


def test_a_base_colour_is_linear_and_comes_out_as_the_same_paint_would(renderer):
    renderer.load(part(color=(0.214, 0.033, 0.604, 1)))
    assert colors_at(renderer, QUARTERS).mean(axis=0) == pytest.approx((138, 54, 209), abs=7)


def test_a_texture_lies_as_its_coordinates_say_and_the_base_colour_multiplies_it(renderer):
    texture = image((RED, GREEN), (BLUE, GREY))
    renderer.load(part(texture=texture))
    plain = colors_at(renderer, QUARTERS)
    assert plain[:3].argmax(axis=1).tolist() == [0, 1, 2]
    assert plain[3] == pytest.approx((139, 134, 133), abs=5)
    renderer.load(part(texture=texture, color=(0.214, 1, 1, 1)))
    assert colors_at(renderer, QUARTERS)[3] == pytest.approx(plain[3] * (0.5, 1, 1), abs=3)


@pytest.mark.parametrize(("repeat", "channels"), [(True, [0, 1, 0, 1]), (False, [0, 1, 1, 1])])
def test_a_texture_repeats_or_keeps_its_edge(renderer, repeat, channels):
    renderer.load(part(texture=image((RED, GREEN), repeat=repeat), tiles=2))
    assert strongest(renderer, [(x, 0, 0) for x in (-3, -1, 1, 3)]) == channels


def test_a_palette_is_enlarged_without_blending(renderer):
    greens = []
    for smooth in (False, True):
        renderer.load(part(texture=image((RED, GREEN), size=1, smooth=smooth)))
        greens.append(colors_at(renderer, [(-0.6, 0, 0)])[0, 1])
    assert greens[0] < 10 < 60 < greens[1]


def test_a_texture_stays_in_place_on_a_triangle_so_large_that_it_is_split(renderer):
    renderer.load(part(8000, texture=image((RED, GREEN), (BLUE, GREY), size=64), tiles=1000))
    assert strongest(renderer, [(2, 2, 0), (-2, 2, 0), (2, -2, 0)]) == [0, 1, 2]


def test_vertex_colours_blend_across_a_triangle(renderer):
    east = plane(8, 8).mesh.vertices[:, :1] > 0
    renderer.load(part(colors=np.where(east, (1, 0, 0, 1), (0, 0, 1, 1))))
    west, middle, east = colors_at(renderer, [(x, 0, 0) for x in (-3.5, 0, 3.5)])
    assert west[2] > 220 > 50 > west[0] and east[0] > 220 > 50 > east[2]
    assert middle[0] == pytest.approx(middle[2], abs=20)


def test_light_follows_the_stored_normals_unless_the_material_is_unlit(renderer):
    def red(normal, **material):
        normals = np.tile(normal, (len(plane(8, 8).mesh.vertices), 1))
        renderer.load(part(texture=image((GREY,)), normals=normals, **material))
        return colors_at(renderer, QUARTERS)[:, 0].mean()

    away = np.array([0.56, -0.54, 0.63])
    assert red(SUN) > 1.6 * red(away)
    assert red(away, unlit=True) == pytest.approx(128, abs=4)


def test_a_pieces_own_colour_wins_and_a_material_without_colour_shows_the_surface(renderer):
    for mesh, color in (
        (part(texture=image((RED,))).mesh, (0.1, 0.9, 0.1)),
        (part(color=None).mesh, None),
    ):
        renderer.load(plane(8, 8, surface=1, color=color))
        expected = renderer.shot(ABOVE)
        renderer.load(Piece("mesh", mesh, 1, color=color))
        assert np.array_equal(renderer.shot(ABOVE), expected)


def test_a_collision_mesh_is_neither_drawn_nor_casts_a_shadow(renderer):
    renderer.load(plane(50, 50))
    bare = renderer.shot(ABOVE)
    renderer.load(plane(50, 50), plane(4, 4, (0, 0, 2), color=(1, 0, 0), visible=False))
    assert np.array_equal(renderer.shot(ABOVE), bare)


@pytest.mark.parametrize("material", [{"alpha_cutoff": 0.5}, {"blended": True}])
@pytest.mark.parametrize("loose", [False, True])
def test_a_cut_out_has_holes_in_itself_and_in_its_shadow(renderer, material, loose):
    view, ground = looking((2, -2, 22), (2, -1.9, 0)), plane(90, 90, color=(0.7, 0.7, 0.7))
    renderer.load(ground)
    bare = renderer.shot(view)
    look, height_m = {"texture": image((GREEN, CLEAR)), **material}, 5
    if loose:
        sheet = replace(prop("mesh", (0, 0, height_m)), mesh=dressed(plane(4, 4).mesh, **look))
        renderer.load(ground, props=(sheet,))
    else:
        renderer.load(ground, part(4, (0, 0, height_m), **look))
    picture = renderer.shot(view)
    leaf, hole = np.array([(-1, 0, height_m), (1, 0, height_m)])
    assert around(picture, view, leaf)[1] > 200 > 30 > around(picture, view, leaf)[0]
    assert not around(changed(bare, picture), view, hole)
    shaded, lit = (
        around(picture / bare, view, place - SUN * height_m / SUN[2])[0] for place in (leaf, hole)
    )
    assert shaded < 0.65 and lit > 0.97
    assert (picture[..., 2] - picture[..., 1]).max() < 60  # no fringe of the unseen texels' colour


def test_an_opaque_material_takes_no_notice_of_alpha(renderer):
    renderer.load(part(texture=image((CLEAR,)), color=(1, 1, 1, 0)))
    assert colors_at(renderer, QUARTERS[:1])[0] == pytest.approx((255, 0, 255), abs=6)


def test_the_back_of_a_one_sided_material_is_left_out_unless_it_is_a_lone_sheet(renderer):
    room = replace(box := shapes.box(6, 6, 6), faces=box.faces[:, ::-1])
    floor = plane(8, 8).mesh
    shown = []
    for mesh in (room, replace(floor, faces=floor.faces[:, ::-1])):
        colors = np.where(mesh.vertices[:, 2:] >= 0, (1, 0, 0, 1), (0, 0, 1, 1))
        for one_sided in (False, True):
            renderer.load(Piece("mesh", dressed(mesh, colors=colors, one_sided=one_sided)))
            red, green, blue = colors_at(renderer, [(0, 0, 0)])[0]
            shown.append("red" if red > green + 60 else "blue" if blue > red + 60 else "sky")
    assert shown == ["red", "blue", "red", "red"]


def test_a_far_fence_does_not_vanish(renderer):
    bars = image((GREEN, CLEAR, CLEAR) * 10 + (GREEN, CLEAR), size=4)
    renderer.load(part(texture=bars, alpha_cutoff=0.5, tiles=40), plane(90, 90, (0, 0, -1)))
    assert colors_at(renderer, QUARTERS)[:, 1].min() > 200


def test_glass_tints_what_is_behind_it_and_the_nearer_pane_counts_most(renderer):
    red, blue = (
        part(at=(0, 0, z), color=(*rgb, 0.4), blended=True, unlit=True)
        for z, rgb in ((2, (1, 0, 0)), (1, (0, 0, 1)))
    )
    for panes in ((red, blue), (blue, red)):
        renderer.load(part(50, color=(0, 1, 0, 1), unlit=True), *panes)
        assert colors_at(renderer, [(0, 0, 0)])[0] == pytest.approx((102, 92, 61), abs=6)


@pytest.mark.parametrize("height_m", [1.5, 40])
def test_a_road_shows_on_a_lawn_in_its_plane_and_a_line_just_above_them_on_both(renderer, height_m):
    lawn, road = part(400, color=(0, 1, 0, 1)), part(300, color=(1, 0, 0, 1))
    others = [part(350 - n, color=(0, 1, n / 99, 1)) for n in range(6)]
    line = part(60, (90, 0, 0.004), color=(0, 0, 1, 1))
    view = looking((0, 0, height_m), (90, 0, 0), fov_deg=20)
    renderer.load(road, line)
    expected = renderer.shot(view)
    renderer.load(line, lawn, *others, road)
    covered = expected[..., 1] < 60
    assert (expected[covered].argmax(axis=1) == 2).sum() > 500
    assert changed(expected, renderer.shot(view))[covered].mean() < 0.002


@pytest.mark.parametrize("paint", [None, (0, 1, 0)])
def test_scenery_that_is_not_solid_opens_where_it_would_hide_the_car(renderer, paint):
    view, shares = looking((-7, 0, 2.5), (0, 0, 0.8)), []
    hedge = turned(dressed(plane(8, 30).mesh, color=(0, 1, 0, 1)), (0, 90, 0))
    for x_m in (-3, 5):
        standing = replace(hedge, vertices=hedge.vertices + np.array([x_m, 0, 0]))
        renderer.load(plane(90, 90), Piece("mesh", standing, color=paint, solid=False))
        picture = renderer.shot(view, posed())
        green = picture[..., 1] > picture[..., 0] + 80
        assert green[60, 5]
        shares.append(green[50:65, 150:170].mean())
    assert shares == [0, 1]


def test_a_mesh_prop_has_its_texture(renderer):
    crate = prop("mesh", (0, 0, 0), size=6)
    crate = replace(crate, mesh=dressed(crate.mesh, texture=image((RED, BLUE))))
    renderer.load(props=(crate, prop("ball", (0, 6, 0))))
    assert strongest(renderer, [(-1.5, 0, 3), (1.5, 0, 3)]) == [0, 2]


def test_by_surface_what_is_solid_has_the_legends_colours_and_the_rest_is_gone(renderer):
    surfaces = (*BUILT_IN_SURFACES, Surface("mud", "dirt"), Surface("bog", "dirt"))
    numbers = [surfaces.index(each) for each in surfaces if each.name in "boost grass mud bog"]
    pieces = [
        replace(part(4, at, texture=image((GREY,))), surface=number, visible=number % 2 == 0)
        for at, number in zip(QUARTERS, numbers, strict=True)
    ]
    gym = Gym("", (*pieces, part(9, (0, 0, 1), solid=False)), surfaces=surfaces)
    renderer.scene.load(gym)
    usual, renderer.scene.by_surface = renderer.shot(ABOVE), True
    shown, renderer.scene.by_surface = colors_at(renderer, QUARTERS), False
    legend = surface_legend(gym)
    assert list(legend) == ["boost", "grass", "mud", "bog"] and len(set(legend.values())) == 4
    assert shown == pytest.approx(255 * np.array(list(legend.values())), abs=32)
    assert np.array_equal(renderer.shot(ABOVE), usual)

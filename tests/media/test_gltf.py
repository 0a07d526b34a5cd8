"""Cars, gyms and runs as glTF. tests/engines/ gives such files to Khronos's validator."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from carsim import Controls, Simulation, Start
from carsim.car.tune import load_tune
from carsim.errors import DeviceError, InputError
from carsim.media.clip import Clip
from carsim.media.gltf import animation, baking
from carsim.media.gltf.animation import plan_animation, write_animation
from carsim.media.gltf.car import WHEEL_NODES, car_glb
from carsim.media.gltf.document import linear
from carsim.media.gltf.ground import split_far_from
from carsim.media.gltf.gym import gym_files
from carsim.meshes.parts import WHITE, Material, TextureImage
from carsim.play.drive import Drive
from carsim.play.playback import Playback
from carsim.units import TICK_HZ
from carsim.world import shapes
from carsim.world.gym import Appearance, Gym, Mesh, Piece
from carsim.world.gym_file import load_gym
from carsim.world.meshes import doubled_areas, moved
from tests.media.glb import Glb

pytestmark = pytest.mark.filterwarnings("ignore:.*spawn .box.")

Y_UP = [1, 2, 0]
GYM = """
spawn = [{ name = "<b>", position = [0, 0, 0] }, { name = "box", position = [-30, 5, 0], yaw_deg = 90 }]
piece = [
    { type = "plane", size = [4000, 4000] },
    { type = "plane", size = [10, 10], position = [0, 40, 0], surface = "ice" },
    { type = "box", size = [20, 20, 6], position = [-30, 5, 0] },
    { type = "box", size = [1, 1, 90], position = [90, 90, 0], solid = false },
]
prop = [
    { type = "box", position = [6, 0, 0.5], mass_kg = 20 },
    { type = "ball", position = [0, -50, 2], radius_m = 2, mass_kg = 7, asleep = true },
]
"""  # noqa: E501


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    path = tmp_path_factory.mktemp("gltf") / "yard.toml"
    path.write_text(GYM)
    return load_gym(path)


def test_a_car_stands_on_its_wheels_with_its_nose_along_z_and_wears_its_livery():
    tune = load_tune().changed({"body.color": "#00ff00", "body.front_weight": 0.6})
    car = Glb(car_glb(tune))
    with Simulation("flat", tune) as sim:
        record = sim.cars[0]
        contacts = (record["wheels"]["point"] - record["position"])[:, Y_UP]
    for name, contact in zip(WHEEL_NODES, contacts, strict=True):
        bottom = np.add(car.nodes[name]["translation"], (0, car.triangles(name)[..., 1].min(), 0))
        assert bottom == approx(contact, abs=0.002)
    assert contacts[0, 0] > 0 and contacts[0, 2] > 0
    livery = car.primitives("body")[0]
    texture, uvs = car.texture(livery), car.corners(livery, "TEXCOORD_0").mean(axis=1)
    x, y = (uvs * texture.shape[1::-1]).astype(int).T
    colors, places = texture[y, x, :3].astype(int), car.corners(livery).mean(axis=1)
    assert (colors == (0, 255, 0)).all(axis=1).mean() > 0.3
    is_red = colors[:, 0] > colors[:, 1] + 80
    assert is_red.any() and places[is_red, 2].max() < -1.8


def test_without_opengl_a_car_has_plain_paint(monkeypatch):
    def refuse(*_):
        raise DeviceError("no OpenGL")

    monkeypatch.setattr(baking, "Offscreen", refuse)
    car = Glb(car_glb(load_tune().changed({"body.color": "#804020"})))
    paint = car.material(car.primitives("body")[0])["pbrMetallicRoughness"]["baseColorFactor"]
    assert "images" not in car.json and paint[:3] == approx(linear(np.array([128, 64, 32]) / 255))


def test_a_gym_keeps_its_surfaces_spawns_and_props(gym):
    files, notes = gym_files(gym, load_tune())
    seen, solid, facts = Glb(files["gym.glb"]), Glb(files["gym_collision.glb"]), files["gym.json"]
    facts = json.loads(facts)
    assert not notes
    assert seen.triangles("ground")[..., 1].max() >= 45
    assert solid.triangles("surface_0")[..., 1].max() < 7
    ice = solid.triangles("surface_2").reshape(-1, 3)
    assert facts["surfaces"][2]["name"] == solid.nodes["surface_2"]["extras"]["surface"] == "ice"
    assert (ice.min(axis=0), ice.max(axis=0)) == (approx([35, 0.001, -5]), approx([45, 0.001, 5]))
    first, on_box = facts["spawns"]
    roof_m = gym.pieces[2].mesh.vertices[:, 2].max()
    assert first["name"] == "<b>" and on_box["heading"] == approx([1, 0, 0], abs=1e-6)
    assert on_box["position"] == approx([5, roof_m, -30], abs=1e-3)
    ball = facts["props"][1]
    assert ball["position"] == seen.nodes[ball["node"]]["translation"] == approx([-50, 2, 0])
    assert (ball["mass_kg"], facts["shapes"][ball["shape"]]["radius_m"]) == (7, approx(2))


def test_a_level_keeps_its_texture_and_its_collision_mesh_is_not_drawn():
    pixels = np.random.default_rng(0).integers(0, 256, (4, 8, 4), np.uint8)
    plane = shapes.plane(40, 40)
    uvs = plane.vertices[:, :2].astype(np.float32)
    look = Appearance(Material("leaves", WHITE, TextureImage(pixels), 0.4), uvs=uvs)
    textured = Mesh(plane.vertices, plane.normals, plane.faces, look)
    hidden = Piece("mesh", moved(plane, (0, 0, -9)), visible=False)
    gym = Gym("level", (Piece("mesh", textured, solid=False), hidden))
    files, _ = gym_files(gym, load_tune())
    seen = Glb(files["gym.glb"])
    (drawn,) = seen.primitives("ground")
    assert (seen.texture(drawn) == pixels).all() and seen.material(drawn)["alphaCutoff"] == 0.4
    assert seen.corners(drawn, "TEXCOORD_0") == approx(seen.corners(drawn)[..., [2, 0]])
    assert Glb(files["gym_collision.glb"]).triangles("surface_0")[..., 1] == approx(-9)


@settings(max_examples=15)
@given(st.floats(1, 30_000), st.floats(1, 30_000), st.floats(-500, 500))
def test_splitting_keeps_the_area_and_the_facing_and_opens_no_crack(length_m, width_m, focus_m):
    mesh = split_far_from(shapes.plane(length_m, width_m), np.array([focus_m, 0.0, 0.0]))
    corners = mesh.vertices[mesh.faces]
    areas = doubled_areas(corners)[:, 2] / 2
    assert areas.min() > 0 and areas.sum() == approx(length_m * width_m)
    edges = {(*a, *b) for face in corners for a, b in zip(face, np.roll(face, -1, 0), strict=True)}
    outline = np.array([edge for edge in edges if edge[3:] + edge[:3] not in edges])
    outline_m = np.linalg.norm(outline[:, :3] - outline[:, 3:], axis=1).sum()
    assert outline_m == approx(2 * (length_m + width_m))


@pytest.fixture(scope="module")
def playback(gym, tmp_path_factory):
    """It hits the crate, restarts after a second, and changes gym after another half."""
    path = tmp_path_factory.mktemp("gltf") / "run.mcap"
    with (
        Simulation(gym, cars=2, start=Start(velocity=(12, 0, 0))) as sim,
        Drive(sim, record=path) as drive,
    ):
        for tick in range(2 * TICK_HZ + 1):
            if tick == TICK_HZ:
                sim.restart()
            if tick == 1.5 * TICK_HZ:
                sim.set_gym("flat")
            drive.tick(Controls(throttle=1, steer=-0.2))
    with Playback(path) as opened:
        yield opened


def test_an_animation_shows_cars_wheels_props_and_camera_where_the_run_had_them(playback, tmp_path):
    first, path = 12, tmp_path / "run.glb"
    write_animation(plan_animation(path), Clip(playback, first, playback.ticks))
    scene = Glb(path.read_bytes())
    for tick in (first, 61, 100, playback.ticks):
        seconds, cars = (tick - first) / TICK_HZ, playback.cars_at(tick)
        for name, car in zip(("car", "rival_1"), cars, strict=True):
            position, turn = scene.position(name, seconds), scene.rotation(name, seconds)
            assert position == approx(car["position"][Y_UP], abs=0.01)
            hub = turn.apply(scene.position(f"{name}_wheel_front_left", seconds)) + position
            assert hub - (0, 0.34, 0) == approx(car["wheels"]["point"][0, Y_UP], abs=0.03)
        wheel, record = scene.rotation("car_wheel_front_left", seconds), cars["wheels"][0, 0]
        axle, nose = wheel.apply([(1, 0, 0), (0, 0, 1)])
        assert np.degrees(-np.arcsin(axle[2])) == approx(record["steer_deg"], abs=0.3)
        assert nose[1] == approx(-np.sin(record["turn_rad"]), abs=0.02)
        sight = scene.position("car", seconds) - scene.position("camera", seconds)
        ahead, up = scene.rotation("camera", seconds).apply([(0, 0, -1), (0, 1, 0)])
        assert ahead @ sight > 0.9 * np.linalg.norm(sight) and up[1] > 0.9

    crate = playback.props_at(100)["position"][0, Y_UP]
    assert crate[2] > 8 and scene.position("prop_0", (100 - first) / TICK_HZ) == approx(crate)
    assert scene.keys("prop_1", "translation") is None
    restart_s = (TICK_HZ - first) / TICK_HZ
    assert (
        scene.position("car", restart_s - 0.005)[2] > 10 > 1 > scene.position("car", restart_s)[2]
    )
    for name, sizes in (("yard", [1, 0]), ("flat", [0, 1])):
        times, scales = scene.keys(name, "scale")
        assert times == approx([0, restart_s + 0.5]) and scales[:, 0].tolist() == sizes


def test_a_scene_past_a_limit_is_refused_and_the_earlier_file_stays(
    playback, tmp_path, monkeypatch
):
    (path := tmp_path / "run.glb").write_bytes(b"earlier")
    monkeypatch.setattr(animation, "MAX_POSES", 1000)
    with pytest.raises(InputError, match=r"at most 1,000 poses.*--from and --to"):
        write_animation(plan_animation(path), Clip(playback, 0, playback.ticks))
    assert path.read_bytes() == b"earlier"
    with pytest.raises(InputError, match=r"must end in \.glb"):
        plan_animation(tmp_path / "run.gltf")

import zipfile

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from trimesh.transformations import rotation_matrix

from carsim.meshes import archive
from carsim.meshes.model_file import ModelFile
from tests.meshes.models import HUBS, TO_GLTF, box, car, disc, nameless, save, save_textured

WHEEL_FACES = 64


@pytest.fixture
def read(tmp_path_factory):
    def read(parts, name="car.glb", reverse=False, **options):
        path = save(tmp_path_factory.mktemp("model") / name, parts, **options)
        return ModelFile(str(path), reverse).loaded.mesh

    return read


def measures(mesh):
    return [mesh.wheelbase, *mesh.tracks, *mesh.wheel_radii, *mesh.wheel_widths]


def faces(parts):
    return sum(len(part.faces) for part in parts)


def check(mesh, wheel_faces=WHEEL_FACES):
    assert measures(mesh) == approx([2.6, 1.6, 1.6, 0.4, 0.4, 0.3, 0.3], abs=0.005)
    assert mesh.bounds[:, 0] == approx([-2.2, 1.8], abs=0.005)
    assert list(map(faces, mesh.wheels)) == [wheel_faces] * 4


def joined(parts, *names):
    return trimesh.util.concatenate([parts[name] for name in names or parts])


@pytest.mark.parametrize("name", ["car.glb", "car.obj"])
@pytest.mark.parametrize("yaw_deg", [0, 90, 180, 270])
@pytest.mark.parametrize("up", [TO_GLTF, np.eye(4)])
def test_named_wheels_give_the_nose_however_the_car_stands(read, name, yaw_deg, up):
    mesh = read(car(), name, matrix=up @ rotation_matrix(np.radians(yaw_deg), (0, 0, 1)))
    check(mesh)
    assert [wheel[0].names[-1] for wheel in mesh.wheels] == [f"wheel_{hub}" for hub in HUBS]
    assert mesh.bounds[:, 1:] == approx(np.array([[-0.85, -0.1], [0.85, 1.0]]), abs=1e-5)
    assert "by name" in mesh.findings[0]
    for part in (*mesh.body, *mesh.wheels[0]):
        assert (np.vecdot(part.vertices - part.vertices.mean(axis=0), part.normals) > 0).all()


def test_wheels_are_found_without_names_as_axles_or_in_one_mesh(read):
    parts = car()
    axles = {"f": joined(parts, "wheel_fl", "wheel_fr"), "r": joined(parts, "wheel_rl", "wheel_rr")}
    for model in (nameless(parts), {"body": parts["body"], **axles}, {"all": joined(parts)}):
        check(mesh := read(model))
        assert "by their shape" in mesh.findings[0] and faces(mesh.body) == 12
    check(read({"all": joined(parts)}, "car.stl", matrix=np.eye(4)))


def test_wheels_that_are_of_one_piece_with_their_axle_are_cut_from_it(read):
    half = [(0, 0.95), (0.4, 0.95), (0.4, 0.65), (0.05, 0.65)]
    axle = trimesh.creation.revolve([(r, -y) for r, y in half] + half[::-1], sections=16)
    axle.apply_transform(rotation_matrix(np.pi / 2, (1, 0, 0)))
    axles = {f"axle {x}": axle.copy().apply_translation((x, 0, 0.4)) for x in (1.5, -1.1)}
    check(read({"body": car()["body"], **axles}), wheel_faces=80)


@pytest.mark.parametrize("renamed", [dict, nameless])
def test_caps_discs_and_bolts_roll_and_calipers_spares_and_steering_wheels_do_not(read, renamed):
    parts = car() | {
        "Wheel": disc(0.2, 0.03, (0.3, 0.4, 1.0), steered_deg=90),
        "wheel_5": disc(0.4, 0.3, (0, 0.9, 1.0)),
        "wheel_6": disc(0.4, 0.3, (0, -0.9, 1.0)),
    }
    for x, y in HUBS.values():
        parts[f"cap {x, y}"] = disc(0.15, 0.02, (x, y * 1.17, 0.4))
        parts[f"disc {x, y}"] = disc(0.25, 0.02, (x, y * 0.9, 0.4))
        parts[f"bolts {x, y}"] = box([0.02] * 3, (x + 0.2, y, 0.4)) + box(
            [0.02] * 3, (x - 0.2, y, 0.4)
        )
        parts[f"caliper {x, y}"] = box([0.1] * 3, (x + 0.2, y * 0.9, 0.5))
    mesh = read(renamed(parts))
    check(mesh, wheel_faces=3 * WHEEL_FACES + 24)
    assert faces(mesh.body) == 5 * 12 + 3 * WHEEL_FACES


def test_a_wheel_that_was_modelled_steered_is_set_straight(read):
    check(read(car(steered_deg=25)))


def test_a_lorrys_twin_tyres_are_one_wheel_and_its_middle_axle_stays_on_the_body(read):
    places = [(4, 1.0), (-2.5, 1.0), (-4, 1.05), (-4, 0.7)]
    wheels = [disc(0.5, 0.3, (x, y * side, 0.5)) for x, y in places for side in (1, -1)]
    mesh = read(nameless(dict(enumerate([box((11, 2.5, 3), (0, 0, 2)), *wheels]))))
    assert measures(mesh) == approx([8, 2, 1.75, 0.5, 0.5, 0.3, 0.65])
    assert "3 axles" in mesh.findings[1]


def test_the_nose_is_told_by_lamps_or_by_smaller_wheels_and_can_be_reversed(read):
    backwards = TO_GLTF @ rotation_matrix(np.pi, (0, 0, 1))
    lamps = nameless(car()) | {"HeadLights": box([0.1] * 3, (1.9, 0, 1))}
    check(read(lamps, matrix=backwards))
    check(read(nameless(car()), matrix=backwards, reverse=True))
    tractor = car() | {f"wheel_r{s}": disc(0.7, 0.5, (*HUBS[f"r{s}"], 0.7)) for s in "lr"}
    assert read(nameless(tractor), matrix=backwards).wheel_radii == approx((0.4, 0.7))


def test_a_collider_and_a_shadow_are_left_out(read):
    unseen = {"UCX_body": box((5, 3, 3), (0, 0, 1)), "Shadow": box((6, 3, 0.01), (0, 0, 0))}
    check(read(car() | unseen))


def test_a_body_without_wheels_gets_places_in_its_arches_or_else_under_it(read):
    spans = [(-2, -1.5, 0.2), (-1.5, -0.7, 0.8), (-0.7, 0.9, 0.2), (0.9, 1.7, 0.8), (1.7, 2, 0.2)]
    blocks = {
        f"{a}": box((b - a, 1.8, 1.3 - z), ((a + b) / 2, 0, (1.3 + z) / 2)) for a, b, z in spans
    }
    mirrors = {"mirrors": box((0.1, 2.2, 0.1), (0.5, 0, 1.2))}
    arched, plain = read(blocks | mirrors), read({"body": car()["body"]})
    assert (arched.wheels, plain.wheels) == ((), ())
    assert [arched.wheelbase, *arched.bounds[:, 0]] == approx([2.4, -2.1, 1.9], abs=0.05)
    assert arched.tracks[0] + arched.wheel_widths[0] == approx(1.8)
    assert 0.3 < arched.wheel_radii[0] < 0.4
    assert 2 < plain.wheelbase < 3 and plain.bounds[0, 2] > -0.8 * plain.wheel_radii[0]


def test_a_zip_gives_the_same_mesh_and_a_large_one_is_refused(tmp_path, monkeypatch):
    loose = ModelFile(str(save_textured(tmp_path / "in/car.obj"))).loaded
    for name in ("a.zip", "b.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as file:
            for member in reversed(loose.contents):
                file.write(tmp_path / "in" / member, f"source/{member}")
    mesh = ModelFile(str(tmp_path / "a.zip")).loaded.mesh
    assert (mesh.content_hash, mesh.warnings) == (loose.mesh.content_hash, ())
    monkeypatch.setattr(archive, "MAX_MODEL_BYTES", 1000)
    assert "holds more than" in ModelFile(str(tmp_path / "b.zip")).warning


@pytest.mark.parametrize("name", ["car.glb", "car.obj"])
@settings(max_examples=25)
@given(place=st.floats(0, 0.999), damage=st.text("0123456789-.e", min_size=1, max_size=3))
def test_a_damaged_model_gives_a_finite_mesh_or_a_warning(tmp_path_factory, name, place, damage):
    path = save(tmp_path_factory.mktemp("model") / name)
    data, start = path.read_bytes(), int(place * path.stat().st_size)
    path.write_bytes(data[:start] + damage.encode() + data[start + len(damage) :])
    model = ModelFile(str(path))
    mesh = model.loaded.mesh
    assert min(measures(mesh)) > 0 if mesh else name in model.warning

"""glTF-Transform writes a scene in every form, and says what is in each file."""

import json
import shutil
import subprocess
from pathlib import Path

import engines
import numpy as np
import pytest
from pytest import approx

from carsim.world.level.contents import LevelOptions
from carsim.world.level.loading import read_level

FORMS = (
    "plain unindexed quantised draco draco-sequential meshopt meshopt-filtered meshopt-floats "
    "sparse fan strip camera instances many-instances meshopt-instances"
)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    (folder / "node_modules").symlink_to(engines.node_modules())
    script = shutil.copy(Path(__file__).with_name("gltf_forms.mjs"), folder)
    done = subprocess.run(["node", script], cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return folder, json.loads(done.stdout.splitlines()[-1])


def mesh_of(path):
    (section,) = read_level(path, LevelOptions(up="z")).sections
    return section.mesh


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
@pytest.mark.parametrize("form", FORMS.split())
def test_bounds_and_triangles_are_those_that_gltf_transform_finds(written, form, suffix):
    folder, found = written
    mesh, expected = mesh_of(folder / (form + suffix)), found[form + suffix]
    assert len(mesh.faces) == expected["triangles"]
    assert mesh.vertices.min(axis=0) == approx(expected["min"], abs=1e-3)
    assert mesh.vertices.max(axis=0) == approx(expected["max"], abs=1e-3)


@pytest.mark.parametrize("form", ["quantised", "draco", "meshopt", "meshopt-filtered"])
def test_packed_colours_and_normals_are_those_of_the_plain_file(written, form):
    plain, packed = (mesh_of(written[0] / f"{name}.glb") for name in ("plain", form))
    same = np.linalg.norm(packed.vertices[:, None] - plain.vertices, axis=2).argmin(axis=1)
    assert packed.appearance.colors == approx(plain.appearance.colors[same], abs=0.01)
    assert packed.appearance.normals == approx(plain.appearance.normals[same], abs=0.02)

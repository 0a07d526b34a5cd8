"""Makes cars' models. They are built with x forward and z up, and stored as glTF asks."""

import base64
import io
import json

import numpy as np
import trimesh
from PIL import Image
from trimesh.transformations import rotation_matrix

TO_GLTF = np.array([[0, 1, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1]], float)
HUBS = {"fl": (1.5, 0.8), "fr": (1.5, -0.8), "rl": (-1.1, 0.8), "rr": (-1.1, -0.8)}


def box(size, at):
    return trimesh.creation.box(size).apply_translation(at)


def disc(radius, width, at, steered_deg=0, sections=16):
    mesh = trimesh.creation.cylinder(radius, width, sections=sections)
    mesh.apply_transform(rotation_matrix(np.pi / 2, (1, 0, 0)))
    mesh.apply_transform(rotation_matrix(np.radians(steered_deg), (0, 0, 1)))
    return mesh.apply_translation(at)


def car(prefix="wheel_", **wheel):
    """4 by 1.7 by 1.1 m, with a wheelbase of 2.6, a track of 1.6, and wheels of 0.4 by 0.3."""
    wheels = {prefix + name: disc(0.4, 0.3, (*hub, 0.4), **wheel) for name, hub in HUBS.items()}
    return {"body": box((4, 1.7, 1.1), (0, 0, 0.85)), **wheels}


def nameless(parts):
    return {f"Cube.{number}": mesh for number, mesh in enumerate(parts.values())}


def save(path, parts=None, scale=1.0, matrix=TO_GLTF):
    scene = trimesh.Scene()
    for name, mesh in (parts or car()).items():
        placed = mesh.copy().apply_transform(matrix).apply_scale(scale)
        scene.add_geometry(placed, node_name=name, geom_name=name)
    path.parent.mkdir(parents=True, exist_ok=True)
    scene.export(path)
    return path


def picture(color, kind="PNG"):
    """Two by two, with this colour in its first row and black in its second."""
    image = Image.new("RGB", (2, 2))
    image.paste(color, (0, 0, 2, 1))
    image.save(file := io.BytesIO(), kind, lossless=True, quality=100, subsampling=0)
    return file.getvalue()


def save_textured(path, color=(255, 0, 0)):
    """An OBJ with its MTL, and `maps/paint.png`."""
    lines = save(path).read_text().splitlines()
    faces = (
        "f " + " ".join(f"{word}/1" for word in line.split()[1:]) if line[:2] == "f " else line
        for line in lines
    )
    path.write_text("\n".join(["mtllib car.mtl", "vt 0 1", "usemtl Paint", *faces]))
    (path.parent / "car.mtl").write_text("newmtl Paint\nmap_Kd maps/paint.png\n")
    (path.parent / "maps").mkdir(exist_ok=True)
    (path.parent / "maps/paint.png").write_bytes(picture(color))
    return path


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


class Gltf(dict):
    """A glTF tree, for forms that trimesh doesn't write."""

    def __init__(self, **keys):
        super().__init__(buffers=[], bufferViews=[], accessors=[], nodes=[{"mesh": 0}])
        self.update(keys)

    def view(self, data, **keys):
        self["buffers"].append({"uri": data_uri(data), "byteLength": len(data)})
        view = {"buffer": len(self["buffers"]) - 1, "byteLength": len(data), **keys}
        self["bufferViews"].append(view)
        return len(self["bufferViews"]) - 1

    def accessor(self, rows, kind="f4", **keys):
        rows = np.array(rows, kind).reshape(len(rows), -1)
        self["accessors"].append(
            {
                "bufferView": self.view(rows.tobytes()),
                "componentType": {"f4": 5126, "i2": 5122, "u2": 5123, "u1": 5121}[kind],
                "type": ("SCALAR", "VEC2", "VEC3", "VEC4")[rows.shape[1] - 1],
                "count": len(rows),
            }
            | keys
        )
        return len(self["accessors"]) - 1

    def save(self, path, attributes, **primitive):
        self["meshes"] = [{"primitives": [{"attributes": attributes, **primitive}]}]
        path.write_text(json.dumps(self))
        return path

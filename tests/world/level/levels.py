"""Makes levels. They are built with z up, and stored as glTF asks."""

import json

import numpy as np

from tests.meshes.models import Gltf


def strip(left, right):
    """Vertices and faces between two lines of points, facing up if `left` is on the left."""
    return grid(np.stack([right, left], axis=1))


def grid(points):
    points = np.asarray(points, float)
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def slab(x, y, length, width, z=0.0):
    ends = [(x - length / 2, y, z), (x + length / 2, y, z)]
    return strip(np.add(ends, (0, width / 2, 0)), np.subtract(ends, (0, width / 2, 0)))


def swept(profile, width=10):
    """A line of (x, z), drawn out sideways."""
    x, z = np.transpose(profile)
    return strip(*(np.column_stack([x, 0 * x + y, z]) for y in (width / 2, -width / 2)))


def unshared(shape):
    return shape[0][shape[1]].reshape(-1, 3), np.arange(shape[1].size).reshape(-1, 3)


def y_up(rows):
    return np.asarray(rows, float)[..., [0, 2, 1]] * (1, 1, -1)


class LevelFile(Gltf):
    def __init__(self):
        super().__init__(nodes=[], meshes=[], materials=[])

    def add(self, node, material, shape, inside=None, **attributes):
        """`material` is a name, or a table of glTF."""
        material = {"name": material} if isinstance(material, str) else material
        if material and material not in self["materials"]:
            self["materials"].append(material)
        attributes["POSITION"] = shape[0]
        for name in {"POSITION", "NORMAL"} & set(attributes):
            attributes[name] = y_up(attributes[name])
        primitive = {
            "attributes": {name: self.accessor(rows) for name, rows in attributes.items()},
            "indices": self.accessor(shape[1].ravel(), "u2"),
            **({"material": self["materials"].index(material)} if material else {}),
        }
        self["meshes"].append({"primitives": [primitive]})
        self["nodes"].append({"name": node, "mesh": len(self["meshes"]) - 1})
        if inside:
            self["nodes"].append({"name": inside, "children": [len(self["nodes"]) - 1]})
        return self

    def mark(self, name, position):
        self["nodes"].append({"name": name, "translation": y_up(position).tolist()})
        return self

    def write(self, path):
        path.write_text(json.dumps(self))
        return path


def textured(name, uri, **keys):
    """A level's keys, and a material with that image."""
    use = {"baseColorTexture": {"index": 0}}
    level = LevelFile()
    level.update(images=[{"uri": uri}], textures=[{"source": 0}])
    material = {"name": name, "pbrMetallicRoughness": use, **keys}
    return level.add("Floor", material, slab(0, 0, 40, 40), TEXCOORD_0=np.eye(4)[:, :2])


def mesh_piece(name, keys=""):
    return f"[[piece]]\ntype = 'mesh'\nfile = '{name}'\n{keys}\n"

"""Reads a .glb file as a viewer would, to see where its nodes are at any time."""

import io
import json
import struct

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation, Slerp

TYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}


class Glb:
    def __init__(self, data):
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view["byteOffset"] :][: view["byteLength"]]

    def rows(self, index):
        accessor = self.json["accessors"][index]
        numbers = np.frombuffer(self.view(accessor["bufferView"]), TYPES[accessor["componentType"]])
        return numbers.reshape(accessor["count"], -1)

    def primitives(self, name):
        """Of a node and all below it."""
        node = self.nodes[name]
        own = self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
        below = (self.json["nodes"][child]["name"] for child in node.get("children", ()))
        return own + [each for child in below for each in self.primitives(child)]

    def corners(self, primitive, attribute="POSITION"):
        faces = self.rows(primitive["indices"]).reshape(-1, 3)
        return self.rows(primitive["attributes"][attribute])[faces]

    def triangles(self, name):
        return np.concatenate([self.corners(each) for each in self.primitives(name)])

    def material(self, primitive):
        return self.json["materials"][primitive["material"]]

    def texture(self, primitive):
        index = self.material(primitive)["pbrMetallicRoughness"]["baseColorTexture"]["index"]
        image = self.json["images"][self.json["textures"][index]["source"]]
        return np.array(Image.open(io.BytesIO(self.view(image["bufferView"]))).convert("RGBA"))

    def keys(self, name, path):
        """Times and values, or None if that is not animated."""
        (animation,) = self.json["animations"]
        for channel in animation["channels"]:
            target = channel["target"]
            if (self.json["nodes"][target["node"]]["name"], target["path"]) == (name, path):
                sampler = animation["samplers"][channel["sampler"]]
                return self.rows(sampler["input"])[:, 0], self.rows(sampler["output"])
        return None

    def position(self, name, seconds):
        times, values = self.keys(name, "translation")
        return np.array([np.interp(seconds, times, column) for column in values.T])

    def rotation(self, name, seconds):
        times, values = self.keys(name, "rotation")
        return Slerp(times, Rotation.from_quat(values))(np.clip(seconds, times[0], times[-1]))

"""Which files are meshes. Asking this imports nothing slow."""

from types import MappingProxyType

UP_AXES = MappingProxyType({".obj": "y", ".stl": "z", ".gltf": "y", ".glb": "y"})
"""The formats, and the axis that is usually up in each."""
MODEL_SUFFIXES = (*UP_AXES, ".zip")
"""A car's model may also be an archive that holds a mesh with its textures."""

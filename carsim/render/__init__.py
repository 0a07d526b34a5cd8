"""The 3D scene, for a window or a file."""

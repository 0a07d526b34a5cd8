"""Finds the ground: a tree of triangles, and the wheel casts and hull guard that search it."""

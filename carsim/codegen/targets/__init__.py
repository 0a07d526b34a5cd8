"""A module for each engine or language, with `files(job)`: what to write, by path."""

TARGETS = ("godot", "three", "c", "csharp")

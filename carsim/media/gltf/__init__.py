"""Writes cars, gyms and runs as binary glTF."""

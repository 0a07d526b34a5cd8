"""The car's two hosts: our own Simulation, and a Vehicle in the user's own PyBullet world."""

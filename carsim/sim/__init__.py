"""The hosts of the car: our own Simulation, and a Vehicle in a PyBullet world of the user's."""

"""Live sound. The mixer plays in a process of its own, because PyBullet holds the GIL."""

"""A mesh file as a level: its looks, its surfaces, and what carsim guesses about it."""

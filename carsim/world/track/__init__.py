"""The `track` piece: a smooth road through points."""

"""Watching a recorded run without a window: its position, marks, cameras and other tunes."""

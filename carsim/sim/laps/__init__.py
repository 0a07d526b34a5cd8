"""Laps: a gym's course, each car's position on it, and lap times."""

"""Laps: the course that a gym has, where a car is on it, and its times."""

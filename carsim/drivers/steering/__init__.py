"""Drivers that aim for a velocity, and steer around walls and other cars to reach it."""

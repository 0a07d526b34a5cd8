"""Drivers that want a velocity, and find their own way to it among walls and other cars."""

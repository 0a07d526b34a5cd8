"""Draws the endless road: its ground, its markings and what stands beside it."""

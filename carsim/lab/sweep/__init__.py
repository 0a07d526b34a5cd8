"""Metrics over a grid of tunes."""

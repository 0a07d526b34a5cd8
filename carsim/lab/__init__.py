"""Manoeuvres and the figures that they measure."""

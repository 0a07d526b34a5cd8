"""Driving and playing back: a simulation with its drivers, its past and its outputs."""

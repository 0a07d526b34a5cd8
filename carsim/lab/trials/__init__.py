"""Declares each metric once: its unit, its meaning and the parameters that move it."""

"""A drive: one simulation with its driver and its outputs."""

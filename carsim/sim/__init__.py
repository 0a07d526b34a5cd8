"""The simulation: one tick, snapshots, and the state that callers read."""

"""The sound bench, and the sound's controls, which the driving window shares."""

"""Driving and replaying without a window: rewind, what-if, scored runs, ghost races and tuning."""

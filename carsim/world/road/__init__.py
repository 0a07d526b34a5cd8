"""The endless road: its plan, its centre line and its ground, each a function of the seed."""

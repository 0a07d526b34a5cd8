"""Constants that every layer shares."""

TICK_HZ = 120
TICK_S = 1.0 / TICK_HZ
GRAVITY = 9.81
KMH_PER_MPS = 3.6

"""Constants that every layer shares, and how lap times and places are written."""

TICK_HZ = 120
TICK_S = 1.0 / TICK_HZ
GRAVITY = 9.81
KMH_PER_MPS = 3.6
MAX_LAPS = 1000
"""In a race."""
MAX_JOBS = 256
"""Processes of a sweep."""
MAX_TRIALS = 5000
"""Tunes that a fit measures."""
MAX_TYPED_SEED = 2**32 - 1


def lap_text(time_s: float) -> str:
    """As 1:02.345."""
    minutes, thousandths = divmod(round(max(time_s, 0.0) * 1000), 60_000)
    return f"{minutes}:{thousandths / 1000:06.3f}"


def ordinal(number: int) -> str:
    ending = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{ending}"

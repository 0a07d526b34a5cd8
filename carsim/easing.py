"""The smooth blend that picture and sound share. `vector.ramp` is the linear one."""


def smoothstep(value: float, low: float, high: float) -> float:
    """0 up to `low`, 1 from `high` on, and an S-curve between."""
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)

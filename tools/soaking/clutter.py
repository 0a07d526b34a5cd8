"""Makes small cluttered gyms, each with a car that is aimed at something in it."""

import json
import math
from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from carsim import Controls, Start

SPEEDS_MPS = (3.0, 80.0)
OTHERS = 6
"""Things that stand around the one that is aimed at."""

Table = dict[str, object]


class Trial(NamedTuple):
    kind: str
    """What the car is aimed at."""
    gym: str
    """As TOML."""
    start: Start
    controls: Controls
    """They are held."""


def make_trial(seed: int, number: int) -> Trial:
    """The car comes from -x, toward the origin."""
    random, kind = Random(f"{seed} {number}"), list(KINDS)[number % len(KINDS)]
    tables: list[Table] = [{"type": "plane", "size": [2000, 2000]}, KINDS[kind](random, 0.0, 0.0)]
    # A tiled wall would cross the start, and props would begin inside things.
    others = [name for name in KINDS if name not in ("tiles", "props")]
    for name in random.choices(others, k=OTHERS):
        tables.append(KINDS[name](random, random.uniform(16, 50), random.uniform(-15, 15)))
    speed_mps = _spread(random, *SPEEDS_MPS)
    at = (-random.uniform(4.0, 5.0) - 0.1 * speed_mps, random.uniform(-1.1, 1.1), 0.55)
    rpy, climb_mps = (0.0, 0.0, 0.0), 0.0
    if kind == "tiles":
        at = (-random.uniform(14.0, 16.0), 0.0, 0.55)
    elif (way := random.random()) < 0.15:
        rpy = (0.0, 0.0, random.uniform(-180, 180))  # in a slide
    elif way < 0.3 and kind in ("pole", "cone", "kerb", "props"):
        at, climb_mps = (-0.5 * speed_mps, at[1], random.uniform(3.0, 5.0)), -2.0  # from above
        rpy = (random.uniform(-60, 60), random.uniform(-30, 30), 0.0)
    start = Start(at=_rounded(at), rpy=_rounded(rpy), velocity=_rounded((speed_mps, 0, climb_mps)))
    steer = random.choice([0.0, 0.0, round(random.uniform(-1, 1), 2)])
    controls = Controls(throttle=random.choice([0.3, 1.0]), steer=steer)
    return Trial(kind, "\n".join(map(_toml, tables)), start, controls)


def _pole(random: Random, x: float, y: float) -> Table:
    width_m = _spread(random, 0.05, 0.6)
    return _block(x, y, (width_m, width_m, _spread(random, 0.4, 4.0)), random.uniform(0, 90))


def _cone(random: Random, x: float, y: float) -> Table:
    radius_m, height_m = _spread(random, 0.1, 1.0), _spread(random, 0.3, 2.5)
    return {"type": "cone", "position": [x, y, 0], "radius_m": radius_m, "height_m": height_m}


def _tiles(random: Random, x: float, y: float) -> Table:
    """A wall of flush blocks, which the car meets at a shallow angle."""
    yaw_deg, length_m = random.choice([-1, 1]) * random.randint(8, 30), random.choice([0.5, 1, 4])
    cosine, sine = math.cos(math.radians(yaw_deg)), math.sin(math.radians(yaw_deg))
    size = (length_m, random.uniform(0.2, 1.0), random.uniform(0.8, 3.0))
    first = _block(x - 30 * cosine, y - 30 * sine, size, yaw_deg)
    return first | {"repeat": int(100 / length_m), "step": [length_m * cosine, length_m * sine, 0]}


def _kerb(random: Random, x: float, y: float) -> Table:
    size = (_spread(random, 0.1, 2.0), random.uniform(2.0, 6.0), random.uniform(0.02, 0.9))
    return _block(x, y, size, random.choice([0.0, random.uniform(-80, 80)]))


def _slab(random: Random, x: float, y: float) -> Table:
    """A roof about as high as a car, which may get lower further in."""
    return {
        "type": "box",
        "position": [x + 4, y, random.uniform(0.9, 1.7)],
        "size": [8, 8, 0.3],
        "rotation_deg": [0, random.choice([0.0, random.uniform(0, 10)]), 0],
    }


def _ramp(random: Random, x: float, y: float) -> Table:
    return {
        "type": "ramp",
        "position": [x + 2, y, 0],
        "size": [random.uniform(1.5, 4.0), random.uniform(1.0, 4.0)],
        "angle_deg": random.uniform(5, 50),
        "rotation_deg": [0, 0, random.choice([0.0, random.uniform(-180, 180)])],
    }


def _props(random: Random, x: float, y: float) -> Table:
    """A row across the way."""
    width_m, kind = random.uniform(0.3, 1.4), random.choice(["box", "cone", "barrel", "ball"])
    return {
        "type": kind,
        "position": [x, y - 2.1 * width_m, width_m / 2],
        "size": [width_m] * 3,
        "mass_kg": _spread(random, 2.0, 2000.0),
        "repeat": 5,
        "step": [0, 1.05 * width_m, 0],
    }


KINDS: Mapping[str, Callable[[Random, float, float], Table]] = {
    "pole": _pole,
    "cone": _cone,
    "tiles": _tiles,
    "kerb": _kerb,
    "slab": _slab,
    "ramp": _ramp,
    "props": _props,
}


def _block(x: float, y: float, size: tuple[float, float, float], yaw_deg: float) -> Table:
    place = {"position": [x, y, size[2] / 2], "rotation_deg": [0, 0, yaw_deg]}
    return {"type": "box", "size": list(size), **place}


def _spread(random: Random, low: float, high: float) -> float:
    """A log-uniform random number: each doubling is as likely as any other."""
    return low * math.pow(high / low, random.random())


def _rounded(values: tuple[float, float, float]) -> tuple[float, float, float]:
    x, y, z = (round(value, 2) for value in values)
    return x, y, z


def _toml(table: Table) -> str:
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
    return f"[[{'prop' if 'mass_kg' in table else 'piece'}]]\n{lines}"

"""Every texture, made from seeded noise. All of them tile."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from carsim.render.palette import LOOKS

Field = NDArray[np.float64]
Texels = NDArray[np.uint8]


CHANNELS = 4
"""The looks are packed into pages of this many, in the order of LOOKS."""
_PATCHINESS = ((0.028, 0.05, 0.035, 0.04), (0.05, 0.025, 0.0, 0.0))


def place_of(like: str) -> tuple[int, int]:
    """A look's page and channel."""
    return divmod(list(LOOKS).index(like), CHANNELS)


def grain_of(like: str) -> Texels:
    """Eight metres of one look, (n, n). Mid-grey is neutral."""
    page, channel = place_of(like)
    return ground_grain(page)[..., channel]


@cache
def ground_grain(page: int, size: int = 512) -> Texels:
    """Eight metres of each of a page's looks, one to a channel."""
    return _packed(*(_road_grains, _other_grains)[page](size))


@cache
def ground_patches(page: int, size: int = 256) -> Texels:
    """The same channels over a much wider area, to hide the grain's repetition."""
    random = np.random.default_rng(2)
    return _packed(*(each * _noise(random, size, 3, 100, 0.9) for each in _PATCHINESS[page]))


@cache
def clouds(size: int = 512) -> Texels:
    """Density in the first channel, and in the second how much sun each part catches."""
    density = _noise(np.random.default_rng(11), size, 3, 140, 1.75)
    lit = 0.8 + 0.5 * (density - np.roll(density, (-3, 3), axis=(0, 1))) - 0.16 * density
    return _texels(np.stack([0.5 * density, lit, lit, lit], axis=-1))


def _road_grains(size: int) -> tuple[Field, ...]:
    random = np.random.default_rng(1)
    grit, fine, coarse = (_noise(random, size, *band) for band in ((90, 256), (20, 90), (2, 20)))
    asphalt = 0.045 * grit + 0.018 * fine + 0.012 * coarse
    pebbles = np.clip(_noise(random, size, 30, 70) - 1.6, 0, 0.5)
    pebbles -= np.roll(pebbles, 2, axis=0)
    dirt = 0.03 * grit + 0.035 * fine + 0.04 * coarse + 0.35 * pebbles
    crack, sheet = _cells(random, size, 4, 0.5)
    hairline, _ = _cells(random, size, 9, 0.5)
    ice = 0.22 * np.exp(-crack * 70) + 0.08 * np.exp(-hairline * 40) + 0.04 * sheet + 0.015 * coarse
    joint, stone = _cells(random, size, 14, 0.3)
    cobbles = 0.32 * (1 - np.exp(-joint * 8)) + 0.12 * stone + 0.02 * grit
    cobbles += 0.5 * (joint - np.roll(joint, -2, axis=0))
    return asphalt, dirt, ice, cobbles


def _other_grains(size: int) -> tuple[Field, ...]:
    random = np.random.default_rng(3)
    grit, tufts, coarse = (_noise(random, size, *band) for band in ((90, 256), (18, 70), (2, 12)))
    blades = sum(np.roll(grit, (step, step // 2), axis=(0, 1)) for step in range(4)) / 2
    grass = 0.05 * blades + 0.03 * grit + 0.04 * tufts + 0.022 * coarse
    y, x = 2 * np.pi * np.mgrid[:size, :size] / size
    phase = 17 * x + 9 * y + 2.2 * _noise(random, size, 1, 7, 1.5)
    ripples = (np.sin(phase) + 0.35 * np.sin(2 * phase)) * np.clip(0.8 + 0.4 * coarse, 0, 1.3)
    sand = 0.022 * ripples + 0.016 * grit + 0.006 * tufts
    studs = 0.03 * np.tanh(3 * (np.cos(40 * x) + np.cos(40 * y)))
    return grass, sand, studs + 0.01 * grit, np.zeros_like(grit)


def _noise(
    random: np.random.Generator, size: int, low: float, high: float, falloff: float = 1.0
) -> Field:
    """Noise of unit deviation, with from `low` to `high` waves across the tile."""
    waves = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * size
    gain = ((waves >= low) & (waves <= high)) / np.maximum(waves, 1) ** falloff
    field = np.fft.irfft2(gain * np.exp(2j * np.pi * random.random(waves.shape)))
    return np.asarray(field / field.std())


def _cells(
    random: np.random.Generator, size: int, count: int, jitter: float
) -> tuple[Field, Field]:
    """Voronoi cells: how far each texel is from a border, and a random value for each cell."""
    seeds = random.uniform(0.5 - jitter, 0.5 + jitter, (2, count, count)).astype(np.float32)
    values = random.random((count, count))
    place = (np.arange(size, dtype=np.float32) + 0.5) * count / size
    cell, within = place.astype(int), place % 1
    nearest = second = np.full((size, size), 9, np.float32)
    value = np.zeros((size, size))
    for row, column in np.ndindex(3, 3):
        rows, columns = (cell + row - 1) % count, (cell + column - 1) % count
        y, x = seeds[:, rows][:, :, columns]
        squared = (y + (row - 1) - within[:, None]) ** 2 + (x + (column - 1) - within) ** 2
        value = np.where(squared < nearest, values[rows][:, columns], value)
        second = np.minimum(second, np.maximum(nearest, squared))
        nearest = np.minimum(nearest, squared)
    return (np.sqrt(second) - np.sqrt(nearest)).astype(np.float64), value


def _packed(*channels: Field) -> Texels:
    return _texels(np.stack([0.5 + channel - channel.mean() for channel in channels], axis=-1))


def _texels(values: Field) -> Texels:
    return (np.clip(values, 0, 1) * 255 + 0.5).astype(np.uint8)

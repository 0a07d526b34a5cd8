import numba
import numpy as np
import pytest
from pytest import approx

from carsim.world.roughness import bump, class_scale

CLASS_A_M3 = 16e-6
"""ISO 8608: Gd at 0.1 cycles/m."""
STEP_M = 0.1


@numba.njit
def profile(start, heading, seed, count, stride_m):
    heights, slopes = np.empty(count), np.empty(count)
    for index in range(count):
        x, y, z = start + heading * index * STEP_M
        heights[index], gradient = bump((x, y, z), seed, stride_m)
        slopes[index] = (np.array(gradient) * heading).sum()
    return heights, slopes


def track(heading=(1, 0, 0), left_m=0.0, seed=0, stride_m=0.0, count=2**17):
    heading = np.array(heading) / np.linalg.norm(heading)
    return profile(np.array([0, left_m, 0.0]), heading, seed, count, stride_m)


def spectra(heights, size=2048):
    window = np.hanning(size)
    pieces = heights.reshape(-1, size)
    pieces = (pieces - pieces.mean(axis=1, keepdims=True)) * window
    return np.fft.rfftfreq(size, STEP_M), np.fft.rfft(pieces) * np.sqrt(
        2 * STEP_M / window.dot(window)
    )


def level_db(heights, low, high):
    """Above class A."""
    cycles, spectrum = spectra(heights)
    band = (cycles >= low) & (cycles < high)
    power = (np.abs(spectrum[:, band]) ** 2).mean(axis=0)
    return 10 * np.log10(np.mean(power / (CLASS_A_M3 * (cycles[band] / 0.1) ** -2)))


@pytest.mark.parametrize("heading", [(1, 0, 0), (0, 1, 0), (1, 1, 0), (3, -1, 0.3), (0, 0, 1)])
def test_the_spectrum_along_any_track_is_within_3_db_of_the_class(heading):
    heights, _ = track(heading, seed=5)
    edges = np.geomspace(0.05, 1, 10)
    assert [level_db(heights, *edges[n : n + 2]) for n in range(9)] == approx([0] * 9, abs=3)


def test_each_class_has_four_times_the_power_of_the_last():
    assert [class_scale(name) ** 2 for name in (None, *"ABCDE")] == [0, 1, 4, 16, 64, 256]


def test_the_two_sides_are_alike_at_long_wavelengths_only():
    (cycles, left), (_, right) = (spectra(track(left_m=side)[0]) for side in (0.8, -0.8))
    cross = np.abs((left * right.conj()).sum(axis=0))
    alike = cross / np.sqrt((np.abs(left) ** 2).sum(axis=0) * (np.abs(right) ** 2).sum(axis=0))
    assert alike[(cycles > 0.01) & (cycles < 0.03)].mean() > 0.85
    assert alike[(cycles > 0.5) & (cycles < 1)].mean() < 0.25


def test_what_would_alias_at_speed_is_left_out():
    heights, _ = track(stride_m=0.5)
    assert level_db(heights, 1, 2) < -15
    assert level_db(heights, 0.05, 0.2) == approx(0, abs=3)


def test_the_gradient_is_that_of_the_heights():
    heights, slopes = track((2, 1, 0.5), stride_m=0.8, count=2000)
    assert np.gradient(heights, STEP_M)[1:-1] == approx(slopes[1:-1], abs=0.1 * slopes.std() * 3)


def test_the_seed_decides_the_field():
    one, again, other = (track(seed=seed, count=2**14)[1] for seed in (1, 1, -2))
    assert (one == again).all()
    assert abs(np.corrcoef(one, other)[0, 1]) < 0.1

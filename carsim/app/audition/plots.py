"""The audition screen's plots: the cross-fade between layers, and the spectrum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from imgui_bundle import imgui

from carsim.app.audition.mixing import channel_weights, layer_colors
from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas, Point
from carsim.app.window.theme import ACCENT, COOL, MUTED, TEXT, Color, faded
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.loop import firing_hz
from carsim.audio.samples import rms
from carsim.audio.spectrogram import RANGE_HZ, spectrum_db

_SMALL = 13.0
_CURVE_POINTS = 120
_RPM_MARKS = (300, 500, 700, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000)
_SPECTRUM_POINTS = 420
_RANGE_DB = (-100.0, -10.0)
_FALL_DB_PER_S = 120.0


@dataclass(frozen=True)
class Plot:
    """A card with two axes."""

    canvas: Canvas
    corner: Point
    size: Point
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    is_log: bool = True
    """Whether the x axis is logarithmic."""
    head: float = 52.0
    """The room above the axes."""

    def at(self, x: float, y: float) -> Point:
        (x_low, x_high), (y_low, y_high) = self.x_range, self.y_range
        x = min(max(x, x_low), x_high)
        across = (
            math.log(x / x_low, x_high / x_low) if self.is_log else (x - x_low) / (x_high - x_low)
        )
        up = (min(max(y, y_low), y_high) - y_low) / (y_high - y_low)
        return (
            self.corner[0] + 46 + across * (self.size[0] - 66),
            self.corner[1] + self.size[1] - 26 - up * (self.size[1] - 26 - self.head),
        )

    def value_at(self, pixel: Point) -> Point:
        """The values at a pixel. The axes must be linear."""
        (x_low, x_high), (y_low, y_high) = self.x_range, self.y_range
        (left, foot), (right, top) = self.at(x_low, y_low), self.at(x_high, y_high)
        across, up = (pixel[0] - left) / (right - left), (pixel[1] - foot) / (top - foot)
        return x_low + across * (x_high - x_low), y_low + up * (y_high - y_low)

    def frame(self, title: str, note: str, xs: Sequence[float], ys: Sequence[float]) -> None:
        canvas, (left, top) = self.canvas, self.corner
        canvas.card(self.corner, self.size, 0.92)
        canvas.text((left + 14, top + 12), title, bold=True)
        canvas.text((left + self.size[0] - 20, top + 12), note, MUTED, align=RIGHT)
        for x in xs:
            self.upright(x, faded(MUTED, 0.15))
            foot = self.at(x, self.y_range[0])
            canvas.text((foot[0], foot[1] + 6), f"{x:g}", MUTED, _SMALL, align=CENTRE)
        for y in ys:
            self.line(self.x_range, (y, y), faded(MUTED, 0.15), 1.0)
            side = self.at(self.x_range[0], y)
            canvas.text((side[0] - 8, side[1] - 7), f"{y:g}", MUTED, _SMALL, align=RIGHT)

    def line(self, xs: Sequence[float], ys: Sequence[float], color: Color, width: float) -> None:
        for x, y in zip(xs, ys, strict=True):
            self.canvas.shapes.path_line_to(self.at(x, y))
        self.canvas.shapes.path_stroke(imgui.get_color_u32(color), thickness=width)

    def upright(self, x: float, color: Color) -> None:
        self.line((x, x), self.y_range, color, 1.0)


def draw_crossfade(canvas: Canvas, corner: Point, size: Point, sound: LiveSound) -> None:
    """Each layer's weight over the RPM at the present load, with a dot for its weight now."""
    crossfade, cue = sound.crossfade, sound.cue
    span = (min(crossfade.rpms) / 1.5, max(crossfade.rpms) * 1.5)
    plot = Plot(canvas, corner, size, span, (0.0, 1.0))
    marks = [rpm for rpm in _RPM_MARKS if span[0] <= rpm <= span[1]]
    note = f"{cue.rpm:.0f} rpm, load {cue.load:.2f}"
    plot.frame("Cross-fade", note, marks, (0, 0.5, 1))
    rpms = np.geomspace(*span, _CURVE_POINTS).tolist()
    curves = [channel_weights(sound, rpm) for rpm in rpms]
    now, colors = channel_weights(sound, cue.rpm), layer_colors(sound)
    plot.upright(cue.rpm, TEXT)
    for index, (layer, color) in enumerate(zip(sound.pack.layers, colors, strict=True)):
        weights = [curve.get(index, 0.0) for curve in curves]
        color = color if sound.mix_levels.is_heard(layer.name) else faded(color, 0.25)
        sounding = np.convolve(weights, np.ones(3), "same").nonzero()[0]
        if len(sounding):
            part = slice(sounding[0], sounding[-1] + 1)
            plot.line(rpms[part], weights[part], color, 1.2 if layer.load == "off" else 2.6)
        if index in now:
            canvas.disc(plot.at(cue.rpm, now[index]), 5.0, color)
    for rpm, channel in zip(crossfade.rpms, sound.channels, strict=True):
        if sound.pack.layers[channel].to_rpm:  # a mark for each slice
            plot.line((rpm, rpm), (0.0, 0.05), colors[channel], 1.5)
    heaviest = sorted(now, key=now.__getitem__, reverse=True)[:4]
    left = corner[0] + 14
    for index in sorted(heaviest):
        label = f"{sound.pack.layers[index].name:.12} {now[index]:.0%}"
        left += 14 + canvas.text((left, corner[1] + 32), label, colors[index], _SMALL)


def ticks(span: tuple[float, float], most: int = 8) -> list[float]:
    """Round numbers within the span."""
    least = (span[1] - span[0]) / most
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(digit * unit for digit in (1, 2, 5, 10) if digit * unit >= least)
    return [n * step for n in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)]


class Spectrum:
    def __init__(self) -> None:
        self._hz = np.geomspace(*RANGE_HZ, _SPECTRUM_POINTS)
        self._levels_db = np.full(_SPECTRUM_POINTS, _RANGE_DB[0])

    def draw(
        self, canvas: Canvas, corner: Point, size: Point, sound: LiveSound, elapsed_s: float
    ) -> None:
        heard = sound.heard()
        fallen = self._levels_db - _FALL_DB_PER_S * elapsed_s
        self._levels_db = np.maximum(spectrum_db(heard, self._hz), fallen)
        plot = Plot(canvas, corner, size, RANGE_HZ, _RANGE_DB)
        level = rms(heard)
        note = f"{20 * math.log10(level):.0f} dBFS RMS" if level > 1e-6 else "silent"
        marks = (30, 100, 300, 1000, 3000, 10_000)
        plot.frame("Spectrum, dBFS over Hz", note, marks, (-100, -80, -60, -40, -20))
        firing = firing_hz(sound.cue.rpm, sound.pack.cylinders)
        plot.upright(firing, faded(ACCENT, 0.7))
        x, y = plot.at(firing, _RANGE_DB[1])
        canvas.text((x + 6, y), f"firing {firing:.1f} Hz", ACCENT, _SMALL)
        plot.line(self._hz.tolist(), self._levels_db.tolist(), COOL, 1.5)

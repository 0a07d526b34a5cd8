"""One layer of a pack: its label, its recording, the loop that was made of it, and its warnings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from imgui_bundle import imgui

from carsim.app.audition.mixing import lit_button
from carsim.app.audition.pack_editor import PackEditor
from carsim.app.audition.plots import Plot, ticks
from carsim.app.hud.canvas import Canvas, Point
from carsim.app.window.text import printable
from carsim.app.window.theme import ACCENT, COOL, GOOD, MUTED, TEXT, Color, faded
from carsim.audio.live.inspection import CloseUp
from carsim.audio.packs.entries import LayerEntry
from carsim.audio.packs.report import LayerReport

_WAVE_HEIGHT = 118.0
_LOADS = ("both", "off", 0.25, "mid", 0.75, "on")
_GAP = 6.0
_SMALL = 13.0


class LayerView:
    def __init__(self) -> None:
        self.listening: str | None = None
        """What plays in place of the mix: the "original" or the "loop"."""
        self._asked: tuple[str | None, str | None] = (None, None)

    def follow(self, editor: PackEditor, layer: LayerEntry | None) -> None:
        """Call it once a frame, with the layer that is shown, if any."""
        name = layer.name if layer else None
        if name != self._asked[0]:
            self.listening = None
        if (name, self.listening) != self._asked and editor.sound.process:
            self._asked = name, self.listening
            editor.sound.inspect(*self._asked)

    def draw(self, editor: PackEditor, layer: LayerEntry, canvas: Canvas) -> None:
        """Fills the rest of the current window."""
        sound = editor.sound
        report = sound.reports.get(layer.name) if sound.pack.path == editor.pack.path else None
        close_up = sound.close_up if sound.close_up and sound.close_up.name == layer.name else None
        is_recorded = isinstance(layer.source, Path)
        source = layer.source.name if isinstance(layer.source, Path) else "synthesised"
        imgui.text_colored(TEXT, printable(f"{layer.name:.24}: {source:.44}"))
        imgui.text_colored(ACCENT if report and report.warnings else GOOD, _verdict(layer, report))
        _draw_labels(editor, layer)
        for choice in ("original", "loop")[not is_recorded :]:
            if lit_button(f"Hear the {choice}", self.listening == choice, 140.0):
                self.listening = None if self.listening == choice else choice
            imgui.same_line()
        if imgui.button("Remove"):
            editor.remove(layer.place)
        if report and close_up:
            _draw_waves(canvas, layer, report, close_up)
        imgui.begin_child("warnings")
        imgui.push_text_wrap_pos()
        for warning in report.warnings if report else ():
            text = warning.removeprefix(f"{layer.source}: ")
            imgui.text_colored(ACCENT, printable(text[0].upper() + text[1:]))
        imgui.pop_text_wrap_pos()
        imgui.end_child()


def _verdict(layer: LayerEntry, report: LayerReport | None) -> str:
    labels = " to ".join(f"{rpm:g}" for rpm in (layer.rpm, layer.to_rpm) if rpm)
    if report is None or not isinstance(layer.source, Path):
        return f"At {labels} rpm."
    measured = " to ".join(f"{rpm:.0f}" for rpm in report.rpm) or "no"
    trusted = " The label is used." if layer.exact or not report.rpm else ""
    return f"Labelled {labels} rpm, measured {measured} rpm.{trusted}"


def _draw_labels(editor: PackEditor, layer: LayerEntry) -> None:
    rpms = {"from_rpm": layer.rpm, "to_rpm": layer.to_rpm} if layer.to_rpm else {"rpm": layer.rpm}
    changes: dict[str, object] = {}
    for key, rpm in rpms.items():
        if (typed := _number(key.removesuffix("_rpm"), rpm, 62.0)) is not None:
            changes[key] = typed
    loads = list(dict.fromkeys([*_LOADS, layer.load]))
    imgui.set_next_item_width(72)
    changed, at = imgui.combo("load", loads.index(layer.load), [str(load) for load in loads])
    if changed:
        changes["load"] = loads[at]
    if isinstance(layer.source, Path):
        imgui.same_line()
        if (cylinders := _number("cylinders", editor.pack.cylinders, 36.0)) is not None:
            editor.change({"": {"cylinders": cylinders}})
        if layer.to_rpm:
            imgui.new_line()
        elif imgui.checkbox("exact", layer.exact)[0]:
            changes["exact"] = None if layer.exact else True
    if changes:
        editor.change({layer.place: changes})


def _number(label: str, value: float, width: float) -> float | str | None:
    """What was typed, once Enter is pressed. Invalid text is passed on, for the pack to refuse."""
    imgui.set_next_item_width(width)
    flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
    entered, text = imgui.input_text(label, f"{value:g}", flags)
    imgui.same_line()
    if not entered:
        return None
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if number.is_integer() and abs(number) < 1e9 else number


def _draw_waves(canvas: Canvas, layer: LayerEntry, report: LayerReport, close_up: CloseUp) -> None:
    width = imgui.get_content_region_avail().x

    def row(*shares: float) -> list[tuple[Point, Point]]:
        left, top = imgui.get_cursor_screen_pos()
        imgui.dummy((width, _WAVE_HEIGHT))
        starts = np.cumsum([0.0, *shares[:-1]]) * (width + _GAP)
        sizes = [(share * (width + _GAP) - _GAP, _WAVE_HEIGHT) for share in shares]
        return [((left + start, top), size) for start, size in zip(starts, sizes, strict=True)]

    if report.outline:
        plot = Plot(canvas, *row(1.0)[0], report.read_s, (-100, 100), is_log=False, head=34.0)
        start_s, end_s = report.used_s
        plot.frame("Original", f"{start_s:.2f} to {end_s:.2f} s is used", ticks(report.read_s), ())
        corner, far = plot.at(start_s, 100), plot.at(end_s, -100)
        canvas.box(corner, (far[0] - corner[0], far[1] - corner[1]), faded(COOL, 0.12))
        _outline(plot, report.outline, report.used_s)
    if report.track_rpm:
        rpms = (*report.track_rpm, layer.rpm, layer.to_rpm or layer.rpm)
        span = (0.99 * min(rpms), 1.01 * max(rpms))
        plot = Plot(canvas, *row(1.0)[0], report.read_s, span, is_log=False, head=34.0)
        plot.frame(
            "RPM", "measured in blue, labelled in white", ticks(report.read_s), ticks(span, 3)
        )
        plot.line(report.used_s, rpms[-2:], faded(TEXT, 0.6), 1.0)
        plot.line(np.linspace(*report.used_s, len(rpms) - 2).tolist(), rpms[:-2], COOL, 1.5)
    title = f"Slice at {close_up.rpm:.0f} rpm" if layer.to_rpm else "Loop"
    plot = Plot(canvas, *row(1.0)[0], (0, close_up.seconds), (-100, 100), is_log=False, head=34.0)
    plot.frame(title, f"{close_up.cycles} whole cycles", ticks(plot.x_range), ())
    _outline(plot, close_up.outline, plot.x_range)
    waves = [("Two cycles of the original", close_up.original, MUTED)] * bool(close_up.original)
    waves.append(("Two across the loop's seam", close_up.seam, COOL))
    peak = max(abs(value) for _, wave, _ in waves for value in wave) or 1.0
    for place, (title, wave, color) in zip(row(*[1 / len(waves)] * len(waves)), waves, strict=True):
        _wave(canvas, *place, title, [value / peak for value in wave], color)


def _outline(plot: Plot, peaks: Sequence[int], used_s: tuple[float, float]) -> None:
    edges = np.linspace(*plot.x_range, len(peaks) + 1).tolist()
    for start, end, peak in zip(edges, edges[1:], peaks, strict=False):
        top, foot = plot.at(start, max(peak, 1)), plot.at(end, -max(peak, 1))
        color = COOL if used_s[0] <= (start + end) / 2 <= used_s[1] else faded(MUTED, 0.5)
        plot.canvas.box(top, (foot[0] - top[0], foot[1] - top[1]), color)


def _wave(
    canvas: Canvas, corner: Point, size: Point, title: str, wave: list[float], color: Color
) -> None:
    canvas.card(corner, size, 0.92)
    canvas.text((corner[0] + 14, corner[1] + 8), title, MUTED, _SMALL)
    middle, reach = corner[1] + (size[1] + 22) / 2, (size[1] - 38) / 2
    for x, value in zip(np.linspace(14, size[0] - 14, len(wave)).tolist(), wave, strict=True):
        canvas.shapes.path_line_to((corner[0] + x, middle - reach * value))
    canvas.shapes.path_stroke(imgui.get_color_u32(color), thickness=1.2)

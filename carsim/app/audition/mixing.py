"""Widgets for the mix levels: solo, mute and gain for every bus and layer, and saving them."""

import sys
from collections import defaultdict
from collections.abc import Mapping

from imgui_bundle import imgui

from carsim.app.window.text import printable
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, INK, MUTED, TEXT, Color, faded
from carsim.audio.live.sound import LiveSound
from carsim.audio.mix_levels import BUSES, MASTER, MAX_GAIN_DB, MIN_GAIN_DB, MixLevels
from carsim.play.notices import Notices

_NAME_WIDTH = 104.0
_LAYER_COLORS = (ACCENT, COOL, GOOD, (0.95, 0.5, 0.85, 1.0), (0.7, 0.6, 1.0, 1.0), BAD)


def announce(notices: Notices, text: str) -> None:
    """Shows a message about the sound in the window, and prints it so that it can be copied."""
    notices.tell(f"sound: {text}", text)
    print(text, file=sys.stderr)


def layer_colors(sound: LiveSound) -> list[Color]:
    """Layers with the same RPM share a colour."""
    rpms = sorted({layer.rpm for layer in sound.pack.layers})
    return [_LAYER_COLORS[rpms.index(each.rpm) % len(_LAYER_COLORS)] for each in sound.pack.layers]


def draw_mixing(sound: LiveSound, notices: Notices) -> None:
    """Fills the rest of the current imgui window."""
    mix_levels, saved = sound.mix_levels, sound.pack.gains_db
    imgui.align_text_to_frame_padding()
    imgui.text_colored(
        TEXT if mix_levels.gains_db == saved else ACCENT, printable(f"{sound.pack.name:.24}")
    )
    imgui.same_line(imgui.get_content_region_avail().x - 130)
    if imgui.button("Save", (68, 0)):
        with notices.reporting("pack", "Not saved. Your gains still apply."):
            notices.resolved("pack", f"Saved {sound.save().path}")
    imgui.set_item_tooltip("Saves the gains in the pack. A built-in pack is saved as a copy.")
    imgui.same_line()
    if imgui.button("Revert", (68, 0)):
        mix_levels.gains_db |= saved

    imgui.begin_child("channels")
    draw_problems(sound)
    draw_channels(sound, saved)
    imgui.end_child()


def draw_problems(sound: LiveSound) -> None:
    for problem in filter(None, (sound.fault, sound.problem and f"No sound: {sound.problem}")):
        imgui.push_text_wrap_pos()
        imgui.text_colored(BAD, printable(problem))
        imgui.pop_text_wrap_pos()


def draw_channels(
    sound: LiveSound, saved: Mapping[str, float], chosen: str | None = None
) -> str | None:
    """If `chosen` is a layer or "", the layers' names can be clicked. Returns the clicked one."""
    mix_levels, clicked = sound.mix_levels, None
    imgui.separator_text("Buses")
    for name in (MASTER, *BUSES):
        _channel(mix_levels, name, saved[name])
    imgui.separator_text("Engine layers" + ("" if chosen is None else ": click one to inspect it"))
    weights = channel_weights(sound, sound.cue.rpm)
    for index, (name, color) in enumerate(
        zip(mix_levels.layers, layer_colors(sound), strict=False)
    ):
        report = sound.reports.get(name)
        _weight(weights.get(index, 0.0), color, is_chosen=name == chosen)
        if chosen is not None and _is_name_clicked(name):
            clicked = name
        _channel(mix_levels, name, saved.get(name, 0.0), warns=bool(report and report.warnings))
    return clicked


def channel_weights(sound: LiveSound, rpm: float) -> dict[int, float]:
    """Weights at the current load, by index of the pack's layer. A ramp's slices count as one."""
    weights: dict[int, float] = defaultdict(float)
    for index, weight in sound.crossfade.weights(rpm, sound.cue.load).items():
        weights[sound.channels[index]] += weight
    return weights


def _is_name_clicked(name: str) -> bool:
    corner = imgui.get_cursor_screen_pos()
    clicked = imgui.invisible_button(f"##layer {name}", (_NAME_WIDTH - 8, imgui.get_frame_height()))
    imgui.set_cursor_screen_pos(corner)
    return clicked


def _weight(weight: float, color: Color, *, is_chosen: bool) -> None:
    """A bar behind the name that comes next."""
    corner, shapes = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    for share, alpha in ((1.0, 0.1), (weight, 0.5)):
        far = (corner.x + share * (_NAME_WIDTH - 8), corner.y + imgui.get_frame_height())
        shapes.add_rect_filled(corner, far, imgui.get_color_u32(faded(color, alpha)), 4.0)
    if is_chosen:
        far = (corner.x + _NAME_WIDTH - 8, corner.y + imgui.get_frame_height())
        shapes.add_rect(corner, far, imgui.get_color_u32(TEXT), 4.0)


def _channel(mix_levels: MixLevels, name: str, saved_db: float, *, warns: bool = False) -> None:
    imgui.push_id(name)
    imgui.align_text_to_frame_padding()
    color = (ACCENT if warns else TEXT) if mix_levels.is_heard(name) else faded(MUTED, 0.6)
    imgui.text_colored(color, printable(f" {name:.10} !" if warns else f" {name:.12}"))
    imgui.same_line(_NAME_WIDTH)
    if name == MASTER:
        imgui.dummy((26, 0))
    else:
        _switch("S", "Solo", ACCENT, mix_levels.soloed, name)
    imgui.same_line()
    _switch("M", "Mute", BAD, mix_levels.muted, name)
    imgui.same_line()
    imgui.set_next_item_width(-1)
    clamped = imgui.SliderFlags_.always_clamp
    changed, gain_db = imgui.slider_float(
        "##gain", mix_levels.gains_db[name], MIN_GAIN_DB, MAX_GAIN_DB, "%+.1f dB", clamped
    )
    if changed:
        mix_levels.gains_db[name] = round(gain_db, 1)
    if imgui.is_item_clicked(imgui.MouseButton_.right):
        mix_levels.gains_db[name] = saved_db
    imgui.pop_id()


def _switch(letter: str, meaning: str, color: Color, names: set[str], name: str) -> None:
    if lit_button(letter, name in names, 26.0, color):
        names ^= {name}
    imgui.set_item_tooltip(meaning)


def lit_button(label: str, lit: bool, width: float, color: Color = ACCENT) -> bool:
    """A button that shows whether it is on. True when it is clicked."""
    part = imgui.Col_
    colors = {part.button: color, part.button_hovered: color, part.text: INK} if lit else {}
    for each, shade in colors.items():
        imgui.push_style_color(each, shade)
    clicked = imgui.button(label, (width, 0))
    imgui.pop_style_color(len(colors))
    return clicked

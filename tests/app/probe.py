"""Makes a screen write, after every frame, what a person would see on it. It changes nothing."""

import json
import os
from functools import wraps
from itertools import count
from pathlib import Path

from imgui_bundle import imgui

from carsim.app.hud.canvas import Canvas

WIDGETS = (
    "begin_tab_item", "button", "checkbox", "combo", "input_text", "input_text_with_hint",
    "invisible_button", "drag_float", "slider_float", "slider_int",
)  # fmt: skip


def watch(screen_class, describe):
    path = Path(os.environ["PROBE_REPORT"])
    frames, widgets, texts = count(1), {}, []

    def after(owner, name, note):
        original = getattr(owner, name)

        @wraps(original)
        def noted(*arguments, **options):
            result = original(*arguments, **options)
            note(*arguments)
            return result

        setattr(owner, name, noted)

    def note_widget(label, *_):
        scale = imgui.get_io().display_framebuffer_scale.x
        corners = (*imgui.get_item_rect_min(), *imgui.get_item_rect_max())
        widgets[label.removeprefix("##")] = [scale * each for each in corners]

    def report(screen, framebuffer, _elapsed_s):
        seen = {"frame": next(frames), "widgets": widgets, "texts": texts, **describe(screen)}
        seen |= {"size": framebuffer.size, "typing": imgui.get_io().want_text_input}
        path.with_suffix(".new").write_text(json.dumps(seen))
        path.with_suffix(".new").replace(path)
        widgets.clear()
        texts.clear()

    for name in WIDGETS:
        after(imgui, name, note_widget)
    after(imgui, "text_colored", lambda _color, text: texts.append(text))
    after(Canvas, "text", lambda _canvas, _at, text, *_: texts.append(text))
    after(screen_class, "frame", report)

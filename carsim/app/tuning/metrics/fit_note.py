"""Says that a fit is under way, or what it changed."""

from collections.abc import Callable

from imgui_bundle import imgui

from carsim.app.tuning.metrics.row import with_unit
from carsim.app.window.theme import ACCENT, BAD, COOL, GOOD, MUTED, Color
from carsim.lab.live.fitting import FitOutcome, FitRequest, Fitting
from carsim.parameters import Value, in_short

_BUTTON = (56.0, 0.0)


def draw_fit_note(fitting: Fitting, undo: Callable[[], None]) -> None:
    if request := fitting.request:
        if _line(in_a_notice(request) + "." * (int(imgui.get_time() * 3) % 4), COOL, "Stop"):
            fitting.stop()
    elif outcome := fitting.outcome:
        button = "Undo##fit" if outcome.changes else "OK##fit"
        if _line(_headline(outcome), GOOD if outcome.met else BAD, button):
            fitting.outcome = None
            if outcome.changes:
                undo()
        for key, values in outcome.changes.items():
            imgui.text_colored(ACCENT, key)
            imgui.same_line()
            imgui.text_colored(MUTED, _from_to(*values))


def in_a_notice(news: FitRequest | FitOutcome) -> str:
    if isinstance(news, FitRequest):
        return f"{news.metric.label}: looking for {with_unit(news.metric, news.wanted)}"
    changes = (f"{key} {_from_to(*values)}" for key, values in news.changes.items())
    return "\n".join([_headline(news), *changes])


def _headline(outcome: FitOutcome) -> str:
    return f"{outcome.request.metric.label}: {outcome.message}"


def _from_to(before: Value, after: Value) -> str:
    if isinstance(before, tuple) and isinstance(after, tuple):
        return f"× {sum(y for _, y in after) / sum(y for _, y in before):.3g}"
    return f"from {in_short(before)} to {in_short(after)}"


def _line(text: str, color: Color, button: str) -> bool:
    """Words with a button on their right. Whether that was pressed."""
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - _BUTTON[0]
    imgui.align_text_to_frame_padding()
    imgui.push_text_wrap_pos(right - 6.0)
    imgui.text_colored(color, text)
    imgui.pop_text_wrap_pos()
    imgui.same_line(right)
    return imgui.button(button, _BUTTON)

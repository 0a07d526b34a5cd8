"""The panel in the real window, worked with xdotool."""

import pytest

from carsim.car.tune import load_tune
from tests.app.desktop import Window

PITCH = "inertia.pitch"
IN_THE_AIR = ("--at", "0,0,3", "--velocity", "20,0,4", "--spin", "0,120,0")


def drive(display, home):
    return Window(display, home, "tests.app.probed_carsim", "drive", "flat", "--mute", *IN_THE_AIR)


def results(now):
    """The legend's rows, by their label."""
    texts = now["texts"]
    rows = [at for at, text in enumerate(texts) if text.startswith(("as driven", f"{PITCH} "))]
    return {texts[at]: texts[at + 1 : at + 6] for at in rows}


@pytest.mark.slow
def test_a_newcomer_is_led_to_what_if_and_the_changes_outlast_a_kill(display, tmp_path):
    saved = load_tune().values[PITCH]
    with drive(display, tmp_path) as window:
        window.shows("What if it had another tune?")
        window.press("p")
        window.shows("What if? Drive the last 5 s again")
        window.press("Tab")
        window.shows("Drag a slider")

        window.point_at(PITCH, 0.1)
        window.xdotool("mousedown", 1)
        low = results(window.until(lambda now: len(results(now)) == 2))
        window.point_at(PITCH, 0.95)
        high = results(window.settle(2))
        window.xdotool("mouseup", 1)
        assert low["as driven"] == high["as driven"]
        assert list(low.values())[1] != list(high.values())[1]

        dragged = window.settle(2)["tune"][PITCH]
        for keys, value in (("ctrl+z", saved), ("ctrl+y", dragged), ("b", saved), ("b", dragged)):
            window.press(keys)
            window.until(lambda now, value=value: now["tune"][PITCH] == value)
        window.press("h")
        window.until(lambda now: len(results(now)) == 6)
        assert "Traceback" not in window.errors
    with drive(display, tmp_path) as window:
        window.press("Tab")
        assert window.shows("Unsaved from last time")["tune"][PITCH] == saved
        assert window.click("Restore")["tune"][PITCH] == dragged


@pytest.mark.slow
def test_a_curve_is_edited_with_the_mouse_and_each_edit_is_undone(display, tmp_path):
    key, command = "steering.radius_curve", ("drive", "flat", "--mute", "--car", "kart")
    saved = [list(point) for point in load_tune("kart").values[key]]
    with Window(display, tmp_path, "tests.app.probed_carsim", *command) as window:
        window.press("Tab")
        window.click("search")
        window.enter("radius_curve")
        window.point_at(key, 0.7, 0.7)
        window.xdotool("mousedown", 1)
        added = window.until(lambda now: len(now["tune"][key]) == len(saved) + 1)["tune"][key]
        window.point_at(key, 0.75, 0.5)
        window.xdotool("mouseup", 1)
        moved = window.settle()["tune"][key]
        assert moved[:3] + moved[4:] == saved
        assert moved[3][0] > added[3][0] and moved[3][1] > added[3][1]
        window.xdotool("click", 3)
        window.until(lambda now: now["tune"][key] == saved)
        for before in (moved, saved):
            window.press("ctrl+z")
            window.until(lambda now, before=before: now["tune"][key] == before)
        assert "Traceback" not in window.errors

import pytest
from PIL import Image, ImageGrab

from tests.app.desktop import SIZE, Window, python, x_server

RUN = """
import pathlib, sys
from carsim.app.window.shell import run_window
from tests.app.sample_screen import SampleScreen

class Counting(SampleScreen):
    def frame(self, *arguments):
        super().frame(*arguments)
        print("frame")

    def release(self):
        print("released")

run_window(Counting, frames=3, screenshot=pathlib.Path(sys.argv[1]))
"""
PROBLEM = "from carsim.app.window.hardware import display_problem; print(display_problem())"


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    home = tmp_path_factory.mktemp("lamp")
    with x_server() as display, Window(display, home, "tests.app.sample_screen") as window:
        yield window


def test_a_screen_runs_for_its_frames_and_the_last_is_saved_with_its_widgets(display, tmp_path):
    done = python(display, "-c", RUN, tmp_path / "last.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.split() == ["frame", "ready", "frame", "frame", "released"]
    with Image.open(tmp_path / "last.png") as picture:
        assert picture.size == SIZE
        assert picture.convert("RGB").getpixel((600, 340)) == (255, 0, 0)
        assert picture.convert("RGB").getpixel((150, 140))[0] < 60


def test_without_a_display_the_problem_is_named():
    assert python(None, "-c", PROBLEM).stdout.startswith("no display: DISPLAY is not set.")


def test_a_display_without_opengl_is_named():
    with x_server("-extension", "GLX") as display:
        done = python(display, "-c", PROBLEM)
    assert done.stdout.startswith("no OpenGL 3.3")
    assert done.stderr == ""


def test_a_working_display_has_no_problem(display):
    assert python(display, "-c", PROBLEM).stdout == "None\n"


def test_a_slider_reaches_exactly_both_ends_of_its_range(window):
    window.click("share", along=0.01)
    window.until(lambda now: now["values"]["share"] == 0.7)
    window.click("share", along=0.99)
    window.until(lambda now: now["values"]["share"] == 0.9)


def test_the_middle_of_a_wide_range_is_its_geometric_mean_and_a_right_click_resets(window):
    assert window.click("rate")["values"]["rate"] == pytest.approx(10.0, rel=0.15)
    assert window.click("rate", button=3)["values"]["rate"] == 1.0


def test_whole_numbers_and_switches_keep_their_types(window):
    window.click("bulbs", along=0.99)
    values = window.click("on")["values"]
    assert (repr(values["bulbs"]), values["on"]) == ("9", False)


def test_ctrl_click_types_an_exact_value(window):
    with window.holding("ctrl"):
        window.click("rate")
    window.enter("123.45")
    window.until(lambda now: now["values"]["rate"] == 123.45 and not now["typing"])


def test_keys_reach_the_screen_except_while_text_is_typed(window):
    earlier = len(window.click("name", along=0.9)["keys"])
    window.enter("top")
    window.until(lambda now: now["values"]["name"] == "desktop" and not now["typing"])
    window.press("w", "7", "Return", "period", "Escape")
    keys = window.until(lambda now: "escape" in now["keys"])["keys"]
    assert keys[earlier:] == ["w", "7", "enter", "period", "escape"]


def test_a_drag_reaches_the_screen_only_if_it_began_beside_the_widgets(window):
    for start, expected in (((150, 140), 0.0), ((400, 300), 90 / SIZE[1])):
        window.xdotool("mousemove", *start)
        window.settle()
        window.xdotool("mousedown", 1)
        window.settle()
        window.xdotool("mousemove_relative", 90, 0, "mouseup", 1)
        assert window.settle()["drag"] == pytest.approx(expected)


def test_the_picture_follows_the_size_of_the_window(window):
    for size in ([500, 300], list(SIZE)):
        window.xdotool("search", "--name", "^carsim", "windowsize", *size)
        window.until(lambda now, size=size: now["size"] == size)
        window.settle()
        shown = ImageGrab.grab(xdisplay=window.display)
        assert shown.getpixel((size[0] - 2, size[1] - 2)) == (255, 0, 0)
        assert shown.getpixel((150, 110))[0] < 60


@pytest.mark.parametrize(("missing", "renamed"), [("names", 2), ("module", 0)])
def test_keys_and_widgets_work_without_the_libraries_private_names(
    display, tmp_path, missing, renamed
):
    with Window(display, tmp_path, "tests.app.window.other_internals", missing) as window:
        assert window.errors.count("renamed in") == renamed
        window.unfocus()
        window.settle()
        window.focus()
        window.press("w", "shift+period", "Escape")
        keys = window.until(lambda now: "escape" in now["keys"])["keys"]
        assert keys == ["w", "lshift", "greater", "escape"]  # as pyglet itself names them
        window.click("name", along=0.9)  # over a text field, ImGui changes the window's cursor
        window.enter("top")
        window.until(lambda now: now["values"]["name"] == "desktop")

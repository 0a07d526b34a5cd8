"""Draws the menu down the left of the scene, and works it with the mouse."""

import math

from imgui_bundle import imgui

from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas, Point
from carsim.app.menu.menu import Menu
from carsim.app.menu.rows import MenuRow
from carsim.app.window.text import printable
from carsim.app.window.theme import ACCENT, COOL, FIXED_WINDOW, GOOD, INK, MUTED, TEXT, Color, faded

WIDTH = 540.0

_LEFT, _RIGHT, _INSET = 36.0, WIDTH - 36.0, 16.0
_TOP, _FOOT = 116.0, 150.0
_FIRST_ROW, _ROW, _HEADING = 45.0, 37.0, 28.0
_SLIDER = (_RIGHT - 232.0, 130.0)
_TURNER = 190.0
_MAX_HELP = 210


def draw_menu(menu: Menu) -> None:
    size = imgui.get_io().display_size
    imgui.set_next_window_pos((0, 0))
    imgui.set_next_window_size((WIDTH, size.y))
    imgui.begin("Menu", flags=FIXED_WINDOW | imgui.WindowFlags_.no_background)
    canvas = Canvas.of_window()
    canvas.box((0, 0), (WIDTH, size.y), faded(INK, 0.9))
    canvas.box((WIDTH, 0), (2, size.y), faded(ACCENT, 0.9))
    _title(canvas, menu)
    _footer(canvas, menu)
    going_back = len(menu.pages) > 1 and _button("Back", (_LEFT, 24), (_RIGHT - _LEFT, 76))
    clicked = _rows(canvas, menu)
    going_back |= imgui.is_mouse_clicked(imgui.MouseButton_.right) and len(menu.pages) > 1
    imgui.end()
    if menu.listening:
        if going_back or imgui.is_mouse_clicked(imgui.MouseButton_.left):
            menu.listening = None
    elif going_back:
        menu.back()
    elif clicked:
        _click(menu)


def _title(canvas: Canvas, menu: Menu) -> None:
    x = _LEFT + _INSET
    if len(menu.pages) == 1:
        x += canvas.text((x, 34), "car", TEXT, 64, bold=True)
        x += canvas.text((x, 34), "sim", ACCENT, 64, bold=True) + 22
        for stripe in range(3):
            left = x + 20 * stripe
            corners = (left + 12, 57), (left + 24, 57), (left + 12, 85), (left, 85)
            canvas.polygon(corners, faded(ACCENT, 1.0 - 0.33 * stripe))
        return
    _arrow(canvas, (x + 4, 39), -1, MUTED)
    canvas.text((x + 16, 30), menu.pages[-2].title.upper(), MUTED, 17, bold=True)
    canvas.text((x, 52), menu.pages[-1].title, TEXT, 44, bold=True)


def _footer(canvas: Canvas, menu: Menu) -> None:
    row, x, top = menu.row, _LEFT + _INSET, canvas.bottom - _FOOT
    canvas.box((x, top + 8), (_RIGHT - _INSET - x, 1), faded(MUTED, 0.25))
    words, color = (menu.said, ACCENT) if menu.said else (row.help, MUTED)
    words = words if len(words) <= _MAX_HELP else f"{words[:_MAX_HELP]}..."
    canvas.text((x, top + 20), words, color, 18, wrap=_RIGHT - _INSET - x)
    hints = [
        ("change", "Left, Right", "D-pad", row.turn),
        ("choose", "Enter", "A", row.choose or row.page),
        ("unbind", "Delete", "X", row.clear),
        ("back" if len(menu.pages) > 1 else "drive", "Escape", "B", True),
    ]
    if menu.listening:
        # While it listens to the pad, B is an answer like any other.
        hints = [("cancel", "Escape", "Escape" if menu.listening.on_pad else "B", True)]
    for text, key, button, offered in hints:
        if offered:
            x += canvas.key((x, canvas.bottom - 44), button if menu.on_pad else key, ACCENT) + 7
            x += canvas.text((x, canvas.bottom - 42), text, TEXT, 17) + 20


def _rows(canvas: Canvas, menu: Menu) -> bool:
    """Whether the row under the cursor was clicked."""
    page, io, first_page = menu.pages[-1], imgui.get_io(), len(menu.pages) == 1
    rows, room = page.rows(), canvas.bottom - _FOOT - _TOP
    height = _FIRST_ROW if first_page else _ROW
    if io.mouse_wheel and not menu.listening:
        menu.point(min(max(page.at - int(math.copysign(1, io.mouse_wheel)), 0), len(rows) - 1))
    heights = [height + _HEADING * bool(row.heading) for row in rows]
    page.top = min(page.top, page.at)
    while sum(heights[page.top : page.at + 1]) > room:
        page.top += 1
    y, clicked, end = _TOP, False, page.top
    while end < len(rows) and y + heights[end] <= _TOP + room:
        row, y = rows[end], y + heights[end]
        if row.heading:
            canvas.text((_LEFT + _INSET, y - height - 19), row.heading.upper(), COOL, 14, bold=True)
        imgui.push_id(end)
        pressed = _button(row.label, (_LEFT, y - height), (_RIGHT - _LEFT, height))
        imgui.pop_id()
        if not menu.listening:
            if pressed or (imgui.is_item_hovered() and any(io.mouse_delta)):
                menu.point(end)
            clicked |= pressed
            if row.slide and imgui.is_item_active():
                _drag(row)
        _row(canvas, menu, row, y - height / 2, height, chosen=end == page.at)
        end += 1
    if end - page.top < len(rows):
        canvas.box((WIDTH - 20, _TOP), (4, room), faded(MUTED, 0.15), 2.0)
        thumb = max(room * (end - page.top) / len(rows), 12.0)
        above = (room - thumb) * page.top / (len(rows) - end + page.top)
        canvas.box((WIDTH - 20, _TOP + above), (4, thumb), MUTED, 2.0)
    return clicked


def _row(
    canvas: Canvas, menu: Menu, row: MenuRow, y: float, height: float, *, chosen: bool
) -> None:
    """`y` is its middle."""
    strong, weak = (INK, INK) if chosen else (TEXT, MUTED)
    if chosen:
        canvas.box((_LEFT, y - height / 2 + 1), (_RIGHT - _LEFT, height - 2), ACCENT, 8.0)
    size, left, right = height * 0.57, _LEFT + _INSET, _RIGHT - _INSET
    if chosen and menu.listening:
        what = "button" if menu.listening.on_pad else "key"
        prompt = menu.listening.prompt or f"Press a {what}"
        words = f"{prompt} ({math.ceil(menu.listening.left_s)})"
        right -= canvas.text((right, y - 10), words, INK, 20, bold=True, align=RIGHT)
    elif row.share is not None:
        canvas.text((right, y - 10), row.value, weak, 20, align=RIGHT)
        right, length = _SLIDER
        canvas.box((right, y - 2), (length, 4), faded(weak, 0.3), 2.0)
        canvas.box((right, y - 2), (length * row.share, 4), INK if chosen else ACCENT, 2.0)
        canvas.disc((right + length * row.share, y), 7, strong)
    elif row.turn:
        _arrow(canvas, (right - 4, y), 1, weak)
        canvas.text((right - _TURNER / 2, y - 10), row.value, strong, 20, align=CENTRE)
        right -= _TURNER
        _arrow(canvas, (right + 4, y), -1, weak)
    elif row.keys:
        for key in reversed(row.keys[:4]):
            right -= canvas.key_width(key) + 5
            canvas.key((right + 5, y - 11), key, strong)
    else:
        if row.page:
            _arrow(canvas, (right - 4, y), 1, weak)
            right -= 22
        value = canvas.shortened(row.value, 230, 20)
        color = GOOD if row.in_use and not chosen else weak
        right -= canvas.text((right, y - 10), value, color, 20, align=RIGHT)
    label = canvas.shortened(row.label, right - left - 12, size, bold=True)
    canvas.text((left, y - size / 2), label, strong, size, bold=True)


def _arrow(canvas: Canvas, centre: Point, way: int, color: Color) -> None:
    x, y = centre
    back = x - 4 * way
    canvas.polygon([(back, y - 6 * way), (x + 4 * way, y), (back, y + 6 * way)], color)


def _button(name: str, corner: Point, size: Point) -> bool:
    imgui.set_cursor_screen_pos(corner)
    return imgui.invisible_button(f"##{printable(name)}", size)


def _drag(row: MenuRow) -> None:
    (start, length), x = _SLIDER, imgui.get_mouse_pos().x
    began = x - imgui.get_mouse_drag_delta(imgui.MouseButton_.left, 0.0).x
    if row.slide and start - _INSET <= began <= start + length + _INSET:
        row.slide(min(max((x - start) / length, 0.0), 1.0))


def _click(menu: Menu) -> None:
    row, into = menu.row, imgui.get_mouse_pos().x - (_RIGHT - _INSET - _TURNER)
    if row.turn and row.share is None and into > -_INSET:
        row.turn(-1 if into < _TURNER / 3 else 1)
    else:
        menu.choose()

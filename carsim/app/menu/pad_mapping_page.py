"""The page on which the player tells carsim which button or axis of a gamepad is which."""

from collections.abc import Sequence
from functools import partial

from carsim.app.input.gamepad import ConnectedPad
from carsim.app.input.names import label
from carsim.app.input.pad_mappings import SOURCE, PadMapping, save_mapping, source_label
from carsim.app.menu.menu import Listening, Menu
from carsim.app.menu.rows import MenuRow, Page
from carsim.play.notices import Notices

_WAYS = ("left", "right", "up", "down")
GROUPS = {
    "Buttons": ("a", "b", "x", "y", "back", "start"),
    "Shoulders": ("left_bumper", "right_bumper", "left_trigger", "right_trigger"),
    "D-pad": tuple(f"dpad_{way}" for way in _WAYS),
    "Left stick": tuple(f"left_stick_{way}" for way in (*_WAYS, "click")),
    "Right stick": tuple(f"right_stick_{way}" for way in (*_WAYS, "click")),
    "Other": ("guide",),
}
_ORDER = tuple(name for group in GROUPS.values() for name in group)
_WHERE = {
    "a": "bottom button", "b": "right button", "x": "left button", "y": "top button",
    "back": "or Select", "guide": "the logo",
}  # fmt: skip


def mapping_row(pad: ConnectedPad, menu: Menu, notices: Notices) -> MenuRow:
    """The row that opens the page."""
    state = "built in" if pad.own_mapping is None else "yours"
    return MenuRow(
        f"Map {pad.name}",
        "not mapped" if pad.problem else state,
        "Show carsim which button is which, if the pad does nothing or the wrong things.",
        page=PadMapper(pad, menu, notices).page,
    )


class PadMapper:
    """Changes one pad's mapping, at once and in the file."""

    def __init__(self, pad: ConnectedPad, menu: Menu, notices: Notices) -> None:
        self._pad, self._menu, self._notices = pad, menu, notices

    def page(self) -> Page:
        return Page("Map the pad", self._rows)

    def _rows(self) -> list[MenuRow]:
        words = "Let go of the pad first. It asks for each input in turn."
        return [
            MenuRow("Map every input", self._pad.name, words, choose=self._map_all),
            *(
                self._row(name, heading if name == group[0] else "")
                for heading, group in GROUPS.items()
                for name in group
            ),
            MenuRow("Forget my mapping", heading="All", page=self._question),
        ]

    def _row(self, name: str, heading: str) -> MenuRow:
        source = self._pad.mapping.get(name)
        return MenuRow(
            f"{label(name)} ({_WHERE[name]})" if name in _WHERE else label(name),
            source_label(source) if source else "none",
            "Choose it, then press or push that part of the pad.",
            choose=partial(self._map, [name]),
            clear=partial(self._assign, name, None),
            heading=heading,
        )

    def _question(self) -> Page:
        def forget() -> None:
            self._menu.back()
            self._use(None)

        rows = [MenuRow("No", choose=self._menu.back), MenuRow("Yes, forget it", choose=forget)]
        return Page("Forget it?", lambda: rows)

    def _map_all(self) -> None:
        self._map(_ORDER)

    def _map(self, names: Sequence[str]) -> None:
        self._pad.raw.note_rest()
        self._ask(names, ())

    def _ask(self, names: Sequence[str], given: tuple[str, ...]) -> None:
        """Listens for the first of the names. `given` has the sources of those before it."""
        menu = self._menu
        if not names:
            menu.said = "The pad is mapped." if given else "Nothing was pressed."
            return

        def heard(source: str) -> None:
            if SOURCE.fullmatch(source) and source not in given:
                self._assign(names[0], source)
                self._ask(names[1:], (*given, source))
            else:  # another pad, or a stick that has sprung back too far
                menu.listening = listening

        menu.point(1 + _ORDER.index(names[0]))
        menu.said = f"Now: {menu.row.label}. If the pad has none, press Enter or wait."
        is_pushed = "stick" in names[0] and not names[0].endswith("click")
        skip, prompt = partial(self._ask, names[1:], given), "Push it" if is_pushed else "Press it"
        listening = menu.listening = Listening(True, heard, timed_out=skip, prompt=prompt)
        self._pad.is_being_mapped = lambda: menu.listening is listening

    def _assign(self, name: str, source: str | None) -> None:
        others = self._pad.mapping.items()
        mapping = {each: its for each, its in others if each != name and its != source}
        self._use(mapping | {name: source} if source else mapping)

    def _use(self, mapping: PadMapping | None) -> None:
        pad = self._pad
        pad.own_mapping = mapping
        with self._notices.reporting("mapping", "Mapping not saved. It applies for now."):
            save_mapping(pad.controller.guid, pad.name, mapping)
            self._notices.problems.pop("mapping", None)

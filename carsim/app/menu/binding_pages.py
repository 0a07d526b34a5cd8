"""The pages on which the player binds keys and buttons to actions."""

from dataclasses import replace
from functools import partial

from carsim.app.input.actions import ACTIONS, GROUPS, Action
from carsim.app.input.bindings import Layout, action_of, default_layout, save_layout
from carsim.app.input.devices import InputDevices
from carsim.app.input.names import FULLSCREEN_KEY, KEYS, PAD_INPUTS, label
from carsim.app.menu.menu import Listening, Menu
from carsim.app.menu.rows import MenuRow, Page
from carsim.play.notices import Notices

_OPENS_MENU = {"keyboard": "quit", "gamepad": "pause"}


class BindingEditor:
    """Changes the bindings of one device, at once and in the file."""

    def __init__(self, device: str, devices: InputDevices, menu: Menu, notices: Notices) -> None:
        self._device, self._devices, self._menu, self._notices = device, devices, menu, notices
        self._on_pad = device == "gamepad"
        self._word = "button" if self._on_pad else "key"

    @property
    def _layout(self) -> Layout:
        layout: Layout = getattr(self._devices.bindings, self._device)
        return layout

    def page(self) -> Page:
        return Page(self._device.capitalize(), self._rows)

    def bind(self, action: str, name: str) -> None:
        """Makes it the action's first input, in place of the old first. The others stay."""
        layout = self._layout
        if name not in (PAD_INPUTS if self._on_pad else KEYS):
            kept = name == FULLSCREEN_KEY
            self._menu.said = (
                "F11 is for fullscreen." if kept else "That can't be bound. Try another."
            )
            return
        other, old = action_of(layout, name), layout[action]
        if other == action:
            self._use({action: (name, *(each for each in old if each != name))}, "")
            return
        changes = {action: (name, *old[1:])}
        said = f"{ACTIONS[action].label} is now on {self._label(name)}."
        if other:
            left = tuple(each for each in layout[other] if each != name)
            changes[other] = left or old[:1]
            fate = f"now has no {self._word}"
            if changes[other]:
                fate = (
                    f"{'keeps' if left else 'takes'} {', '.join(map(self._label, changes[other]))}"
                )
            said += f' That was "{ACTIONS[other].label}", which {fate}.'
        self._use(changes, said)

    def _rows(self) -> list[MenuRow]:
        rows = [
            self._row(action, heading if action is group[0] else "")
            for heading, group in GROUPS.items()
            for action in group
        ]
        said = f"Every {self._word} has its default job again."
        defaults = MenuRow("Yes, restore them", choose=lambda: self._restore(said))
        question = Page("Defaults?", lambda: [MenuRow("No", choose=self._menu.back), defaults])
        return [*rows, MenuRow("Restore the defaults", heading="All", page=lambda: question)]

    def _row(self, action: Action, heading: str) -> MenuRow:
        keys = [self._label(name) for name in self._layout[action.name]]
        words = f"Choose it, then press the {self._word} for it."
        if self._on_pad and not self._devices.pads.names:
            words = "No gamepad is plugged in."
        return MenuRow(
            action.label,
            "" if keys else "none",
            words,
            choose=partial(self._listen, action.name),
            clear=partial(self._use, {action.name: ()}, f"{action.label} has no {self._word}."),
            keys=keys,
            heading=heading,
        )

    def _label(self, name: str) -> str:
        return label(name if self._on_pad else self._devices.keycaps.printed(name))

    def _listen(self, action: str) -> None:
        self._menu.listening = Listening(self._on_pad, partial(self.bind, action))

    def _restore(self, said: str) -> None:
        self._menu.back()
        self._use(default_layout(self._device), said)

    def _use(self, changes: Layout, said: str) -> None:
        layout, opener = {**self._layout, **changes}, _OPENS_MENU[self._device]
        if self._layout[opener] and not layout[opener]:
            self._menu.said = (
                f"{self._label(self._layout[opener][0])} opens this menu, so it stays. "
                f'Give "{ACTIONS[opener].label}" another {self._word} first.'
            )
            return
        self._menu.said = said
        self._devices.rebind(replace(self._devices.bindings, **{self._device: layout}))
        with self._notices.reporting("bindings", "Bindings not saved. They apply until you quit."):
            save_layout(self._device, changes)
            self._notices.problems.pop("bindings", None)

"""pyglet's list of gamepads, made to include those that its database lacks.

pyglet loads the system's libraries as it is imported, so the imports are inside the functions.
"""

import os
import re
import sys
import warnings
from traceback import walk_tb
from typing import TYPE_CHECKING, Any

import pyglet

from carsim.app.window.hardware import configure_pyglet
from carsim.errors import DeviceError

if TYPE_CHECKING:
    from pyglet.input import Controller, ControllerManager

_BTN_JOYSTICK = (1, 0x120)
"""The type and code of a Linux device's first button, if the kernel takes it for a joystick."""


def gamepad_manager() -> "ControllerManager":
    """It also reports when a pad is plugged in or out. Raises DeviceError, whatever goes wrong."""
    configure_pyglet()
    warnings.filterwarnings("ignore", ".* has no controller mappings")  # we say what to do
    try:
        try:
            return _new_manager()
        except Exception:
            if sys.platform != "win32" or pyglet.options.win32_disable_xinput:
                raise
            pyglet.options.win32_disable_xinput = True  # DirectInput reads most of the same pads
            return _new_manager()
    except Exception as error:
        raise DeviceError(f"no gamepads: they cannot be listed ({cause_of(error)}).") from error


def stop_polling(device: object) -> None:
    """On Linux, takes a manager or a device out of pyglet's loop, where it may still be."""
    getattr(pyglet.app.platform_event_loop, "select_devices", set()).discard(device)


def is_gamepad_failure(error: Exception) -> bool:
    """Whether pyglet's gamepad code raised it. An action that a button set off is our own."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    deciding = [name for name in modules if name.startswith(("pyglet.input", "carsim."))]
    return bool(deciding) and deciding[-1].startswith("pyglet.input")


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError | ImportError) or type(error).__name__.startswith("Device"):
        return re.sub(r"^\[Errno \d+\] ", "", str(error))
    return f"{type(error).__name__}: {error}"


def include_unknown_pads() -> None:
    """pyglet drops a pad that it has no mapping for. This makes it a Controller with no inputs.

    It replaces functions that pyglet does not document. Where one is missing, nothing changes.
    """
    for name in ("win32.directinput", "macos.darwin_hid"):
        if (module := sys.modules.get(f"pyglet.input.{name}")) and hasattr(module, "get_mapping"):
            vars(module)["get_mapping"] = _some_mapping
    if evdev := sys.modules.get("pyglet.input.linux.evdev"):
        _include_joysticks(evdev)


def _new_manager() -> "ControllerManager":
    from pyglet.input import ControllerManager

    if sys.platform == "linux":
        # Fail before pyglet does: its half-built manager prints a traceback when collected.
        os.close(os.open("/proc/bus/input/devices", os.O_RDONLY))
    include_unknown_pads()
    return ControllerManager()


def _some_mapping(guid: str) -> dict[str, Any]:
    from pyglet.input.controller import get_mapping

    return get_mapping(guid) or {"guid": guid}


def _include_joysticks(evdev: Any) -> None:
    """Many cheap pads tell Linux that they are joysticks, and pyglet passes over those."""
    create = getattr(evdev, "_create_controller", None)
    if create is None or create.__module__ == __name__:
        return

    def create_any(device: Any) -> "Controller | None":
        controller: Controller | None = create(device)
        if controller is None and _BTN_JOYSTICK in device.control_map:
            controller = evdev.Controller(device, _some_mapping(device.get_guid()))
        return controller

    evdev._create_controller = create_any

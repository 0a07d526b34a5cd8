"""The main window, which a script's hook can close. Importing it needs OpenGL."""

import moderngl

from carsim.api.hooked_drive import HookedDrive
from carsim.app.drive.main_window import MainWindow


class ScriptedWindow(MainWindow):
    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        super().frame(framebuffer, elapsed_s)
        drive = self.driving.session.drive
        self.finished |= isinstance(drive, HookedDrive) and drive.is_over

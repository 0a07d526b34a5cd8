"""The driving window: the drive with its menu, or in its place a replay chosen there."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path

import moderngl

from carsim.app.bindings import load_bindings
from carsim.app.driving import DrivingScreen
from carsim.app.menu.binding_pages import Binder
from carsim.app.menu.choice_pages import Choices
from carsim.app.menu.replay_page import replay_page
from carsim.app.menu.rival_page import Field, rival_page
from carsim.app.menu.rows import Page, Row
from carsim.app.menu.settings_page import settings_page
from carsim.app.race import Race
from carsim.app.settings import SettingsFile
from carsim.app.viewport import Viewport
from carsim.app.window.screen import Host, Screen
from carsim.audio.packs.pack_file import PackFile
from carsim.parameters import Value
from carsim.play.drive import Drive
from carsim.play.history import REWIND_S
from carsim.play.playback import Playback
from carsim.play.rivals import make_rivals
from carsim.recording.library import Library
from carsim.sim.simulation import Simulation


class Lobby(Host):
    def __init__(
        self,
        ctx: moderngl.Context,
        drive: Drive,
        overrides: Mapping[str, Value],
        *,
        pack: PackFile | None = None,
        muted: bool = False,
        race: Race | None = None,
        in_menu: bool = False,
        rival_kind: str | None = None,
        holder: ExitStack | None = None,
    ) -> None:
        """The `overrides` outlast a reload of the car's file.

        Other rivals need another drive, so they are offered only with the `holder` that closes
        this one. It then holds the new one.
        """
        self._ctx, self._race, self._holder = ctx, race, holder
        self._viewport = Viewport(ctx)
        self._field = Field(len(drive.rivals), (rival_kind or Field().kind).lower())
        self._replay = ExitStack()
        self._wanted: Path | Field | None = None
        """What the menu has asked for. It is done between two frames."""
        self._seat(drive, overrides, pack, muted)
        if in_menu or self.settings.current.menu.at_start:
            self.driving.open_menu()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        wanted, self._wanted = self._wanted, None
        if isinstance(wanted, Field):
            self._line_up(wanted)
        elif wanted:
            self._watch(wanted)
        elif self.screen is not self.driving and self.screen.finished:
            self._come_back()
        self.screen.frame(framebuffer, elapsed_s)
        self.title = self.screen.title
        self.finished |= self.driving.finished

    def release(self) -> None:
        self._replay.close()
        self.driving.release()
        self._viewport.release()

    def _seat(
        self, drive: Drive, overrides: Mapping[str, Value], pack: PackFile | None, muted: bool
    ) -> None:
        self.driving = driving = DrivingScreen(
            self._ctx, drive, overrides, pack=pack, muted=muted, race=self._race,
            viewport=self._viewport,
        )  # fmt: skip
        self.screen: Screen = driving
        self._recorder = drive.recorder
        self._choices = Choices(driving.cockpit, driving.sound, driving.menu, driving.notices)
        driving.first_page = lambda: Page("Menu", self._rows)

    def _rows(self) -> list[Row]:
        driving, choices, field = self.driving, self._choices, self._field
        sim, menu = driving.cockpit.sim, driving.menu
        rivals = Row(
            "Rivals",
            f"{field.rivals}, {field.kind}" if field.rivals else "none",
            "Other cars, to race or to play tag with."
            if self._holder
            else "With --driver, --csv or --record they are set by --rivals.",
            page=(lambda: rival_page(field, self._ask_for)) if self._holder else None,
        )
        return [
            Row("Resume" if sim.tick else "Drive", choose=menu.close),
            Row("Gym", sim.gym.name, "Where to drive.", page=choices.gym_page),
            Row("Car", sim.tune.name, "A preset, or one that you saved.", page=choices.car_page),
            Row("Sound", driving.sound.live.pack.name, "The engine.", page=choices.sound_page),
            rivals,
            Row("Replays", help="Watch a run, or take it over.", page=self._replay_page),
            Row("Settings", help="Picture, sound and feel.", page=self._settings_page),
            Row("Controls", help="Change any key or button.", page=self._controls_page),
            Row("Quit", help="Unsaved tuning is kept for next time.", choose=self._quit),
        ]

    def _replay_page(self) -> Page:
        return replay_page(self.driving.cockpit, self._recorder, self._ask_for)

    def _settings_page(self) -> Page:
        return settings_page(self.settings, lambda: self._viewport.quality.name)

    def _controls_page(self) -> Page:
        desk, menu, notices = self.driving.desk, self.driving.menu, self.driving.notices
        keys, pad = (Binder(device, desk, menu, notices) for device in ("keyboard", "gamepad"))
        words = "Changes are saved in bindings.toml."

        def rows() -> list[Row]:
            pads = ", ".join(desk.pads.names) or "none plugged in"
            return [
                Row("Keyboard", help=words, page=keys.page),
                Row("Gamepad", pads, words, page=pad.page),
            ]

        return Page("Controls", rows)

    def _ask_for(self, wanted: Path | Field) -> None:
        self._wanted = wanted

    def _quit(self) -> None:
        self.finished = True

    def _watch(self, path: Path) -> None:
        from carsim.app.replay.projector import Projector
        from carsim.app.replay.theatre import Theatre, notices_about

        driving = self.driving
        with driving.notices.reporting("replay", "That run won't play."), ExitStack() as opened:
            playback = opened.enter_context(Playback(path))
            notices = notices_about(playback)
            projector = Projector(playback, (0, playback.ticks), notices)
            opened.enter_context(closing(projector))
            muted = driving.sound.live.is_muted
            driving.step_aside()
            opened.callback(driving.step_back_in)
            theatre = Theatre(self._ctx, projector, notices, None, muted, self._viewport)
            opened.callback(theatre.release)
            theatre.viewer.sound.live.follow_on(driving.sound.live)
            self.screen, self._replay = theatre, opened.pop_all()

    def _come_back(self) -> None:
        self._replay.close()
        self.screen, menu = self.driving, self.driving.menu
        at = menu.pages[-1].at
        menu.back()
        menu.open(self._replay_page())  # a run may have been added
        menu.point(at)

    def _line_up(self, field: Field) -> None:
        before, holder = self.driving, self._holder
        if holder is None:
            return
        old, live = before.cockpit.sim, before.sound.live
        with before.notices.reporting("rivals", "No rivals were added."), ExitStack() as opened:
            sim = Simulation(old.gym, old.tune, seed=old.seed, cars=1 + field.rivals)
            opened.enter_context(sim)
            rivals = make_rivals(*field)
            drive = Drive(sim, rivals=rivals, record=Library(), history_s=REWIND_S)
            opened.enter_context(drive)
            load_bindings()  # either file may have been spoilt since the window opened
            SettingsFile()
            before.release()
            holder.close()
            holder.enter_context(opened.pop_all())
            self._viewport.start_afresh()
            self._seat(drive, {}, live.pack, live.is_muted)
            self.driving.sound.live.follow_on(live)
            self._field = field

"""The main window. It shows the drive with its menu, or a replay chosen from that menu."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path

import moderngl

from carsim.app.drive.screen import DrivingScreen
from carsim.app.input.bindings import load_bindings
from carsim.app.menu.binding_pages import BindingEditor
from carsim.app.menu.choice_pages import Choices
from carsim.app.menu.pad_mapping_page import mapping_row
from carsim.app.menu.race_page import race_page, race_words
from carsim.app.menu.replay_page import replay_page
from carsim.app.menu.rival_page import RivalChoice, RivalFleet, rival_page
from carsim.app.menu.rows import MenuRow, Page
from carsim.app.menu.settings_page import settings_page
from carsim.app.window.screen import Screen, ScreenSwitcher
from carsim.app.window.settings import SettingsFile
from carsim.app.window.viewport import Viewport
from carsim.audio.packs.pack_file import PackFile
from carsim.parameters import Value
from carsim.play.drive import Drive
from carsim.play.ghost_race import GhostRace
from carsim.play.history import REWIND_S
from carsim.play.playback import Playback
from carsim.play.rivals import chosen_kind, dealt, make_rivals
from carsim.recording.library import Library
from carsim.sim.simulation import Simulation
from carsim.sim.tunes import as_tune


class MainWindow(ScreenSwitcher):
    def __init__(
        self,
        ctx: moderngl.Context,
        drive: Drive,
        overrides: Mapping[str, Value],
        *,
        pack: PackFile | None = None,
        muted: bool = False,
        race: GhostRace | None = None,
        in_menu: bool = False,
        rival_kind: str | None = None,
        rival_cars: RivalFleet = (),
        holder: ExitStack | None = None,
        best_lap_ghost: bool = False,
    ) -> None:
        """The `overrides` outlast a reload of the car's file.

        Other rivals need another drive, so they are offered only with the `holder` that closes
        this one. It then holds the new one.
        """
        self._ctx, self._race, self._holder = ctx, race, holder
        self._viewport = Viewport(ctx)
        self._rival_choice = RivalChoice(
            len(drive.rivals), (rival_kind or "").lower(), rival_cars, drive.race_laps
        )
        self._first_rival_cars = rival_cars
        self._replay = ExitStack()
        self._wanted: Path | RivalChoice | None = None
        """What the menu has asked for. It is done between two frames."""
        self._start_drive(drive, overrides, pack, muted)
        self.driving.session.best_lap_ghost = best_lap_ghost
        if in_menu or self.settings.current.menu.at_start:
            self.driving.open_menu()

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        wanted, self._wanted = self._wanted, None
        if isinstance(wanted, RivalChoice):
            self._set_rivals(wanted)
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

    def _start_drive(
        self, drive: Drive, overrides: Mapping[str, Value], pack: PackFile | None, muted: bool
    ) -> None:
        self.driving = driving = DrivingScreen(
            self._ctx, drive, overrides, pack=pack, muted=muted, race=self._race,
            viewport=self._viewport,
        )  # fmt: skip
        self.screen: Screen = driving
        self._recorder = drive.recorder
        self._choices = Choices(driving.session, driving.sound, driving.menu, driving.notices)
        driving.first_page = lambda: Page("Menu", self._rows)

    def _rows(self) -> list[MenuRow]:
        driving, choices, rival_choice = self.driving, self._choices, self._rival_choice
        sim, menu = driving.session.sim, driving.menu
        kind, laps = rival_choice.kind_in(sim.gym), race_words(driving.session.drive.lap_race)
        race = MenuRow("Race", laps, "Laps, and the best lap's ghost.", page=self._race_page)
        if sim.course is None:
            race = MenuRow("Race", help="This gym has no track, waypoints or checkpoints.")
        rivals = MenuRow(
            "Rivals",
            f"{rival_choice.rivals}, {kind}" if rival_choice.rivals else "none",
            "Other cars, to race or to play tag with."
            if self._holder
            else "With --driver, --csv or --record they are set by --rivals.",
            page=self._rival_page if self._holder else None,
        )
        return [
            MenuRow("Resume" if sim.tick else "Drive", choose=menu.close),
            MenuRow("Gym", sim.gym.name, "Where to drive.", page=choices.gym_page),
            MenuRow(
                "Car", sim.tune.name, "A preset, or one that you saved.", page=choices.car_page
            ),
            MenuRow("Sound", driving.sound.live.pack.name, "The engine.", page=choices.sound_page),
            rivals,
            race,
            MenuRow("Replays", help="Watch a run, or take it over.", page=self._replay_page),
            MenuRow("Settings", help="Picture, sound and feel.", page=self._settings_page),
            MenuRow("Controls", help="Change any key or button.", page=self._controls_page),
            MenuRow("Quit", help="Unsaved tuning is kept for next time.", choose=self._quit),
        ]

    def _rival_page(self) -> Page:
        labels = self.driving.session.editor.car_list.labels
        offered = [self._first_rival_cars, *((path,) for path in labels)]
        gym = self.driving.session.sim.gym
        return rival_page(self._rival_choice, gym, offered, self._ask_for, labels)

    def _race_page(self) -> Page:
        begin = self._ask_for if self._holder else None
        return race_page(self.driving.session, self._rival_choice, begin)

    def _replay_page(self) -> Page:
        return replay_page(self.driving.session, self._recorder, self._ask_for)

    def _settings_page(self) -> Page:
        return settings_page(self.settings, lambda: self._viewport.quality.name)

    def _controls_page(self) -> Page:
        devices, menu, notices = self.driving.devices, self.driving.menu, self.driving.notices
        keys, pad = (
            BindingEditor(device, devices, menu, notices) for device in ("keyboard", "gamepad")
        )
        words = "Changes are saved in bindings.toml."

        def rows() -> list[MenuRow]:
            pads = ", ".join(devices.pads.names) or "none plugged in"
            mappable = [each for each in devices.pads.connected if each.is_mappable]
            return [
                MenuRow("Keyboard", help=words, page=keys.page),
                MenuRow("Gamepad", pads, devices.pad_problem or words, page=pad.page),
                *(mapping_row(each, menu, notices) for each in mappable),
            ]

        return Page("Controls", rows)

    def _ask_for(self, wanted: Path | RivalChoice) -> None:
        self._wanted = wanted

    def _quit(self) -> None:
        self.finished = True

    def _watch(self, path: Path) -> None:
        from carsim.app.replay.window import ReplayWindow, notices_about
        from carsim.play.replay.session import ReplaySession

        driving = self.driving
        with driving.notices.reporting("replay", "That run won't play."), ExitStack() as opened:
            playback = opened.enter_context(Playback(path))
            notices = notices_about(playback)
            session = ReplaySession(playback, (0, playback.ticks), notices)
            opened.enter_context(closing(session))
            muted = driving.sound.live.is_muted
            driving.suspend()
            opened.callback(driving.resume)
            replay_window = ReplayWindow(self._ctx, session, notices, None, muted, self._viewport)
            opened.callback(replay_window.release)
            replay_window.viewer.sound.live.follow_on(driving.sound.live)
            self.screen, self._replay = replay_window, opened.pop_all()

    def _come_back(self) -> None:
        self._replay.close()
        self.screen, menu = self.driving, self.driving.menu
        at = menu.pages[-1].at
        menu.back()
        menu.open(self._replay_page())  # a run may have been added
        menu.point(at)

    def _set_rivals(self, rival_choice: RivalChoice) -> None:
        before, holder = self.driving, self._holder
        if holder is None:
            return
        old, live = before.session.sim, before.sound.live
        with before.notices.reporting("rivals", "No rivals were added."), ExitStack() as opened:
            cars = dealt([as_tune(car) for car in rival_choice.cars], rival_choice.rivals)
            sim = Simulation(old.gym, old.tune, seed=old.seed, cars=cars)
            opened.enter_context(sim)
            laps = rival_choice.laps
            rivals = make_rivals(rival_choice.rivals, chosen_kind(rival_choice.kind, laps))
            drive = Drive(sim, rivals=rivals, record=Library(), history_s=REWIND_S, race_laps=laps)
            opened.enter_context(drive)
            load_bindings()  # either file may have been spoilt since the window opened
            SettingsFile()
            before.release()
            holder.close()
            holder.enter_context(opened.pop_all())
            self._viewport.reset()
            self._start_drive(drive, {}, live.pack, live.is_muted)
            self.driving.sound.live.follow_on(live)
            self.driving.session.best_lap_ghost = before.session.best_lap_ghost
            self._rival_choice = rival_choice

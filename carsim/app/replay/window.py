"""The replay window. It shows the viewer, or a drive that the player has taken over from it."""

from contextlib import ExitStack, closing
from pathlib import Path

import moderngl

from carsim.app.drive.screen import DrivingScreen
from carsim.app.replay.viewer import Viewer
from carsim.app.window.screen import ScreenSwitcher
from carsim.app.window.shell import run_window
from carsim.app.window.viewport import Viewport
from carsim.audio.packs.pack_file import PackFile
from carsim.drivers.driver import MAX_RIVALS
from carsim.play.ghost_race import GhostRace
from carsim.play.history import REWIND_S
from carsim.play.notices import Notices
from carsim.play.playback import Playback
from carsim.play.replay.session import ReplaySession
from carsim.play.rivals import DEFAULT_KIND, KINDS, make_rivals
from carsim.play.segment import Retune
from carsim.play.shots import TRACKSIDE
from carsim.play.tuning.edits import differences
from carsim.play.tuning.replay_target import ReplayTarget
from carsim.recording.library import Library


def replay_in_window(
    playback: Playback,
    ticks: tuple[int, int],
    *,
    retune: Retune | None = None,
    follow: bool = False,
    pack: PackFile | None = None,
    muted: bool = False,
    frames: int | None = None,
    screenshot: Path | None = None,
) -> None:
    """Shows a run from the first of the `ticks`: with `retune`, driven again from there."""
    notices = notices_about(playback)
    with closing(ReplaySession(playback, ticks, notices)) as session:
        if retune is not None:
            session.try_tune(retune, ticks[0], follow=follow)
        run_window(
            lambda ctx: ReplayWindow(ctx, session, notices, pack, muted),
            frames=frames,
            screenshot=screenshot,
        )


def notices_about(playback: Playback) -> Notices:
    notices = Notices()
    if problems := playback.run.problems:
        notices.problems["file"] = "\n".join(["Part of this run is missing.", *problems[:4]])
    return notices


class ReplayWindow(ScreenSwitcher):
    """One screen is open at a time, since each needs the gamepads and the speakers."""

    def __init__(
        self,
        ctx: moderngl.Context,
        session: ReplaySession,
        notices: Notices,
        pack: PackFile | None,
        muted: bool,
        viewport: Viewport | None = None,
    ) -> None:
        """A `viewport` is borrowed from the menu that this was opened from."""
        self._ctx, self._session, self._notices, self._pack = ctx, session, notices, pack
        self._viewport, self._from_menu = viewport or Viewport(ctx), viewport is not None
        self._replay_target = ReplayTarget(session, notices)
        self._opened = ExitStack()
        self.viewer = self._open_viewer(muted)
        self.screen: Viewer | DrivingScreen = self.viewer

    def frame(self, framebuffer: moderngl.Framebuffer, elapsed_s: float) -> None:
        if isinstance(self.screen, DrivingScreen):
            if self.screen.finished:
                self._return_to_viewer()
        elif self.screen.taking_over:
            self._take_over()
        self.screen.frame(framebuffer, elapsed_s)
        self.title = self.screen.title
        self.finished |= self.viewer.finished

    def release(self) -> None:
        self._opened.close()
        self._replay_target.editor.close()
        if not self._from_menu:
            self._viewport.release()

    def _open_viewer(self, muted: bool) -> Viewer:
        parts = self._session, self._viewport, self._notices, self._replay_target
        viewer = Viewer(*parts, pack=self._pack, muted=muted)
        viewer.start_leaves = self._from_menu
        self._opened.callback(viewer.release)
        return viewer

    def _take_over(self) -> None:
        session, muted = self._session, self.viewer.sound.live.is_muted
        session.transport.playing = False
        playback, tick = session.source.at(session.transport.tick)
        self._opened.close()
        header = session.source.original.run.header
        kind = header.rival_kind if header.rival_kind in KINDS else DEFAULT_KIND
        rivals = make_rivals(min(header.cars - 1, MAX_RIVALS), kind)
        options = {"rivals": rivals, "race_laps": header.race_laps}
        drive = self._opened.enter_context(
            playback.take_over(tick, record=Library(), history_s=REWIND_S, **options)
        )
        drive.mark()
        race = GhostRace(session.source.original, around=session.transport.tick)
        if self.viewer.camera_selector.camera in (TRACKSIDE, "orbit"):
            self._viewport.camera.mode = "chase"
        self.screen = DrivingScreen(
            self._ctx, drive, {}, pack=self._pack, muted=muted, race=race, viewport=self._viewport
        )
        self._opened.callback(self.screen.release)
        self.screen.sound.live.follow_on(self.viewer.sound.live)
        self.screen.session.waiting = True
        if changes := differences(
            self._replay_target.editor.car.tune.values, drive.sim.tune.values
        ):
            self.screen.session.editor.tune(changes)
        self.screen.pad_jobs_while_halted = {"recover": "quit"}  # a pad has no Escape

    def _return_to_viewer(self) -> None:
        before, sound = self.viewer, self.screen.sound.live
        self._opened.close()
        self.screen = self.viewer = self._open_viewer(sound.is_muted)
        self.viewer.sound.live.follow_on(sound)
        self.viewer.camera_selector, self.viewer.plots = before.camera_selector, before.plots

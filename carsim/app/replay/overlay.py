"""The text and gauges that the replay viewer draws over the scene."""

import math
from dataclasses import replace

from imgui_bundle import imgui

from carsim.app.hud import speedometer
from carsim.app.hud.canvas import CENTRE, Canvas
from carsim.app.hud.gauges import draw_gauges
from carsim.app.hud.messages import draw_notices, draw_status
from carsim.app.hud.move_gauges import draw_move_gauges
from carsim.app.hud.scoreboard import points
from carsim.app.replay import inputs
from carsim.app.window.theme import ACCENT, BAD, COOL, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.notices import Notices
from carsim.play.replay.session import ReplaySession
from carsim.play.replay.source import is_lost
from carsim.play.speed_units import SpeedUnit
from carsim.sim.state import CRASHES
from carsim.units import lap_text


def draw_overlay(
    canvas: Canvas, session: ReplaySession, notices: Notices, unit: SpeedUnit, *, gauges: bool
) -> None:
    """The canvas ends where the control bar begins."""
    frame_state = session.frame_state
    playback, tick = session.source.at(session.transport.tick)
    redline_rpm = frame_state.world.tune.number("drivetrain.redline_rpm")
    speedometer.draw_speedometer(canvas, frame_state.cars[0], redline_rpm, unit)
    # Beside the dial, since the plots are above it.
    dial = 2 * speedometer.RADIUS
    beside = replace(canvas, right=canvas.right - dial - 8, bottom=canvas.bottom + dial + 6)
    draw_move_gauges(beside, frame_state.cars[0], frame_state.world.tune)
    corner = (canvas.left + MARGIN, canvas.bottom - MARGIN - inputs.SIZE[1])
    if not canvas.left:  # beside a panel they would cover the car
        inputs.draw_inputs(canvas, corner, playback.inputs_at(tick), frame_state.world.tune)
    top = draw_status(canvas, _status(session))
    if more := _context_words(session):
        top = draw_status(canvas, more, top)
    draw_notices(canvas, notices, top)
    if gauges:
        draw_gauges(canvas, frame_state.world, imgui.get_io().framerate)
    if session.redrive_job is not None:
        _progress(canvas, session.redrive_job.progress)


def _status(session: ReplaySession) -> list[tuple[str, Color]]:
    world, car = session.frame_state.world, session.frame_state.cars[0]
    words = [("REPLAY", ACCENT), (f"{world.gym.name:.20}", TEXT), (f"{world.tune.name:.20}", MUTED)]
    if world.gym.road is not None:
        words += [(f"seed {world.seed}", MUTED), (f"score {points(car['score'])}", TEXT)]
    if car["on_lap"] and "lap_s" in session.source.original.run.header.columns:
        lap = f"lap {car['lap_ends'] + 1}  {lap_text(car['lap_s'])[:-1]}"
        words.append((f"{lap}, void", BAD) if car["lap_void"] else (lap, TEXT))
    if session.frame_state.paused:
        words.append((f"tick {session.transport.tick}", MUTED))
    return words


def _context_words(session: ReplaySession) -> list[tuple[str, Color]]:
    source, frame_state, now = session.source, session.frame_state, session.transport.tick
    playback, tick = source.at(now)
    car, words = frame_state.cars[0], []
    if frame_state.ghosts:
        apart_m = math.dist(car["position"], frame_state.ghosts[0].car["position"])
        words += [("OTHER TUNE", ACCENT), (f"the original is {apart_m:.1f} m away", COOL)]
    if 0 < car["crashed"] < len(CRASHES):
        words.append((CRASHES[car["crashed"]], BAD))
    if is_lost(playback, tick):
        words.append(("this part is lost", BAD))
    elif not playback.is_exact(tick):
        words.append(("recorded poses: the physics differs", MUTED))
    return words


def _progress(canvas: Canvas, share: float) -> None:
    middle, top = canvas.middle, canvas.bottom * 0.3
    canvas.card((middle - 150, top), (300, 56))
    canvas.text((middle, top + 11), "Driving the other tune", TEXT, 20, bold=True, align=CENTRE)
    canvas.box((middle - 134, top + 42), (268, 4), faded(MUTED, 0.3), 2.0)
    canvas.box((middle - 134, top + 42), (268 * share, 4), ACCENT, 2.0)

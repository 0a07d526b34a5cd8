"""The countdown, the standings, and the banners of a lap: its end, the finish, the wrong way."""

import math

from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas
from carsim.app.hud.help import Hint, draw_hint_row
from carsim.app.hud.lap_card import FASTEST, HELD_S, gap_words
from carsim.app.window.theme import ACCENT, BAD, GOOD, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.countdown import COUNT_S
from carsim.play.drive_session import DriveSession
from carsim.play.lap_race import LapRace, Standing
from carsim.sim.simulation import Simulation
from carsim.units import TICK_S, lap_text, ordinal

WRONG_WAY_S = 1.0
GO_S = 1.0
FINISH_S = 8.0
LISTED = 6
"""The most cars that are listed. With more, it lists the leader and those around the player."""

_BANNER_TOP = 102.0
"""Under a jump's or a drift's report, and over the horizon."""
_WIDTH, _PAD, _HEAD, _ROW = 218.0, 12.0, 46.0, 19.0


def draw_banner(canvas: Canvas, session: DriveSession, keys: list[Hint]) -> None:
    """The most pressing one, if any. `keys` go under the finish."""
    car, race, ended = session.car, session.drive.lap_race, session.timed_laps.ended
    clock_s, top = session.drive.clock * TICK_S, _BANNER_TOP
    since_s = session.sim.tick * TICK_S - float(car["lap_ended_s"])
    if left_s := session.countdown.left_s:
        _draw_lights(canvas, top, math.ceil(left_s))
    elif race and clock_s < GO_S and not session.drive.rewound:
        _draw_lights(canvas.fading(GO_S - clock_s), top, 0)
    elif race and race.finished_s is not None and clock_s < race.finished_s + FINISH_S:
        canvas = canvas.fading(race.finished_s + FINISH_S - clock_s)
        title = "FINISHED" if len(race.standings) == 1 else f"FINISHED {ordinal(race.place)}"
        color = GOOD if race.place == 1 else ACCENT
        words = lap_text(race.finished_s) + ", with a best lap" * bool(ended and ended.is_best)
        _draw_words(canvas, top, title, color, words, TEXT)
        draw_hint_row(canvas, keys, top + 100)
    elif car["wrong_way_s"] > WRONG_WAY_S:
        _draw_words(canvas, top, "WRONG WAY", BAD, "Turn round", TEXT)
    elif ended and since_s < HELD_S:
        canvas, lap = canvas.fading(HELD_S - since_s), ended.lap
        if lap.void:
            _draw_words(canvas, top, "LAP VOID", BAD, lap.void.capitalize(), TEXT)
            return
        words, color = "", TEXT
        if ended.against:
            words, color = gap_words(lap.time_s - ended.against.time_s, 3)
        words = f"Best lap  {words}".strip() if ended.is_best else words
        _draw_words(
            canvas, top, lap_text(lap.time_s), FASTEST if ended.is_best else TEXT, words, color
        )


def draw_standings(canvas: Canvas, race: LapRace, sim: Simulation, bottom: float) -> None:
    """In the bottom left corner, above this height."""
    standings, place = race.standings, race.place
    if len(standings) == 1:
        return
    first = min(max(place - LISTED // 2, 1), max(len(standings) - LISTED + 1, 1))
    shown = [0, *range(first, min(first + LISTED - 1, len(standings)))]
    height = _HEAD + _ROW * len(shown) + _PAD / 2
    left, top = canvas.left + MARGIN, bottom - height
    canvas.card((left, top), (_WIDTH, height))
    x = left + _PAD + canvas.text((left + _PAD, top + 8), ordinal(place), ACCENT, 32, bold=True)
    canvas.text((x + 6, top + 20), f"of {len(standings)}", MUTED)
    for row, index in enumerate(shown):
        standing, y = standings[index], top + _HEAD + _ROW * row
        color = TEXT if standing.number else ACCENT
        name = f"{sim.tune_set.of(standing.number).name:.10} {standing.number}"
        canvas.text((left + _PAD + 16, y), str(index + 1), MUTED, 14, align=RIGHT)
        canvas.text((left + _PAD + 24, y), name if standing.number else "You", color, 14)
        figure = _figure(standing, standings[place - 1])
        canvas.text((left + _WIDTH - _PAD, y), figure, color, 14, align=RIGHT)


def _figure(standing: Standing, player: Standing) -> str:
    """Its time at the finish. Before that, how far it is ahead of the player."""
    if standing.finished_s is not None:
        return lap_text(standing.finished_s)
    if player.finished_s is not None:
        return "racing"
    return f"{standing.done_m - player.done_m:+,.0f} m" if standing.number else ""


def _draw_lights(canvas: Canvas, top: float, count: int) -> None:
    middle, lights = canvas.middle, round(COUNT_S)
    canvas.card((middle - 100, top), (200, 132), 0.85)
    for light in range(lights):
        color = GOOD if not count else BAD if light <= lights - count else faded(MUTED, 0.2)
        canvas.disc((middle + 56 * (light - (lights - 1) / 2), top + 36), 22, color)
    canvas.text(
        (middle, top + 66), str(count or "GO"), TEXT if count else GOOD, 58, bold=True, align=CENTRE
    )


def _draw_words(
    canvas: Canvas, top: float, title: str, color: Color, words: str, words_color: Color
) -> None:
    width = max(canvas.measure(title, 38, bold=True)[0], canvas.measure(words, 18)[0]) + 48
    canvas.card((canvas.middle - width / 2, top), (width, 82 if words else 60), 0.8)
    canvas.text((canvas.middle, top + 11), title, color, 38, bold=True, align=CENTRE)
    canvas.text((canvas.middle, top + 53), words, words_color, 18, align=CENTRE)

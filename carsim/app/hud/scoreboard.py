"""Distance and score during a run on the road, and its result after a crash."""

import numpy as np

from carsim.app.hud.canvas import CENTRE, RIGHT, Canvas
from carsim.app.hud.help import Hint, draw_hint_row
from carsim.app.window.theme import ACCENT, BAD, GOOD, INK, MARGIN, MUTED, TEXT, Color, faded
from carsim.play.scored_run import RunResult, ScoredRun
from carsim.sim.rules import OFF_ROAD_S
from carsim.world.gym import Gym

_WIDTH, _HEIGHT, _PAD = 268.0, 92.0, 14.0
_WARN_AFTER_S = 0.4
_RESULT_SIZE = (600.0, 250.0)
_RESULT_CELL = 164.0

SCORE_HEIGHT = _HEIGHT + 6.0
SCORE_ROOM = _WIDTH / 2
"""Keeping this much clear on the right moves a centred report out from under the score."""


def points(score: float) -> str:
    return f"{int(score):,}"


def kilometres(distance_m: float) -> str:
    return f"{distance_m / 1000:.2f} km"


def standing(scored_run: ScoredRun) -> tuple[str, Color]:
    """How the run compares with the best, or why it doesn't."""
    if scored_run.unranked:
        return f"Not ranked: {scored_run.unranked}", MUTED
    if scored_run.best is None:
        return "No best score yet", MUTED
    if scored_run.score.score > scored_run.best.score:
        return f"Ahead of your best, {points(scored_run.best.score)}", GOOD
    return (
        f"Best {points(scored_run.best.score)} over {kilometres(scored_run.best.distance_m)}",
        MUTED,
    )


def draw_score(canvas: Canvas, scored_run: ScoredRun) -> None:
    left, top, score = canvas.right - MARGIN - _WIDTH, MARGIN, scored_run.score
    canvas.card((left, top), (_WIDTH, _HEIGHT))
    for x, align, caption, figure, color in (
        (left + _PAD, 0.0, "DISTANCE", kilometres(score.distance_m), TEXT),
        (left + _WIDTH - _PAD, RIGHT, "SCORE", points(score.score), ACCENT),
    ):
        canvas.text((x, top + 10), caption, MUTED, 13, bold=True, align=align)
        canvas.text((x, top + 26), figure, color, 28, bold=True, align=align)
    canvas.text((left + _PAD, top + 65), *standing(scored_run), 14)


def draw_off_road(canvas: Canvas, off_road_s: float) -> None:
    """A warning, over a bar of the time that is left."""
    if off_road_s > _WARN_AFTER_S:
        middle, top = canvas.middle, canvas.bottom * 0.28
        canvas.card((middle - 150, top), (300, 58))
        canvas.text((middle, top + 10), "BACK TO THE ROAD", BAD, 26, bold=True, align=CENTRE)
        half = 134 * max(1 - off_road_s / OFF_ROAD_S, 0.0)
        canvas.box((middle - half, top + 44), (2 * half, 4), BAD, 2.0)


def draw_result(
    canvas: Canvas,
    scored_run: ScoredRun,
    result: RunResult,
    gym: Gym,
    car: np.void,
    keys: list[Hint],
) -> None:
    width, height = _RESULT_SIZE
    middle, top = canvas.middle, max(canvas.bottom * 0.3 - height / 2, 0.0)
    canvas.box((0, 0), (canvas.right, canvas.bottom), faded(INK, 0.25))
    canvas.card((middle - width / 2, top), _RESULT_SIZE, 0.9)
    title, color = ("NEW BEST", GOOD) if result.new_best else ("CRASHED", BAD)
    canvas.text((middle, top + 18), title, color, 38, bold=True, align=CENTRE)
    canvas.text((middle, top + 62), result.cause, TEXT, 18, align=CENTRE)
    if gym.road is None:
        cells = [("DISTANCE", kilometres(float(car["distance_m"])), TEXT)]
        if gym.checkpoints:
            cells.append(("CHECKPOINTS", str(car["checkpoints"]), ACCENT))
    else:
        best = points(scored_run.best.score) if scored_run.best else "none"
        cells = [
            ("DISTANCE", kilometres(result.score.distance_m), TEXT),
            ("SCORE", points(result.score.score), ACCENT),
            ("BEST BEFORE" if result.new_best else "BEST", best, MUTED),
        ]
    for place, (caption, figure, color) in enumerate(cells):
        x = middle + _RESULT_CELL * (place - (len(cells) - 1) / 2)
        canvas.text((x, top + 104), caption, MUTED, 13, bold=True, align=CENTRE)
        canvas.text((x, top + 120), figure, color, 34, bold=True, align=CENTRE)
    if scored_run.unranked and gym.road is not None:
        canvas.text((middle, top + 170), *standing(scored_run), 14, align=CENTRE)
    draw_hint_row(canvas, keys, top + height - 46)

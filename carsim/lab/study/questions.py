"""What a player is asked after a pass, and where each answer goes."""

from typing import NamedTuple

from carsim.lab.study.participants import letter
from carsim.lab.study.record import RATINGS, Design, Participant, Pass


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]
    ends: tuple[str, str] | None
    """What the first and the last option of a rating mean. None for a choice of tune."""


def next_question(design: Design, player: Participant) -> Question | None:
    """The next question about the player's last pass or round, if there is one."""
    last, tunes, scale = player.passes[-1], len(player.order), tuple(map(str, RATINGS))
    car = letter((len(player.passes) - 1) % tunes)
    if last.rating is None:
        return Question(f"How natural did car {car} feel?", scale, ("artificial", "natural"))
    if len(last.ratings) < len(design.ratings):
        text = f"Car {car}: {design.ratings[len(last.ratings)]}"
        return Question(text, scale, ("not at all", "very much"))
    if len(player.passes) % tunes == 0 and len(last.choices) < len(design.choices):
        return Question(design.choices[len(last.choices)], tuple(map(letter, range(tunes))), None)
    return None


def answered(design: Design, player: Participant, option: int) -> Pass:
    """The last pass, with an index into the options of `next_question`."""
    last = player.passes[-1]
    if last.rating is None:
        return last.model_copy(update={"rating": RATINGS[option]})
    if len(last.ratings) < len(design.ratings):
        return last.model_copy(update={"ratings": [*last.ratings, RATINGS[option]]})
    return last.model_copy(update={"choices": [*last.choices, player.order[option]]})

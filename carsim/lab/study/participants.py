"""The players of a study, and which tune each of their letters stands for."""

import random
import secrets
import unicodedata
from collections import Counter

from pydantic import ValidationError

from carsim.errors import InputError
from carsim.lab.study.record import MAX_NAME, MAX_PLAYERS, PERSON, Design, Participant, Study


def letter(place: int) -> str:
    """A to Z, then AA, AB and on."""
    return (letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def orders(design: Design) -> list[list[int]]:
    """A Williams square: each tune is in each place, and after each other, equally often."""
    count = len(design.candidates)
    # Shuffled, so that the order in which the designer listed the tunes tells nothing.
    tunes = list(range(count))
    random.Random(" ".join(each.name for each in design.candidates)).shuffle(tunes)
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    rows = [[tunes[(step + row) % count] for step in first] for row in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 else rows


def same_name(one: str, other: str) -> bool:
    return _tidy(one).casefold() == _tidy(other).casefold()


def find_person(study: Study, name: str) -> Participant | None:
    return next((p for p in study.players if p.driver == PERSON and same_name(p.name, name)), None)


def new_person(study: Study, name: str) -> Participant:
    """A new player with a random one of the least used orders.

    The randomness also spreads the orders over separate copies of the file.
    """
    used = Counter(tuple(player.order) for player in study.players if player.driver == PERSON)
    rows = orders(study.design)
    fewest = min(used[tuple(row)] for row in rows)
    order = secrets.choice([row for row in rows if used[tuple(row)] == fewest])
    return _player(study, secrets.token_hex(8), _tidy(name), PERSON, 0, order)


def model(study: Study, driver: str, number: int) -> Participant:
    """A model player. It is the same in every copy, so merging never counts its passes twice."""
    name, design = f"{driver} {number + 1}", study.design
    for player in study.players:
        if player.id == name:
            return player
    rows = orders(design)
    return _player(study, name, name, driver, number * design.passes, rows[number % len(rows)])


def _player(
    study: Study, key: str, name: str, driver: str, seed: int, order: list[int]
) -> Participant:
    if len(study.players) >= MAX_PLAYERS:
        raise InputError(f"The study has {MAX_PLAYERS:,} players, which is the limit.")
    try:
        return Participant(
            id=key, name=name, driver=driver, first_seed=seed, order=order, passes=[]
        )
    except ValidationError as error:
        raise InputError(f"--player: give a name of 1 to {MAX_NAME} plain characters.") from error


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())

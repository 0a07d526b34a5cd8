"""Short messages for the player. A problem stays until it is resolved or dismissed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from carsim.errors import CarsimError

SHOWN_S = 2.0
READING_S_PER_CHARACTER = 0.04


@dataclass
class TimedNotice:
    text: str
    left_s: float


class Notices:
    """Each topic has at most one notice and one problem, so repeated key presses don't pile up."""

    def __init__(self) -> None:
        self.news: dict[str, TimedNotice] = {}
        self.problems: dict[str, str] = {}

    def tell(self, topic: str, text: str) -> None:
        self.news[topic] = TimedNotice(text, SHOWN_S + READING_S_PER_CHARACTER * len(text))

    def resolved(self, topic: str, text: str) -> None:
        self.problems.pop(topic, None)
        self.tell(topic, text)

    @contextmanager
    def reporting(self, topic: str, outcome: str) -> Iterator[None]:
        """Shows an error from the block as a problem, under the line `outcome`."""
        try:
            yield
        except CarsimError as error:
            self.news.pop(topic, None)
            self.problems[topic] = f"{outcome}\n{error}"
            print(error, file=sys.stderr)  # where it can be copied

    def age(self, elapsed_s: float) -> None:
        for notice in self.news.values():
            notice.left_s -= elapsed_s
        self.news = {topic: notice for topic, notice in self.news.items() if notice.left_s > 0.0}

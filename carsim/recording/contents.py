"""One pass over a run file: what it holds, where, and what is missing."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from carsim.errors import InputError
from carsim.recording.block import Head, read_head
from carsim.recording.chunks import ChunkFile, Messages
from carsim.recording.gym_parts import parts_named
from carsim.recording.layout import Layout
from carsim.recording.messages import (
    FORMAT,
    Command,
    Event,
    Header,
    Setting,
    Summary,
    Topic,
    checked,
    decode,
    parse,
)
from carsim.recording.shared_files import HASH_LENGTH
from carsim.recording.stored_models import models_used
from carsim.recording.tally import Tally
from carsim.units import TICK_HZ

CUT_OFF = "cut off"


class Contents:
    def __init__(self, file: ChunkFile) -> None:
        self.heads: list[Head] = []
        self.offsets: list[int] = []
        """Of each block's chunk."""
        self.gyms: dict[int, int] = {}
        """Offsets by number."""
        self.parts_of: dict[int, list[str]] = {}
        """The hashes of each gym's parts, by its number."""
        self.gym_parts: dict[str, int] = {}
        self.models: dict[str, int] = {}
        """Offsets by hash."""
        self.settings: list[tuple[int, Setting]] = []
        """With the tick from which each holds."""
        self.commands: list[Command] = []
        self.events: list[Event] = []
        self._summary: Summary | None = None
        self._setting_text = b""
        chunks = file.scan()
        self.header, self.layout = _read_header(file.path, chunks)
        for offset, messages in chunks:
            with suppress(ValueError):  # it shows as a gap
                self._take(offset, messages)
        if not self.heads:
            raise InputError(f"{file.path}: damaged or cut off, with no intact part of the drive.")
        for ticked in (self.commands, self.events):
            ticked.sort(key=lambda item: item.tick)
        self.settings.sort(key=lambda item: item[0])

    @property
    def summary(self) -> Summary:
        header, last = self.header, self.heads[-1]
        if self._summary is not None:
            return replace(self._summary, ticks=last.last)
        rewound = header.rewound or any(command.name == "restore" for command in self.commands)
        totals = (last.last, last.distance_m, last.score, CUT_OFF, rewound, header.driver)
        summary = Summary(header.date, header.gym, self.tally.car, *totals)
        return replace(
            summary,
            models=list(self.models_used),
            gym_parts=self.parts_used,
            laps_s=self.tally.laps_s,
        )

    @cached_property
    def tally(self) -> Tally:
        restarts = {command.tick for command in self.commands if command.name == "restart"}
        tally, laps = Tally(), [event for event in self.events if event.kind == "lap"]
        for head in self.heads:
            low, high = (
                bisect_right(laps, tick, key=lambda lap: lap.tick)
                for tick in (head.first, head.last)
            )
            car = self.setting_at(head.first).car
            tally.add_block(head, car, laps[low:high], restarted=head.first in restarts)
        return tally

    def setting_at(self, tick: int) -> Setting:
        index = bisect_right(self.settings, tick, key=lambda item: item[0]) - 1
        return self.settings[max(index, 0)][1]

    @property
    def models_used(self) -> dict[str, str]:
        return models_used(self.header.tune, (setting for _, setting in self.settings))

    @property
    def parts_used(self) -> list[str]:
        return list(dict.fromkeys(digest for parts in self.parts_of.values() for digest in parts))

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The first and last tick of each stretch that is lost."""
        ends = [0, *(head.last for head in self.heads)]
        starts = [head.first for head in self.heads]
        starts.append(self._summary.ticks if self._summary else 0)
        return [(end, start) for end, start in zip(ends, starts, strict=True) if end < start]

    @property
    def problems(self) -> list[str]:
        gaps, end_s = self.gaps, self.heads[-1].last / TICK_HZ
        lost = [f"{first / TICK_HZ:.2f} to {last / TICK_HZ:.2f} s" for first, last in gaps[:5]]
        more = f" and {len(gaps) - len(lost)} more stretches" if len(gaps) > len(lost) else ""
        problems = [f"damaged: it lacks {', '.join(lost)}{more}."] if gaps else []
        if self._summary is None:
            problems.append(f"cut off, or still being recorded: it ends at {end_s:.2f} s.")
        elif self.heads[-1].ticks:
            problems.append("damaged: it lacks its last keyframe.")
        return problems

    def _take(self, offset: int, messages: Messages) -> None:
        for channel, data in messages:
            if channel == Topic.BLOCK:
                self._take_block(offset, data)
            elif channel == Topic.COMMAND:
                command = decode(Command, data)
                if command.car >= self.header.cars:
                    raise ValueError("a command for a car that isn't there")
                self.commands.append(command)
                self.settings.append((command.tick, command.setting))
            elif channel == Topic.EVENT:
                self.events.append(decode(Event, data))
            elif channel == Topic.GYM:
                number = int.from_bytes(data[:4], "little")
                self.gyms[number], self.parts_of[number] = offset, parts_named(data[4:])
            elif channel == Topic.GYM_PART:
                self.gym_parts[data[:HASH_LENGTH].decode()] = offset
            elif channel == Topic.MODEL:
                self.models[data[:HASH_LENGTH].decode()] = offset
            elif channel == Topic.SUMMARY:
                self._summary = decode(Summary, data)

    def _take_block(self, offset: int, data: bytes) -> None:
        head, text = read_head(data, self.layout)
        if self.heads and (head.first < self.heads[-1].last or offset == self.offsets[-1]):
            raise ValueError("a block out of order")
        after_gap = self.heads and head.first > self.heads[-1].last
        if text != self._setting_text or after_gap or not self.heads:
            self.settings.append((head.first, decode(Setting, text)))
            self._setting_text = text
        self.heads.append(head)
        self.offsets.append(offset)


def read_summary(path: Path) -> Summary:
    """Of a finished file it reads only the end."""
    file = ChunkFile(path)
    try:
        with suppress(ValueError, KeyError):
            return decode(Summary, dict(file.last_messages())[Topic.SUMMARY])
        return Contents(file).summary
    finally:
        file.close()


def _read_header(path: Path, chunks: Iterator[tuple[int, Messages]]) -> tuple[Header, Layout]:
    _, messages = next(chunks, (0, []))
    try:
        table = checked(dict[str, object], parse(dict(messages)[Topic.RUN]))
        if (version := checked(int, table["format"])) <= FORMAT:
            header = checked(Header, table)
            return header, Layout(header)
    except (ValueError, KeyError):
        raise InputError(
            f"{path}: not a carsim recording, or its header is damaged. Give another file."
        ) from None
    raise InputError(
        f"{path}: it has recording format {version}, from carsim {table.get('build')!s:.40}, "
        f"and this carsim reads up to format {FORMAT}. Update carsim."
    )

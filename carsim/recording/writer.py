"""Writes one run file, block by block."""

import platform
import struct
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from importlib import metadata
from itertools import starmap
from typing import IO, Any

import numpy as np
from mcap.records import Channel, Schema

from carsim.car.controls import NAMES
from carsim.car.tune import MODEL, Tune
from carsim.meshes.model_file import ModelFile, recorded_hash
from carsim.parameters import Value
from carsim.recording import layout
from carsim.recording.block import Head, pack_block, sample_ticks
from carsim.recording.container import Definitions, McapStream, Packer, TickMessage, serialized
from carsim.recording.gym_parts import PackedGym, part_chunk
from carsim.recording.messages import (
    FORMAT,
    Command,
    Event,
    Header,
    OwnTune,
    Setting,
    Summary,
    Topic,
    encode,
    schema,
)
from carsim.recording.props import pack_props
from carsim.recording.readable import PLOT_SCHEMA, find_events, plot_messages
from carsim.recording.shared_files import SharedFiles
from carsim.recording.stored_models import model_chunk
from carsim.recording.tally import Tally
from carsim.sim.prop_state import MovedProps
from carsim.sim.simulation import Simulation
from carsim.units import TICK_HZ

MAX_WAITING_COMMANDS = 500
RESTING_TICKS = 120 * TICK_HZ
"""Props that lie where they fell are stored again after this long, in case of damage."""

_DISTANCE, _SCORE, _CRASHED = map(layout.COLUMNS.index, ("distance_m", "score", "crashed"))
_BLOCK = int(Topic.BLOCK)  # a plain int is quicker to look up and to pack


@cache
def this_build() -> tuple[str, str]:
    """carsim's version, and the kind of machine."""
    return metadata.version("carsim"), f"{platform.system()} {platform.machine()}"


@cache
def definitions() -> Definitions:
    kinds = {Topic.RUN: Header, Topic.COMMAND: Command, Topic.EVENT: Event, Topic.SUMMARY: Summary}
    schemas = {topic: schema(kind) for topic, kind in kinds.items()} | {Topic.CAR: PLOT_SCHEMA}
    parts: list[Schema | Channel] = [
        Schema(id=topic, name=f"carsim.{topic.name.title()}", encoding="jsonschema", data=data)
        for topic, data in schemas.items()
    ]
    for topic in Topic:
        encoding, schema_id = ("json", topic) if topic in schemas else ("carsim", 0)
        name = f"/{topic.name.lower()}"
        parts.append(
            Channel(topic, name, message_encoding=encoding, metadata={}, schema_id=schema_id)
        )
    return Definitions(serialized(parts), len(schemas), len(Topic))


class RunWriter:
    """The file is not written before `attach`. Any method but `close` may raise OSError."""

    def __init__(
        self,
        sim: Simulation,
        clock: int,
        driver: str,
        rewound: bool,
        shared: SharedFiles | None = None,
        rival_kind: str = "",
        race_laps: int | None = None,
    ) -> None:
        """Models and the parts of levels go into `shared`, or else into the file."""
        self._shared, self._attached = shared, False
        self._unstored: dict[str, ModelFile] = {}
        self._models: list[str] = []
        self._parts: dict[str, None] = {}
        self._unattached_gyms: list[PackedGym] = []
        self.header = Header(
            FORMAT,
            *this_build(),
            date=datetime.now().astimezone(),
            gym=sim.gym.name,
            car=sim.tune.name,
            tune=self._stored(sim.tune),
            cars=len(sim.cars),
            columns=list(layout.COLUMNS),
            whole=np.flatnonzero(layout.IS_WHOLE).tolist(),
            tracked=layout.TRACKED.tolist(),
            driver=driver,
            rewound=rewound,
            controls=NAMES,
            prop_columns=layout.PROP_COLUMNS,
            rival_kind=rival_kind,
            race_laps=race_laps,
        )
        self._tally, self._restarted = Tally(), False
        self.head = Head(0, 0, clock, 0.0, 0.0)
        """Of the last block."""
        self._sim, self._packer, self._stream = sim, Packer(), McapStream(definitions())
        self._gym, self._gym_number = sim.gym, 0
        self._setting = self._described()
        self._setting_text = encode(self._setting)
        self._commands: list[Command] = []
        self._rewound = rewound
        self._resting, self._resting_at = b"", 0
        self._pack_controls = struct.Struct(f"<{len(sim.cars) * len(NAMES)}d").pack
        self.set_keyframe(clock)

    def begin(self, first_gym: PackedGym) -> None:
        """`first_gym` is the simulation's, which the attempts in one gym share."""
        self._add([(Topic.RUN, 0, encode(self.header))])
        self._store_gym(first_gym, 0)
        self._store_models(0)

    def attach(self, file: IO[bytes]) -> None:
        self._stream.attach(file)
        self._attached = True
        # The library may have pruned them while the car stood still.
        while self._shared and self._unattached_gyms:
            self._unattached_gyms.pop().share(self._shared.gym_parts)
        self._store_models(0)

    def set_keyframe(self, clock: int) -> None:
        """The next block begins with the simulation as it is now."""
        self._keyframe = self._sim.cars.view(np.int64).reshape(self.header.cars, -1).copy()
        self._clock, self._props = clock, self._sim.moved_props
        self._keyframe_setting, self._keyframe_car = self._setting_text, self._setting.car

    def add_command(self, name: Any, car: int, steps: int) -> None:
        """Notes what the simulation has just done, this many steps into the next block."""
        sim, tick = self._sim, self.head.last + steps
        if sim.gym is not self._gym:
            self._gym, self._gym_number = sim.gym, self._gym_number + 1
            self._store_gym(PackedGym(sim.gym), tick)
        before, self._setting = self._setting, self._described()
        self._setting_text = encode(self._setting)
        self._store_models(tick)
        self._rewound |= name == "restore"
        self._restarted |= name == "restart"
        if name == "set_tune" and self._setting == before:
            return
        last = self._commands[-1] if self._commands else None
        if last and (last.tick, last.name) == (tick, name) and name in ("set_tune", "restore"):
            self._commands.pop()  # a dragged slider or a held rewind: only the last one counts
        self._commands.append(Command(tick, name, self._setting, car))
        if len(self._commands) > MAX_WAITING_COMMANDS:
            self._add(self._take_commands())

    def add_block(
        self,
        words: layout.Words,
        inputs: Sequence[Sequence[float]],
        props: Sequence[MovedProps] = (),
    ) -> None:
        """`words` has room for the keyframe, then the cars after each step of `inputs`.

        `props` are the props after each step, if the gym has any.
        """
        ticks, before = len(inputs), self.head
        words[0] = self._keyframe
        numbers = words.view(np.float64)
        driven_m = numbers.item(ticks, 0, _DISTANCE) - numbers.item(0, 0, _DISTANCE)
        score = max(before.score, numbers.item(ticks, 0, _SCORE))
        head = self.head = Head(
            before.last, ticks, self._clock, before.distance_m + driven_m, score
        )
        controls = b"".join(starmap(self._pack_controls, inputs))
        more = self._prop_sections(props) if props or any(self._props) else None
        block = pack_block(head, self._keyframe_setting, words, controls, more)

        events = find_events(words, head.first)
        self._tally.add_block(head, self._keyframe_car, events, restarted=self._restarted)
        self._keyframe_setting, self._keyframe_car = self._setting_text, self._setting.car
        self._restarted = False
        messages = self._take_commands() if self._commands else []
        messages += (_BLOCK, head.first, block), *plot_messages(words, head.first)
        for event in events:
            messages.append((Topic.EVENT, event.tick, encode(event)))
        self._keyframe, self._clock = words[-1].copy(), self._clock + ticks
        self._add(messages)

    def finish(
        self, ending: str, digest: str, next_controls: Sequence[float], player: str = ""
    ) -> None:
        """Ends with a block of no steps, whose keyframe is the last state, and a summary."""
        self.add_block(self._keyframe[None], ())
        header, head = self.header, self.head
        crashed = self._keyframe[0, _CRASHED]
        totals = (head.last, head.distance_m, head.score, "crash" if crashed else ending)
        summary = Summary(header.date, header.gym, self._tally.car, *totals, self._rewound)
        summary = replace(
            summary,
            driver=header.driver,
            player=player,
            digest=digest,
            next_controls=list(next_controls),
            models=self._models,
            gym_parts=list(self._parts),
            laps_s=self._tally.laps_s,
        )
        self._add([(Topic.SUMMARY, head.last, encode(summary))])
        self._stream.finish()

    def close(self) -> None:
        self._stream.close()

    def _prop_sections(self, props: Sequence[MovedProps]) -> dict[str, bytes]:
        moved, first = [self._props, *props], self.head.first
        self._props, resting = moved[-1], moved[0].resting
        if not any(moved[0]) and not any(moved[-1]):
            return {}
        if not resting or resting != self._resting or first > self._resting_at + RESTING_TICKS:
            self._resting, self._resting_at = resting, first
        earlier = None if self._resting_at == first else self._resting_at
        return pack_props(moved, sample_ticks(len(props)), earlier)

    def _described(self) -> Setting:
        sim = self._sim
        own: list[OwnTune] = []
        for number, tune in sorted(sim.tune_set.own.items()):
            stored = OwnTune([], tune.name, self._changes(tune), tune.preset)
            alike = next((each for each in own if replace(each, cars=[]) == stored), stored)
            alike.cars.append(number)
            own += [stored] * (alike is stored)
        tune, gym = sim.tune, self._gym_number
        return Setting(tune.name, self._changes(tune), gym, sim.seed, sim.start, tune.preset, own)

    def _changes(self, tune: Tune) -> dict[str, Value]:
        first = self.header.tune
        return {key: value for key, value in self._stored(tune).items() if first.get(key) != value}

    def _stored(self, tune: Tune) -> dict[str, Value]:
        """Its values, with its model's hash in place of a path. That model is stored next."""
        if tune.model is None:
            return dict(tune.values)
        place = tune.model.recorded_place
        if place and (digest := recorded_hash(place)) not in self._models:
            self._unstored[digest] = tune.model
        return {**tune.values, MODEL: place}

    def _store_gym(self, gym: PackedGym, tick: int) -> None:
        """A level is shared at once: that takes time, which is better spent before the drive."""
        self._stream.add(gym.chunk(self._gym_number, tick))
        if self._shared:
            gym.share(self._shared.gym_parts)
            self._unattached_gyms = [] if self._attached else [*self._unattached_gyms[:1], gym]
        for digest in gym.parts:
            if not self._shared and digest not in self._parts:
                self._stream.add(part_chunk(digest, gym.part(digest), tick))
            self._parts[digest] = None

    def _store_models(self, tick: int) -> None:
        if self._shared and not self._attached:
            return
        for digest, model in self._unstored.items():
            if self._shared:
                self._shared.models.add(digest, model.packed)
            else:
                self._stream.add(model_chunk(digest, model.packed(), tick))
            self._models.append(digest)
        self._unstored.clear()

    def _take_commands(self) -> list[TickMessage]:
        commands, self._commands = self._commands, []
        return [(Topic.COMMAND, command.tick, encode(command)) for command in commands]

    def _add(self, messages: list[TickMessage]) -> None:
        self._stream.add(self._packer.chunk(messages))

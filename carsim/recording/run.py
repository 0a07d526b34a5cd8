"""An open run file.

A run's ticks count its steps from 0, and only rise: a rewind is a jump within the run, and what
was rewound stays in it. The simulation's own tick is in the cars' records.
"""

from bisect import bisect_left, bisect_right
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from carsim.car.parameters import PARAMETERS
from carsim.car.tune import DEFAULT_PRESET, MODEL, REVERSED, Tune, presets
from carsim.compiler import Records
from carsim.errors import InputError
from carsim.meshes.model_file import ModelFile, recorded_hash
from carsim.recording.block import Block, read_block
from carsim.recording.chunks import ChunkFile
from carsim.recording.contents import Contents
from carsim.recording.library import Library
from carsim.recording.messages import Command, Event, OwnTune, Setting, Topic
from carsim.recording.run_gyms import RunGyms
from carsim.recording.shared_files import HASH_LENGTH, SharedFiles
from carsim.recording.teleports import Teleports
from carsim.sim.prop_state import MovedProps
from carsim.sim.simulation import Simulation
from carsim.sim.snapshot import Snapshot
from carsim.sim.state import CRASHES, MAX_SECTORS, VOIDS
from carsim.sim.tunes import TuneSet
from carsim.units import TICK_HZ
from carsim.world.gym import Gym

Call = tuple[str, object]
"""A command that `getattr(sim, name)(argument)` repeats."""

MAX_ROAD_M = 2e7
"""The road is built from its start up to the car. At this distance that takes seconds."""

_TOP_GEAR = int(PARAMETERS["drivetrain.gears"].high)


class Run:
    """Raises InputError if nothing in the file can be used. Blocks are read when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = ChunkFile(path)
        contents = self._contents = Contents(self._file)
        self.header, self.layout, self.heads = contents.header, contents.layout, contents.heads
        self.summary, self.gaps, self.commands = contents.summary, contents.gaps, contents.commands
        self.ticks = self.summary.ticks
        self.problems = contents.problems
        """What is missing, in words. Empty for a whole file."""
        self._shared = SharedFiles(path.parent), Library().shared
        self.gyms = RunGyms(self._file, contents, [each.gym_parts for each in self._shared])
        self._tunes: tuple[object, TuneSet] | None = None
        self.problems += self.gyms.problems
        self._models: dict[tuple[str, bool], ModelFile] = {}
        used = contents.models_used
        self.models_elsewhere = [digest for digest in used if digest not in contents.models]
        """The hashes of the models that it uses and doesn't hold, as in the library."""
        for digest in self.models_elsewhere:
            if not any(shared.models.has(digest) for shared in self._shared):
                self.problems.append(
                    f"it lacks the model {used[digest].partition('/')[2]!r:.80}, so the built-in "
                    "body is drawn. `carsim runs --copy` copies a run with its models."
                )

    @cached_property
    def events(self) -> list[Event]:
        """What happened to the first car, and the commands, in order."""
        changes = [Event(c.tick, c.name) for c in self.commands if c.car == 0]
        return sorted([*self._contents.events, *changes], key=lambda event: event.tick)

    @property
    def laps(self) -> list[Event]:
        """The first car's, without any that was rewound."""
        return self._contents.tally.laps

    @cached_property
    def teleports(self) -> Teleports:
        return Teleports(self.events, self.ticks)

    def index_at(self, tick: int) -> int:
        """Of the block that holds a tick. In a gap, the one before it."""
        return max(bisect_right(self.heads, tick, key=lambda head: head.first) - 1, 0)

    def block(self, index: int) -> Block:
        try:
            messages = dict(self._file.messages(self._contents.offsets[index]))
            block = read_block(messages[Topic.BLOCK], self.layout)
            if block.head != self.heads[index]:
                raise ValueError("it has changed since it was opened")
        except (ValueError, KeyError) as error:
            time_s = self.heads[index].first / TICK_HZ
            raise InputError(f"{self.path}: damaged at {time_s:.2f} s: {error}.") from None
        return block

    def tune_at(self, tick: int) -> Tune:
        """The first car's."""
        return self.tunes_at(tick).first

    def tunes_at(self, tick: int) -> TuneSet:
        """The same object from tick to tick, until a tune changes."""
        return self._tunes_of(self._contents.setting_at(tick))

    def models_at(self, tick: int) -> Records:
        return self.tunes_at(tick).models(self.header.cars)

    def model_archive(self, digest: str) -> bytes | None:
        if digest in self._contents.models:
            with suppress(ValueError, KeyError):
                messages = self._file.messages(self._contents.models[digest])
                return dict(messages)[Topic.MODEL][HASH_LENGTH:]
        return next(filter(None, (shared.models.read(digest) for shared in self._shared)), None)

    def gym_at(self, tick: int) -> Gym:
        """The same object from tick to tick, until the gym changes."""
        return self.gyms.numbered(self._contents.setting_at(tick).gym)

    def snapshot(self, tick: int, cars: Records, props: MovedProps | None = None) -> Snapshot:
        """These cars and props, with the tunes, gym, seed and start of a tick."""
        setting, gym = self._contents.setting_at(tick), self.gym_at(tick)
        cars = self.fitted(cars.copy(), tick)
        if gym.road and max(cars["road_m"].max(), cars["position"].max()) > MAX_ROAD_M:
            raise InputError(f"{self.path}: damaged: a car is further along than a road goes.")
        tunes, clock = self._tunes_of(setting), int(cars["tick"][0])
        return Snapshot(
            clock, setting.seed, setting.start, gym, tunes.first, cars.tobytes(), tunes.own, props
        )

    def fitted(self, cars: Records, tick: int) -> Records:
        """Clamps, in place, every field that is used as an index. Kernels don't check them."""
        cars["gear"] = cars["gear"].clip(-1, _TOP_GEAR)
        cars["crashed"] = cars["crashed"].clip(0, len(CRASHES) - 1)
        cars["sector"] = cars["sector"].clip(0, MAX_SECTORS - 1)
        for name in ("lap_void", "last_void"):
            cars[name] = cars[name].clip(0, len(VOIDS) - 1)
        surfaces = cars["wheels"]["surface"]
        surfaces[(surfaces < -1) | (surfaces >= len(self.gym_at(tick).surfaces))] = 0
        return cars

    def keyframe(self, block: Block) -> Snapshot:
        cars = self.layout.records(block.keyframe)
        return self.snapshot(block.head.first, cars, self.keyframe_props(block))

    def keyframe_props(self, block: Block) -> MovedProps:
        """If the block that holds the resting ones is lost, they are back in their places."""
        moved, tick = block.props.keyframe, block.props.resting_at
        if tick is None or self.heads[self.index_at(tick)].first != tick:
            return moved
        return moved._replace(resting=self.block(self.index_at(tick)).props.keyframe.resting)

    def calls(self, first: int, last: int) -> dict[int, list[Call]]:
        """The commands from one tick to another, both included, by tick."""
        low = bisect_left(self.commands, first, key=lambda command: command.tick)
        high = bisect_right(self.commands, last, key=lambda command: command.tick)
        grouped: dict[int, list[Command]] = {}
        for command in self.commands[low:high]:
            grouped.setdefault(command.tick, []).append(command)
        return {tick: self._calls(tick, commands) for tick, commands in grouped.items()}

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _calls(self, tick: int, commands: list[Command]) -> list[Call]:
        if any(command.name == "restore" for command in commands):
            # A restore's argument is the next keyframe, which includes this tick's other commands.
            return [("restore", self.keyframe(self.block(self.index_at(tick))))]
        return list(map(self._call, commands))

    def _call(self, command: Command) -> Call:
        if command.name == "set_tune":
            return "set_tunes", self._tunes_of(command.setting)
        if command.name == "set_gym":
            return command.name, self.gyms.numbered(command.setting.gym)
        return command.name, command.setting.start if command.name == "restart" else command.car

    def _tunes_of(self, setting: Setting) -> TuneSet:
        described = setting.car, setting.preset, setting.tune, setting.own_tunes
        if not self._tunes or self._tunes[0] != described:
            own: dict[int, Tune] = {}
            for stored in setting.own_tunes:
                numbers = (number for number in stored.cars if number < self.header.cars)
                own |= dict.fromkeys(numbers, self._tune_of(stored))
            self._tunes = described, TuneSet(self._tune_of(setting), own)
        return self._tunes[1]

    def _tune_of(self, setting: Setting | OwnTune) -> Tune:
        """A parameter that the file lacks, or whose value is no longer allowed, has its default."""
        stored, values = self.header.tune | setting.tune, PARAMETERS.defaults()
        for key in stored.keys() & values.keys():
            if (value := PARAMETERS[key].parse(stored[key])) is not None:
                values[key] = value
        known = (name for name in (setting.preset, setting.car) if name in presets())
        model = self._model(str(values[MODEL]), bool(values[REVERSED]))
        values[MODEL] = model.place if model else ""
        return Tune(setting.car, values, origin=next(known, DEFAULT_PRESET), known_model=model)

    def _model(self, place: str, reverse: bool) -> ModelFile | None:
        """Only a model that is stored under its hash. A path in a recording is ignored."""
        if (place, reverse) not in self._models:
            if not ((digest := recorded_hash(place)) and (archive := self.model_archive(digest))):
                return None
            self._models[place, reverse] = ModelFile(place, reverse, archive)
        return self._models[place, reverse]


def simulation_at(snapshot: Snapshot, cars: int) -> Simulation:
    """A new simulation in a snapshot's state. Close it when done."""
    sim = Simulation(snapshot.gym, snapshot.tune, seed=snapshot.seed, cars=cars)
    sim.restore(snapshot)
    return sim


def repeat(sim: Simulation, calls: list[Call] | tuple[Call, ...]) -> None:
    for name, argument in calls:
        getattr(sim, name)(argument)

"""Records a simulation: decides where each file begins and ends, and survives a failing disk."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

import numpy as np

from carsim.errors import CarsimError, InputError
from carsim.files.obstacles import obstacle_of
from carsim.files.writing import create_growing, finish_growing
from carsim.recording.block import BLOCK_TICKS, Head, pack_block
from carsim.recording.gym_parts import PackedGym
from carsim.recording.layout import COLUMNS
from carsim.recording.library import Library
from carsim.recording.writer import RunWriter
from carsim.sim.prop_state import MovedProps
from carsim.sim.simulation import Simulation

MOVED_M = 0.5
"""An attempt that drove less leaves no file in the library."""


class Recorder:
    """A library gets one file for each attempt. A path gets the whole drive.

    An older file at that path stays as it is until the new one is finished.
    """

    def __init__(
        self,
        sim: Simulation,
        target: Path | Library,
        warn: Callable[[str], None],
        *,
        driver: str = "",
        clock: int = 0,
        rewound: bool = False,
        rival_kind: str = "",
        race_laps: int | None = None,
    ) -> None:
        self._race = rival_kind, race_laps
        self.warn = warn
        """Is told when a file can't be written. The drive goes on without it."""
        self.path: Path | None = None
        """The newest file."""
        self.player, self.ending = "", "quit"
        """What the summary will say of who drove, and of a drive that is closed in good order."""
        self._sim, self._target, self._driver = sim, target, driver
        self._inputs: list[Sequence[float]] = []
        self._props: list[MovedProps] = []
        self._has_props = bool(sim.gym.props)
        self._frames = np.zeros((BLOCK_TICKS + 1, len(sim.cars), len(COLUMNS)), np.int64)
        # Copying between plain memory takes a fraction of the time that NumPy would.
        self._cars = sim.cars.view(np.uint8).data
        self._slots = [frame.reshape(-1).view(np.uint8).data for frame in self._frames]
        self._writer: RunWriter | None = None
        self._attached = False
        self._gym: PackedGym | None = None
        self._gym_name = sim.gym.name
        self.problem = ""
        """What `warn` was last told, until a file is begun."""
        self._tidying: Thread | None = None
        # Compiles its kernels now, and not half a second into the drive.
        pack_block(Head(0, 0, 0, 0.0, 0.0), b"", self._frames[:1], b"")
        self._begin(clock, rewound)

    def check_complete(self) -> None:
        """After `close`: raises unless the whole drive is at the path that was given."""
        target = self._target
        if not self.problem or isinstance(target, Library):
            return
        if target != self.path and target.is_file():
            raise InputError(f"{target} was not replaced. The older recording is unchanged.")
        raise InputError(f"{target} lacks some or all of the run.")

    def add_step(self, controls: Sequence[float]) -> None:
        """Call it after each step, with the controls of all the cars in one row."""
        steps = len(self._inputs) + 1
        self._slots[steps][:] = self._cars
        self._inputs.append(controls)
        if self._has_props:
            self._props.append(self._sim.moved_props)
        if steps == BLOCK_TICKS:
            self._end_block()

    def add_command(self, name: str, argument: object, clock: int) -> None:
        """Call it after each change from outside a tick. `clock` is the attempt's, by then."""
        self._has_props = bool(self._sim.gym.props)
        elsewhere, self._gym_name = self._sim.gym.name != self._gym_name, self._sim.gym.name
        if isinstance(self._target, Library) and (elsewhere or name == "restart"):
            self._finish("new gym" if elsewhere else "restart")
            self._begin(clock, rewound=name == "restore")
            return
        name = "set_tune" if name == "set_tunes" else name  # its setting says whose tune
        if name != "set_tune":  # the others move the cars, so a keyframe must follow
            self._end_block()
        if self._writer is None:
            return
        car = argument % len(self._sim.cars) if isinstance(argument, int) else 0
        try:
            self._writer.add_command(name, car, len(self._inputs))
        except OSError as error:
            self._fail(error)
        else:
            if not self._inputs:
                self._writer.set_keyframe(clock)

    def close(self, *, failed: bool = False, next_controls: Sequence[float] = ()) -> None:
        if failed and not (self._attached or self._inputs):
            self._drop()  # a drive that never began must not replace an earlier file
        self._finish("interrupted" if failed else self.ending, self._sim.digest(), next_controls)
        if self._tidying is not None:
            self._tidying.join()

    def _drop(self) -> None:
        if self._writer is not None:
            self._writer.close()
        self._writer = None

    def _begin(self, clock: int, rewound: bool) -> None:
        gym = self._sim.gym
        if self._gym is None or self._gym.gym is not gym:
            self._gym = PackedGym(gym)
        shared = self._target.shared if isinstance(self._target, Library) else None
        self._writer = RunWriter(self._sim, clock, self._driver, rewound, shared, *self._race)
        self._attached = False
        try:
            self._writer.begin(self._gym)
        except OSError as error:
            self._fail(error)

    def _end_block(self) -> None:
        inputs, self._inputs, writer = self._inputs, [], self._writer
        props, self._props = self._props, []
        if writer is None or not inputs:
            return
        try:
            writer.add_block(self._frames[: len(inputs) + 1], inputs, props)
            if not self._attached:
                self._attach_if_due(writer)
        except OSError as error:
            self._fail(error)
        except BaseException:  # Ctrl-C: an end after half a block would leave a hole in the run
            self._drop()
            if isinstance(self._target, Path) and self.path not in (None, self._target):
                self._tell(f"{self._target} is unchanged. The new recording is in {self.path}.")
            raise

    def _attach_if_due(self, writer: RunWriter) -> None:
        if isinstance(self._target, Path):
            path, file = create_growing(self._target)
        elif writer.head.distance_m >= MOVED_M:
            path, file = self._target.create(writer.header.date, writer.header.gym)
        else:
            return
        try:
            writer.attach(file)
        except OSError:
            writer.close()
            if path.is_file():  # it is new, and nothing in it plays
                Path(os.path.realpath(path)).unlink()
            raise
        self.path, self._attached, self.problem = path, True, ""

    def _finish(self, ending: str, digest: str = "", next_controls: Sequence[float] = ()) -> None:
        self._end_block()
        if (writer := self._writer) is None:
            return
        try:
            if not self._attached:
                self._attach_if_due(writer)
            if self._attached:
                writer.finish(ending, digest, next_controls, self.player)
        except OSError as error:
            self._fail(error)
            is_whole = False
        else:
            is_whole = True
        self._drop()
        if not (self._attached and self.path):
            return
        if isinstance(self._target, Library):
            # Waiting for the disk, or looking through a large library, would pause every restart.
            self._tidying = Thread(target=self._tidy, args=(self._target, self.path, self._tidying))
            self._tidying.start()
        elif is_whole:
            self._put_in_place(self.path, self._target)

    def _put_in_place(self, written: Path, target: Path) -> None:
        try:
            finish_growing(written, target)
        except OSError as error:
            self._fail(error)
        except InputError as error:
            self._tell(str(error))
        else:
            self.path = target

    def _tidy(self, library: Library, finished: Path, earlier: Thread | None) -> None:
        """Syncs the finished run, and prunes the library unless `earlier` is still at it."""
        try:
            with suppress(FileNotFoundError):  # it has been pruned already
                finish_growing(finished, finished)
        except OSError as error:
            self._tell(f"warning: {obstacle_of(error).message(finished)}")
        if earlier is not None and earlier.is_alive():
            earlier.join()
            return
        try:
            library.prune()
        except CarsimError as error:
            self._tell(f"warning: old recordings were not pruned. {error}")

    def _fail(self, error: OSError) -> None:
        self._drop()
        target, (cause, remedy) = self._target, obstacle_of(error)
        kept = ", and what was written so far still plays" if self._attached else ""
        if isinstance(target, Library):
            place, remedy = target.folder, f"{remedy} CARSIM_HOME says where the library is."
        else:
            place = target
            if self._attached and self.path != target:
                kept += f" from {self.path}"
        self._tell(f"{place}: warning: cannot record ({cause}). The drive goes on{kept}. {remedy}")

    def _tell(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.warn(problem)

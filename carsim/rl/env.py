"""What carsim's environments share: episodes, seeds, recordings and pictures."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

from carsim.car.tune import DEFAULT_PRESET, Tune
from carsim.drivers.checkpoints import crash_of
from carsim.drivers.fly import is_flown
from carsim.errors import InputError, unknown
from carsim.play.drive import Drive
from carsim.rl.actions import DRIVING, FLYING, MOVES, Actions
from carsim.rl.observations import Observation, Observer
from carsim.sim.simulation import Simulation
from carsim.sim.start import Start
from carsim.units import TICK_HZ
from carsim.world.gym import Gym

if TYPE_CHECKING:
    from carsim.rl.display import EnvDisplay

Place = str | os.PathLike[str]
Info = dict[str, Any]

SEEDS = 2**32
"""As many as `--seed` takes."""
START_YAW_DEG = 5.0
"""An episode starts up to this far off the spawn's heading."""
MAX_SECONDS = 3600
MAX_PIXELS = 8192
_MODES = ["rgb_array", "human"]


class CarEnv(gymnasium.Env[Observation, Any], ABC):
    metadata = {"render_modes": _MODES, "render_fps": 30}  # noqa: RUF012  (as in gymnasium.Env)
    layout: np.dtype[Any]
    """`observation.view(layout)` names an observation's parts."""

    def __init__(
        self,
        gym: Gym,
        *,
        car: Place | Tune = DEFAULT_PRESET,
        overrides: Mapping[str, object] | None = None,
        actions: Sequence[str] | None = None,
        ticks_per_step: int = 4,
        seconds: float = 60.0,
        record: Place | None = None,
        render_mode: str | None = None,
        size: tuple[int, int] = (640, 360),
    ) -> None:
        _check("ticks_per_step", ticks_per_step, Integral, 1, TICK_HZ)
        _check("seconds", seconds, Real, 0.1, MAX_SECONDS)
        if not isinstance(size, tuple | list) or len(size) != 2:
            raise InputError(f'"size" must be a width and a height, not {size!r:.60}.')
        for side in size:
            _check("size", side, Integral, 1, MAX_PIXELS)
        if render_mode not in (None, *_MODES):
            raise unknown("render_mode", str(render_mode), _MODES)
        self.render_mode, self.seconds = render_mode, seconds
        self.metadata = self.metadata | {"render_fps": TICK_HZ / ticks_per_step}
        usual = FLYING if is_flown(gym) else DRIVING
        self._actions = Actions(usual if actions is None else actions)
        self.sim = Simulation(self._gym_for(gym, 0), car, overrides)
        """You may read it freely. A change to its tune lasts across resets."""
        self.recording: Path | None = None
        """The newest episode's file, which is complete once that episode has ended."""
        self._gym, self._car, self._fresh = gym, self.sim.cars[0], self.sim.snapshot()
        has_moves = not set(MOVES).isdisjoint(self._actions.names)
        self._observer = Observer(self.sim, self.layout, moves=has_moves)
        self.layout = self._observer.layout
        self.action_space, self.observation_space = self._actions.space, self._observer.space
        self._per_step, self._size = int(ticks_per_step), size
        self._folder = None if record is None else Path(record)
        self._episode = ExitStack()
        self._drive: Drive | None = None
        self._left = 0
        self._display: EnvDisplay | None = None

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """A seed is also the simulation's: `carsim drive road --seed` shows the same road."""
        super().reset(seed=seed)
        for name in (options or {}).keys() - {"record"}:
            raise unknown("option", str(name), ["record"], "reset")
        self._end_episode()
        sim, gym = self.sim, self._gym
        seed = int(self.np_random.integers(SEEDS)) if seed is None else seed % SEEDS
        sim.restore(replace(self._fresh, seed=seed, gym=self._gym_for(gym, seed), tune=sim.tune))
        yaw_deg = gym.spawns[0].yaw_deg + self.np_random.uniform(-START_YAW_DEG, START_YAW_DEG)
        sim.restart(Start(rpy=(0.0, 0.0, yaw_deg)))
        path = (options or {}).get("record") or self._new_file(seed)
        self.recording = None if path is None else Path(path)
        self._drive = self._episode.enter_context(Drive(sim, record=self.recording))
        self._left = math.ceil(self.seconds * TICK_HZ)
        self._earned = self._total_reward()
        if self._display is not None:
            self._display.cut()
        return self._observed(), self._info("")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if (drive := self._drive) is None:
            raise gymnasium.error.ResetNeeded("No episode is under way. Call reset() first.")
        controls, car = self._actions.controls(action), self._car
        for _ in range(min(self._per_step, self._left)):
            drive.tick(controls)
            self._left -= 1
            if car["crashed"]:  # the next tick would put the car back
                break
        crash, before = crash_of(car), self._earned
        if not car["resets"]:  # a car that fell is already back on its spawn
            self._earned = self._total_reward()
        if crash or not self._left:
            self._end_episode()
        reward, out_of_time = self._earned - before, not (crash or self._left)
        return self._observed(), reward, bool(crash), out_of_time, self._info(crash)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        if self._display is None:
            from carsim.rl.display import new_display

            self._display = new_display(self.render_mode, self._size)
        return self._display.show(self.sim)

    def close(self) -> None:
        self._end_episode()
        if self._display is not None:
            self._display.close()
        self._display = None
        self.sim.close()

    @abstractmethod
    def _gym_for(self, gym: Gym, seed: int) -> Gym:
        """The gym as this task has it in an episode with this seed."""

    @abstractmethod
    def _total_reward(self) -> float:
        """The total so far. A step's reward is the increase of this."""

    def _observed(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._observer.observe()

    def _info(self, crash: str) -> Info:
        car = self._car
        return {
            "score": float(car["score"]),
            "checkpoints": int(car["checkpoints"]),
            "distance_m": float(car["distance_m"]),
            "crash": crash,
        }

    def _end_episode(self) -> None:
        self._drive = None
        self._episode.close()

    def _new_file(self, seed: int) -> Path | None:
        """Reserves the file's name at once, since a vector of environments shares a folder."""
        if (folder := self._folder) is None:
            return None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = (f"seed-{seed}{f'-{n}' if n > 1 else ''}.mcap" for n in count(1))
            return next(folder / name for name in names if _claim(folder / name))
        except OSError as error:
            cause = error.strerror
            raise InputError(f"{folder}: cannot record there ({cause}). Give a folder.") from error


def _claim(path: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _check(name: str, value: Any, kind: type, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not low <= value <= high:  # type: ignore[operator]
        number = "a whole number" if kind is Integral else "a number"
        raise InputError(f'"{name}" must be {number} from {low:g} to {high:g}, not {value!r:.60}.')

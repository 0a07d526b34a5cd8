"""The two tasks: the endless road, and checkpoints in any gym."""

import math
from itertools import accumulate, pairwise
from typing import Any

from carsim.drivers.checkpoints import with_checkpoints
from carsim.errors import InputError
from carsim.rl.env import CarEnv, Place
from carsim.rl.observations import AMONG_CHECKPOINTS, ON_ROAD
from carsim.world.gym import Gym
from carsim.world.gym_file import load_gym

REWARD_PER_POINT = 0.1
REWARD_PER_M = 0.01


class RoadEnv(CarEnv):
    """Rewards the game's own score: new road, times the speed."""

    layout = ON_ROAD

    def __init__(self, gym: Place | Gym = "road", **options: Any) -> None:
        ground = gym if isinstance(gym, Gym) else load_gym(gym)
        if ground.road is None:
            raise InputError(
                f'The gym "{ground.name}" has no [road]. Use carsim/Checkpoints-v0 for it.'
            )
        super().__init__(ground, **options)

    def _gym_for(self, gym: Gym, seed: int) -> Gym:
        return gym

    def _total_reward(self) -> float:
        return REWARD_PER_POINT * float(self._car["score"])


class CheckpointsEnv(CarEnv):
    """Rewards each checkpoint with 1, and with `shaping` each metre gained toward the next."""

    layout = AMONG_CHECKPOINTS

    def __init__(self, gym: Place | Gym = "handling", shaping: bool = True, **options: Any) -> None:
        self._shaping = shaping
        self._course: Gym | None = None
        super().__init__(gym if isinstance(gym, Gym) else load_gym(gym), **options)

    def _gym_for(self, gym: Gym, seed: int) -> Gym:
        # Only a road differs from seed to seed.
        if self._course is None or gym.road is not None:
            self._course = with_checkpoints(gym, seed, self.seconds)
            points = self._course.checkpoints
            legs = (math.dist(*leg) for leg in pairwise((*points, points[0])))
            self._along_m = list(accumulate(legs, initial=0.0))
        return self._course

    def _total_reward(self) -> float:
        reached, points = int(self._car["checkpoints"]), self.sim.gym.checkpoints
        if not self._shaping:
            return float(reached)
        # This depends only on the state, so driving in circles cannot farm reward.
        laps, coming = divmod(reached, len(points))
        gap_m = math.dist(points[coming], self._car["position"].tolist())
        return reached + REWARD_PER_M * (laps * self._along_m[-1] + self._along_m[coming] - gap_m)

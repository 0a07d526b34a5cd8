"""Gymnasium environments. Importing this registers `carsim/Road-v0` and `carsim/Checkpoints-v0`."""

from carsim.lab.extras import missing_extra

try:
    import gymnasium
except ImportError as error:
    raise missing_extra("carsim.rl", "Gymnasium", "rl") from error

gymnasium.register("carsim/Road-v0", "carsim.rl.tasks:RoadEnv")
gymnasium.register("carsim/Checkpoints-v0", "carsim.rl.tasks:CheckpointsEnv")

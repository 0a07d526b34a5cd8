"""A recorded drive that the audition screen can loop instead of using its sliders."""

from collections.abc import Callable, Sequence
from pathlib import Path

from carsim.audio.cue import Cue, car_cue
from carsim.units import TICK_HZ

LAP_S = 14.0
MAX_RUN_S = 600


class LoopedDrive:
    def __init__(self, name: str, cues: Sequence[Cue]) -> None:
        """Takes a cue for each tick."""
        self.name = name
        self.cues = cues
        self.seconds = len(cues) / TICK_HZ
        self.time_s = 0.0
        self._teleports = 0

    def seek(self, time_s: float) -> None:
        self.time_s = time_s % self.seconds
        self._teleports += 1

    def advance(self, elapsed_s: float) -> Cue:
        self.time_s += elapsed_s
        if self.time_s >= self.seconds:
            self.seek(self.time_s)
        cue = self.cues[min(int(self.time_s * TICK_HZ), len(self.cues) - 1)]
        # A seek counts as a teleport, so that the crashes that it skips are not played.
        return cue._replace(placements=cue.placements + 1 + self._teleports * len(self.cues))


def built_in_lap() -> LoopedDrive:
    """The demo driver in the playground: up through the gears, a jump, a drift and a stop."""
    from carsim.drivers.demo import Demo
    from carsim.sim.simulation import Simulation

    driver, cues = Demo(), []
    with Simulation("playground") as sim:
        for _ in range(round(LAP_S * TICK_HZ)):
            sim.step(driver.controls(sim))
            cues.append(car_cue(sim.cars[0], sim.gym.surfaces))
    return LoopedDrive("lap", cues)


def recorded_track(path: Path, warn: Callable[[str], None]) -> LoopedDrive:
    """The first car of a recorded run, for up to MAX_RUN_S."""
    from carsim.play.playback import Playback

    with Playback(path) as playback:
        run, last = playback.run, min(playback.ticks, MAX_RUN_S * TICK_HZ)
        for problem in run.problems:
            warn(f"{path}: warning: {problem}")
        if last < playback.ticks:
            warn(f"{path}: warning: only its first {MAX_RUN_S} s are played.")
        ticks = range(max(last, 1))
        cues = [
            car_cue(
                playback.cars_at(tick)[0],
                run.gym_at(tick).surfaces,
                run.tune_at(tick),
            )
            for tick in ticks
        ]
    return LoopedDrive("run", cues)

"""Plays one metric's manoeuvre with the saved tune and the edited one, and keeps both current."""

from concurrent.futures import Future

from carsim.car.tune import Tune
from carsim.lab.live.meter import Handling, Meter, handling_of
from carsim.lab.live.tasks import ManoeuvreClip, record_clip

REST_S = 1.0
"""It stays this long at the end, and then begins again."""


class Take:
    """One tune's clip. While the slider moves on, the last clip stands in for the next."""

    def __init__(self, meter: Meter, metric: str, tune: Tune) -> None:
        self.clip: ManoeuvreClip | None = None
        self.tune = tune
        """The clip's, for drawing."""
        self.problem = ""
        """Why there is no clip."""
        self._meter, self._metric = meter, metric
        self._shown: Handling | None = None
        self._wanted = tune, handling_of(tune)
        self._job: tuple[Future[ManoeuvreClip | str], Tune, Handling] | None = None

    @property
    def is_stale(self) -> bool:
        return self._shown != self._wanted[1]

    def follow(self, tune: Tune) -> None:
        if tune is not self._wanted[0]:
            self._wanted = tune, handling_of(tune)
        if self._job and self._job[0].done():
            (future, self.tune, self._shown), self._job = self._job, None
            error = future.exception()
            result = future.result() if error is None else f"Not driven. {error}"
            self.clip, self.problem = (None, result) if isinstance(result, str) else (result, "")
        if not self.is_stale:
            self.tune = tune  # its paint may have changed
        elif self._job is None:
            self._job = self._meter.submit_first(record_clip, tune, self._metric), *self._wanted

    def cancel(self) -> None:
        if self._job:
            self._job[0].cancel()


class Watching:
    def __init__(self, meter: Meter, metric: str, tune: Tune, saved: Tune) -> None:
        self.metric = metric
        self.new, self._old = Take(meter, metric, tune), Take(meter, metric, saved)
        self.time_s = 0.0
        self.rate = 1.0
        """Seconds of the manoeuvre in a real one."""
        self.playing = True
        self._differ = False
        self._compared: tuple[Tune, Tune] | None = None

    @property
    def old(self) -> Take | None:
        """The saved tune's, if that drives differently."""
        return self._old if self._differ else None

    @property
    def seconds(self) -> float:
        """The length of the longer clip."""
        clips = (take.clip for take in (self.new, self.old) if take)
        return max((clip.seconds for clip in clips if clip), default=0.0)

    def follow(self, tune: Tune, saved: Tune, elapsed_s: float) -> None:
        if self._compared != (tune, saved):
            self._compared, self._differ = (tune, saved), tune.handling != saved.handling
        self.new.follow(tune)
        if self._differ:
            self._old.follow(saved)
        if self.playing and self.seconds:
            self.time_s += elapsed_s * (self.rate if self.time_s < self.seconds else 1.0)
            if self.time_s > self.seconds + REST_S:
                self.time_s = 0.0

    def cancel(self) -> None:
        self.new.cancel()
        self._old.cancel()

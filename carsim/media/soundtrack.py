"""A clip's sound, from the mixer that plays it live."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from carsim.audio.cue import car_cue
from carsim.audio.knocks import KnockListener
from carsim.audio.mixer import Mixer
from carsim.audio.offline import faded_out
from carsim.audio.packs.pack import Pack, load_pack
from carsim.audio.packs.pack_file import DEFAULT_PACK, PackFile, read_pack, tune_pack
from carsim.audio.rivals import rival_cues
from carsim.audio.samples import Signal
from carsim.car.tune import Tune
from carsim.errors import InputError
from carsim.media.clip import Clip

_PACKS_KEPT = 4


class Soundtrack:
    """Plays `pack` throughout. Without one, it plays whichever pack the tune names at each moment.

    A relative path to a pack is tried next to the car files in `beside`, then in the current
    folder.
    """

    def __init__(
        self, pack: PackFile | None, warn: Callable[[str], None], beside: tuple[Path, ...] = ()
    ) -> None:
        self._warn, self._beside = warn, beside
        self._chosen = None if pack is None else self._load(pack)
        self._named = lru_cache(_PACKS_KEPT)(self._load_named)

    def blocks(self, clip: Clip, length: int) -> Iterator[Signal]:
        """A block for each of `length` ticks. It fades in and out, so that cuts don't click."""
        return faded_out(self._mixed(clip, length))

    def _mixed(self, clip: Clip, length: int) -> Iterator[Signal]:
        run, pack = clip.playback.run, self._pack_at(clip, clip.first)
        mixer, levels = Mixer(pack), pack.file.mix_levels().levels()
        listener = KnockListener()
        for index, tick in enumerate(clip.ticks(length)):
            if pack is not (pack := self._pack_at(clip, tick)):
                mixer.use(pack)
                levels = pack.file.mix_levels().levels()
            cars = clip.playback.cars_at(tick)
            gym = run.gym_at(tick)
            cue = car_cue(cars[0], gym.surfaces, run.tune_at(tick))
            knocks = listener.hear(gym.props, clip.playback.props_at(tick), cars[0])
            if clip.hold and clip.first + index > clip.last:
                yield mixer.block(cue.events(), levels, knocks=knocks)
            else:
                rivals = rival_cues(cars, gym.surfaces) if len(cars) > 1 else ()
                yield mixer.block(cue, levels, rivals, knocks)

    def _pack_at(self, clip: Clip, tick: int) -> Pack:
        named = clip.playback.run.tune_at(tick).values["sound.pack"]
        return self._chosen or self._named(str(named).strip())

    def _load_named(self, name: str) -> Pack:
        try:
            return self._load(tune_pack(Tune("", {"sound.pack": name}, self._beside)))
        except InputError as error:  # a recording holds only the pack's name
            self._warn(
                f"warning: {DEFAULT_PACK} plays in place of the run's sound pack. "
                f"--sound chooses another. {error}"
            )
            return self._load(read_pack(DEFAULT_PACK))

    def _load(self, file: PackFile) -> Pack:
        pack = load_pack(file)
        for warning in pack.warnings:
            self._warn(warning)
        return pack

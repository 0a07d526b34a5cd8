"""All that the voices play for a pack: its own samples, and the built-in sounds for the rest."""

from collections import defaultdict
from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from carsim.audio.packs.pack import Pack
from carsim.audio.samples import RATE_HZ, amplitude
from carsim.audio.voices import takes as made
from carsim.audio.voices.looping import SoundLoop, joined
from carsim.audio.voices.sampled import VOICES, Sample
from carsim.audio.voices.takes import Take, Takes, takes

SHOTS = MappingProxyType(
    {
        "impact": (made.crash, ("impact",)),
        "bump_stop": (made.bump_stop, ("impact",)),
        "landing": (made.landing, ("landing", "impact")),
        "shift": (made.gear_clunk, ("shift",)),
        "backfire": (made.exhaust_pop, ("backfire",)),
        "blow_off": (made.blow_off, ("blow_off",)),
        "jump": (made.spring_kick, ("jump",)),
        "crack": (made.ice_crack, ("crack",)),
    }
)
"""For each sound, its generator and the voices whose samples replace it, best first."""
SAMPLED_EFFECT = 0.6
"""The level of an effect for which a pack has a sample but gives no level."""
EDGES_S = (0.0005, 0.005)
"""A one-shot is faded in and out over these, in case it was cut in the middle of a wave."""

Key = tuple[str, str | None]
"""A voice and a surface."""


class Kit:
    """Slow to build, so don't build one on the audio thread. It reuses parts of an earlier kit."""

    def __init__(self, pack: Pack, earlier: "Kit | None" = None) -> None:
        self.pack, self.curves = pack, pack.file.curves
        groups: defaultdict[Key, tuple[Sample, ...]] = defaultdict(tuple)
        for sample in pack.samples:
            groups[sample.voice, sample.surface] += (sample,)
        known = earlier.prepared if earlier else {}
        self.prepared: dict[tuple[Sample, ...], SoundLoop | Takes] = {
            group: known.get(group) or _prepared(group) for group in groups.values()
        }
        own = {key: self.prepared[group] for key, group in groups.items()}
        self.loops = {key: each for key, each in own.items() if isinstance(each, SoundLoop)}
        shots = {voice: each for (voice, _), each in own.items() if isinstance(each, Takes)}
        self.shots = {
            name: next((shots[voice] for voice in voices if voice in shots), takes(maker))
            for name, (maker, voices) in SHOTS.items()
        }
        sampled = {voice for voice, _ in groups}
        self.effects: dict[str, float] = {
            name: level or SAMPLED_EFFECT * (name in sampled and name != "backfire")
            for name, level in pack.file.effects
        }

    def loop(self, keys: Sequence[Key]) -> SoundLoop | None:
        """The pack's own loop for the first of these keys that it has."""
        return next(filter(None, map(self.loops.get, keys)), None) if self.loops else None


def _prepared(samples: tuple[Sample, ...]) -> SoundLoop | Takes:
    voice = samples[0].voice
    if not VOICES[voice]:
        return Takes(voice, tuple(map(_take, samples)))
    gains = (amplitude(each.gain_db) / max(float(each.sound.std()), 1e-9) for each in samples)
    return SoundLoop.of(
        joined([each.sound * gain for each, gain in zip(samples, gains, strict=True)])
    )


def _take(sample: Sample) -> Take:
    peak = max(float(np.abs(sample.sound).max()), 1e-9)
    sound = np.ascontiguousarray(sample.sound * (amplitude(sample.gain_db) / peak), np.float32)
    for end, seconds in zip((sound, sound[::-1]), EDGES_S, strict=True):
        edge = end[: round(seconds * RATE_HZ)]
        edge *= np.linspace(0, 1, len(edge), dtype=np.float32)[:, None]
    return sound

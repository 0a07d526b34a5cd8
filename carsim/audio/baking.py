"""Renders every voice of a pack as WAV files, with gain and pitch curves for a game engine.

The manifest is plain data. Start all `loops` together. A loop's volume is its `gain` times each of
its `gains`, and its pitch is the product of its `pitches`. A curve has either `points` over one
field of the cue, or `values` over the `xs` and `ys` of two fields. Each of `shots` plays the next
of its `files` when the event named by `on` happens.
"""

import io
import json
import math
import re
import struct
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from carsim.audio.cue import MAX_RPM, Cue
from carsim.audio.curves import Points, gain_at
from carsim.audio.mix_levels import BUSES, MixLevels
from carsim.audio.mixer import GAIN
from carsim.audio.packs.pack import Pack
from carsim.audio.samples import BLOCK, BLOCK_S, RATE_HZ, Signal, amplitude
from carsim.audio.voices import drivetrain, engine, ice, impacts, moves
from carsim.audio.voices.catalogue import STEADIES
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.looping import joined
from carsim.audio.voices.sampled import VOICES
from carsim.audio.voices.steady import Steady, SteadyVoice
from carsim.audio.voices.takes import Takes, chime, takes, whoosh

MANIFEST = "sound.json"
PEAK_DB = -2.0
LOOP_S = 2.6
WIND_S = 7.0
SETTLE_BLOCKS = 12
TYPICAL_MPS = 25.0
"""The speed at which gravel is rendered."""
KEPT_TAKES = 4
"""The number of takes that are exported for a built-in sound. A pack's own are all exported."""
STEPS_PER_OCTAVE = 24
WAVER_S = 16
"""The period after which the sound player's `time_s` wraps around."""

Curve = dict[str, Any]


@dataclass(frozen=True, eq=False)
class BakedSound:
    file: str
    voice: str
    """A key of VOICES, "engine" for a layer, or the name of a sound that no sample replaces."""
    is_loop: bool
    sound: Signal
    """Stereo, peaking at PEAK_DB at most."""
    surface: str | None = None
    layer: int | None = None
    gain_db: float = 0.0
    """The gain that a [[sample]] of this file needs, to be as loud as the original."""


@dataclass(frozen=True)
class Baked:
    sounds: tuple[BakedSound, ...]
    loops: tuple[dict[str, Any], ...]
    shots: tuple[dict[str, Any], ...]

    def manifest(self) -> dict[str, Any]:
        return {"time_s_period": WAVER_S, "loops": list(self.loops), "shots": list(self.shots)}

    def files(self) -> dict[str, bytes]:
        files = {each.file: wav_bytes(each.sound, each.is_loop) for each in self.sounds}
        return files | {MANIFEST: json.dumps(self.manifest(), separators=(",", ":")).encode()}


def bake(pack: Pack, mix_levels: MixLevels | None = None, size: float = 1.0) -> Baked:
    """Bakes the sounds that are not muted, for a car `size` times the standard length."""
    baker = _Baker(pack, mix_levels or pack.file.mix_levels(), Cue(size=size).bounded())
    loops = (*baker.layers(), *filter(None, map(baker.steady, STEADIES)))
    shots = tuple(filter(None, baker.shots()))
    return Baked(tuple(baker.sounds), loops, shots)


def baked_files(
    pack: Pack, mix_levels: MixLevels | None = None, size: float = 1.0
) -> dict[str, bytes]:
    """The WAV files and the manifest, by name."""
    return bake(pack, mix_levels, size).files()


def wav_bytes(sound: Signal, is_loop: bool) -> bytes:
    """16-bit stereo. A loop has a `smpl` chunk that marks all of it as a forward loop."""
    plain = io.BytesIO()
    with wave.open(plain, "wb") as file:
        file.setparams((2, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes(np.rint(sound * 32767).astype(np.int16).tobytes())
    body = plain.getvalue()[8:]
    if is_loop:
        sampler = struct.pack("<9I", 0, 0, 10**9 // RATE_HZ, 60, 0, 0, 0, 1, 0)
        sampler += struct.pack("<6I", 0, 0, 0, len(sound) - 1, 0, 0)
        body += struct.pack("<4sI", b"smpl", len(sampler)) + sampler
    return struct.pack("<4sI", b"RIFF", len(body)) + body


class _Baker:
    def __init__(self, pack: Pack, mix_levels: MixLevels, car: Cue) -> None:
        self.sounds: list[BakedSound] = []
        self._pack, self._kit, self._car = pack, Kit(pack), car
        levels = mix_levels.levels()
        self._buses = {bus: GAIN * level for bus, level in zip(BUSES, levels, strict=False)}
        effects, *channels = levels[len(BUSES) :]
        self._channels = [self._buses["engine"] * level for level in channels]
        self._buses["engine"] *= effects

    def layers(self) -> Iterator[dict[str, Any]]:
        """The engine's layers. All are scaled alike, so that they keep the same RMS."""
        pack = self._pack
        heard = [i for i, channel in enumerate(pack.channels) if self._channels[channel]]
        if not heard:
            return
        sounds = {index: pack.layers[index].loop.sound for index in heard}
        scale = _scale(list(sounds.values()))
        grids, waver = _layer_grids(pack), _waver(self._kit.effects["waver"])
        for index, sound in sounds.items():
            name = re.sub(r"[^\w.-]", "_", pack.layer_names[index])
            file, rpm = f"{index + 1:02}_{name}.wav", pack.layers[index].loop.rpm
            self.sounds.append(BakedSound(file, "engine", True, sound * scale, layer=index))
            yield {
                "file": file,
                "voice": "engine",
                "gain": _short(self._channels[pack.channels[index]] / scale),
                "gains": [grids[index], _curve("speed_mps", engine.BY_SPEED)],
                "pitches": [_curve("rpm", [(x, x / rpm) for x in (100.0, MAX_RPM)]), *waver],
            }

    def steady(self, steady: Steady) -> dict[str, Any] | None:
        kit = self._kit
        gain = self._buses[steady.bus] * (kit.effects[steady.effect] if steady.effect else 1.0)
        if not gain:
            return None
        own = kit.loop(steady.keys)
        sound = own.sound * steady.rms if own else _rendered(steady)
        scale, power = _scale([sound]), steady.sample_pitch if own else 1.0
        file, (voice, surface) = f"{steady.name}.wav", steady.keys[0]
        gain_db = 20 * math.log10(max(float(np.std(sound)) / steady.rms, 1e-3))
        self.sounds.append(BakedSound(file, voice, True, sound * scale, surface, None, gain_db))
        weight, pitch = (self._car.weight, self._car.pitch) if steady.sized else (1.0, 1.0)
        gains = [
            _curve(by, _linear(kit.curves.points(curve)) if isinstance(curve, str) else curve)
            for by, curve in steady.gains.items()
        ]
        pitches = [
            _curve(by, [(x, y**power) for x, y in _halved(points)])
            for by, points in steady.pitches.items()
        ]
        if pitch != 1.0:
            pitches.append(_curve("speed_mps", [(0.0, pitch**power), (1.0, pitch**power)]))
        gain = _short(gain * weight / scale)
        return {"file": file, "voice": voice, "gain": gain, "gains": gains, "pitches": pitches}

    def shots(self) -> Iterator[dict[str, Any] | None]:
        effects, car = self._kit.effects, self._car
        strengths = [(mps, impacts.force(mps)) for mps in (0, 1, 2, 3, 5, 7, 10, 15, 25)]
        by_force = [_curve("strength_mps", strengths)]
        for name, gain in (
            ("landing", impacts.LANDING_GAIN),
            ("impact", impacts.KNOCK_GAIN),
            ("bump_stop", impacts.KNOCK_GAIN),
        ):
            yield self._shot(name, "impact", gain * car.weight, by_force, car.pitch)
        yield self._shot("jump", "impact", moves.JUMP_GAIN * car.weight, pitch=car.pitch**0.5)
        yield self._shot("drift_level", "impact", moves.CHIME_GAIN, made=takes(chime))
        yield self._shot("burst", "engine", moves.BURST_GAIN, made=takes(whoosh))
        yield self._shot("shift", "engine", engine.SHIFT_GAIN)
        yield self._shot("backfire", "engine", engine.BACKFIRE_GAIN * effects["backfire"])
        yield self._shot("blow_off", "engine", drivetrain.BLOW_OFF_GAIN * effects["blow_off"])
        yield self._shot("crack", "ice", ice.CRACK_GAINS[1])

    def _shot(
        self,
        name: str,
        bus: str,
        gain: float,
        gains: Sequence[Curve] = (),
        pitch: float = 1.0,
        made: Takes | None = None,
    ) -> dict[str, Any] | None:
        if not (gain := gain * self._buses[bus]):
            return None
        source, sounds = made or self._kit.shots[name]
        kept = [
            _pitched(each, pitch) for each in sounds[: None if source in VOICES else KEPT_TAKES]
        ]
        scale, files = _scale(kept), [f"{name}_{n}.wav" for n in range(1, len(kept) + 1)]
        for file, sound in zip(files, kept, strict=True):
            gain_db = 20 * math.log10(max(float(np.abs(sound).max()), 1e-3))
            self.sounds.append(BakedSound(file, name, False, sound * scale, gain_db=gain_db))
        gain = _short(gain / scale)
        return {"files": files, "voice": name, "on": name, "gain": gain, "gains": list(gains)}


def _rendered(steady: Steady) -> Signal:
    """The built-in sound, at a gain and a pitch of 1."""
    voice, cue = SteadyVoice(steady, np.random.default_rng(0)), Cue(speed_mps=TYPICAL_MPS)
    count = round((WIND_S if steady.bus == "wind" else LOOP_S) / BLOCK_S)
    blocks = np.zeros((SETTLE_BLOCKS + count, BLOCK, 2))
    for block in blocks:
        voice.add_at(block, cue, None, 1.0, 1.0)
    return joined([blocks[SETTLE_BLOCKS:].reshape(-1, 2).astype(np.float32)]).astype(np.float64)


def _layer_grids(pack: Pack) -> list[Curve]:
    """Each layer's gain by RPM and load, over the RPMs at which it sounds."""
    steps = math.ceil(STEPS_PER_OCTAVE * math.log2(MAX_RPM / 250))
    corners = (x for x, _ in pack.file.curves.points("rpm_db") if x > 50)
    even = (50.0, 150.0, *np.geomspace(250, MAX_RPM, steps + 1).tolist())
    rpms = sorted({_short(rpm) for rpm in (*even, *corners, *pack.crossfade.rpms)})
    own = (*pack.crossfade.loads, *(x for x, _ in pack.file.curves.points("load_db")))
    loads = sorted({0.0, 0.25, 0.5, 0.75, 1.0, *(load for load in own if load is not None)})
    values = np.zeros((len(pack.layers), len(loads), len(rpms)))
    for y, x in np.ndindex(values.shape[1:]):
        for index, gain in engine.layer_gains(pack, rpms[x], loads[y]).items():
            values[index, y, x] = _short(gain)
    grids = []
    for rows in values:
        sounding = np.flatnonzero(rows.any(axis=0)).tolist() or [0]
        span = slice(max(sounding[0] - 1, 0), sounding[-1] + 2)
        grids.append(
            {"by": ["rpm", "load"], "xs": rpms[span], "ys": loads, "values": rows[:, span].tolist()}
        )
    return grids


def _waver(amount: float) -> list[Curve]:
    """A stretch of the engine's speed variation. Its mean is 1, and it begins and ends at 1."""
    if not amount:
        return []
    waver, every = engine.Waver(np.random.default_rng(0)), round(0.2 / BLOCK_S)
    steps = [waver.step(amount, 1.0) for _ in range(round(WAVER_S / BLOCK_S))]
    speeds = np.array(steps[every::every])
    speeds = np.concatenate([[1.0], speeds - speeds.mean() + 1.0, [1.0]])
    return [_curve("time_s", list(zip(np.linspace(0, WAVER_S, len(speeds)), speeds, strict=True)))]


def _halved(points: Points) -> Points:
    """The points with a midpoint added to each segment, so that the segment can be bent."""
    middles = (((x0 + x1) / 2, (y0 + y1) / 2) for (x0, y0), (x1, y1) in pairwise(points))
    return tuple(sorted((*points, *middles)))


def _linear(points_db: Points) -> Points:
    return tuple((x, gain_at(points_db, x)) for x, _ in _halved(_halved(points_db)))


def _curve(by: str, points: Sequence[tuple[float, float]]) -> Curve:
    return {"by": by, "points": [[_short(x), _short(y)] for x, y in points]}


def _short(number: float) -> float:
    return float(f"{number:.6g}")


def _scale(sounds: Sequence[Any]) -> float:
    return amplitude(PEAK_DB) / max(*(float(np.abs(sound).max()) for sound in sounds), 1e-9)


def _pitched(take: Any, pitch: float) -> Signal:
    places, frames = np.arange(0, len(take), pitch), np.arange(len(take))
    return np.stack([np.interp(places, frames, take[:, side]) for side in (0, -1)], axis=1)

"""Makes an engine loop from a recipe.

Each firing sends a pulse of gas down its bank's pipe. The pulses differ from cylinder to cylinder,
which gives the half orders of a real engine, and from cycle to cycle, which fills the spectrum
between the orders. Every filter works on the spectrum of the whole loop, so the loop has no seam.
Resonances and echoes are the same in every layer, so they stay put while the pitch moves.
"""

import math

import numpy as np
from numpy.typing import NDArray

from carsim.audio.packs.loop import CYCLE_S_AT_1_RPM, EngineLoop
from carsim.audio.packs.recipe import Recipe
from carsim.audio.samples import RATE_HZ, Signal, rms

LOOP_S = 2.6
HOT_GAS_MPS = 480.0
"""The speed of sound in the exhaust."""
PIPE_REFLECTION = 0.55
CROSS_FEED = 0.55
"""How much of each pipe reaches the other ear."""
CLOSED = {"muffler_hz": 0.7, "rasp": 0.5, "intake": 0.5, "clatter": 1.4, "variation": 1.3}
"""The factors that a closed throttle applies to these keys."""
FAST_JET_RPM = 3000.0
LOUD_BLOCK_RPM = 7000.0
PULSING = 0.55
KNOCK_S = 0.0015
ECHO_S = 0.03
"""The time in which the echoes fall by a factor of e."""
REFLECTIONS = 4
SWELL_HZ = 1.0
LARGEST_FACTOR = 200
SLOW_STEP = 480
"""Frames between the points of a slow change."""

# Single precision and a row for each ear make the many transforms quick.
Wave = NDArray[np.float32]
Bins = NDArray[np.complex64]


def synthesise(recipe: Recipe, cylinders: int, rpm: float) -> EngineLoop:
    engine = _Engine(recipe, cylinders, rpm)
    recipe = engine.recipe
    left, right = engine.exhaust()
    bins = _unit(np.stack([left + CROSS_FEED * right, right + CROSS_FEED * left]))
    bins += recipe.intake * _unit(engine.intake())
    bins += 0.3 * recipe.clatter * _unit(engine.clatter())
    if recipe.pops:
        bins += 0.5 * recipe.pops * _unit(engine.pops())
    if recipe.knock:
        # The forces of moving parts grow as the square of the speed.
        bins += recipe.knock * min(rpm / LOUD_BLOCK_RPM, 1.0) ** 2 * _unit(engine.knock())
    if recipe.roar:
        # A jet's noise grows faster with its speed than the pulses do.
        share = recipe.roar * math.sqrt(max(rpm / FAST_JET_RPM, 0.6))
        bins += share * np.linalg.norm(bins) * _unit(engine.roar())
    if recipe.space:
        bins *= engine.echoes()
    sound = np.fft.irfft(engine.with_body(bins), engine.frames).astype(np.float32, copy=False)
    if recipe.swell:
        sound = engine.swollen(sound)
    stereo = np.ascontiguousarray(sound.T, np.float64)
    return EngineLoop(stereo / rms(stereo), engine.cycles)


class _Engine:
    def __init__(self, recipe: Recipe, cylinders: int, rpm: float) -> None:
        closed = 1.0 - recipe.throttle
        changes = {key: getattr(recipe, key) * by**closed for key, by in CLOSED.items()}
        changes["pulse_deg"] = recipe.pulse_deg + recipe.pulse_ms * rpm * 360 / 60_000
        self.recipe = recipe.model_copy(update=changes)
        self.cylinders = cylinders
        self.cycle_s = CYCLE_S_AT_1_RPM / rpm
        self.cycles = round(LOOP_S / self.cycle_s)
        self.frames = _quick_length(round(self.cycles * self.cycle_s * RATE_HZ))
        self.hz = np.fft.rfftfreq(self.frames, 1 / RATE_HZ).astype(np.float32)
        self.order = np.array(recipe.firing_order or range(1, cylinders + 1))
        # Cylinder differences are the same in every layer, whatever the RPM. The noise is not.
        self.quirks = np.random.default_rng(recipe.seed).uniform(-1, 1, (4, cylinders))
        layer = [recipe.seed, round(rpm), round(recipe.pulse_deg)]
        self.random = np.random.default_rng([*layer, round(100 * closed)] if closed else layer)
        self._roar_random, self._swell_random = self.random.spawn(2)
        self._flow = np.zeros(self.frames, np.float32)

    def exhaust(self) -> tuple[Bins, Bins]:
        recipe = self.recipe
        times, strengths = self._firings(self.quirks[0], self.quirks[1])
        # An exhaust header delays its pulse by a fixed time, which is more of a cycle at high RPM.
        headers_m = recipe.headers_m * np.argsort(self.quirks[2]) / self.cylinders
        times += np.tile(headers_m[self.order - 1], self.cycles) / HOT_GAS_MPS
        in_left = np.tile(np.isin(self.order, recipe.left_bank or self.order), self.cycles)
        in_right = ~in_left if not in_left.all() else in_left
        muffler = self._resonances(recipe.exhaust_hz, 3.5, floor=0.5)
        muffler *= self._low_pass(recipe.muffler_hz, 3 * recipe.muffler_hz) * self._high_pass(260)
        reflected = PIPE_REFLECTION * self._low_pass(2000)
        pipes = []
        for bank, pipe_m in ((in_left, recipe.left_pipe_m), (in_right, recipe.right_pipe_m)):
            flow = self._pulses(times[bank], strengths[bank], recipe.pulse_deg)
            self._flow += flow
            # A strong wave steepens on its way, and a fast jet is turbulent: both add rasp.
            flow += 1.5 * recipe.rasp * flow * flow * flow
            flow += recipe.rasp * 0.35 * flow * self._noise(1)[0]
            # An open end reflects a wave inverted, and radiates the change of flow.
            trip = self.hz * (4 * np.pi * pipe_m / HOT_GAS_MPS)
            echo = reflected * (np.cos(trip) - 1j * np.sin(trip))
            pipes.append(_filtered(flow, muffler) / (1 + echo))
        return pipes[0], pipes[1]

    def intake(self) -> Bins:
        """Intake pulses through the airbox, one turn of the crank after the exhaust."""
        times, strengths = self._firings(self.quirks[2], self.quirks[3])
        flow = self._pulses(times + 0.4 * self.cycle_s, strengths, 1.3 * self.recipe.pulse_deg)
        airbox = self._resonances(self.recipe.intake_hz, 4.0, floor=0.08) * self._high_pass(900)
        return _filtered(flow * (1 + 0.35 * self._noise(2)), airbox * self._low_pass(3500))

    def clatter(self) -> Bins:
        """Valves that close, twice for each firing, and ring the block."""
        count = 2 * self.cylinders
        times = (np.arange(self.cycles * count) + 0.37) * self.cycle_s / count
        strengths = np.tile(self.random.uniform(0.2, 1.0, count), self.cycles)
        ticks = self._pulses(times, strengths, 0.0006 / self.cycle_s * 720)
        block = self._resonances((1900.0, 3100.0, 4700.0), 5.0, floor=0.0) * self._low_pass(6000)
        return _filtered(ticks * self._noise(2), block)

    def pops(self) -> Bins:
        """Occasional late combustion in the pipe. The pops are spread out, so that none clump."""
        count, firings = round(LOOP_S * 6), self.cycles * self.cylinders
        slots = (np.arange(count) + self.random.uniform(0, 0.8, count)) / count
        times = np.floor(slots * firings) * self.cycle_s / self.cylinders
        bursts = self._pulses(times, self.random.uniform(0.5, 1, count), 0.003 / self.cycle_s * 720)
        pipe = self._resonances((*self.recipe.exhaust_hz, 1100.0), 4.0, floor=0.2)
        pipe *= self._high_pass(400) * self._low_pass(2500)
        return _filtered(bursts * (1 + 2.5 * self._noise(2)), pipe)

    def knock(self) -> Bins:
        """Each combustion rings the block, and is heard by its own path.

        That excites every order.
        """
        times, strengths = self._firings(self.quirks[1], self.quirks[0])
        frames = np.arange(round(4 * KNOCK_S * RATE_HZ))
        random = np.random.default_rng([self.recipe.seed, 2])
        paths = random.standard_normal((self.cylinders, len(frames)))
        paths *= np.exp(-frames / (KNOCK_S * RATE_HZ))
        rings = strengths.reshape(self.cycles, self.cylinders, 1) * paths[self.order - 1]
        starts = np.rint((times - 0.2 * self.cycle_s) * RATE_HZ).astype(int)
        places = (starts[:, None] + frames) % self.frames
        wave = np.bincount(places.ravel(), rings.ravel(), self.frames).astype(np.float32)
        block = self._high_pass(220) ** 2 * self._fall() * self._low_pass(self.recipe.roar_hz)
        return np.tile(_filtered(wave, block), (2, 1))

    def roar(self) -> Bins:
        """Turbulence at the tailpipe and the intake. It is loudest as each pulse leaves."""
        random, recipe = self._roar_random, self.recipe
        gusts = np.exp(0.5 * recipe.swell * self._slow(random, 1)[0])
        swing = max(float(self._flow.std()), 1e-6)
        strength = np.exp(PULSING * (self._flow - self._flow.mean()) / swing).clip(max=4) * gusts
        noise = random.random((2, self.frames), np.float32) - 0.5
        colour = self._resonances((*recipe.exhaust_hz, *recipe.intake_hz), 5.0, floor=1.6)
        return _filtered(noise * strength, colour * self._high_pass(140) * self._fall())

    def echoes(self) -> Bins:
        """The response of the surroundings: the direct sound, then a short, dense tail."""
        t = np.arange(round(6 * ECHO_S * RATE_HZ)) / RATE_HZ
        tail = np.random.default_rng([self.recipe.seed, 1]).standard_normal((2, len(t)))
        tail *= np.exp(-t / ECHO_S) * (t > 0.002)
        tail *= self.recipe.space / np.linalg.norm(tail[0])
        # Long waves bend around a car, and are not reflected.
        bins = np.fft.rfft(tail.astype(np.float32), self.frames)
        return np.asarray(1 + bins * self._high_pass(400) ** 2, np.complex64)

    def with_body(self, bins: Bins) -> Bins:
        """Gives the firing frequency at least `body` of the power, in the stereo centre."""
        bins = bins * self._high_pass(22) ** 2
        firing = self.cycles * self.cylinders
        power = np.mean(np.abs(bins) ** 2, axis=0)
        share = self.recipe.body
        others = np.delete(power, firing)
        wanted = max(others.sum() * share / (1 - share), power[firing])
        if self.recipe.swell and share:
            # No other order may grow louder than it, or that would be heard as the engine's pitch.
            most = wanted * (1 - 0.9 * self.recipe.swell)
            bins *= np.sqrt(most / np.maximum(power, most))
        else:
            wanted = max(wanted, 5 * share * others.max())
        bins[:, firing] = np.sqrt(wanted) * np.exp(1j * np.angle(bins[:, firing].sum()))
        return bins

    def swollen(self, sound: Wave) -> Wave:
        """Adds reflections that come and go, as from moving air and a moving car.

        Each boosts some harmonics and cuts others, so that their strengths vary.
        """
        delays = self._swell_random.uniform(0.001, 0.012, REFLECTIONS) * RATE_HZ
        gains = self._slow(self._swell_random, REFLECTIONS)
        gains *= 0.8 * self.recipe.swell / REFLECTIONS**0.5
        swollen = sound.copy()
        for delay, gain in zip(delays, gains, strict=True):
            swollen += gain * np.roll(sound, round(delay), axis=1)
        return swollen

    def _firings(self, late: Signal, strong: Signal) -> tuple[Signal, Signal]:
        """When each pulse leaves, in seconds, and how strong it is."""
        uneven, varied = self.recipe.unevenness, self.recipe.variation
        count = self.cycles * self.cylinders
        slots = np.arange(count) + np.tile(0.16 * uneven * late[self.order - 1], self.cycles)
        slots += 0.04 * varied * self.random.standard_normal(count)
        # Gas left by a weak burn feeds the next, so the strength scatters but doesn't drift.
        scatter = self.random.standard_normal(count)
        scatter = (scatter - np.roll(scatter, 1)) * 0.25 * varied
        strengths = np.tile(1 + 0.6 * uneven * strong[self.order - 1], self.cycles) + scatter
        return slots * self.cycle_s / self.cylinders, np.maximum(strengths, 0.05)

    def _pulses(self, times_s: Signal, strengths: Signal, width_deg: float) -> Wave:
        """Pulses that rise fast and die away over `width_deg` of the crank. The highest is 1."""
        positions = times_s / (self.cycles * self.cycle_s) * self.frames
        first = np.floor(positions).astype(int)
        train = np.zeros(self.frames, np.float32)
        np.add.at(train, first % self.frames, strengths * (1 - positions + first))
        np.add.at(train, (first + 1) % self.frames, strengths * (positions - first))
        corner_hz = 720 / (2 * np.pi * width_deg * self.cycle_s)
        bins = _filtered(train, self._low_pass(corner_hz, 9 * corner_hz))
        pulses: Wave = np.fft.irfft(bins, self.frames).astype(np.float32, copy=False)
        return pulses / float(pulses.max())

    def _slow(self, random: np.random.Generator, count: int) -> Wave:
        """Rows of smooth random change, of unit RMS, that end where they began."""
        points = self.frames // SLOW_STEP
        hz = self.hz[: points // 2 + 1]
        sizes = (hz > 0) / (1 + (hz / SWELL_HZ) ** 2)
        rows = np.fft.irfft(sizes * np.exp(2j * np.pi * random.random((count, len(hz)))), points)
        rows = np.hstack([rows, rows[:, :1]]) / rows.std()
        places = np.arange(self.frames) * (points / self.frames)
        return np.array([np.interp(places, np.arange(points + 1), row) for row in rows], np.float32)

    def _noise(self, count: int) -> Wave:
        return self.random.standard_normal((count, self.frames)).astype(np.float32)

    def _low_pass(self, *corners_hz: float) -> Bins:
        response = np.ones(len(self.hz), np.complex64)
        for corner_hz in corners_hz:
            response *= _lag(self.hz / corner_hz)
        return response

    def _high_pass(self, corner_hz: float) -> Bins:
        return np.asarray(1 - self._low_pass(corner_hz))

    def _fall(self) -> Bins:
        """Recordings are level up to about 1 kHz, and fall by about 10 dB an octave from there."""
        s = 1j * self.hz / self.recipe.roar_hz
        top = self._low_pass(4 * self.recipe.roar_hz)
        return np.asarray((1 + 0.45 * s) * top / (s * s + 1.1 * s + 1))

    def _resonances(self, centres_hz: tuple[float, ...], q: float, floor: float) -> Bins:
        response = np.full(len(self.hz), floor, np.complex64)
        for centre_hz in centres_hz:
            x = self.hz[1:] / centre_hz
            response[1:] += _lag(q * (x - 1 / x))
        return response


def _quick_length(frames: int) -> int:
    """The next length with no large prime factor. Such a factor makes an FFT six times slower."""
    rest = frames
    for factor in range(2, LARGEST_FACTOR):
        while rest % factor == 0:
            rest //= factor
    return frames if rest == 1 else _quick_length(frames + 1)


def _lag(x: Wave) -> Bins:
    """1 / (1 + ix), several times quicker than by NumPy's complex division."""
    result, scale = np.empty(len(x), np.complex64), 1 / (1 + x * x)
    result.real, result.imag = scale, -x * scale
    return result


def _filtered(wave: Wave, response: Bins) -> Bins:
    # Only with a `norm` does NumPy stay in single precision, which is several times faster.
    return np.asarray(np.fft.rfft(wave, norm="forward") * (response * wave.shape[-1]))


def _unit(bins: Bins) -> Bins:
    return np.asarray(bins / np.linalg.norm(bins))

"""Makes an engine loop from a recipe.

Each firing sends a pulse of gas down its bank's pipe. The pulses differ from cylinder to cylinder,
which gives the half orders of a real engine, and from cycle to cycle, which fills the spectrum
between the orders. Every filter works on the spectrum of the whole loop, so the loop has no seam.
"""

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

Response = NDArray[np.complex128]


def synthesise(recipe: Recipe, cylinders: int, rpm: float) -> EngineLoop:
    engine = _Engine(recipe, cylinders, rpm)
    left, right = engine.exhaust()
    sound = np.stack([left + CROSS_FEED * right, right + CROSS_FEED * left], axis=1)
    sound = (
        _unit(sound)
        + recipe.intake * _unit(engine.intake())
        + 0.3 * recipe.clatter * _unit(engine.clatter())
        + 0.5 * recipe.pops * _unit(engine.pops())
    )
    return EngineLoop(_unit(engine.with_body(sound)), engine.cycles)


class _Engine:
    def __init__(self, recipe: Recipe, cylinders: int, rpm: float) -> None:
        self.recipe = recipe
        self.cylinders = cylinders
        self.cycle_s = CYCLE_S_AT_1_RPM / rpm
        self.cycles = round(LOOP_S / self.cycle_s)
        self.frames = round(self.cycles * self.cycle_s * RATE_HZ)
        self.hz = np.fft.rfftfreq(self.frames, 1 / RATE_HZ)
        self.order = np.array(recipe.firing_order or range(1, cylinders + 1))
        # The same engine in every layer, so its quirks don't depend on the RPM; its noise does.
        self.quirks = np.random.default_rng(recipe.seed).uniform(-1, 1, (4, cylinders))
        self.random = np.random.default_rng([recipe.seed, round(rpm), round(recipe.pulse_deg)])

    def exhaust(self) -> tuple[Signal, Signal]:
        recipe = self.recipe
        times, strengths = self._firings(self.quirks[0], self.quirks[1])
        in_left = np.tile(np.isin(self.order, recipe.left_bank or self.order), self.cycles)
        in_right = ~in_left if not in_left.all() else in_left
        muffler = self._resonances(recipe.exhaust_hz, 3.5, floor=0.5)
        muffler *= self._low_pass(recipe.muffler_hz) * self._low_pass(3 * recipe.muffler_hz)
        pipes = []
        for bank, pipe_m in ((in_left, recipe.left_pipe_m), (in_right, recipe.right_pipe_m)):
            flow = self._pulses(times[bank], strengths[bank], recipe.pulse_deg)
            # A strong wave steepens on its way, and a fast jet is turbulent: both add rasp.
            flow += 1.5 * recipe.rasp * flow**3
            flow += recipe.rasp * 0.35 * flow * self._noise()
            # An open end reflects a wave upside down, and radiates the change of flow.
            trip = np.exp(-4j * np.pi * self.hz * pipe_m / HOT_GAS_MPS) * self._low_pass(2000)
            radiated = self._high_pass(260) / (1 + PIPE_REFLECTION * trip)
            pipes.append(self._filtered(flow, muffler * radiated))
        return pipes[0], pipes[1]

    def intake(self) -> Signal:
        """Gulps of air, a turn of the crank after the exhaust, through the airbox."""
        times, strengths = self._firings(self.quirks[2], self.quirks[3])
        flow = self._pulses(times + 0.4 * self.cycle_s, strengths, 1.3 * self.recipe.pulse_deg)
        airbox = self._resonances(self.recipe.intake_hz, 4.0, floor=0.08) * self._high_pass(900)
        airbox *= self._low_pass(3500)
        return self._stereo([flow * (1 + 0.35 * self._noise()) for _ in range(2)], airbox)

    def clatter(self) -> Signal:
        """Valves that close, twice for each firing, and ring the block."""
        count = 2 * self.cylinders
        times = (np.arange(self.cycles * count) + 0.37) * self.cycle_s / count
        strengths = np.tile(self.random.uniform(0.2, 1.0, count), self.cycles)
        ticks = self._pulses(times, strengths, 0.0006 / self.cycle_s * 720)
        block = self._resonances((1900.0, 3100.0, 4700.0), 5.0, floor=0.0) * self._low_pass(6000)
        return self._stereo([ticks * self._noise() for _ in range(2)], block)

    def pops(self) -> Signal:
        """Now and then a charge burns late, in the pipe. Spread out, so that none clump."""
        count, firings = round(LOOP_S * 6), self.cycles * self.cylinders
        slots = (np.arange(count) + self.random.uniform(0, 0.8, count)) / count
        times = np.floor(slots * firings) * self.cycle_s / self.cylinders
        bursts = self._pulses(times, self.random.uniform(0.5, 1, count), 0.003 / self.cycle_s * 720)
        pipe = self._resonances((*self.recipe.exhaust_hz, 1100.0), 4.0, floor=0.2)
        pipe *= self._high_pass(400) * self._low_pass(2500)
        return self._stereo([bursts * (1 + 2.5 * self._noise()) for _ in range(2)], pipe)

    def with_body(self, sound: Signal) -> Signal:
        """Gives the firing frequency at least `body` of the power, in the middle of the image."""
        spectrum = np.fft.rfft(sound, axis=0)
        spectrum *= (self._high_pass(22) ** 2)[:, None]
        firing = self.cycles * self.cylinders
        power = np.mean(np.abs(spectrum) ** 2, axis=1)
        share = self.recipe.body
        others = np.delete(power, firing)
        wanted = max(others.sum() * share / (1 - share), 5 * share * others.max(), power[firing])
        spectrum[firing] = np.sqrt(wanted) * np.exp(1j * np.angle(spectrum[firing].sum()))
        return np.fft.irfft(spectrum, self.frames, axis=0)

    def _firings(self, late: Signal, strong: Signal) -> tuple[Signal, Signal]:
        """When each pulse leaves, in seconds, and how strong it is."""
        uneven, varied = self.recipe.unevenness, self.recipe.variation
        count = self.cycles * self.cylinders
        slots = np.arange(count) + np.tile(0.16 * uneven * late[self.order - 1], self.cycles)
        slots += 0.04 * varied * self.random.standard_normal(count)
        # Gas left by a weak burn feeds the next, so the strength scatters but doesn't wander.
        scatter = self.random.standard_normal(count)
        scatter = (scatter - np.roll(scatter, 1)) * 0.25 * varied
        strengths = np.tile(1 + 0.6 * uneven * strong[self.order - 1], self.cycles) + scatter
        return slots * self.cycle_s / self.cylinders, np.maximum(strengths, 0.05)

    def _pulses(self, times_s: Signal, strengths: Signal, width_deg: float) -> Signal:
        """Pulses that rise fast and die away over `width_deg` of the crank. The highest is 1."""
        positions = times_s / (self.cycles * self.cycle_s) * self.frames
        first = np.floor(positions).astype(int)
        train = np.zeros(self.frames)
        np.add.at(train, first % self.frames, strengths * (1 - positions + first))
        np.add.at(train, (first + 1) % self.frames, strengths * (positions - first))
        corner_hz = 720 / (2 * np.pi * width_deg * self.cycle_s)
        pulses = self._filtered(train, self._low_pass(corner_hz) * self._low_pass(9 * corner_hz))
        return pulses / float(pulses.max())

    def _noise(self) -> Signal:
        return self.random.standard_normal(self.frames)

    def _low_pass(self, corner_hz: float) -> Response:
        return np.asarray(1 / (1 + 1j * self.hz / corner_hz))

    def _high_pass(self, corner_hz: float) -> Response:
        return np.asarray(1 - self._low_pass(corner_hz))

    def _resonances(self, centres_hz: tuple[float, ...], q: float, floor: float) -> Response:
        response = np.full(len(self.hz), floor, complex)
        for centre_hz in centres_hz:
            s = 1j * self.hz / centre_hz
            response += s / q / (s * s + s / q + 1)
        return response

    def _filtered(self, signal: Signal, response: Response) -> Signal:
        return np.fft.irfft(np.fft.rfft(signal) * response, self.frames)

    def _stereo(self, sides: list[Signal], response: Response) -> Signal:
        return np.stack([self._filtered(side, response) for side in sides], axis=1)


def _unit(sound: Signal) -> Signal:
    return sound / rms(sound)

"""How fast the mix renders, and whether it plays without a gap while the car is simulated."""

import os
import time
from unittest.mock import patch

from benchmarks.sound_server import count_gaps, sound_server, wait_for
from carsim.app.audition.track import built_in_lap
from carsim.audio.cue import Cue, car_cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.offline import render
from carsim.audio.packs.pack import Pack, load_pack
from carsim.audio.samples import BLOCK_S, RATE_HZ
from carsim.drivers.built_in import make_driver
from carsim.play.pacing import Pacer
from carsim.sim.simulation import Simulation

LIVE_S = 60.0
FRAME_S = 1 / 60
EVERYTHING = Cue(
    rpm=5500.0,
    load=0.5,
    speed_mps=40.0,
    scraping=1.0,
    **dict.fromkeys(("asphalt", "dirt", "ice", "bumpy"), 0.25),
    **{f"{place}_slip_mps": 5.0 for place in ("left", "right", "dirt", "ice")},
)
"""Four engine layers and every other voice at once, which no drive keeps up."""


def measure() -> None:
    pack = load_pack()
    for name, cues in (("a lap", list(built_in_lap().cues)), ("every voice", [EVERYTHING] * 1200)):
        print(f"Sound, {name}: {_times_real_time(cues, pack):.0f}× real time (target: 30×)")
    latency_s, gaps, captured_s = _live(pack)
    print(
        f"Sound, live: {gaps} gaps in {captured_s:.0f} s at a latency of {latency_s * 1000:.0f} ms "
        "(target: none, at 40 ms or less)"
    )


def _times_real_time(cues: list[Cue], pack: Pack) -> float:
    """The best of three, of which the first may compile."""
    spent = []
    for _ in range(3):
        began = time.process_time()
        render(cues, pack)
        spent.append(time.process_time() - began)
    return len(cues) * BLOCK_S / min(spent)


def _live(pack: Pack) -> tuple[float, int, float]:
    with (
        sound_server() as server,
        patch.dict(os.environ, server.environment),
        LiveSound(pack.file, print) as sound,
        Simulation("road") as sim,
    ):

        def is_playing() -> bool:
            sound.play(car_cue(sim.cars[0], sim.gym.surfaces))
            return sound.latency_s is not None and bool(server.captured()[-1].any())

        wait_for(is_playing)
        driver, pacer, first = make_driver("autopilot"), Pacer(), len(server.captured())
        began = before = time.monotonic()
        while (now := time.monotonic()) < began + LIVE_S:
            for _ in range(pacer.ticks(now - before)):
                sim.step(driver.controls(sim))
            sound.play(car_cue(sim.cars[0], sim.gym.surfaces))
            before = now
            time.sleep(FRAME_S)
        captured = server.captured()[first:]
        return sound.latency_s or float("nan"), count_gaps(captured), len(captured) / RATE_HZ

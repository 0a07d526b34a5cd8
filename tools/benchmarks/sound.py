"""How fast the mix renders, and whether the driving window plays it without a gap.

The autopilot drives the road in the real window, with default settings, and plays to a private
PulseAudio server whose output is recorded. Without a display the window opens on Xvfb.
"""

import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.frames import some_display
from benchmarks.sound_server import SoundServer, count_gaps, sound_server, wait_for
from benchmarks.timing import row
from carsim.app.audition.looped_drive import built_in_lap
from carsim.audio.cue import Cue
from carsim.audio.live.sound import LiveSound
from carsim.audio.mixer import Mixer
from carsim.audio.packs.pack import Pack, load_pack
from carsim.audio.rivals import VOICES, RivalCue, RivalCues
from carsim.audio.samples import BLOCK_S, RATE_HZ, Signal

LIVE_S = 60.0
DRIVE = ("drive", "road", "--driver", "autopilot")
EVERYTHING = Cue(
    rpm=5500.0,
    load=0.5,
    speed_mps=40.0,
    scraping=1.0,
    boosting=1.0,
    **dict.fromkeys(("asphalt", "dirt", "ice", "bumpy"), 0.25),
    **{f"{place}_slip_mps": 5.0 for place in ("left", "right", "dirt", "ice")},
)
"""Four engine layers and a different surface under each wheel, which no drive keeps up."""
RIVAL = RivalCue(5000.0, 0.5, 0.3, 0.2, speed_mps=30.0, left_slip_mps=5.0)


def measure() -> None:
    pack = load_pack()
    measure_rendering()
    with (
        TemporaryDirectory() as home,
        sound_server() as server,
        patch.dict(os.environ, server.environment, CARSIM_HOME=home),
        some_display(),
    ):
        captured = _captured_drive(server)
        row("live: the stream's latency", 1000 * _latency_s(pack), "ms")
    row(f"live: gaps in {len(captured) / RATE_HZ:.0f} s on the road", count_gaps(captured), "gaps")
    row("live: silence in all", 1000 * (~captured.any(axis=1)).sum() / RATE_HZ, "ms")


def measure_rendering() -> None:
    lap, rally = list(built_in_lap().cues), load_pack("rally")
    for name, speed in (
        ("a lap", _times_real_time(lap, load_pack())),
        ("a lap with turbo and gear whine", _times_real_time(lap, rally)),
        ("a lap beside four sliding rivals", _times_real_time(lap, rally, [RIVAL] * VOICES)),
        ("every voice", _times_real_time([EVERYTHING] * 1200, rally)),
    ):
        row(f"rendering {name}", speed, "× real time")


def _times_real_time(cues: list[Cue], pack: Pack, rivals: RivalCues = ()) -> float:
    """The best of three, of which the first may compile."""
    spent = []
    for _ in range(3):
        began = time.process_time()
        mixer, levels = Mixer(pack), pack.file.mix_levels().levels()
        for cue in cues:
            mixer.block(cue, levels, rivals)
        spent.append(time.process_time() - began)
    return len(cues) * BLOCK_S / min(spent)


def _captured_drive(server: SoundServer) -> Signal:
    """LIVE_S of the window's sound, from when it begins."""
    command = [sys.executable, "-m", "carsim", *DRIVE]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as game:
        try:
            assert game.stdout
            game.stdout.readline()  # its first frame is up
            wait_for(lambda: game.poll() is not None or server.captured()[-1].any())
            first = len(server.captured())
            time.sleep(LIVE_S)
            if game.poll() is not None:
                raise RuntimeError(f"the window closed early, with status {game.returncode}")
            return server.captured()[first:]
        finally:
            game.terminate()


def _latency_s(pack: Pack) -> float:
    """Of a stream that is opened as the window's is."""
    with LiveSound(pack.file, print) as sound:
        while sound.latency_s is None and sound.problem is None:
            sound.play(Cue())
            time.sleep(0.01)
        return sound.latency_s or float("nan")

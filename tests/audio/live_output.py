"""Keeps live sound going, and listens to the server that it plays to."""

from pathlib import Path

from carsim.audio.cue import steady_cue
from carsim.audio.samples import RATE_HZ
from tools.benchmarks.sound_server import wait_for

CUE = steady_cue(3000)


def play_until(sound, condition, cue=CUE):
    wait_for(lambda: sound.play(cue) or condition())


def next_sound(server, sound, cue=CUE):
    """A second captured after the cue has arrived, without a busy machine's gaps."""

    def sounding():
        captured = server.captured()[start:]
        return captured[captured.any(axis=1)][RATE_HZ // 2 :]

    start = len(server.captured())
    play_until(sound, lambda: len(sounding()) >= RATE_HZ, cue)
    return sounding()[:RATE_HZ]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False

"""The sound process. It reads packs' paths from stdin, and answers on stdout, as lines of JSON.

It ends when stdin closes, which the system sees to however the game ends.
"""

import gc
import json
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from carsim.audio.cue import Cue, steady_cue
from carsim.audio.live.device import open_stream, output_name
from carsim.audio.live.shared_memory import SharedMemory
from carsim.audio.packs.pack import Pack, load_pack
from carsim.audio.packs.pack_file import DEFAULT_PACK, read_pack
from carsim.audio.samples import BLOCK, BLOCK_S
from carsim.errors import CarsimError, DeviceError

if TYPE_CHECKING:
    from carsim.audio.mixer import Mixer

POLL_S = 0.25
STALLED_POLLS = 12
KEPT_PACKS = 3


class AudioProcess:
    def __init__(self, memory: SharedMemory, requests: SimpleQueue[str]) -> None:
        self._memory = memory
        self._requests = requests
        self._packs: dict[object, Pack] = {}

    @cached_property
    def _mixer(self) -> "Mixer":
        from carsim.audio.mixer import Mixer  # with no device, Numba needn't even be imported

        pack = self._load(self._requests.get()) or load_pack(DEFAULT_PACK)
        # Compiles every kernel now: the device won't wait for that.
        Mixer(pack).block(steady_cue(3000.0, speed_mps=30.0), pack.file.mix_levels().levels())
        return Mixer(pack)

    def play(self) -> NoReturn:
        """Plays on the device. Raises DeviceError when there is none, or no longer."""
        name = output_name()
        stream = open_stream(partial(self._fill, self._mixer))
        gc.freeze()
        _say(playing=name, latency_s=stream.latency)
        stalled = 0
        while stream.active and stalled < STALLED_POLLS:
            blocks = self._memory.blocks
            self._serve(POLL_S)
            stalled = stalled + 1 if self._memory.blocks == blocks else 0
        raise DeviceError("the output device has gone away.")

    def mix_unheard(self) -> NoReturn:
        """Keeps the mixer going by the clock, for a window that shows the sound."""
        mixer, out = self._mixer, np.zeros((BLOCK, 2))
        due = time.monotonic()
        while True:
            self._fill(mixer, out)
            due = max(due + BLOCK_S, time.monotonic() - POLL_S)
            self._serve(max(due - time.monotonic(), 0.0))

    def _fill(self, mixer: "Mixer", out: Any) -> None:
        memory = self._memory
        cue = Cue._make(memory.cue.tolist())
        levels, rivals = memory.levels.tolist(), memory.rivals.tolist()
        out[:] = block = mixer.block(cue, levels, rivals, memory.knocks)
        memory.note(block)

    def _serve(self, wait_s: float) -> None:
        with suppress(Empty):
            if pack := self._load(self._requests.get(timeout=wait_s)):
                self._mixer.use(pack)

    def _load(self, path: str) -> Pack | None:
        """The pack, or None if it is faulty. Each request gets one answer."""
        try:
            file = read_pack(Path(path))
            key = (file.cylinders, file.layers, *(f.stat().st_mtime_ns for f in file.files[1:]))
            known = self._packs.pop(key, None)
            pack = self._packs[key] = known or load_pack(file)
        except (CarsimError, OSError) as error:
            _say(refused=str(error))
            return None
        if len(self._packs) > KEPT_PACKS:
            del self._packs[next(iter(self._packs))]
        _say(loaded=pack.crossfade.rpms, warnings=() if known else pack.warnings)
        return pack


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _listen(requests: SimpleQueue[str]) -> None:
    try:
        for line in sys.stdin:
            requests.put(json.loads(line))
    finally:
        os._exit(0)


def main(key: str, without_device: str) -> NoReturn:
    requests: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    sys.setswitchinterval(0.0005)  # loading a pack must not keep the stream's thread waiting
    with suppress(AttributeError, OSError):
        os.nice(-10)
    try:
        process = AudioProcess(SharedMemory(key), requests)
        try:
            process.play()
        except DeviceError as error:
            _say(silent=str(error))
        if without_device == "mix":
            process.mix_unheard()
    except Exception as error:  # a broken installation can raise anything, and nobody sees stderr
        _say(silent=f"{type(error).__name__}: {error}.")
    finally:
        os._exit(0)  # closing a stream whose device has gone may hang


if __name__ == "__main__":
    main(*sys.argv[1:])

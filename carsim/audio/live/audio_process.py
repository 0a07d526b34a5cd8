"""The sound process. It reads requests from stdin, and answers on stdout, as lines of JSON.

It ends when stdin closes, which happens however the game ends. It also ends when its device goes
away or a device appears, and the game then starts another. That is safer than reopening the stream
here, because closing a stream whose device has gone can hang.
"""

import gc
import json
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any, NoReturn

import numpy as np

from carsim.audio.cue import Cue
from carsim.audio.live.device import MissingPortAudio, open_stream, output_name, wait_for_device
from carsim.audio.live.inspection import Preview, inspected
from carsim.audio.live.process_handle import Message
from carsim.audio.live.shared_memory import SharedMemory
from carsim.audio.packs.loader import PackLoader
from carsim.audio.packs.pack import Pack, load_pack
from carsim.audio.packs.pack_file import DEFAULT_PACK, parse_pack
from carsim.audio.samples import BLOCK, BLOCK_S
from carsim.errors import CarsimError, DeviceError

if TYPE_CHECKING:
    from carsim.audio.mixer import Mixer

POLL_S = 0.25
STALLED_POLLS = 12
KEPT_PACKS = 2
"""The bench compares two."""


class AudioProcess:
    def __init__(self, memory: SharedMemory, requests: SimpleQueue[Message]) -> None:
        self._memory = memory
        self._requests = requests
        self._loaders: dict[Path, tuple[PackLoader, set[str]]] = {}
        """For each of the latest packs, with the warnings that were given."""
        self._pack: Pack | None = None
        self._inspected: Message = {"inspect": None}
        self._preview = Preview()

    @cached_property
    def _mixer(self) -> "Mixer":
        from carsim.audio.mixer import Mixer  # with no device, Numba needn't even be imported

        *_, pack = None, *self._loading(self._requests.get())
        return Mixer(pack or load_pack(DEFAULT_PACK))

    def play(self) -> None:
        """Plays until the device goes away. Raises DeviceError if none can be opened."""
        name, began = output_name(), self._memory.blocks
        stream = open_stream(partial(self._fill, self._mixer))
        gc.freeze()
        stalled, has_played = 0, False
        while stream.active and stalled < STALLED_POLLS:
            blocks = self._memory.blocks
            is_idle = not self._serve()
            stalled = stalled + is_idle if self._memory.blocks == blocks else 0
            if not has_played and self._memory.blocks > began:
                has_played, channels = True, "stereo" if stream.channels == 2 else "mono"
                output = f"{name}, {stream.samplerate / 1000:g} kHz {channels}"
                _say(playing=output, latency_s=stream.latency)
        _say(silent="the output device has gone away.", lost=True)

    def mix_unheard(self) -> NoReturn:
        """Keeps the mixer going by the clock, for a window that shows the sound."""
        mixing = ThreadPoolExecutor(1).submit(self._keep_time, self._mixer)
        while not mixing.done():
            self._serve()
        mixing.result()

    def _keep_time(self, mixer: "Mixer") -> NoReturn:
        out, due = np.zeros((BLOCK, 2)), time.monotonic()
        while True:
            self._fill(mixer, out)
            due = max(due + BLOCK_S, time.monotonic() - POLL_S)
            time.sleep(max(due - time.monotonic(), 0.0))

    def _fill(self, mixer: "Mixer", out: Any) -> None:
        memory = self._memory
        cue = Cue._make(memory.cue.tolist())
        levels, rivals = memory.levels.tolist(), memory.rivals.tolist()
        block = mixer.block(cue, levels, rivals, memory.knocks)
        out[:] = block = self._preview.over(block, levels[0] * bool(cue.rate))
        memory.note(block)

    def _serve(self) -> bool:
        """Answers what was asked, and says whether anything was. Only the latest pack is loaded."""
        try:
            requests = [self._requests.get(timeout=POLL_S)]
        except Empty:
            return False
        while not self._requests.empty():
            requests.append(self._requests.get())
        latest = {"load" in request: request for request in requests}
        self._inspected = latest.get(False, self._inspected)
        if True in latest:
            for pack in self._loading(latest[True]):
                self._mixer.use(pack)
        self._inspect()
        return True

    def _loading(self, request: Message) -> Iterator[Pack]:
        """The pack, with ever more of an edit in it. It leaves off if another one is asked for."""
        path = Path(request["path"])
        loader, told = self._loaders[path] = self._loaders.pop(path, (PackLoader(), set()))
        if len(self._loaders) > KEPT_PACKS:
            del self._loaders[next(iter(self._loaders))]
        try:
            for pack, is_whole in loader.steps(parse_pack(request["text"], path), self._weights):
                self._pack = pack
                yield pack
                if not is_whole and self._memory.asked > request["load"]:
                    return
        except (CarsimError, OSError) as error:
            _say(refused=request["load"], fault=str(error))
            return
        _say(
            loaded=request["load"],
            rpms=pack.crossfade.rpms,
            channels=pack.channels,
            reports=pack.reports,
            warnings=[warning for warning in pack.warnings if warning not in told],
            sample_warnings=pack.sample_warnings,
        )
        told.clear()
        told.update(pack.warnings)

    def _weights(self) -> dict[str, float]:
        """How much of each of the file's layers sounds now."""
        weights: dict[str, float] = defaultdict(float)
        if pack := self._pack:
            cue = Cue._make(self._memory.cue.tolist()).bounded()
            for index, weight in pack.crossfade.weights(cue.rpm, cue.load).items():
                weights[pack.file.layers[pack.channels[index]].name] += weight
        return weights

    def _inspect(self) -> None:
        name, sound = self._inspected["inspect"], None
        if self._pack and name in (layer.name for layer in self._pack.file.layers):
            with suppress(CarsimError):  # the file has just changed, and will be loaded again
                rpm = Cue._make(self._memory.cue.tolist()).rpm
                close_up, sounds = inspected(self._pack, name, rpm)
                sound = sounds.get(self._inspected["listen"])
                _say(close_up=close_up)
        self._preview.play(sound)


def _say(**message: object) -> None:
    print(json.dumps(message) + "\n", end="", flush=True)  # in one piece: two threads say things


def _take_stdin() -> IO[bytes]:
    """Moves the pipe to another descriptor, and leaves the null device as stdin.

    On Windows, a DLL that is being loaded may look at stdin, as SciPy's do. That waits behind any
    read of the same pipe, and so the import would hang for as long as no request comes.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as null:
        os.dup2(null.fileno(), 0)
    return pipe


def _end_when_a_device_appears() -> NoReturn:
    try:
        wait_for_device()
        _say(found=True)
    finally:
        os._exit(0)


def _listen(pipe: IO[bytes], requests: SimpleQueue[Message]) -> None:
    try:
        for line in pipe:
            requests.put(json.loads(line))
    finally:
        os._exit(0)


def main(key: str, without_device: str) -> NoReturn:
    requests: SimpleQueue[Message] = SimpleQueue()
    threading.Thread(target=_listen, args=(_take_stdin(), requests), daemon=True).start()
    sys.setswitchinterval(0.0005)  # loading a pack must not keep the stream's thread waiting
    with suppress(AttributeError, OSError):
        os.nice(-10)
    try:
        process = AudioProcess(SharedMemory(key), requests)
        try:
            process.play()
        except DeviceError as error:
            _say(silent=str(error))
            may_appear = not isinstance(error, MissingPortAudio)
            if without_device == "mix":
                if may_appear:
                    threading.Thread(target=_end_when_a_device_appears, daemon=True).start()
                process.mix_unheard()
            elif may_appear:
                _end_when_a_device_appears()
    except Exception as error:  # a broken installation can raise anything, and nobody sees stderr
        _say(silent=f"{type(error).__name__}: {error}.")
    finally:
        os._exit(0)  # closing a stream whose device has gone may hang


if __name__ == "__main__":
    main(*sys.argv[1:])

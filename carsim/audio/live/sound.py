"""Live sound, as a window uses it: give it a cue once a frame."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from carsim.audio.cue import Cue
from carsim.audio.knocks import KnockSums
from carsim.audio.live.inspection import CloseUp
from carsim.audio.live.process_handle import AudioProcessHandle, Message
from carsim.audio.live.shared_memory import SharedMemory
from carsim.audio.mix_levels import MASTER
from carsim.audio.packs.pack import crossfade_of
from carsim.audio.packs.pack_file import PackFile, read_pack
from carsim.audio.packs.report import LayerReport
from carsim.audio.packs.saving import save_pack
from carsim.audio.rivals import VOICES, RivalCue, RivalCues
from carsim.audio.samples import BLOCK_S, Signal
from carsim.errors import CarsimError
from carsim.files.watching import Watch

WATCH_S = 0.2
STEADY_S = 5.0
"""A process that has played this long is replaced at once when it ends."""
LONGEST_RETRY_S = 30.0


class LiveSound:
    """Never waits for the device, and never fails for lack of one: trouble goes to `tell`.

    The process starts with the first cue that isn't muted, and again when a device comes back.
    A pack is loaded again when its files are saved. If it is faulty, the last good one plays on.
    """

    def __init__(
        self,
        pack: PackFile,
        tell: Callable[[str], None],
        *,
        muted: bool = False,
        mix_unheard: bool = False,
    ) -> None:
        """With `mix_unheard`, `heard` has sound even when there is no device."""
        self.pack = pack
        self.wanted = pack
        """The one that was asked for last. It becomes `pack` when it has been loaded."""
        self.mix_levels = pack.mix_levels()
        self.crossfade = crossfade_of(pack, *_as_labelled(pack))
        self.channels: Sequence[int] = range(len(pack.layers))
        """For each layer of the cross-fade, its index among the pack's."""
        self.reports: dict[str, LayerReport] = {}
        self.sample_warnings: Sequence[str] = ()
        self.close_up: CloseUp | None = None
        """Of the layer that was last inspected."""
        self.cue = Cue()
        self.output: str | None = None
        """The device's name and format, while it plays."""
        self.latency_s: float | None = None
        """The stream's, while it plays."""
        self.problem: str | None = None
        """Why there is no sound."""
        self.fault: str | None = None
        """Why the pack that was asked for last isn't the one that plays."""
        self.process: AudioProcessHandle | None = None
        self._tell = tell
        self._mix_unheard = mix_unheard
        self._memory = SharedMemory()
        self._is_answering = False
        """Whether there is a process that loads the packs it is asked for."""
        self._is_late = self._had_stream = self._has_found_device = False
        self._start_at_s, self._retry_s, self._first_block = 0.0, 0.0, 0
        self._inspection: Message | None = None
        self._told_problem: str | None = None
        self._asked: dict[int, PackFile] = {}
        self._unsaved_db: dict[Path, dict[str, float]] = {}
        self._watch, self._watched_s = Watch(pack.files), 0.0
        if muted:
            self.toggle_mute()

    @property
    def is_muted(self) -> bool:
        return MASTER in self.mix_levels.muted

    @property
    def is_settled(self) -> bool:
        """Whether the pack that was asked for last has been loaded or refused."""
        return not self._asked

    def follow_on(self, closed: "LiveSound") -> None:
        """Takes another's place: keeps its mix of the same pack, and doesn't repeat its problem."""
        self._told_problem = closed._told_problem
        if closed.pack == self.pack:
            self.mix_levels = closed.mix_levels

    def toggle_mute(self) -> None:
        self.mix_levels.muted ^= {MASTER}

    def knock(self, knocks: KnockSums) -> None:
        """Give it the same listener's sums each time."""
        self._memory.knocks[:] = knocks

    def play(self, cue: Cue, rivals: RivalCues = ()) -> None:
        if self.process is not None:
            for message in self.process.messages():
                self._receive(message)
        self.cue = cue
        levels = self.mix_levels.levels()
        self._memory.cue[:] = cue
        self._memory.rivals[:] = [*rivals, *[RivalCue()] * (VOICES - len(rivals))]
        self._memory.levels[: len(levels)] = levels
        self._memory.levels[len(levels) :] = 1.0  # a pack that is being loaded may have more layers
        if time.monotonic() >= self._start_at_s and not self.is_muted:
            self._start()
        if time.monotonic() - self._watched_s > WATCH_S:
            self._watched_s = time.monotonic()
            if self._watch.changed():
                self._reload()

    def choose(self, pack: PackFile) -> None:
        """Changes packs, as soon as the new one is ready."""
        if pack.files != self.wanted.files or not pack.is_edited:
            self._watch = Watch(pack.files)
        self.wanted = pack
        if self.process is None or not self._is_answering:
            self._adopt(pack, *_as_labelled(pack))
        else:
            self._asked[number := self._memory.ask()] = pack
            self.process.send({"load": number, "path": str(pack.path), "text": pack.text})

    def inspect(self, layer: str | None, listen: str | None = None) -> None:
        """Asks for a layer's `close_up`. Its "original" or its "loop" can replace the mix."""
        self._inspection = {"inspect": layer, "listen": listen}
        if self.process is not None and self._is_answering:
            self.process.send(self._inspection)

    def save(self) -> PackFile:
        """Saves the edits and the gains in the pack, or in a copy of a built-in one."""
        is_ahead = self.wanted.path == self.pack.path and not (self.fault or self.is_settled)
        saved = save_pack(self.wanted if is_ahead else self.pack, self.mix_levels.gains_db)
        self._unsaved_db.pop(self.pack.path, None)
        self.pack = saved
        self.choose(saved)
        return saved

    def heard(self) -> Signal:
        """The last tenth of a second of the mix, as one channel."""
        return self._memory.heard()

    def close(self) -> None:
        if self.process is not None:
            self.process.close()
        self._memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        if self.process is not None:
            self.process.close()
        self._start_at_s, self._first_block = math.inf, self._memory.blocks
        self._had_stream = self._has_found_device = False
        try:
            self.process = AudioProcessHandle(self._memory, self._mix_unheard)
        except OSError as error:
            self._receive({"silent": f"its process won't start ({error}).", "ended": True})
        else:
            self._set_answering(True)

    def _set_answering(self, is_answering: bool) -> None:
        if is_answering != self._is_answering:
            self._is_answering = is_answering
            self._asked.clear()
            self.choose(self.wanted)
            if is_answering and self.process and self._inspection:
                self.process.send(self._inspection)

    def _reload(self) -> None:
        try:
            fresh = read_pack(self.wanted.path)
            is_same = fresh.stored_text == self.wanted.stored_text  # only a recording has changed
            self.choose(fresh.edited(self.wanted.text) if is_same else fresh)
        except CarsimError as error:
            self._refuse(str(error))

    def _refuse(self, fault: str) -> None:
        self.fault = fault
        self._tell(f"{fault} Until then, the last pack that worked plays.")

    def _receive(self, message: Message) -> None:
        if "playing" in message or "silent" in message:
            self._note_output(message)
        elif "found" in message:
            self._has_found_device = True
        elif "close_up" in message:
            self.close_up = CloseUp(*message["close_up"])
        elif message.get("loaded", message.get("refused")) not in self._asked:
            return  # the answer came too late, and the pack was taken as it is labelled
        elif "loaded" in message:
            pack = self._answered(message["loaded"])
            self._adopt(pack, message["rpms"], message["channels"])
            reports = zip(pack.layers, message["reports"], strict=True)
            self.reports = {layer.name: LayerReport(*report) for layer, report in reports}
            self.sample_warnings = message["sample_warnings"]
            for warning in message["warnings"]:
                self._tell(warning)
        else:
            self._answered(message["refused"])
            self._refuse(message["fault"])

    def _note_output(self, message: Message) -> None:
        """Each silence is told once, with its first cause, and so is its end."""
        if self._is_late:
            self.problem = None
            self._set_answering(True)
        self._is_late = "late" in message
        self.output, self.latency_s = message.get("playing"), message.get("latency_s")
        if self.output is not None:
            if self._told_problem:
                self._tell(f"Sound is back: {self.output}.")
            self.problem = self._told_problem = None
        elif self.problem is None:
            self.problem = message["silent"]
            if self.problem != self._told_problem:
                self._tell(f"No sound: {self.problem} `carsim doctor` checks this machine.")
            self._told_problem = self.problem
        if self.problem and (self._is_late or "ended" in message or not self._mix_unheard):
            self._set_answering(False)
        self._had_stream |= "playing" in message or "lost" in message
        if "ended" in message:
            self._start_at_s = time.monotonic() + self._restart_delay_s()

    def _restart_delay_s(self) -> float:
        """A device that keeps failing is tried less and less often. A broken process is not."""
        if self._has_found_device:
            return 0.0
        if not self._had_stream:
            return math.inf
        is_steady = (self._memory.blocks - self._first_block) * BLOCK_S >= STEADY_S
        self._retry_s = 0.0 if is_steady else min(max(2 * self._retry_s, 1.0), LONGEST_RETRY_S)
        return self._retry_s

    def _answered(self, number: int) -> PackFile:
        """Earlier requests that have no answer were passed over."""
        pack = self._asked[number]
        self._asked = {later: each for later, each in self._asked.items() if later > number}
        return pack

    def _adopt(self, pack: PackFile, rpms: Sequence[float], channels: Sequence[int]) -> None:
        """Mute and solo carry over. A pack keeps an unsaved gain until its file changes it."""
        old, mix_levels = self.mix_levels, pack.mix_levels()
        was = self.pack.gains_db
        now = pack.gains_db if pack.path == self.pack.path else was
        self._unsaved_db[self.pack.path] = {
            name: gain_db
            for name, gain_db in old.gains_db.items()
            if gain_db != was.get(name) == now.get(name)
        }
        unsaved = self._unsaved_db.get(pack.path, {})
        mix_levels.gains_db |= {
            name: unsaved[name] for name in unsaved.keys() & mix_levels.gains_db.keys()
        }
        mix_levels.muted, mix_levels.soloed = (
            old.muted & set(mix_levels.gains_db),
            old.soloed & set(mix_levels.gains_db),
        )
        self.pack, self.mix_levels, self.fault = pack, mix_levels, None
        self.crossfade, self.channels = crossfade_of(pack, rpms, channels), channels


def _as_labelled(pack: PackFile) -> tuple[list[float], range]:
    """The RPMs and channels of a pack that has not been loaded."""
    return [layer.rpm for layer in pack.layers], range(len(pack.layers))

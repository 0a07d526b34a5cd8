"""Edits the pack that is playing: changes, dropped files, undo and saving."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path

from carsim.app.audition.kept_edits import forget_edits, keep_edits, kept_path, kept_text
from carsim.audio.live.sound import LiveSound
from carsim.audio.packs.editing import Changes, with_changes, with_tables, without, without_engine
from carsim.audio.packs.entries import Place
from carsim.audio.packs.finding import is_recording
from carsim.audio.packs.guessing import guessed_pack
from carsim.audio.packs.pack import check_loops
from carsim.audio.packs.pack_file import PackFile, parse_pack, read_pack
from carsim.audio.packs.saving import with_gains
from carsim.errors import InputError
from carsim.play.tuning.edits import Edits, Values


@dataclass
class _Draft:
    pack: PackFile
    stored: PackFile
    edits: Edits


class PackEditor:
    """An edit is a new text for the pack's file. A faulty one changes nothing."""

    def __init__(
        self, sound: LiveSound, reporting: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """`reporting` takes the errors of edits, which come in the middle of drawing widgets."""
        self.sound, self._reporting = sound, reporting
        self._drafts: dict[Path, _Draft] = {}
        self._looked_for: set[Path] = set()
        self._restored: list[Path] = []
        """The files of kept edits that this editor has taken over."""

    @property
    def pack(self) -> PackFile:
        return self.sound.wanted

    @property
    def stored(self) -> PackFile:
        """Without the edits."""
        return self._draft.stored

    @property
    def edits(self) -> Edits:
        return self._draft.edits

    @property
    def unsaved(self) -> list[str]:
        """The names of the packs that have edits."""
        return [pack.name for pack in self._edited()]

    def restore(self) -> bool:
        """Takes up the edits that an earlier window left for this pack, the first time it plays."""
        if self.pack.path in self._looked_for:
            return False
        self._looked_for.add(self.pack.path)
        with self._reporting():
            if (text := kept_text(self.pack)) is not None:
                self.settle()
                self._set_text(text)
                self._restored.append(kept_path(self.pack))
                return True
        return False

    def close(self, *, keeping: bool) -> list[Path]:
        """Keeps the unsaved edits for the next window, or drops them. Returns their files."""
        self.settle()
        kept = [keep_edits(pack) for pack in self._edited() if keeping]
        for path in set(self._restored) - set(kept):
            forget_edits(path)
        return kept

    def open(self, path: Path) -> None:
        """Plays another pack, with the edits that it had."""
        self.settle()
        pack = read_pack(path)
        draft = self._drafts.get(pack.path)
        if draft and draft.pack.stored_text == pack.stored_text:
            pack = pack.edited(draft.pack.text)
        self.sound.choose(pack)

    def change(self, changes: Changes) -> None:
        with self._reporting():
            self._edit(with_changes(self.pack.text, changes))

    def remove(self, place: Place) -> None:
        with self._reporting():
            if place[0] != "sample" and len(self.pack.layers) == 1:
                raise InputError("A pack needs a layer. Drop another recording here first.")
            self._edit(without(self.pack.text, place))

    def drop(self, paths: Sequence[Path]) -> list[str]:
        """Opens a pack or a folder, or adds sound files to this pack. Says what it found."""
        if len(paths) == 1 and (paths[0].is_dir() or paths[0].suffix.lower() == ".toml"):
            check_loops(read_pack(paths[0]))
            self.open(paths[0])
            return [f"Opened {self.pack.name}."]
        sounds = [path for path in paths if is_recording(path)]
        if not sounds:
            raise InputError(
                f"{paths[0]}: this is no sound. Drop WAV, FLAC, Ogg or MP3 files, or their folder."
            )
        pack = self.pack
        is_recorded = any(isinstance(layer.source, Path) for layer in pack.layers)
        guess = guessed_pack(sounds, pack.cylinders if is_recorded else None)
        folder = None if pack.is_built_in else pack.folder  # a built-in one is saved elsewhere
        check_loops(parse_pack(guess.text(folder), pack.path))
        text = pack.text
        if guess.cylinders and not is_recorded:  # a recorded engine replaces a synthesised one
            text = without_engine(text, guess.cylinders, keep_comments=not pack.is_built_in)
        self._edit(with_tables(text, guess.tables(folder)))
        return [sound.finding for sound in guess.sounds]

    def settle(self) -> None:
        """Call it whenever nothing is held: it ends a step for undo."""
        sound, gains_db = self.sound, self.sound.mix_levels.gains_db
        if sound.pack is self.pack and gains_db != self.pack.gains_db:
            with suppress(InputError):  # a recording is gone, which the sound reports
                self._edit(with_gains(self.pack, gains_db))
        self.edits.settle({"text": self.pack.text})

    def undo(self) -> None:
        self.settle()
        self._go_to(self.edits.undo({"text": self.pack.text}))

    def redo(self) -> None:
        self.settle()
        self._go_to(self.edits.redo({"text": self.pack.text}))

    def revert(self) -> None:
        self._go_to({"text": self.pack.stored_text})

    def save(self) -> Path:
        self.settle()
        old = self._draft
        saved = self.sound.save()
        self._drafts.pop(old.pack.path)
        self._drafts[saved.path] = _Draft(saved, saved, old.edits)
        old.edits.pass_over({"text": saved.text})
        return saved.path

    @property
    def _draft(self) -> _Draft:
        pack = self.pack
        draft = self._drafts.get(pack.path)
        if draft is None:
            draft = self._drafts[pack.path] = _Draft(pack, pack, Edits({"text": pack.text}))
        if not pack.is_edited:
            draft.stored = pack
        draft.pack = pack
        return draft

    def _edit(self, text: str) -> None:
        if text != self._draft.pack.text:
            self.sound.choose(self.pack.edited(text))

    def _go_to(self, step: Values) -> None:
        if step:
            with self._reporting():
                self._set_text(str(step["text"]))

    def _set_text(self, text: str) -> None:
        """The gain sliders follow it."""
        self._edit(text)
        gains_db = self.sound.mix_levels.gains_db
        gains_db |= {name: db for name, db in self.pack.gains_db.items() if name in gains_db}

    def _edited(self) -> list[PackFile]:
        packs = {path: draft.pack for path, draft in self._drafts.items()}
        return [pack for pack in (packs | {self.pack.path: self.pack}).values() if pack.is_edited]

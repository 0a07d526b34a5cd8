"""Another car, somewhere to the left or right: its engine, its tires, its boost and its crashes."""

from collections.abc import Sequence

import numpy as np

from carsim.audio import dsp
from carsim.audio.cue import Cue
from carsim.audio.mix_levels import Levels
from carsim.audio.rivals import RivalCue
from carsim.audio.samples import BLOCK, Signal
from carsim.audio.voices.engine import Engine
from carsim.audio.voices.ice import Ice
from carsim.audio.voices.impacts import Impacts
from carsim.audio.voices.kit import Kit
from carsim.audio.voices.moves import Moves
from carsim.audio.voices.parts import is_quiet
from carsim.audio.voices.tires import Tires


class RivalVoice:
    def __init__(self, random: np.random.Generator) -> None:
        engine, tires, ice, impacts, moves = random.spawn(5)
        self._engine, self._tires, self._ice = Engine(engine), Tires(tires), Ice(ice)
        self._impacts, self._moves = Impacts(impacts), Moves(moves)
        self._gains = np.zeros((2, 2))
        self._last: Cue | None = None

    def add(self, out: Signal, row: Sequence[float], kit: Kit, rate: float, levels: Levels) -> None:
        """`row` has the fields of a RivalCue, or none."""
        if self._last is None and not any(row):
            return
        rival = RivalCue(*map(float, row))
        if is_quiet(self._gains[0], rival.left) and is_quiet(self._gains[1], rival.right):
            self._last = None
            return
        cue = rival.cue(rate)
        last = self._last if self._last and self._last.placements == cue.placements else cue
        self._last = cue
        engine, tire, _, ice, _, impact, *layers = levels
        sound = np.zeros((BLOCK, 2))
        self._engine.add(sound, cue, last, kit, engine, layers)
        self._tires.add(sound, cue, kit, tire)
        self._ice.add(sound, cue, last, kit, ice)
        self._impacts.add(sound, cue, last, kit, impact)
        self._moves.add(sound, cue, last, kit, engine * layers[0], impact)
        dsp.add_panned(out, sound, 0.0, self._gains, rival.left, rival.right)

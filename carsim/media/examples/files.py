"""Makes the example files."""

from carsim.audio.baking import wav_bytes
from carsim.audio.cue import steady_cue
from carsim.audio.offline import render
from carsim.audio.packs.pack import load_pack
from carsim.media.examples.level import level_parts
from carsim.media.examples.scene import CAR_AXES, LEVEL_AXES, glb
from carsim.media.examples.van import van_parts
from carsim.units import TICK_HZ

ENGINE_RPM, ENGINE_S = 3000, 2


def example_files() -> dict[str, bytes]:
    """By name: a car's model, a level, and a steady engine as a microphone would have it."""
    cues = [steady_cue(ENGINE_RPM)] * ENGINE_S * TICK_HZ
    return {
        "van.glb": glb(van_parts(), CAR_AXES),
        "park.glb": glb(level_parts(), LEVEL_AXES),
        f"engine_{ENGINE_RPM}.wav": wav_bytes(render(cues, load_pack("inline4")), is_loop=False),
    }

"""Recordings of made-up engines, whose RPM is known at every moment."""

import numpy as np
import soundfile
import tomlkit

from carsim.audio.packs.finding import user_packs_folder

RATE = 12_000


def engine(rpm, cylinders=8, seconds=1.0, loud=None, seed=0, noise=0.02, rate=RATE):
    """Every harmonic of the cycle, the firing's strongest. `loud` puts others so many dB over it.

    The RPM may be an array, with one for each frame.
    """
    random = np.random.default_rng(seed)
    rpms = rpm if np.ndim(rpm) else np.full(round(seconds * rate), rpm)
    numbers = np.arange(1, min(5 * cylinders, int(0.45 * rate * 120 / rpms.max())) + 1)
    sizes = np.where(numbers % cylinders, random.uniform(0.04, 0.25, len(numbers)), 1.0)
    sizes /= np.maximum(numbers / cylinders, 1)
    for number, over_db in (loud or {}).items():
        sizes[number - 1] = 10 ** (over_db / 20)
    angles = np.linspace(0, 2 * np.pi, 4097)
    cycle = sizes @ np.sin(np.outer(numbers, angles) + random.uniform(0, 7, (len(numbers), 1)))
    sound = np.interp(np.cumsum(rpms / 120 / rate) % 1 * 2 * np.pi, angles, cycle / cycle.std())
    return 0.1 * (sound + noise * random.standard_normal(len(sound)))


def sweep(*rpms, seconds=4.0):
    """The RPM of each frame, in straight lines through these."""
    return np.interp(np.linspace(0, len(rpms) - 1, round(seconds * RATE)), range(len(rpms)), rpms)


def tone(hz, seconds=0.3, rate=RATE):
    return 0.3 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def saved(path, sound, rate=RATE):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, sound, rate)
    return path


def steady_engine(name, cylinders):
    """Saves a pack by this name whose pitch and level hold still, as no built-in one's do."""
    folder, layers = user_packs_folder() / name, [{"rpm": rpm} for rpm in (1000, 4000, 8000)]
    return pack_of(folder, cylinders, recipe={"body": 0.5}, layer=layers)


def pack_of(folder, cylinders=8, **tables):
    """A pack whose tables have a sound where they would have the name of its file."""
    for kind in tables.keys() & {"layer", "ramp", "sample"}:
        for number, table in enumerate(tables[kind], 1):
            if isinstance(table.get("file"), np.ndarray):
                table["file"] = saved(folder / f"{kind}{number}.wav", table["file"]).name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pack.toml").write_text(tomlkit.dumps({"cylinders": cylinders, **tables}))
    return folder

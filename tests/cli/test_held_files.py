"""An output that another program holds open, as a spreadsheet does on Windows."""

import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from carsim.play.drive import Drive
from tests.files.disk import held_open

RECORDING = Path(__file__).parents[1] / "recording" / "data" / "format-1.mcap"
SWEEP = "sweep grip.gripping=4,5 --metric skidpad_mps2"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("run flat --seconds 600 --csv", "a.csv"),
        ("run flat --seconds 600 --record", "a.mcap"),
        ("drive flat --csv", "a.csv"),
        ("drive flat --record", "a.mcap"),
        ("drive flat --screenshot", "a.png"),
        ("replay run.mcap --csv", "a.csv"),
        ("replay run.mcap --car drift --record", "a.mcap"),
        ("replay run.mcap --wav", "a.wav"),
        ("replay run.mcap --video", "a.mp4"),
        ("replay run.mcap --gltf", "a.glb"),
        ("bloopers run.mcap -o", "a.mp4"),
        ("audition --wav", "a.wav"),
        ("audition --spectrogram", "a.png"),
        ("report -o", "a.html"),
        ("fit --target skidpad_mps2=15 -o", "a.toml"),
        (f"{SWEEP} -o", "out/results.csv"),
        (f"{SWEEP} --overwrite -o", "out/skidpad_mps2.png"),
    ],
)
def test_it_is_reported_before_the_work_and_nothing_changes(carsim, line, name):
    shutil.copy(RECORDING, "run.mcap")
    (path := Path(name)).parent.mkdir(exist_ok=True)
    path.write_text("# older")
    before = files()
    with held_open(path):
        result = carsim(f"{line} {path.parts[0]}")
    assert (result.status, result.out) == (2, "")
    assert f"{path}: cannot write it (another program has it open). Close it" in result.err
    assert files() == before


@pytest.mark.parametrize(("held", "other"), [("a.csv", "a.mcap"), ("a.mcap", "a.csv")])
def test_if_it_is_opened_during_the_run_both_results_are_kept(carsim, monkeypatch, held, other):
    line = "run flat --driver autopilot --csv a.csv --record a.mcap --seconds"
    assert carsim(f"{line} 0.1").status == 0
    before, tick, kept = files(), Drive.tick, Path(held.replace(".", ".new."))

    def tick_and_open(drive):
        if drive.sim.tick == 100:
            other_program.enter_context(held_open(Path(held)))
        tick(drive)

    monkeypatch.setattr(Drive, "tick", tick_and_open)
    with ExitStack() as other_program:
        result = carsim(f"{line} 1")
    assert result.status == 2 and "Close it" in result.err and kept.name in result.err
    after = files()
    assert after[Path(held)] == before[Path(held)] and after[Path(other)] != before[Path(other)]
    kept.replace(held)
    assert len(Path("a.csv").read_text().splitlines()) == 122
    assert carsim("replay a.mcap --verify").status == 0

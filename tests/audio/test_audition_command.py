import numpy as np
import pytest
import soundfile
import typer
from PIL import Image
from pytest import approx
from typer.testing import CliRunner

from carsim.audio.samples import RATE_HZ
from carsim.audio.spectrogram import spectrum_db
from carsim.cli.audition import audition
from carsim.errors import CarsimError
from tests.audio.listening import level_db, recording, strongest_hz, write_pack


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    app = typer.Typer()
    app.command()(audition)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_a_held_rpm_is_rendered_for_the_seconds_asked(run):
    assert run("inline4 --rpm 3000 --seconds 1.5 --wav a.wav").stdout == "a.wav\n"
    sound, rate = soundfile.read("a.wav")
    assert (rate, sound.shape) == (RATE_HZ, (72_000, 2))
    assert strongest_hz(sound) == approx(100, rel=0.005)


def test_a_sweep_runs_from_one_rpm_to_the_other(run):
    run("--rpm 6000:3000 --load 0.5 --seconds 6 --wav a.wav --spectrogram a.png")
    sound, _ = soundfile.read("a.wav")
    assert [strongest_hz(sound[:4800]), strongest_hz(sound[-4800:])] == approx([400, 200], rel=0.02)
    assert np.asarray(Image.open("a.png").convert("L"))[200:700, 100:1100].std() > 20


@pytest.mark.parametrize("layer", ["engine", "tire", "rolling", "ice", "wind", "2000_OFF"])
def test_what_is_soloed_is_audible_without_further_options(run, layer):
    assert run(f"--solo {layer} --seconds 0.5 --wav a.wav").stderr == ""
    assert level_db(soundfile.read("a.wav")[0]) > -45


def test_impacts_are_silent_with_a_hint_except_on_the_lap(run):
    assert "--lap" in run("--solo impact --seconds 0.2 --wav a.wav").stderr
    run("--solo impact --lap --wav a.wav")
    assert np.abs(soundfile.read("a.wav")[0]).max() > 0.05


def test_a_mislabelled_loop_is_warned_of_and_exported_at_its_true_rpm(run, tmp_path):
    write_pack(tmp_path / "mine", {2000: recording(2400)})
    assert "2400 rpm" in run("mine --export out").stderr
    assert "rpm = 2400" in (tmp_path / "out" / "pack.toml").read_text()


def test_a_pack_s_own_loop_is_never_overwritten(run, tmp_path):
    loop = write_pack(tmp_path / "mine", {2000: recording(2000)}) / "2000.wav"
    before = loop.read_bytes()
    with pytest.raises(CarsimError, match="would overwrite"):
        run("mine --wav mine/2000.wav")
    assert loop.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("v9 --wav a.wav", "unknown sound pack"),
        ("--rpm fast --wav a.wav", "--rpm: must be a number from 300"),
        ("--rpm 1000:2000:3000 --wav a.wav", "--rpm"),
        ("--rpm nan --wav a.wav", "--rpm"),
        ("--load 2 --wav a.wav", "--load"),
        ("--surface mud --wav a.wav", '"asphalt" or "dirt"'),
        ("--solo tires --wav a.wav", 'Did you mean "tire"'),
        ("--seconds 0 --wav a.wav", "--seconds"),
        ("--seconds nan --wav a.wav", "--seconds"),
        ("--wav a.mp3", r"must end in \.wav"),
        ("--lap --rpm 900 --wav a.wav", "only one"),
        ("--vs v12 --wav a.wav", "for the window"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(run, tmp_path, line, complaint):
    with pytest.raises(CarsimError, match=complaint):
        run(line)
    assert not list(tmp_path.iterdir())


def test_without_a_display_it_names_what_works_without_one(run):
    with pytest.raises(CarsimError, match="without a window"):
        run("")


@pytest.mark.parametrize("tone_hz", [60.0, 997.0, 11_111.0])
def test_the_spectrum_shows_a_tone_at_its_frequency_and_level(tone_hz):
    hz = np.geomspace(20, 16_000, 420)
    levels = spectrum_db(0.1 * np.sin(2 * np.pi * tone_hz * np.arange(4800) / RATE_HZ), hz)
    assert (hz[np.argmax(levels)], levels.max()) == (
        approx(tone_hz, rel=0.02),
        approx(-20, abs=0.5),
    )

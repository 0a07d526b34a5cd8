import numpy as np
import pytest
from matplotlib.figure import Figure

from carsim.audio.spectrogram import save_spectrogram
from carsim.lab import figures, pages

NAME = "漂移 드리프트 बहाव 🏁"
pytestmark = pytest.mark.filterwarnings("error")


def test_a_name_in_any_script_stays_text_in_a_page_and_prints_nothing(caplog, monkeypatch):
    # One of matplotlib's own, which has no bold.
    monkeypatch.setattr("carsim.chart_fonts.FALLBACKS", ("STIXSizeFiveSym", "Not installed"))
    with figures.styled():
        figure = Figure(layout="constrained")
        figure.subplots().set_title(NAME)
        svg, png = figures.rendered(figure, "svg"), figures.rendered(figure, "png")
        assert pages.embedded(figure).startswith("data:image/svg+xml")
    assert NAME in svg.decode() and png.startswith(b"\x89PNG")
    assert [record for record in caplog.records if record.levelname == "WARNING"] == []


def test_so_does_the_title_of_a_spectrogram(tmp_path):
    save_spectrogram(tmp_path / "sound.png", [np.zeros((4800, 2), np.float32)], NAME)
    assert (tmp_path / "sound.png").stat().st_size > 0

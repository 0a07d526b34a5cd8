import io
import re
import sys

import pytest

from carsim.cli import progress
from carsim.cli.progress import LONG_RUN_TICKS, counted_ticks, progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(progress, "REDRAW_S", 0.0)
    monkeypatch.setattr(progress, "LOG_EVERY_S", 0.0)
    monkeypatch.setenv("TERM", "xterm")


def test_a_log_gets_a_few_lines_of_a_counted_job_and_none_of_another(capsys):
    for counted in (False, True):
        with progress_bar("Sweeping", 100, 80, counted=counted) as advance:
            for _ in range(20):
                advance()
    assert capsys.readouterr() == (
        "",
        "".join(f"Sweeping: {n} of 100\n" for n in (85, 90, 95, 100)),
    )


@pytest.mark.parametrize("counted", [False, True])
def test_a_terminal_gets_a_bar_and_results_stay_on_stdout(monkeypatch, capsys, counted):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress_bar("Drawing", 200, 20, counted=counted) as advance:
        advance(60)
        print("result")
    assert set(re.findall(r"(\d+)%", terminal.getvalue())) == {"10", "40"}
    assert ("80/200" in terminal.getvalue()) == counted
    assert capsys.readouterr().out == "result\n"


@pytest.mark.parametrize("ticks", [0, 121, LONG_RUN_TICKS + 1])
def test_every_tick_is_counted_and_only_a_long_run_has_a_bar(monkeypatch, ticks):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with counted_ticks(ticks) as count:
        assert list(count) == list(range(ticks))
    assert ("100%" in terminal.getvalue()) == (ticks > LONG_RUN_TICKS)

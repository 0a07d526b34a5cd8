"""The command line. Each command imports its heavy libraries itself, so that help comes at once."""

import io
import os
import signal
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from carsim.cli.audition import audition
from carsim.cli.bloopers import bloopers
from carsim.cli.doctor import doctor
from carsim.cli.drive import drive
from carsim.cli.fit import fit
from carsim.cli.gyms import gyms
from carsim.cli.params import params
from carsim.cli.playground import playground
from carsim.cli.replay import replay
from carsim.cli.report import report
from carsim.cli.run import run
from carsim.cli.runs import runs
from carsim.cli.study import study
from carsim.cli.sweep import sweep
from carsim.errors import CarsimError

# As a shell reports a program that SIGPIPE ended.
EXIT_CLOSED_PIPE = 141


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Typer's own status for it, 1, would mean a failed check
            sys.exit(EXIT_CLOSED_PIPE)


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    rich_markup_mode=None,  # importing rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND [ARGS]...]")(playground)
for command in (
    drive,
    run,
    replay,
    runs,
    bloopers,
    report,
    sweep,
    fit,
    audition,
    params,
    gyms,
    doctor,
):
    app.command()(command)
app.add_typer(study, name="study")


def main() -> None:
    """Runs a command. A fault that the user can mend ends in a message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal can show m/s²
    # Leaving by an exception lets open files be completed.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        app(prog_name="carsim")
    except CarsimError as error:
        typer.echo(str(error), err=True)
        sys.exit(2)
    except OSError as error:  # a full disk behind stdout, or a system library that won't load
        typer.echo(f"carsim: {error}. `carsim doctor` checks this machine.", err=True)
        sys.exit(2)
    finally:
        _flush_stdout()


def _flush_stdout() -> None:
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        # The reader has gone, or the disk is full. Python would try again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

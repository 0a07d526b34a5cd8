"""The command line. Each command imports its heavy libraries itself, so that help comes at once."""

import io
import os
import signal
import sys

import typer

from carsim.cli.doctor import doctor
from carsim.cli.drive import drive
from carsim.cli.gyms import gyms
from carsim.cli.params import params
from carsim.cli.playground import playground
from carsim.cli.run import run
from carsim.errors import CarsimError

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,  # importing rich would double the time that --help takes
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND [ARGS]...]")(playground)
for command in (drive, run, params, gyms, doctor):
    app.command()(command)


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
    finally:
        _flush_stdout()


def _flush_stdout() -> None:
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone. Python would try again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

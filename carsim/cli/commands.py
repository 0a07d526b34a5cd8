"""The list of commands. Each imports its heavy libraries itself, so that help comes at once."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup

from carsim.cli.audition import audition
from carsim.cli.bloopers import bloopers
from carsim.cli.compile import compile_all
from carsim.cli.doctor import doctor
from carsim.cli.drive import drive
from carsim.cli.examples import examples
from carsim.cli.export_car import export
from carsim.cli.fit import fit
from carsim.cli.gyms import gyms
from carsim.cli.importing import importing
from carsim.cli.params import params
from carsim.cli.playground import playground
from carsim.cli.replay import replay
from carsim.cli.report import report
from carsim.cli.run import run
from carsim.cli.runs import runs
from carsim.cli.study import study
from carsim.cli.sweep import sweep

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
    export,
    params,
    gyms,
    examples,
    doctor,
):
    app.command()(command)
app.command("compile")(compile_all)
app.add_typer(study, name="study")
app.add_typer(importing, name="import")

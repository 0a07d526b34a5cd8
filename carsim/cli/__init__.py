"""The command line: how a command starts and ends. `commands` lists them."""

import io
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from carsim.errors import CarsimError, CarsimNote, CarsimWarning
from carsim.stopping import stoppable


def main() -> None:
    """Runs a command. A fault that the user can fix ends in a message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal can show m/s²
    warnings.showwarning = partial(_show_warning, warnings.showwarning)
    with stoppable():
        from carsim.cli.commands import app  # only now, so that an early Ctrl-C is quiet too

        try:
            app(prog_name="carsim")
        except CarsimError as error:
            _fail(str(error))
        except OSError as error:  # a full disk behind stdout, or a system library that won't load
            _fail(f"carsim: {error}. `carsim doctor` checks this machine.")
        except MemoryError:
            _fail("carsim: out of memory. Close other programs, or use a smaller gym or run.")
        finally:
            _flush_stdout()


def _show_warning(show_others: Callable[..., None], warning: object, *rest: Any) -> None:
    """Prints carsim's own warnings without Python's file and line, since they are for users."""
    if isinstance(warning, CarsimWarning):
        print(f"warning: {warning}", file=sys.stderr)
    elif isinstance(warning, CarsimNote):
        print(warning, file=sys.stderr)
    else:
        show_others(warning, *rest)


def _fail(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(2)


def _flush_stdout() -> None:
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        # The reader has gone, or the disk is full. Python would try again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

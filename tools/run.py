"""`python3 tools/run.py [ARGS]` sets up whatever is missing, then runs `carsim ARGS`."""

from __future__ import annotations

import os
import signal
import subprocess
import sys

from environment import Environment
from system_packages import SetUpError, tell

NEED_NOTHING_COMPILED = {"-h", "--help", "--version"}


def main(arguments: list[str]) -> int:
    environment = Environment()
    environment.prepare(to_test=False)
    command = arguments[0] if arguments else "drive"
    waits = command != "compile" and NEED_NOTHING_COMPILED.isdisjoint(arguments)
    if waits and not environment.is_compiled():
        if command == "drive" or command.startswith("-"):
            environment.compile_window_first()
        else:
            environment.compile()
            if sys.dont_write_bytecode:  # then `carsim` itself would never save any
                environment.compile_bytecode()
    if os.name == "posix":
        os.execv(environment.python, [*environment.carsim, *arguments])  # signals go straight to it
    # carsim hears Ctrl-C too. Without this, Python would kill it before it has saved its files.
    signal.signal(signal.SIGINT, lambda _number, _frame: None)
    return subprocess.call([*environment.carsim, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetUpError as problem:
        tell(str(problem))
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)

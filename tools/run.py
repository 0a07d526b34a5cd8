"""`python3 tools/run.py [ARGS]` sets up whatever is missing, then runs `carsim ARGS`."""

import os
import subprocess
import sys

from environment import PYTHON, prepare


def main() -> int:
    prepare(to_test=False)
    # -P keeps a file such as numpy.py in the current folder from being imported.
    command = [str(PYTHON), "-P", "-m", "carsim", *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, command)  # signals then go straight to carsim
    return subprocess.run(command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

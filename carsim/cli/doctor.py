"""`carsim doctor`: what works on this machine, and how to fix what doesn't."""

import json
import sys

import typer

from carsim.cli import options
from carsim.cli.outputs import print_json

# Long enough for the first compile on a slow machine.
TIMEOUT_S = 600


def doctor(as_json: options.Json = False) -> None:
    """Say what works on this machine, and how to fix what doesn't."""
    from carsim.cli.checks import CHECKS

    report = {}
    for name, check in CHECKS.items():
        works, detail = _outcome(name)
        report[name] = {"ok": works, "detail": detail, "remedy": None if works else check.remedy}
        if not as_json:
            typer.echo(f"{'ok' if works else 'NO':4}{check.title:15}{detail}")
            if not works:
                typer.echo(f"{'':19}{check.remedy}")
    if as_json:
        print_json(report)
    if any(check.essential and not report[name]["ok"] for name, check in CHECKS.items()):
        raise typer.Exit(1)


def _outcome(name: str) -> tuple[bool, str]:
    """Runs a check in a process of its own, since a broken driver can crash or hang it."""
    import subprocess

    command = [sys.executable, "-P", "-m", "carsim.cli.checks", name]
    try:
        # Only the compiler's notice of a long wait is worth showing.
        stderr = None if name == "tick" else subprocess.DEVNULL
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            timeout=TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        return False, f"No answer within {TIMEOUT_S} s."
    try:
        works, detail = json.loads(done.stdout.splitlines()[-1])
    except (ValueError, IndexError, TypeError):
        return False, f"The check crashed, with exit status {done.returncode}."
    return works, " ".join(detail.split())

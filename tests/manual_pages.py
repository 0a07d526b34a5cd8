"""Reads the manual's pages, and runs their commands as a reader would."""

import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from carsim.cli.commands import app

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs/tutorial.md"


def fenced(text):
    """Each block of code in turn, with its language."""
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def blocks(text, language):
    return [block for kind, block in fenced(text) if kind == language]


def opens_a_window(words):
    if words[0] in ("replay", "audition"):
        return not any(word.startswith("--") for word in words)
    return words[0] == "drive" or "--player" in words


def command_lines(block):
    return [words for line in block.splitlines() if (words := shlex.split(line, comments=True))]


def open_and_close(words):
    with subprocess.Popen(
        [sys.executable, "-m", "carsim", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        first = process.stdout.readline()
        process.terminate()
        errors = process.communicate(timeout=60)[1]
    assert (first, process.returncode) == ("ready\n", 143), (words, errors)


def run(words):
    assert not app(words, standalone_mode=False), words
    for option, path in pairwise(words):
        if option in ("-o", "--csv", "--wav", "--video", "--record", "--export", "--map"):
            assert Path(path).stat().st_size, words

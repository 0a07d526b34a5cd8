"""The core of every export: the car's force laws and its rig, in another language."""

import re
from functools import cache
from pathlib import Path

from carsim.car import hosting, probing, rig
from carsim.codegen.languages.c import CWriter
from carsim.codegen.languages.csharp import CSharpWriter
from carsim.codegen.languages.gdscript import GDScriptWriter, with_tabs
from carsim.codegen.languages.javascript import DeclarationWriter, JavaScriptWriter
from carsim.codegen.languages.writer import Writer
from carsim.codegen.translator.program import Program
from carsim.codegen.translator.reader import read_program

FRAMES = Path(__file__).resolve().parent / "frames"
"""A template for each language. A comment such as `//@ records` marks where a part is inserted."""
LANGUAGES: dict[str, tuple[type[Writer], str]] = {
    "gdscript": (GDScriptWriter, "core.gd"),
    "javascript": (JavaScriptWriter, "core.js"),
    "typescript": (DeclarationWriter, "core.d.ts"),
    "c": (CWriter, "carsim.h"),
    "csharp": (CSharpWriter, "Carsim.cs"),
}
RESERVED = frozenset(word for writer, _ in LANGUAGES.values() for word in writer.reserved.split())
HOST_CALLS = (
    *(hosting.begin_step, hosting.advance, hosting.stand, probing.queued_probe),
    *(rig.retune, rig.set_surface, rig.from_y_up, rig.to_y_up),
)


@cache
def core_source(language: str) -> str:
    return written_in(language, core_program())


def written_in(language: str, program: Program) -> str:
    writer, name = LANGUAGES[language]
    parts, frame = writer(program).parts(), (FRAMES / name).read_text(encoding="utf-8")
    text = re.sub(r"(?m)^[ \t]*(?://|#)@ (\w+)$", lambda place: "\n".join(parts[place[1]]), frame)
    return with_tabs(text) if writer is GDScriptWriter else text


@cache
def core_program() -> Program:
    return read_program(HOST_CALLS, RESERVED)

"""C# 7, which Unity, Mono and .NET all take."""

import re
from collections.abc import Sequence
from html import escape
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.codegen.languages import tables
from carsim.codegen.languages.layout import INDENT, Listing, Text, comment_lines, flat, lines_of
from carsim.codegen.languages.writer import Writer, camel_case, pascal_case
from carsim.codegen.translator.program import (
    AXES,
    FLAG,
    NOTHING,
    PAIR,
    REAL,
    VECTOR,
    WHOLE,
    ArrayOf,
    Constant,
    Enumeration,
    Expression,
    Function,
    Kind,
    RecordType,
    Statement,
    literal,
)
from carsim.codegen.translator.reader import field_kind

_MATH = "sqrt sin cos tan asin acos atan atan2 min max abs floor pow"


class CSharpWriter(Writer):
    words = MappingProxyType(
        {
            **{name: f"Math.{name.title()}" for name in _MATH.split()},
            **{name: name.title() for name in ("degrees", "radians", "square", "expm1", "tau")},
            **{"and": "&&", "or": "||", "pi": "Math.PI", "copysign": "CopySign"},
            **{"ceil": "Math.Ceiling", "elif": "else if", "else": "else"},
            **{"each": "foreach (var NAME in "},
        }
    )
    plain_types = MappingProxyType(
        {
            **{REAL: "double", WHOLE: "int", FLAG: "bool", NOTHING: "void"},
            **{VECTOR: "Vec3", AXES: "Axes", PAIR: "Pair"},
        }
    )
    part_names = MappingProxyType(
        {VECTOR: (".X", ".Y", ".Z"), AXES: (".Ahead", ".Left", ".Up"), PAIR: (".First", ".Second")}
    )
    reserved = """abstract base byte checked decimal delegate event explicit fixed foreach implicit
        interface internal lock object operator out override params private protected public
        readonly ref sealed string unchecked unsafe using virtual"""
    has_vector_operators = True
    built_in = frozenset(("add", "sub", "scale", "along"))
    depth = 2

    def variable_name(self, name: str) -> str:
        return camel_case(name)

    def field_name(self, name: str) -> str:
        return pascal_case(name)

    def constant_name(self, name: str) -> str:
        return pascal_case(name)

    def choice_name(self, kind: Enumeration, choice: str) -> str:
        return f"{kind.name}.{pascal_case(choice)}"

    def type_name(self, kind: Kind) -> str:
        if isinstance(kind, ArrayOf):
            return f"{self.type_name(kind.element)}[]"
        return self.plain_types.get(kind, kind.name)

    def parts(self) -> dict[str, list[str]]:
        rows = [", ".join(map(tables.spelled, row.values())) for row in tables.surface_rows()]
        return super().parts() | {
            "parameters": [line for key in PARAMETERS for line in self._parameter_lines(key)],
            "surfaces": [f"{3 * INDENT}new NamedSurface({row})," for row in rows],
            "surface_kinds": [f"{2 * INDENT}{name.title()}," for name in tables.SURFACE_KINDS],
        }

    def doc(self, text: str, depth: int, variables: Sequence[str] = ()) -> list[str]:
        text = re.sub(r"`(.*?)`", r"<c>\1</c>", escape(self.prose(text, variables), quote=False))
        if len(short := comment_lines(f"<summary>{text}</summary>", "///", depth)) == 1:
            return short if text else []
        lead = f"{INDENT * depth}/// "
        return [f"{lead}<summary>", *comment_lines(text, "///", depth), f"{lead}</summary>"]

    def enumeration(self, kind: Enumeration) -> list[str]:
        return [
            f"{INDENT}public enum {kind.name} {{ {', '.join(map(pascal_case, kind.choices))} }}"
        ]

    def constant(self, constant: Constant) -> list[str]:
        value = constant.value
        is_fixed = not any(part.op in ("build", "part", "radians") for part in value.walk())
        head = f"public {'const' if is_fixed else 'static readonly'} {self.type_name(value.kind)}"
        return lines_of((f"{head} {pascal_case(constant.name)} = ", self.text(value), ";"), 2)

    def record(self, record: RecordType) -> list[str]:
        head = [f"{INDENT}public sealed class {record.name}", INDENT + "{"]
        return [*self.doc(record.doc, 1), *head, *self.members(record, 2), INDENT + "}"]

    def member(self, name: str, kind: Kind) -> Text:
        typed = f"{self.type_name(kind)} {pascal_case(name)}"
        if isinstance(kind, RecordType):
            return f"public {typed} = new {kind.name}();"
        if not (isinstance(kind, ArrayOf) and kind.size):
            return f"public {typed};"
        size = "Laws." * (kind.size.op == "constant") + flat(self.text(kind.size))
        element = self.type_name(kind.element)
        is_shared = isinstance(kind.element, RecordType)
        new = f"Laws.Filled<{element}>({size})" if is_shared else f"new {element}[{size}]"
        return f"public readonly {typed} = {new};"

    def signature(self, function: Function) -> Text:
        arguments = [f"{self.type_name(k)} {camel_case(n)}" for n, k in function.arguments.items()]
        access = "private" if function.is_private else "public"
        head = f"{access} static {self.type_name(function.result)} {pascal_case(function.name)}("
        return Listing(head, arguments, ")")

    def compound(self, head: Text, body: list[Statement], depth: int) -> list[str]:
        lead = INDENT * depth
        return [*lines_of(head, depth), lead + "{", *self.block(body, depth + 1), lead + "}"]

    def declaration(self, statement: Statement) -> Text:
        variable = statement.targets[0]
        typed = f"{self.type_name(variable.kind)} {camel_case(variable.text)}"
        return (typed, " = ", self.text(statement.values[0])) if statement.values else typed

    def lowered(self, value: Expression) -> Expression:
        if value.op in ("convert", "cast") and value.arguments[0].kind == FLAG:
            ends = (1.0, 0.0) if value.kind == REAL else (1, 0)
            return Expression("if", value.kind, (value.arguments[0], *map(literal, ends)))
        return super().lowered(value)

    def built_in_call(self, value: Expression) -> Text:
        if value.op in ("convert", "cast"):
            return (f"({self.type_name(value.kind)})", self.operand(value.arguments[0], 7))
        return super().built_in_call(value)

    def build(self, value: Expression) -> Text:
        if isinstance(value.kind, ArrayOf):
            return Listing("{ ", [self.text(part) for part in value.arguments], " }")
        return self.call(f"new {self.type_name(value.kind)}", value.arguments)

    def _parameter_lines(self, key: str) -> list[str]:
        parameter = PARAMETERS[key]
        kind, field = tables.kind_of(parameter), "t." + ".".join(map(pascal_case, key.split(".")))
        default, span = tables.default_number(parameter), (parameter.low, parameter.high)
        tune = next(record for record in self.program.records if record.name == "Tune")
        held = field_kind(tune, key)
        value = f"({self.type_name(held)})v" if held and kind in ("whole", "choice") else "v"
        figures = {
            "number": (default, *span),
            "whole": (default, *span),
            "switch": (parameter.default,),
            "choice": (int(default), "|".join(parameter.choices)),
            "curve": span,
            "text": (),
        }[kind]
        setter = {"curve": [f"t => {field}"], "text": []}.get(
            kind, [f"(t, v) => {field} = {value}"]
        )
        row = [*map(tables.spelled, (key, *figures)), *setter]
        return lines_of(Listing(f"Parameter.{kind.title()}(", row, "),"), 3)

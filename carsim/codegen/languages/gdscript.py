"""Typed GDScript for Godot 4. It uses the engine's own 32-bit vectors, for their speed."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.codegen.languages import tables
from carsim.codegen.languages.javascript import long_text
from carsim.codegen.languages.layout import (
    INDENT,
    Chain,
    Listing,
    Text,
    comment_lines,
    flat,
    lines_of,
)
from carsim.codegen.languages.writer import Writer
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
)

_SAME = "sqrt sin cos tan asin acos atan atan2 pow"
_TYPED = ("min", "max", "abs", "floor", "ceil")
_METHODS = {"dot": "dot", "cross": "cross", "length": "length", "unit": "normalized"}
_SOLVER_TOLERANCE = "1e-5"


class GDScriptWriter(Writer):
    words = MappingProxyType(
        {
            **{name: name for name in _SAME.split()},
            **{name: f"_{name}" for name in ("expm1", "copysign")},
            **{"degrees": "rad_to_deg", "radians": "deg_to_rad", "pi": "PI", "tau": "TAU"},
            **{"not": "not ", "elif": "elif", "else": "else", "cast": "float"},
        }
    )
    plain_types = MappingProxyType(
        {
            **{REAL: "float", WHOLE: "int", FLAG: "bool", NOTHING: "void"},
            **{VECTOR: "Vector3", AXES: "Basis", PAIR: "Vector2"},
        }
    )
    part_names = MappingProxyType(dict.fromkeys((VECTOR, AXES, PAIR), (".x", ".y", ".z")))
    reserved = """await breakpoint ceil class_name const ease enum exp extends floor func hash lerp
        load log match namespace preload print remap round seed self signal sign snapped static str
        super trait var void when wrap connect free get notification reference script set"""
    has_vector_operators = True
    built_in = frozenset(
        ("add", "sub", "scale", "along", "times", "clamp", "to_local", "to_world", *_METHODS)
    )
    comment, end, gap = "#", "", ("", "")

    def variable_name(self, name: str) -> str:
        return name

    def function_name(self, function: Function) -> str:
        return "_" * function.is_private + function.name

    def choice_name(self, kind: Enumeration, choice: str) -> str:
        return f"{kind.name}.{choice.upper()}"

    def type_name(self, kind: Kind) -> str:
        if isinstance(kind, ArrayOf):
            return f"Array[{self.type_name(kind.element)}]"
        # A class may not share its name with one of the game's, such as Wheel or State.
        prefix = "Carsim" if isinstance(kind, RecordType) else ""
        return self.plain_types.get(kind, prefix + kind.name)

    def parts(self) -> dict[str, list[str]]:
        rows = [tables.described(key, parameter) for key, parameter in PARAMETERS.items()]
        return super().parts() | {
            "enumerations": [self.enumeration(kind)[0] for kind in self.program.enumerations],
            "parameters": [line for row in rows for line in _row_lines(row)],
            "surface_kinds": [f"    {tables.spelled(name)}," for name in tables.SURFACE_KINDS],
            "surfaces": [line for row in tables.surface_rows() for line in _row_lines(row)],
        }

    def doc(self, text: str, depth: int, variables: Sequence[str] = ()) -> list[str]:
        return comment_lines(self.prose(text, variables), "##", depth)

    def enumeration(self, kind: Enumeration) -> list[str]:
        return [f"enum {kind.name} {{ {', '.join(kind.choices).upper()} }}"]

    def constant(self, constant: Constant) -> list[str]:
        head = f"const {constant.name}: {self.type_name(constant.value.kind)} = "
        if constant.name == "TOLERANCE_MPS":
            return ["## A 32-bit velocity cannot show a smaller change.", head + _SOLVER_TOLERANCE]
        return lines_of((head, self.text(constant.value)), 0)

    def record(self, record: RecordType) -> list[str]:
        lines = [*self.doc(record.doc, 0), f"class {self.type_name(record)}:"]
        filling: list[str] = []
        for name, field in record.fields.items():
            if isinstance(field.kind, ArrayOf) and field.kind.size:
                size, element = flat(self.text(field.kind.size)), field.kind.element
                if isinstance(element, RecordType):
                    new = f"{name}.append({self.type_name(element)}.new())"
                    filling += [f"for _index: int in {size}:", INDENT + new]
                else:
                    filling.append(f"{name}.resize({size})")
        start = ["", f"{INDENT}func _init() -> void:"] if filling else []
        return [*lines, *self.members(record, 1), *start, *(2 * INDENT + row for row in filling)]

    def member(self, name: str, kind: Kind) -> Text:
        if isinstance(kind, RecordType):
            return f"var {name} := {self.type_name(kind)}.new()"
        first = (
            f" = {self.choice_name(kind, kind.choices[0])}" if isinstance(kind, Enumeration) else ""
        )
        return f"var {name}: {self.type_name(kind)}{first}"

    def signature(self, function: Function) -> Text:
        arguments = [f"{name}: {self.type_name(kind)}" for name, kind in function.arguments.items()]
        head = f"static func {self.function_name(function)}("
        return Listing(head, arguments, f") -> {self.type_name(function.result)}")

    def compound(self, head: Text, body: list[Statement], depth: int) -> list[str]:
        return [*lines_of((head, ":"), depth), *self.block(body, depth + 1)]

    def test(self, keyword: str, condition: Expression) -> Text:
        return (f"{keyword} ", self.text(condition))

    def count(self, name: str, start: Text, stop: Text) -> Text:
        ends = stop if start == "0" else Listing("range(", [start, stop], ")")
        return (f"for {name}: int in ", ends)

    def loop(self, statement: Statement, depth: int) -> list[str]:
        if statement.op != "each":
            return super().loop(statement, depth)
        element = statement.targets[0]
        head = f"for {element.text}: {self.type_name(element.kind)} in "
        return self.compound((head, self.text(statement.values[0])), statement.body, depth)

    def declaration(self, statement: Statement) -> Text:
        variable = statement.targets[0]
        typed = f"var {variable.text}: {self.type_name(variable.kind)}"
        if not statement.values:
            return typed
        is_inferred = self.lowered(statement.values[0]).kind == variable.kind
        return (
            f"var {variable.text} := " if is_inferred else f"{typed} = ",
            self.text(statement.values[0]),
        )

    def conditional(self, test: Text, then: Text, otherwise: Text) -> Text:
        return Chain([("", then), ("if ", test), ("else ", otherwise)], needs_brackets=True)

    def lowered(self, value: Expression) -> Expression:
        name = value.target.name if isinstance(value.target, Function) else ""
        if name in ("times", "to_world", "to_local"):
            arguments = value.arguments[::-1] if name == "to_local" else value.arguments
            return Expression("*", VECTOR, arguments)
        if name in _METHODS or name == "clamp":
            return Expression(name, value.kind, value.arguments)
        if value.op == "square" and value.arguments[0].op == "local":
            return Expression("*", REAL, value.arguments * 2)
        if value.op == "convert" and value.arguments[0].op in ("floor", "ceil"):
            return Expression(value.arguments[0].op, WHOLE, value.arguments[0].arguments)
        if value.op == "if" and value.kind == REAL:  # both branches must have the same type
            sides = (
                Expression("cast", REAL, s.arguments) if s.op == "convert" else s
                for s in value.arguments[1:]
            )
            return Expression("if", REAL, (value.arguments[0], *sides))
        return super().lowered(value)

    def built_in_call(self, value: Expression) -> Text:
        op, arguments = value.op, value.arguments
        if op in _METHODS:
            return (self.operand(arguments[0], 7), self.call(f".{_METHODS[op]}", arguments[1:]))
        if op in (*_TYPED, "clamp"):
            return self.call(op + ("i" if value.kind == WHOLE else "f"), arguments)
        if op == "square":
            return Listing("pow(", [self.text(arguments[0]), "2.0"], ")")
        if op == "convert":
            return self.call(self.type_name(value.kind), arguments)
        return super().built_in_call(value)

    def build(self, value: Expression) -> Text:
        if isinstance(value.kind, ArrayOf):
            return self.call("", value.arguments, "[]")
        return self.call(self.type_name(value.kind), value.arguments)


def with_tabs(text: str) -> str:
    return re.sub(f"(?m)^({INDENT})+", lambda lead: "\t" * (len(lead[0]) // len(INDENT)), text)


def _row_lines(row: Mapping[str, object]) -> list[str]:
    items = [(f'"{name}": ', long_text(value, needs_brackets=True)) for name, value in row.items()]
    return lines_of(Listing("{", items, "},"), 1)

"""JavaScript as an ES module, and its type declarations."""

import textwrap
from collections.abc import Mapping
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.codegen.languages import tables
from carsim.codegen.languages.layout import Chain, Listing, Text, flat, lines_of
from carsim.codegen.languages.writer import Writer, camel_case, unpacked_pairs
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

_MATH = "sqrt sin cos tan asin acos atan atan2 expm1 min max abs floor ceil pow"
_ZEROS: dict[Kind, str] = {REAL: "0", WHOLE: "0", FLAG: "false", VECTOR: "ZERO", PAIR: "[0, 0]"}


class JavaScriptWriter(Writer):
    words = MappingProxyType(
        {
            **{name: f"Math.{name}" for name in _MATH.split()},
            **{name: name for name in ("copysign", "degrees", "radians", "square")},
            **{"and": "&&", "or": "||", "==": "===", "!=": "!==", "pi": "Math.PI", "tau": "TAU"},
            **{"counter": "let", "each": "for (const NAME of "},
        }
    )
    plain_types = MappingProxyType(
        {
            **{REAL: "number", WHOLE: "number", FLAG: "boolean", NOTHING: "void"},
            **{VECTOR: "Vec3", AXES: "Axes", PAIR: "[number, number]"},
        }
    )
    part_names = MappingProxyType({**Writer.part_names, PAIR: ("[0]", "[1]")})
    reserved = """arguments case catch const debugger default delete do enum eval export extends
        function instanceof let new null static super switch this throw typeof var void
        copysign degrees radians square"""

    def variable_name(self, name: str) -> str:
        return camel_case(name)

    def choice_name(self, kind: Enumeration, choice: str) -> str:
        return tables.spelled(choice)

    def type_name(self, kind: Kind) -> str:
        if isinstance(kind, ArrayOf):
            return f"{self.type_name(kind.element)}[]"
        return self.plain_types.get(kind, kind.name)

    def parts(self) -> dict[str, list[str]]:
        rows = [tables.described(key, parameter) for key, parameter in PARAMETERS.items()]
        return super().parts() | {
            "parameters": [line for row in rows for line in _row_lines(row)],
            "surface_kinds": [f"    {tables.spelled(name)}," for name in tables.SURFACE_KINDS],
            "surfaces": [line for row in tables.surface_rows() for line in _row_lines(row)],
        }

    def enumeration(self, kind: Enumeration) -> list[str]:
        return []

    def constant(self, constant: Constant) -> list[str]:
        return lines_of((f"export const {constant.name} = ", self.text(constant.value), ";"), 0)

    def record(self, record: RecordType) -> list[str]:
        head = f"export class {record.name} {{"
        return [*self.doc(record.doc, 0), head, *self.members(record, 1), "}"]

    def member(self, name: str, kind: Kind) -> Text:
        return f"{self.field_name(name)} = {self._zero(kind)};"

    def signature(self, function: Function) -> Text:
        head = f"{'' if function.is_private else 'export '}function {self.function_name(function)}("
        return Listing(head, [self.variable_name(name) for name in function.arguments], ")")

    def block(self, statements: list[Statement], depth: int) -> list[str]:
        return super().block(unpacked_pairs(statements), depth)

    def statement(self, statement: Statement, depth: int) -> list[str]:
        if statement.op != "unpack":
            return super().statement(statement, depth)
        keyword = ("const " if statement.is_final else "let ") * statement.declares
        targets = self.call(keyword, statement.targets, "[]")
        return lines_of((flat(targets), " = ", self.text(statement.values[0]), ";"), depth)

    def declaration(self, statement: Statement) -> Text:
        name = (
            f"{'const' if statement.is_final else 'let'} {flat(self.place(statement.targets[0]))}"
        )
        return (name, " = ", self.text(statement.values[0])) if statement.values else name

    def text(self, value: Expression) -> Text:
        text = super().text(value)
        return text.removesuffix(".0") if isinstance(text, str) else text

    def lowered(self, value: Expression) -> Expression:
        if value.op == "cast" or (value.op == "convert" and value.arguments[0].op in _ROUNDED):
            return super().lowered(value.arguments[0])
        return super().lowered(value)

    def built_in_call(self, value: Expression) -> Text:
        if value.op != "convert":
            return super().built_in_call(value)
        is_flag = value.arguments[0].kind == FLAG
        return self.call("Number" if is_flag else "Math.trunc", value.arguments)

    def build(self, value: Expression) -> Text:
        if value.kind in (VECTOR, AXES):
            return self.call(f"new {self.type_name(value.kind)}", value.arguments)
        return self.call("", value.arguments, "[]")

    def _zero(self, kind: Kind) -> str:
        if isinstance(kind, ArrayOf) and kind.size:
            return f"filled({flat(self.text(kind.size))}, () => {self._zero(kind.element)})"
        if isinstance(kind, Enumeration):
            return tables.spelled(kind.choices[0])
        return _ZEROS.get(kind) or f"new {self.type_name(kind)}()"


class DeclarationWriter(JavaScriptWriter):
    def enumeration(self, kind: Enumeration) -> list[str]:
        return [f"export type {kind.name} = {' | '.join(map(tables.spelled, kind.choices))};"]

    def constant(self, constant: Constant) -> list[str]:
        return [f"export const {constant.name}: {self.type_name(constant.value.kind)};"]

    def member(self, name: str, kind: Kind) -> Text:
        return f"{self.field_name(name)}: {self.type_name(kind)};"

    def functions(self) -> list[str]:
        return self.spaced([self.function(f) for f in self.program.functions if not f.is_private])

    def function(self, function: Function) -> list[str]:
        arguments = [flat(self.member(*argument))[:-1] for argument in function.arguments.items()]
        head = f"export function {self.function_name(function)}("
        signature = Listing(head, arguments, f"): {self.type_name(function.result)};")
        return self.doc(function.doc, 0, list(function.arguments)) + lines_of(signature, 0)


_ROUNDED = ("floor", "ceil")


def _row_lines(row: Mapping[str, object]) -> list[str]:
    items = [(f"{name}: ", long_text(value)) for name, value in row.items()]
    listing = Listing("{ ", items, " },")
    return lines_of(listing if len(flat(listing)) <= 96 else Listing("{", items, "},"), 1)


def long_text(value: object, needs_brackets: bool = False) -> Text:
    """A long string becomes a sum of shorter ones."""
    if not isinstance(value, str) or len(value) < 76:
        return tables.spelled(value)
    rows = textwrap.wrap(value, 76, drop_whitespace=False)
    links = [("+ " * bool(number), tables.spelled(row)) for number, row in enumerate(rows)]
    return Chain(links, needs_brackets)

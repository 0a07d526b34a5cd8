"""One C99 header, which C++ can include too."""

from collections.abc import Sequence
from types import MappingProxyType

from carsim.car.parameters import PARAMETERS
from carsim.codegen.languages import tables
from carsim.codegen.languages.layout import INDENT, Listing, Text, flat, lines_of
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
    Plain,
    Program,
    RecordType,
    Statement,
)
from carsim.codegen.translator.scopes import changed_names

_SAME = "sqrt sin cos tan asin acos atan atan2 expm1 copysign floor ceil pow"
_MAKERS: dict[Kind, str] = {VECTOR: "carsim_vec3", AXES: "carsim_axes", PAIR: "carsim_pair"}


class CWriter(Writer):
    words = MappingProxyType(
        {
            **{name: name for name in _SAME.split()},
            **{name: f"carsim_{name}" for name in ("degrees", "radians", "square", "min", "max")},
            **{"and": "&&", "or": "||", "pi": "CARSIM_PI", "tau": "CARSIM_TAU", "abs": "fabs"},
        }
    )
    plain_types = MappingProxyType(
        {
            **{REAL: "double", WHOLE: "int", FLAG: "bool", NOTHING: "void"},
            **{VECTOR: "CarsimVec3", AXES: "CarsimAxes", PAIR: "CarsimPair"},
        }
    )
    part_names = MappingProxyType({**Writer.part_names, PAIR: (".first", ".second")})
    # `near`, `far` and `small` are macros on Windows.
    reserved = """auto char double extern far friend goto inline long near register restrict short
        signed sizeof small struct template typedef union unsigned volatile ceil exp floor pow"""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._changed: set[str] = set()

    def constant_name(self, name: str) -> str:
        return f"CARSIM_{name}"

    def function_name(self, function: Function) -> str:
        return f"carsim_{function.name}"

    def choice_name(self, kind: Enumeration, choice: str) -> str:
        words = "".join(f"_{letter}" if letter.isupper() else letter for letter in kind.name)
        return f"CARSIM{words}_{choice}".upper()

    def type_name(self, kind: Kind) -> str:
        if isinstance(kind, ArrayOf):
            return self.type_name(kind.element)
        return self.plain_types.get(kind, f"Carsim{kind.name}")

    def parts(self) -> dict[str, list[str]]:
        rows = [[tables.spelled(v) for v in row.values()] for row in tables.surface_rows()]
        return super().parts() | {
            "parameters": [line for key in PARAMETERS for line in _parameter_lines(key)],
            "surfaces": [f"    {{{', '.join(row)}}}," for row in rows],
            "surface_kinds": [f"    CARSIM_{name.upper()}," for name in tables.SURFACE_KINDS],
        }

    def enumeration(self, kind: Enumeration) -> list[str]:
        """Fields store the enum as an int, since compiler options can change an enum's size."""
        choices = [f"{INDENT}{self.choice_name(kind, choice)}," for choice in kind.choices]
        return ["enum {", *choices[:-1], choices[-1][:-1], "};", f"typedef int Carsim{kind.name};"]

    def constant(self, constant: Constant) -> list[str]:
        name, value = self.constant_name(constant.name), constant.value
        if value.op == "build":
            head = f"static const {self.type_name(value.kind)} {name}"
            head += "[] = " if isinstance(value.kind, ArrayOf) else " = "
            return lines_of((self.call(head, value.arguments, "{}"), ";"), 0)
        return [f"#define {name} {flat(self.operand(value, 7))}"]

    def record(self, record: RecordType) -> list[str]:
        name = self.type_name(record)
        members = self.members(record, 1)
        return [*self.doc(record.doc, 0), f"typedef struct {name} {{", *members, f"}} {name};"]

    def member(self, name: str, kind: Kind) -> Text:
        size = f"[{flat(self.text(kind.size))}]" if isinstance(kind, ArrayOf) and kind.size else ""
        return f"{self.type_name(kind)} {name}{size};"

    def functions(self) -> list[str]:
        order = {function: place for place, function in enumerate(self.program.functions)}
        early = {
            call.target
            for function in order
            for call in function.expressions()
            if isinstance(call.target, Function) and order[call.target] > order[function]
        }
        ahead = [lines_of((self.signature(f), ";"), 0) for f in order if f in early]
        return [*(line for lines in ahead for line in lines), "", *super().functions()]

    def signature(self, function: Function) -> Text:
        self._changed = changed_names(function)
        if isinstance(function.result, RecordType):  # the caller may modify the returned record
            self._changed |= function.arguments.keys()
        arguments = [self._typed(name, kind) for name, kind in function.arguments.items()]
        name = self.function_name(function)
        self._changed.add(name)
        return Listing(f"static inline {self._typed(name, function.result)}(", arguments, ")")

    def loop(self, statement: Statement, depth: int) -> list[str]:
        if statement.op != "each":
            return super().loop(statement, depth)
        array, counter = statement.values[0], Expression("local", WHOLE, text="each")
        assert isinstance(array.kind, ArrayOf) and array.kind.size
        element = Expression("index", array.kind.element, (array, counter))
        body = [Statement("=", statement.targets, (element,), declares=True), *statement.body]
        return self.compound(self.count("each", "0", self.text(array.kind.size)), body, depth)

    def declaration(self, statement: Statement) -> Text:
        variable = statement.targets[0]
        is_const = statement.is_final and isinstance(variable.kind, Plain)
        typed = "const " * is_const + self._typed(variable.text, variable.kind)
        return (typed, " = ", self.text(statement.values[0])) if statement.values else typed

    def text(self, value: Expression) -> Text:
        """A record is passed as its address."""
        is_inner = isinstance(value.kind, RecordType) and value.op in ("field", "index")
        return ("&", self.place(value)) if is_inner else super().text(value)

    def place(self, value: Expression) -> Text:
        if value.op != "field":
            return super().place(value)
        record = value.arguments[0]
        if record.op in ("field", "index"):
            return (self.place(record), ".", value.text)
        return (self.text(record), "->", value.text)

    def lowered(self, value: Expression) -> Expression:
        if value.op == "convert" and value.arguments[0].kind == FLAG:
            return self.lowered(value.arguments[0])
        return super().lowered(value)

    def built_in_call(self, value: Expression) -> Text:
        if value.op in ("convert", "cast"):
            return (f"({self.type_name(value.kind)})", self.operand(value.arguments[0], 7))
        if value.kind == WHOLE:
            name = "abs" if value.op == "abs" else f"carsim_int_{value.op}"
            return self.call(name, value.arguments)
        return super().built_in_call(value)

    def build(self, value: Expression) -> Text:
        return self.call(_MAKERS[value.kind], value.arguments)

    def _typed(self, name: str, kind: Kind) -> str:
        if not isinstance(kind, RecordType | ArrayOf):
            return f"{self.type_name(kind)} {name}"
        return f"{'' if name in self._changed else 'const '}{self.type_name(kind)} *{name}"


def _parameter_lines(key: str) -> list[str]:
    parameter = PARAMETERS[key]
    kind = tables.kind_of(parameter)
    numbers: Sequence[float] = (tables.default_number(parameter), parameter.low, parameter.high)
    row = [
        *(tables.spelled(key), f"CARSIM_KIND_{kind.upper()}"),
        "0" if kind == "text" else f"offsetof(CarsimTune, {key})",
        *map(tables.spelled, (*numbers, "|".join(parameter.choices))),
    ]
    return lines_of(Listing("{", row, "},"), 1)

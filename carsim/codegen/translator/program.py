"""A typed program, as the translator hands it to each language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Plain:
    """A value type: assignment copies it."""

    name: str
    parts: tuple[Plain, ...] = ()


REAL, WHOLE, FLAG, NOTHING = Plain("real"), Plain("whole"), Plain("flag"), Plain("nothing")
PAIR, VECTOR = Plain("pair", (REAL,) * 2), Plain("vector", (REAL,) * 3)
AXES = Plain("axes", (VECTOR,) * 3)


@dataclass(frozen=True)
class Enumeration:
    """A parameter with choices."""

    name: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class ArrayOf:
    element: Kind
    size: Expression | None = field(default=None, compare=False)
    """None for an argument that may have any length."""


@dataclass(frozen=True)
class RecordField:
    name: str
    kind: Kind
    comment: str = ""
    heading: tuple[str, ...] = ()
    """Comment lines above it."""


@dataclass(frozen=True, eq=False)
class RecordType:
    """A reference type: assignment shares it."""

    name: str
    doc: str
    fields: dict[str, RecordField]


Kind = Plain | Enumeration | ArrayOf | RecordType


@dataclass(eq=False)
class Constant:
    name: str
    module: str
    doc: str
    value: Expression


@dataclass(frozen=True)
class Expression:
    """`op` says what it is:

    literal, local, choice      `text` is its spelling in Python
    constant, call              `target` is which
    field                       `text` of its one argument
    index, part                 of an array; of a plain value, with the number in `text`
    build, convert              a value of `kind` from its arguments
    if                          condition, then, else
    or any operator or built-in function by its name in Python: `+`, `and`, `neg`, `sqrt`
    """

    op: str
    kind: Kind
    arguments: tuple[Expression, ...] = ()
    text: str = ""
    target: Constant | Function | None = None

    def walk(self) -> Iterator[Expression]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    @property
    def is_path(self) -> bool:
        """Whether it is only a constant or a variable access, and so is cheap to repeat."""
        steps = ("local", "constant", "literal", "field", "index", "part")
        return all(part.op in steps for part in self.walk())


@dataclass
class Statement:
    """`op` says what it is:

    =, +=, -=, *=       `targets[0]` gets `values[0]`
    declare             `targets[0]` has no value yet
    do, return          `values[0]`, if there is one
    if, while           `values[0]`, then `body` and `otherwise`
    range, each         `targets[0]` runs between two `values`, or over the array `values[0]`
    break, continue
    """

    op: str
    targets: tuple[Expression, ...] = ()
    values: tuple[Expression, ...] = ()
    body: list[Statement] = field(default_factory=list)
    otherwise: list[Statement] = field(default_factory=list)
    above: tuple[str, ...] = ()
    """Comment lines. An empty one is a blank line."""
    beside: str = ""
    declares: bool = False
    """The targets are new variables."""
    is_final: bool = False
    """The new variables are never assigned again."""

    def walk(self) -> Iterator[Statement]:
        yield self
        for inner in (*self.body, *self.otherwise):
            yield from inner.walk()


@dataclass(eq=False)
class Function:
    name: str
    module: str
    doc: str
    arguments: dict[str, Kind]
    result: Kind
    is_private: bool
    line: int
    body: list[Statement] = field(default_factory=list)
    is_qualified: bool = False
    """Its callers name its module too, as in `boost.burn`."""

    def statements(self) -> Iterator[Statement]:
        for statement in self.body:
            yield from statement.walk()

    def expressions(self) -> Iterator[Expression]:
        for statement in self.statements():
            for expression in (*statement.targets, *statement.values):
                yield from expression.walk()


@dataclass
class Program:
    """In each list, a definition comes before its uses, as far as grouping by module allows."""

    enumerations: list[Enumeration]
    constants: list[Constant]
    records: list[RecordType]
    functions: list[Function]
    module_docs: dict[str, str]


def literal(value: float) -> Expression:
    kind = FLAG if isinstance(value, bool) else WHOLE if isinstance(value, int) else REAL
    if value < 0:
        return Expression("neg", kind, (literal(-value),))
    return Expression("literal", kind, text=repr(value))

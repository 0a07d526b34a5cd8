"""The base class that writes a program as text. Each language has a subclass."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import ClassVar

from carsim.codegen.languages.layout import (
    INDENT,
    WIDTH,
    Chain,
    Listing,
    Text,
    comment_lines,
    lines_of,
)
from carsim.codegen.translator.program import (
    AXES,
    PAIR,
    REAL,
    VECTOR,
    WHOLE,
    Constant,
    Enumeration,
    Expression,
    Function,
    Kind,
    Program,
    RecordType,
    Statement,
)

_LEVELS = (("if",), ("or",), ("and",), ("==", "!=", "<", "<=", ">", ">=", "^"), "+-", "*/%")
_BINDING = {op: level for level, ops in enumerate(_LEVELS) for op in ops} | {"not": 6, "neg": 6}
_TIGHTEST = 7
_OPERATORS = {"add": "+", "sub": "-", "scale": "*"}


class Writer(ABC):
    words: ClassVar[Mapping[str, str]]
    """The spelling of each operator and built-in function that differs from Python's."""
    plain_types: ClassVar[Mapping[Kind, str]]
    part_names: ClassVar[Mapping[Kind, Sequence[str]]] = {
        VECTOR: (".x", ".y", ".z"),
        AXES: (".ahead", ".left", ".up"),
    }
    reserved: ClassVar[str]
    """Words that no variable may be called."""
    has_vector_operators: ClassVar[bool] = False
    built_in: ClassVar[frozenset[str]] = frozenset()
    """The kernels of `vector.py` that the language has built in."""
    comment: ClassVar[str] = "//"
    end: ClassVar[str] = ";"
    depth: ClassVar[int] = 0
    """How far functions are indented."""
    gap: ClassVar[tuple[str, ...]] = ("",)

    def __init__(self, program: Program) -> None:
        self.program = program
        fields = (name for record in program.records for name in record.fields)
        self._spellings = {name: self.field_name(name) for name in fields}
        self._spellings |= {c.name: self.constant_name(c.name) for c in program.constants}
        self._spellings |= {f.name: self.function_name(f) for f in program.functions}

    # Names.

    def variable_name(self, name: str) -> str:
        return name.lstrip("_")

    def field_name(self, name: str) -> str:
        return self.variable_name(name)

    def constant_name(self, name: str) -> str:
        return name

    def function_name(self, function: Function) -> str:
        return self.field_name(function.name)

    @abstractmethod
    def choice_name(self, kind: Enumeration, choice: str) -> str: ...

    @abstractmethod
    def type_name(self, kind: Kind) -> str: ...

    def prose(self, text: str, variables: Sequence[str] = ()) -> str:
        """Rewrites the names that a comment mentions to this language's spelling."""

        def spelled(name: re.Match[str]) -> str:
            if name[0] in variables:
                return self.variable_name(name[0])
            return self._spellings.get(name[0], name[0])

        text = re.sub(r"`(\w+)\.py`", lambda file: f'the part "{_title(file[1])}"', text)
        return re.sub(r"`[\w.]+`", lambda code: re.sub(r"\w+", spelled, code[0]), text)

    # The program's parts, by the placeholder names that a language's frame uses.

    def parts(self) -> dict[str, list[str]]:
        program = self.program
        return {
            "enumerations": self.spaced([self.enumeration(e) for e in program.enumerations]),
            "constants": self.constants(),
            "records": self.spaced([self.record(record) for record in program.records]),
            "functions": self.functions(),
        }

    def spaced(self, blocks: Sequence[list[str]]) -> list[str]:
        lines = [line for block in blocks if block for line in (*self.gap, *block)]
        return lines[len(self.gap) :]

    def constants(self) -> list[str]:
        lines: list[str] = []
        for module, constants in groupby(self.program.constants, lambda c: c.module):
            lines += ["", f"{INDENT * self.depth}{self.comment} {_title(module)}"]
            for constant in constants:
                lines += self.doc(constant.doc, self.depth) + self.constant(constant)
        return lines[1:]

    def functions(self) -> list[str]:
        blocks, rule = [], f"{INDENT * self.depth}{self.comment} ".ljust(WIDTH - 4, "-")
        own = [f for f in self.program.functions if f.name not in self.built_in]
        for module, functions in groupby(own, lambda function: function.module):
            text = f"{_title(module)}\n\n{self.prose(self.program.module_docs[module])}"
            blocks.append([rule, *comment_lines(text, self.comment, self.depth), rule])
            blocks += [self.function(function) for function in functions]
        return self.spaced(blocks)

    def function(self, function: Function) -> list[str]:
        doc = self.doc(function.doc, self.depth, list(function.arguments))
        return doc + self.compound(self.signature(function), function.body, self.depth)

    def doc(self, text: str, depth: int, variables: Sequence[str] = ()) -> list[str]:
        lines = comment_lines(self.prose(text, variables), " *", depth)
        if len(lines) == 1 and len(lines[0]) <= WIDTH - 4:
            return [f"{INDENT * depth}/** {lines[0].lstrip()[2:]} */"]
        return [f"{INDENT * depth}/**", *lines, f"{INDENT * depth} */"] if lines else []

    def members(self, record: RecordType, depth: int) -> list[str]:
        lines: list[str] = []
        for field in record.fields.values():
            lines += self.remarks(field.heading, depth) + self.doc(field.comment, depth)
            lines += lines_of(self.member(field.name, field.kind), depth)
        return lines if lines[0] else lines[1:]

    def remarks(self, rows: Sequence[str], depth: int) -> list[str]:
        wrapped = (comment_lines(self.prose(row), self.comment, depth) or [""] for row in rows)
        return [line for lines in wrapped for line in lines]

    @abstractmethod
    def enumeration(self, kind: Enumeration) -> list[str]: ...

    @abstractmethod
    def constant(self, constant: Constant) -> list[str]: ...

    @abstractmethod
    def record(self, record: RecordType) -> list[str]: ...

    @abstractmethod
    def member(self, name: str, kind: Kind) -> Text: ...

    @abstractmethod
    def signature(self, function: Function) -> Text: ...

    # Statements.

    def compound(self, head: Text, body: list[Statement], depth: int) -> list[str]:
        return [*lines_of((head, " {"), depth), *self.block(body, depth + 1), INDENT * depth + "}"]

    def block(self, statements: list[Statement], depth: int) -> list[str]:
        lines: list[str] = []
        for statement in statements:
            lines += self.remarks(statement.above, depth)
            code, remark = self.statement(statement, depth), self.prose(statement.beside)
            if remark and len(code) == 1 and len(code[0]) + len(remark) + 5 <= WIDTH:
                code = [f"{code[0]}{' ' * (1 + (not self.end))}{self.comment} {remark}"]
            elif remark:
                lines += self.remarks([f"{remark[0].upper()}{remark[1:]}."], depth)
            lines += code
        return lines

    def statement(self, statement: Statement, depth: int) -> list[str]:
        op, targets, values = statement.op, statement.targets, statement.values
        if op == "if":
            return self.branches(statement, depth)
        if op in ("while", "range", "each"):
            return self.loop(statement, depth)
        text: Text = op
        if op == "declare" or statement.declares:
            text = self.declaration(statement)
        elif targets:
            value = self.lowered(values[0])
            if op == "=" and value.kind == VECTOR and value.op in ("+", "-", "*"):
                op, value = _as_update(targets[0], value)
            text = (self.place(targets[0]), f" {op} ", self.text(value))
        elif values:
            text = ("return " if op == "return" else "", self.text(values[0]))
        return lines_of((text, self.end), depth)

    def branches(self, statement: Statement, depth: int, keyword: str = "if") -> list[str]:
        lines = self.compound(self.test(keyword, statement.values[0]), statement.body, depth)
        match statement.otherwise:
            case []:
                return lines
            case [Statement(op="if", above=()) as chained]:
                more = self.branches(chained, depth, self.words.get("elif", "} else if"))
            case _:
                more = self.compound(self.words.get("else", "} else"), statement.otherwise, depth)
        return [*(lines[:-1] if more[0].lstrip().startswith("}") else lines), *more]

    def test(self, keyword: str, condition: Expression) -> Text:
        return Listing(f"{keyword} (", [self.text(condition)], ")")

    def loop(self, statement: Statement, depth: int) -> list[str]:
        if statement.op == "while":
            return self.compound(self.test("while", statement.values[0]), statement.body, depth)
        name = self.variable_name(statement.targets[0].text)
        values = [self.text(value) for value in statement.values]
        head = self.each(name, *values) if statement.op == "each" else self.count(name, *values)
        return self.compound(head, statement.body, depth)

    def count(self, name: str, start: Text, stop: Text) -> Text:
        counter = self.words.get("counter", "int")
        return (f"for ({counter} {name} = ", start, f"; {name} < ", stop, f"; {name}++)")

    def each(self, name: str, array: Text) -> Text:
        opening, between = self.words["each"].split("NAME")
        return (opening, name, between, array, ")")

    @abstractmethod
    def declaration(self, statement: Statement) -> Text: ...

    # Expressions.

    def text(self, value: Expression) -> Text:
        value = self.lowered(value)
        op, arguments = value.op, value.arguments
        if op == "literal":
            text = re.sub(r"^1(0{6,})\.0$", lambda round: f"1e{len(round[1])}", value.text)
            return text.lower().replace("e-0", "e-").replace("e+", "e")
        if op == "local":
            return self.variable_name(value.text)
        if op in ("field", "index", "part"):
            return self.place(value)
        if isinstance(value.kind, Enumeration) and op == "choice":
            return self.choice_name(value.kind, value.text)
        if isinstance(value.target, Constant):
            return self.constant_name(value.target.name)
        if isinstance(value.target, Function):
            return self.call(self.function_name(value.target), arguments)
        if op == "build":
            return self.build(value)
        if op == "if":
            return self.conditional(*(self.operand(part, 1) for part in arguments))
        if op in ("not", "neg"):
            word = "-" if op == "neg" else self.words.get(op, "!")
            return (word, self.operand(arguments[0], _TIGHTEST))
        if op in _BINDING:
            return Chain(self._links(value), needs_brackets=not self.end)
        return self.built_in_call(value)

    def place(self, value: Expression) -> Text:
        if value.op == "local":
            return self.variable_name(value.text)
        whole = value.arguments[0]
        if value.op == "index":
            return (self.text(whole), "[", self.text(value.arguments[1]), "]")
        if value.op == "part":
            return (self.operand(whole, _TIGHTEST), self.part_names[whole.kind][int(value.text)])
        return (self.text(whole), ".", self.field_name(value.text))

    def operand(self, value: Expression, level: int) -> Text:
        """The operand's text, in brackets if its precedence is lower than `level`."""
        is_loose = _BINDING.get(self.lowered(value).op, _TIGHTEST) < level
        return Listing("(", [self.text(value)], ")") if is_loose else self.text(value)

    def call(self, name: str, arguments: Sequence[Expression], brackets: str = "()") -> Text:
        return Listing(name + brackets[0], [self.text(value) for value in arguments], brackets[1])

    def built_in_call(self, value: Expression) -> Text:
        name = self.words[value.op]
        return self.call(name, value.arguments) if value.arguments else name

    def conditional(self, test: Text, then: Text, otherwise: Text) -> Text:
        return Chain([("", test), ("? ", then), (": ", otherwise)])

    @abstractmethod
    def build(self, value: Expression) -> Text: ...

    def lowered(self, value: Expression) -> Expression:
        """Rewrites the outermost operation in terms that the language has."""
        arguments = value.arguments
        if value.op == "convert" and value.kind == REAL and arguments[0].kind == WHOLE:
            return self.lowered(arguments[0])  # every language converts implicitly
        if value.op == "/" and all(map(_stays_whole, arguments)):
            top = arguments[0]
            numerator = Expression("cast", REAL, top.arguments if top.op == "convert" else (top,))
            return Expression("/", REAL, (numerator, arguments[1]))
        if self.has_vector_operators and isinstance(value.target, Function):
            if value.target.name in _OPERATORS:
                return Expression(_OPERATORS[value.target.name], VECTOR, arguments)
            if value.target.name == "along":
                return _along(*arguments)
        return value

    def _links(self, value: Expression) -> list[tuple[str, Text]]:
        level, (left, right) = _BINDING[value.op], map(self.lowered, value.arguments)
        link = (self.words.get(value.op, value.op) + " ", self._side(right, value.op, level + 1))
        if _BINDING.get(left.op) == level != _BINDING["=="]:
            return [*self._links(left), link]
        return [("", self._side(left, value.op, level + 1)), link]

    def _side(self, value: Expression, op: str, level: int) -> Text:
        """Compilers and readers want brackets around an `and` within an `or`."""
        return self.operand(value, level + (op == "or"))


def camel_case(name: str) -> str:
    first, *rest = name.strip("_").lower().split("_")
    return first + "".join(word.capitalize() for word in rest)


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def unpacked_pairs(statements: list[Statement]) -> list[Statement]:
    """Merges the assignments from a pair into one "unpack" statement, where a language has that."""
    done: list[Statement] = []
    rest = iter(statements)
    for statement in rest:
        if [(target.text, target.kind) for target in statement.targets] != [("pair", PAIR)]:
            done.append(statement)
            continue
        both = (next(rest), next(rest))
        declares, is_final = all(s.declares for s in both), all(s.is_final for s in both)
        new = [Statement("declare", s.targets) for s in both if s.declares and not declares]
        targets = (both[0].targets[0], both[1].targets[0])
        unpack = Statement(
            "unpack", targets, statement.values, declares=declares, is_final=is_final
        )
        done += [*new, unpack]
        done[-1 - len(new)].above, unpack.beside = statement.above, statement.beside
    return done


def _stays_whole(value: Expression) -> bool:
    """Whether the expression would have an integer type once implicit conversions are left out."""
    sides = value.arguments[1:] if value.op == "if" else value.arguments
    is_sum = value.op in ("+", "-", "*", "neg", "if", "min", "max")
    return value.op == "convert" or (is_sum and all(map(_stays_whole, sides)))


def _along(start: Expression, direction: Expression, amount: Expression) -> Expression:
    op, amount = ("-", amount.arguments[0]) if amount.op == "neg" else ("+", amount)
    if amount.op != "literal" or amount.text != "1.0":
        direction = Expression("*", VECTOR, (direction, amount))
    return Expression(op, VECTOR, (start, direction))


def _as_update(target: Expression, value: Expression) -> tuple[str, Expression]:
    left, right = value.arguments
    return (f"{value.op}=", right) if left == target else ("=", value)


def _title(module: str) -> str:
    return module.replace("_", " ").capitalize()

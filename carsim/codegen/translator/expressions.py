"""Gives each expression its type, and makes Python's implicit conversions explicit."""

import ast
import math
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import Any, Protocol

from carsim import vector
from carsim.codegen.translator.program import (
    AXES,
    FLAG,
    NOTHING,
    PAIR,
    REAL,
    VECTOR,
    WHOLE,
    ArrayOf,
    Enumeration,
    Expression,
    Function,
    Kind,
    Plain,
    RecordType,
    literal,
)
from carsim.codegen.translator.source import ModuleSource, source_of

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "pow"}
_WHOLE_ONLY = {ast.Mod: "%", ast.BitXor: "^"}
_COMPARISONS = {
    **{ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}
_OF_REALS = "sqrt sin cos tan asin acos atan atan2 expm1 copysign degrees radians"
_MATH = {getattr(math, name): name for name in _OF_REALS.split()}
_ROUNDING = {math.floor: "floor", math.ceil: "ceil"}
_CHOOSING: dict[object, str] = {min: "min", max: "max", abs: "abs"}
_NUMBERS = (REAL, WHOLE, FLAG)


class Globals(Protocol):
    def constant(self, source: ModuleSource, name: str) -> Expression: ...

    def function(self, function: Callable[..., Any]) -> Function: ...


class ExpressionReader:
    def __init__(self, source: ModuleSource, known: Globals) -> None:
        self.source, self._known = source, known
        self.locals: dict[str, Kind] = {}

    def read_as(self, node: ast.expr, kind: Kind) -> Expression:
        return self.converted(self.read(node), kind, node)

    def converted(self, value: Expression, kind: Kind, node: ast.expr | ast.stmt) -> Expression:
        if value.kind == kind:
            return value
        if value.kind == WHOLE and kind == FLAG:
            return Expression("!=", FLAG, (value, literal(0)))
        if value.op == "literal" and value.kind == WHOLE and kind == REAL:
            return literal(float(value.text))
        if (value.kind, kind) in ((FLAG, WHOLE), (FLAG, REAL), (WHOLE, REAL)):
            return Expression("convert", kind, (value,))
        raise self.source.refuse(node, f"it is {_named(value.kind)}, and must be {_named(kind)}")

    def read(self, node: ast.expr) -> Expression:
        match node:
            case ast.Constant(value=bool(number) | int(number) | float(number)):
                return literal(number)
            case ast.Name(id=name) if name in self.locals:
                return Expression("local", self.locals[name], text=name)
            case ast.Name(id=name) if hasattr(self.source.module, name):
                return self._known.constant(self.source, name)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Tuple(elts=parts):
                return self._tuple(node, [self.read(part) for part in parts])
            case ast.UnaryOp(op=ast.Not()):
                if (value := self.read(node.operand)).kind == WHOLE:
                    return Expression("==", FLAG, (value, literal(0)))
                return Expression("not", FLAG, (self.converted(value, FLAG, node),))
            case ast.UnaryOp(op=ast.USub()):
                (value,) = self._alike(node, [self.read(node.operand)])
                return Expression("neg", value.kind, (value,))
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.BoolOp(values=values):
                op = "and" if isinstance(node.op, ast.And) else "or"
                return _joined(op, [self.read_as(value, FLAG) for value in values])
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                sides = [self.read(node.body), self.read(node.orelse)]
                sides = sides if sides[0].kind == sides[1].kind else self._alike(node, sides)
                return Expression("if", sides[0].kind, (self.read_as(node.test, FLAG), *sides))
            case ast.Call(keywords=[]):
                return self._call(node)
        raise self.source.refuse(node, "this kind of expression is outside the subset")

    def global_object(self, node: ast.expr) -> object:
        """The Python object that a dotted name refers to, or None if the name is not a global."""
        match node:
            case ast.Name(id=name) if name not in self.locals:
                builtins = vars(self.source.module)["__builtins__"]
                return getattr(self.source.module, name, builtins.get(name))
            case ast.Attribute():
                return getattr(self.global_object(node.value), node.attr, None)
        return None

    def _attribute(self, node: ast.Attribute) -> Expression:
        owner, value = self.global_object(node.value), self.global_object(node)
        if owner is math and node.attr in ("pi", "tau"):
            return Expression(node.attr, REAL)
        if isinstance(owner, ModuleType) and owner is not math:
            return self._known.constant(source_of(owner.__name__), node.attr)
        if isinstance(value, float) and math.isfinite(value):
            return literal(value)
        record = self.read(node.value)
        if not isinstance(record.kind, RecordType) or node.attr not in record.kind.fields:
            raise self.source.refuse(node, f"{_named(record.kind)} has no such field")
        return Expression("field", record.kind.fields[node.attr].kind, (record,), node.attr)

    def _subscript(self, node: ast.Subscript) -> Expression:
        whole, index = self.read(node.value), self.read_as(node.slice, WHOLE)
        if isinstance(whole.kind, ArrayOf) and index.op != "neg":
            return Expression("index", whole.kind.element, (whole, index))
        parts = whole.kind.parts if isinstance(whole.kind, Plain) else ()
        if index.op == "literal" and int(index.text) < len(parts):
            return part_of(whole, int(index.text))
        raise self.source.refuse(node, "give a tuple a fixed index, and an array a positive one")

    def _tuple(self, node: ast.expr, parts: list[Expression]) -> Expression:
        for kind in (AXES, VECTOR, PAIR):
            if len(parts) == len(kind.parts) and (parts[0].kind == VECTOR) == (kind == AXES):
                converted = (self.converted(part, kind.parts[0], node) for part in parts)
                return Expression("build", kind, tuple(converted))
        converted = (self.converted(part, REAL, node) for part in parts)
        return Expression("build", ArrayOf(REAL, literal(len(parts))), tuple(converted))

    def _arithmetic(self, node: ast.BinOp) -> Expression:
        sides, op = [self.read(node.left), self.read(node.right)], type(node.op)
        if op in _WHOLE_ONLY:
            wholes = tuple(self.converted(side, WHOLE, node) for side in sides)
            return Expression(_WHOLE_ONLY[op], WHOLE, wholes)
        if op not in _ARITHMETIC:
            raise self.source.refuse(node, "this operator is outside the subset")
        if op is ast.Pow and sides[1] == literal(2):
            return Expression("square", REAL, (self.converted(sides[0], REAL, node),))
        sides = self._alike(node, sides, REAL if op in (ast.Div, ast.Pow) else WHOLE)
        return Expression(_ARITHMETIC[op], sides[0].kind, tuple(sides))

    def _comparison(self, node: ast.Compare) -> Expression:
        sides, tests = [self.read(side) for side in (node.left, *node.comparators)], []
        for op, left, right in zip(node.ops, sides, sides[1:], strict=False):
            if type(op) not in _COMPARISONS:
                raise self.source.refuse(node, "this comparison is outside the subset")
            if isinstance(op, ast.NotEq) and left.kind == FLAG and right == literal(0):
                tests.append(left)  # a record holds a flag as a number
                continue
            is_choice = isinstance(left.kind, Enumeration) and left.kind == right.kind
            pair = [left, right] if is_choice else self._alike(node, [left, right])
            tests.append(Expression(_COMPARISONS[type(op)], FLAG, tuple(pair)))
        return _joined("and", tests)

    def _call(self, node: ast.Call) -> Expression:
        called, values = self.global_object(node.func), [self.read(value) for value in node.args]
        if called is vector.load and len(values) == 1:
            return self.converted(values[0], VECTOR, node)
        if called in _MATH:
            return Expression(_MATH[called], REAL, tuple(self._alike(node, values, REAL)))
        if called in _ROUNDING:
            rounded = Expression(_ROUNDING[called], REAL, tuple(self._alike(node, values, REAL)))
            return Expression("convert", WHOLE, (rounded,))
        if called in _CHOOSING and (called is abs) == (len(values) == 1):
            values = self._alike(node, values)
            if called is abs:
                return Expression("abs", values[0].kind, (values[0],))
            return _joined(_CHOOSING[called], values)
        match values:
            case [value] if called is float:
                return self.converted(value, REAL, node)
            case [value] if called is int and value.kind in _NUMBERS:
                return value if value.kind == WHOLE else Expression("convert", WHOLE, (value,))
            case [Expression(kind=ArrayOf(size=Expression() as size))] if called is len:
                return size
        if not isinstance(called, FunctionType):
            raise self.source.refuse(node, "only kernels and the usual maths can be called")
        function = self._known.function(called)
        if len(values) != len(function.arguments):
            raise self.source.refuse(node, "give every argument, in order")
        function.is_qualified |= isinstance(node.func, ast.Attribute)
        kinds = function.arguments.values()
        arguments = (self.converted(v, kind, node) for v, kind in zip(values, kinds, strict=True))
        return Expression("call", function.result, tuple(arguments), target=function)

    def _alike(
        self, node: ast.expr, values: Sequence[Expression], least: Plain = WHOLE
    ) -> list[Expression]:
        kind = REAL if any(value.kind == REAL for value in values) else least
        return [self.converted(value, kind, node) for value in values]


def part_of(whole: Expression, number: int) -> Expression:
    assert isinstance(whole.kind, Plain)
    return Expression("part", whole.kind.parts[number], (whole,), str(number))


def _joined(op: str, values: Sequence[Expression]) -> Expression:
    whole = values[0]
    for value in values[1:]:
        whole = Expression(op, whole.kind, (whole, value))
    return whole


def _named(kind: Kind) -> str:
    plain: dict[Kind, str] = {REAL: "a float", WHOLE: "an int", FLAG: "a bool", NOTHING: "None"}
    return "an array" if isinstance(kind, ArrayOf) else plain.get(kind, f"a {kind.name}")

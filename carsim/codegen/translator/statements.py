"""Reads a function's statements, and splits Python's multiple assignments into single ones."""

import ast

from carsim import vector
from carsim.codegen.translator.expressions import ExpressionReader, part_of
from carsim.codegen.translator.program import (
    FLAG,
    NOTHING,
    PAIR,
    VECTOR,
    WHOLE,
    ArrayOf,
    Expression,
    Kind,
    Plain,
    RecordType,
    Statement,
    literal,
)

_UPDATES = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*="}


class StatementReader:
    def __init__(
        self, expressions: ExpressionReader, result: Kind, reserved: frozenset[str]
    ) -> None:
        self._expressions, self._source = expressions, expressions.source
        self._result, self._reserved = result, reserved

    def block(self, nodes: list[ast.stmt]) -> list[Statement]:
        block: list[Statement] = []
        for node in nodes:
            statements = self._read(node)
            inner: list[ast.stmt] = getattr(node, "body", [])
            last = node.lineno if inner else node.end_lineno or node.lineno
            above = self._source.above(node.lineno)
            statements[0].above = above if block else tuple(filter(None, above))
            statements[0].beside = self._source.beside(node.lineno, last)
            block += statements
        return block

    def variable(self, node: ast.expr | ast.stmt, name: str, kind: Kind) -> Expression:
        if name in self._reserved:
            raise self._source.refuse(node, f'"{name}" is reserved in another language')
        return Expression("local", self._expressions.locals.setdefault(name, kind), text=name)

    def _read(self, node: ast.stmt) -> list[Statement]:
        expressions = self._expressions
        match node:
            case ast.Assign(targets=[target]):
                return self._assign(node, target, node.value)
            case ast.Assign(targets=[*others, last]):
                statements = self._assign(node, last, node.value)
                first = statements[0]
                is_fixed = all(part.op in ("literal", "neg") for part in first.values[0].walk())
                value = first.values[0] if is_fixed else first.targets[0]
                rest = [s for target in others for s in self._give(node, target, value)]
                return [*rest, first] if is_fixed else [first, *rest]
            case ast.AugAssign() if type(node.op) in _UPDATES:
                place = self._place(node, node.target)
                value = expressions.read_as(node.value, place.kind)
                return [Statement(_UPDATES[type(node.op)], (place,), (value,))]
            case ast.Expr(value=ast.Call(func=called, args=[target, stored])) if (
                expressions.global_object(called) is vector.store
            ):
                return self._give(node, target, expressions.read_as(stored, VECTOR))
            case ast.Expr(value=ast.Call()):
                return [Statement("do", values=(expressions.read(node.value),))]
            case ast.Return(value=None) if self._result == NOTHING:
                return [Statement("return")]
            case ast.Return(value=ast.expr() as returned):
                return [Statement("return", values=(expressions.read_as(returned, self._result),))]
            case ast.If() | ast.While(orelse=[]):
                op, test = type(node).__name__.lower(), expressions.read_as(node.test, FLAG)
                return [Statement(op, (), (test,), self.block(node.body), self.block(node.orelse))]
            case ast.For(target=ast.Name(id=name), orelse=[]):
                return [self._loop(node, name)]
            case ast.Break() | ast.Continue():
                return [Statement(type(node).__name__.lower())]
        raise self._source.refuse(node, "this kind of statement is outside the subset")

    def _loop(self, node: ast.For, name: str) -> Statement:
        expressions = self._expressions
        match node.iter:
            case ast.Call(func=ast.Name(id="range"), args=[_] | [_, _] as ends):
                values = (literal(0), *(expressions.read_as(end, WHOLE) for end in ends))[-2:]
                counter = self.variable(node, name, WHOLE)
                return Statement("range", (counter,), values, self.block(node.body))
            case ast.Call(func=ast.Name(id="range")):
                raise self._source.refuse(node, "use a range without a step")
        array = expressions.read(node.iter)
        if not (isinstance(array.kind, ArrayOf) and array.kind.size):
            raise self._source.refuse(node, "loop over a range, or a record's array")
        element = self.variable(node, name, array.kind.element)
        return Statement("each", (element,), (array,), self.block(node.body))

    def _assign(self, node: ast.stmt, target: ast.expr, value: ast.expr) -> list[Statement]:
        if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
            return self._give(node, target, self._expressions.read(value))
        statements: list[Statement] = []
        values = [self._expressions.read(part) for part in value.elts]
        for place, part in zip(target.elts, values, strict=True):
            if any(_may_read(part, done) for s in statements for done in s.targets):
                raise self._source.refuse(node, "a value reads an earlier target, so use two lines")
            statements += self._give(node, place, part)
        return statements

    def _give(self, node: ast.stmt, target: ast.expr, value: Expression) -> list[Statement]:
        if isinstance(target, ast.Tuple):
            return self._unpack(node, target.elts, value)
        if isinstance(target, ast.Name):
            self.variable(node, target.id, value.kind)
        place = self._place(node, target)
        return [Statement("=", (place,), (self._expressions.converted(value, place.kind, node),))]

    def _unpack(
        self, node: ast.stmt, targets: list[ast.expr], whole: Expression
    ) -> list[Statement]:
        if not isinstance(whole.kind, Plain) or len(targets) != len(whole.kind.parts):
            raise self._source.refuse(node, "only a tuple of this length can be unpacked")
        wanted = [(number, t) for number, t in enumerate(targets) if ast.unparse(t) != "_"]
        statements = []
        if not whole.is_path and len(wanted) > 1:
            holder = self.variable(node, "pair" if whole.kind == PAIR else "parts", whole.kind)
            statements, whole = [Statement("=", (holder,), (whole,))], holder
        for number, target in wanted:
            statements += self._give(node, target, part_of(whole, number))
        return statements

    def _place(self, node: ast.stmt, target: ast.expr) -> Expression:
        place = self._expressions.read(target)
        is_shared = isinstance(place.kind, RecordType | ArrayOf)
        if place.op != "local" and (place.op not in ("field", "index") or is_shared):
            raise self._source.refuse(node, "assign a variable, a number or a whole vector")
        return place


def _may_read(value: Expression, place: Expression) -> bool:
    """A call may read any field of a record that it is given."""
    holders = list(place.walk())[1:]
    return any(
        part == place or (part.op == "call" and any(a in holders for a in part.arguments))
        for part in value.walk()
    )

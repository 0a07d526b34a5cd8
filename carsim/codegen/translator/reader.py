"""Collects everything that the given kernels use into one program, with unique names."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from carsim.car.packed import choice
from carsim.car.parameters import CarParameters
from carsim.codegen.translator.expressions import ExpressionReader
from carsim.codegen.translator.kinds import KindTable
from carsim.codegen.translator.program import (
    Constant,
    Enumeration,
    Expression,
    Function,
    Kind,
    Program,
    RecordType,
)
from carsim.codegen.translator.scopes import declare_variables
from carsim.codegen.translator.source import ModuleSource, source_of
from carsim.codegen.translator.statements import StatementReader


def read_program(roots: Iterable[Callable[..., Any]], reserved: frozenset[str]) -> Program:
    """Raises Untranslatable for code outside the subset, or a variable with a `reserved` name."""
    reader = _ProgramReader(reserved)
    for function in [reader.function(root) for root in roots]:
        function.is_qualified = False  # a host calls it by its bare name
    return reader.program()


def field_kind(record: Kind | None, key: str) -> Kind | None:
    """The type of the field at a dotted path, or None if there is no such field."""
    for name in key.split("."):
        field = record.fields.get(name) if isinstance(record, RecordType) else None
        record = field.kind if field else None
    return record


class _ProgramReader:
    def __init__(self, reserved: frozenset[str]) -> None:
        self._reserved, self._kinds = reserved, KindTable(self.constant)
        self._constants: dict[tuple[str, Expression], Constant] = {}
        self._constant_lines: dict[Constant, int] = {}
        self._functions: dict[object, Function] = {}
        self._calling: list[object] = []
        self._docs: dict[str, str] = {}

    def constant(self, source: ModuleSource, name: str) -> Expression:
        source, name = source.definition_of(name)
        if name not in source.constants:
            raise source.refuse(ast.Name(name, lineno=1), "it is not a constant")
        node, doc = source.constants[name]
        expressions = ExpressionReader(source, self)
        match node:
            case ast.Call(args=[ast.Constant(value=str(key)), ast.Constant(value=str(chosen))]) if (
                expressions.global_object(node.func) is choice
            ):
                kind = field_kind(self._kinds.of(CarParameters), key)
                assert isinstance(kind, Enumeration)
                return Expression("choice", kind, text=chosen)
        name, value = name.lstrip("_"), expressions.read(node)
        constant = self._constants.setdefault(
            (name, value), Constant(name, source.name, doc, value)
        )
        self._constant_lines.setdefault(constant, node.lineno)
        return Expression("constant", value.kind, target=constant)

    def function(self, function: Callable[..., Any]) -> Function:
        if function in self._functions:
            return self._functions[function]
        source = source_of(function.__module__)
        node = source.functions[function.__name__]
        if function in self._calling:
            raise source.refuse(node, "it calls itself")
        names = [*(argument.arg for argument in node.args.args), "return"]
        annotations = function.__annotations__
        found = {name: self._kinds.of(annotations.get(name, object)) for name in names}
        kinds = {name: kind for name, kind in found.items() if kind}
        for name in found.keys() - kinds.keys():
            raise source.refuse(node, f'"{name}" needs a type that every language has')
        result, doc = kinds.pop("return"), ast.get_docstring(node) or ""
        statements = StatementReader(ExpressionReader(source, self), result, self._reserved)
        for name, kind in kinds.items():
            statements.variable(node, name, kind)
        self._calling.append(function)
        body = statements.block(node.body[bool(doc) :])
        self._calling.pop()
        name = node.name.lstrip("_")
        made = Function(name, source.name, doc, kinds, result, name != node.name, node.lineno, body)
        declare_variables(made)
        self._functions[function], self._docs[source.name] = made, source.doc
        return made

    def program(self) -> Program:
        functions, constants = list(self._functions.values()), list(self._constants.values())
        _name_apart(functions, constants, self._reserved)
        # Order the modules by their last function, so that each comes after those that it calls.
        order = {function.module: place for place, function in enumerate(functions)}
        functions.sort(key=lambda function: (order[function.module], function.line))
        constants.sort(key=lambda c: (order.get(c.module, -1), c.module, self._constant_lines[c]))
        constants = list(dict.fromkeys(used for c in constants for used in _in_order_of_use(c)))
        records = [record for record in self._kinds.records.values() if record.fields]
        return Program(self._kinds.enumerations, constants, records, functions, self._docs)


def _in_order_of_use(constant: Constant) -> Iterator[Constant]:
    for part in constant.value.walk():
        if isinstance(part.target, Constant):
            yield from _in_order_of_use(part.target)
    yield constant


def _name_apart(
    functions: list[Function], constants: list[Constant], reserved: frozenset[str]
) -> None:
    """Prefixes clashing names with their module's, since the output has only one namespace."""
    variables = {e.text for f in functions for e in f.expressions() if e.op == "local"}
    uses = Counter(function.name for function in functions)
    for function in functions:
        name = function.name
        is_bare = function.is_qualified and "_" not in name and name != function.module
        if uses[name] > 1 or name in variables or name in reserved or is_bare:
            function.name = f"{function.module}_{name}"
    uses = Counter([f.name for f in functions] + [constant.name.lower() for constant in constants])
    for constant in constants:
        if uses[constant.name.lower()] > 1:
            constant.name = f"{constant.module.upper()}_{constant.name}"

"""Turns Python's annotations into the program's types."""

import ast
import dataclasses
from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin

from carsim.car.parameters import CarParameters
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
    Kind,
    RecordField,
    RecordType,
    literal,
)
from carsim.codegen.translator.source import ModuleSource, source_of
from carsim.parameters import Curve, Parameter
from carsim.records import Array, Struct, Vector3
from carsim.vector import Axes, Vector

_PLAIN: dict[object, Kind] = {
    **{float: REAL, int: WHOLE, bool: FLAG, None: NOTHING},
    **{Vector: VECTOR, Vector3: VECTOR, Axes: AXES, tuple[float, float]: PAIR},
}


class KindTable:
    """Collects the records and enumerations in use. Each comes after the types that it contains."""

    def __init__(self, constant: Callable[[ModuleSource, str], Expression]) -> None:
        self.records: dict[type, RecordType] = {}
        self.enumerations: list[Enumeration] = []
        self._constant = constant

    def of(self, annotation: Any) -> Kind | None:
        """None if it is outside the subset."""
        if annotation in _PLAIN:
            return _PLAIN[annotation]
        if annotation == Curve:
            source = source_of(Parameter.__module__)
            self._constant(source, "MAX_CURVE_MPS")  # for each language's check of a curve
            return ArrayOf(PAIR, self._constant(source, "MAX_POINTS"))
        origin, parts = get_origin(annotation), get_args(annotation)
        if origin is Array:
            element = self.of(parts[0])
            return ArrayOf(element) if element else None
        if origin is Annotated:
            kind = self.of(parts[0])
            return ArrayOf(kind.element, literal(parts[1])) if isinstance(kind, ArrayOf) else kind
        if parts:  # for a union, the other languages use the first type
            return self.of(parts[0]) if get_origin(parts[0]) is Annotated else None
        if dataclasses.is_dataclass(annotation) or Struct in getattr(annotation, "__mro__", ()):
            return self._record(annotation)
        return None

    def _record(self, cls: Any) -> RecordType:
        if cls not in self.records:
            fields = {field.name: field for field in self._fields(cls)}
            name = cls.__name__
            if cls is CarParameters:
                name = "Tune"
            elif cls.__module__.endswith("parameters"):
                name += "Tune"
            self.records[cls] = RecordType(name, _doc_of(cls), fields)
        return self.records[cls]

    def _fields(self, cls: Any) -> list[RecordField]:
        fields: list[RecordField] = []
        for base in cls.__bases__:
            if inherited := [] if base in (Struct, object) else self._fields(base):
                heading = ("", *_doc_of(base).splitlines(), *inherited[0].heading)
                fields += [dataclasses.replace(inherited[0], heading=heading), *inherited[1:]]
        source = source_of(cls.__module__)
        for node in source.classes[cls.__name__].body:
            if isinstance(node, ast.AnnAssign) and (field := self._field(cls, source, node)):
                fields.append(field)
        return fields

    def _field(self, cls: Any, source: ModuleSource, node: ast.AnnAssign) -> RecordField | None:
        """None for free text, which has no part in the physics."""
        name = ast.unparse(node.target)
        annotation, comment = cls.__annotations__[name], source.beside(node.lineno, node.lineno)
        known = getattr(cls, "__dataclass_fields__", {}).get(name)
        declared: Parameter | None = known.metadata.get("parameter") if known else None
        kind = self.of(annotation)
        if declared:
            comment = f"{declared.help} ({declared.unit})" if declared.unit else declared.help
            if declared.choices:
                kind = Enumeration(cls.__name__ + name.title().replace("_", ""), declared.choices)
                self.enumerations.append(kind)
            elif annotation is str:
                return None
        if kind is None:
            raise source.refuse(node, "no other language has this type")
        if isinstance(kind, RecordType) and not kind.fields:
            return None
        match node.annotation, kind:
            case ast.Subscript(slice=ast.Tuple(elts=[_, ast.Name(id=size)])), ArrayOf(element):
                kind = ArrayOf(element, self._constant(source, size))
        return RecordField(name, kind, comment, tuple(filter(None, source.above(node.lineno))))


def _doc_of(cls: type) -> str:
    return ast.get_docstring(source_of(cls.__module__).classes[cls.__name__]) or ""

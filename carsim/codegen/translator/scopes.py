"""Declares each variable in the smallest block that contains all its uses."""

from collections import Counter

from carsim.codegen.translator.program import (
    ArrayOf,
    Expression,
    Function,
    RecordType,
    Statement,
)

_LOOPS = ("range", "each")


def declare_variables(function: Function) -> None:
    assigned = [s.targets for s in function.statements() if s.op == "="]
    for variable in dict.fromkeys(target for targets in assigned for target in targets):
        if variable.op == "local" and variable.text not in function.arguments:
            _declare(function.body, variable)


def changed_names(function: Function) -> set[str]:
    """The arguments and variables through which the function modifies a record or an array."""
    holders: dict[str, set[str]] = {}
    changed: set[str] = set()
    for statement in function.statements():
        for target in statement.targets:
            if target.op != "local":
                changed |= _roots(target)
            elif statement.values and isinstance(target.kind, RecordType | ArrayOf):
                holders.setdefault(target.text, set()).update(_roots(statement.values[0]))
    for call in function.expressions():
        if isinstance(call.target, Function):
            theirs = changed_names(call.target) if _shares(call.target) else set()
            for name, value in zip(call.target.arguments, call.arguments, strict=True):
                changed |= _roots(value) if name in theirs else set()
    while more := {root for name in changed for root in holders.get(name, ())} - changed:
        changed |= more
    return changed


def _shares(function: Function) -> bool:
    return any(isinstance(kind, RecordType | ArrayOf) for kind in function.arguments.values())


def _roots(place: Expression) -> set[str]:
    """The variables that a record may be a part of."""
    if place.op == "local":
        return {place.text}
    inner = place.arguments[:1] if place.op in ("field", "index") else place.arguments
    return {root for value in inner for root in _roots(value)}


def _declare(block: list[Statement], variable: Expression) -> None:
    users = [s for s in block if _mentions(s, variable)]
    if all(_is_private_to(statement, variable) for statement in users):
        for statement in users:
            if variable not in statement.targets:
                _declare(statement.body, variable)
                _declare(statement.otherwise, variable)
        return
    first = users[0]
    if first.op == "=" and first.targets == (variable,):
        writes = Counter(t for user in users for s in user.walk() for t in s.targets)
        first.declares, first.is_final = True, writes[variable] == 1
    else:
        place = next(index for index, statement in enumerate(block) if statement is first)
        block.insert(place, Statement("declare", (variable,), above=first.above))
        first.above = ()


def _mentions(statement: Statement, variable: Expression) -> bool:
    return any(variable in s.targets or _reads(s, variable) for s in statement.walk())


def _reads(statement: Statement, variable: Expression) -> bool:
    """Whether the statement itself reads the variable. Its nested blocks don't count."""
    is_replaced = statement.op in ("=", "declare", *_LOOPS)
    places = [t for t in statement.targets if not (is_replaced and t == variable)]
    return any(variable in expression.walk() for expression in (*places, *statement.values))


def _is_private_to(statement: Statement, variable: Expression) -> bool:
    """Whether the statement has nested blocks, and each sets the variable before reading it."""
    if not statement.body or _reads(statement, variable):
        return False
    if statement.op in _LOOPS and variable in statement.targets:
        return True
    return (
        _first_use(statement.body, variable) != "read" != _first_use(statement.otherwise, variable)
    )


def _first_use(block: list[Statement], variable: Expression) -> str:
    """How a block first uses a variable.

    Returns "read" if it may read an earlier value, "set" if it always replaces it, or else "".
    """
    for statement in block:
        if _reads(statement, variable):
            return "read"
        if variable in statement.targets:
            if statement.op in _LOOPS:
                continue
            return "set"
        uses = {_first_use(inner, variable) for inner in (statement.body, statement.otherwise)}
        if "read" in uses or uses == {"set"}:
            return max(uses - {"set"}, default="set")
    return ""

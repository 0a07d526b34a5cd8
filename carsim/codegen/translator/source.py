"""A module's source as the translator needs it: its definitions, comments and documentation."""

import ast
import inspect
import io
import sys
import tokenize
from functools import cache
from itertools import pairwise
from types import ModuleType

from carsim.errors import CarsimError


class Untranslatable(CarsimError):
    """Code outside the subset, with its file and line."""


class ModuleSource:
    def __init__(self, module: ModuleType) -> None:
        self.module, self.name = module, module.__name__.rpartition(".")[2]
        text = inspect.getsource(module)
        self._lines, tree = text.splitlines(), ast.parse(text)
        self.doc = ast.get_docstring(tree) or ""
        self.functions = {n.name: n for n in tree.body if isinstance(n, ast.FunctionDef)}
        self.classes = {n.name: n for n in tree.body if isinstance(n, ast.ClassDef)}
        self.constants: dict[str, tuple[ast.expr, str]] = {}
        self._imports: dict[str, tuple[str, str]] = {}
        for node, following in pairwise([*tree.body, None]):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]):
                    self.constants[name] = (node.value, _text_of(following))
                case ast.ImportFrom(module=str(origin)):
                    self._imports |= {a.asname or a.name: (origin, a.name) for a in node.names}
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        self._comments = {
            token.start[0]: token.string.removeprefix("#").removeprefix(" ")
            for token in tokens
            if token.type == tokenize.COMMENT
        }

    def definition_of(self, name: str) -> tuple["ModuleSource", str]:
        """Follows imports to where a global is defined."""
        if name not in self._imports:
            return self, name
        origin, name = self._imports[name]
        return source_of(origin).definition_of(name)

    def above(self, line: int) -> tuple[str, ...]:
        """The comment lines above a line. If a blank line precedes them, the first is empty."""
        lines: list[str] = []
        while (line := line - 1) > 0 and self._lines[line - 1].lstrip().startswith("#"):
            lines.insert(0, self._comments[line])
        return (*([] if self._lines[line - 1].strip() else [""]), *lines)

    def beside(self, first: int, last: int) -> str:
        return " ".join(self._comments[n] for n in range(first, last + 1) if n in self._comments)

    def refuse(self, node: ast.stmt | ast.expr, why: str) -> Untranslatable:
        code = ast.unparse(node).splitlines()[0]
        return Untranslatable(
            f"{self.module.__file__}:{node.lineno}: cannot translate `{code}`: {why}."
        )


@cache
def source_of(module_name: str) -> ModuleSource:
    return ModuleSource(sys.modules[module_name])


def _text_of(node: ast.stmt | None) -> str:
    match node:
        case ast.Expr(value=ast.Constant(value=str(text))):
            return inspect.cleandoc(text)
    return ""

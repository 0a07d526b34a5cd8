"""What test_compiler.py runs in a folder with a package `toy`: the steps that STEPS names.

HIDDEN lists names that Numba is to lack, as if a new version had renamed them.
"""

import builtins
import importlib
import json
import os
import re
import resource
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path


def hide(names):
    pattern = re.compile(rf"\b({'|'.join(names)})\b".encode())
    get_code, renamed = SourceFileLoader.get_code, set()

    def get_renamed_code(loader, module):
        if module.startswith("numba.") and pattern.search(source := loader.get_data(loader.path)):
            renamed.update(name.decode() for name in pattern.findall(source))
            return loader.source_to_code(pattern.sub(rb"\1_renamed", source), loader.path)
        return get_code(loader, module)

    SourceFileLoader.get_code = get_renamed_code
    importlib.import_module("numba")
    assert renamed == set(names)


def hide_module(name):
    """From carsim alone, since Numba needs it."""
    real = builtins.__import__

    def guarded(module, scope=None, *rest, **named):
        if module == name and (scope or {}).get("__name__", "").startswith("carsim"):
            raise ModuleNotFoundError(name)
        return real(module, scope, *rest, **named)

    builtins.__import__ = guarded


def main():
    hidden = os.environ["HIDDEN"].split()
    if hidden:
        hide([name for name in hidden if "." not in name])
    for module in (name for name in hidden if "." in name):
        hide_module(module)
    import numba
    import numpy

    from carsim.compiler import bound

    sys.path[:0] = [str(Path.cwd()), str(Path("toy.zip").resolve())]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for step in os.environ["STEPS"].split():
        match step:
            case "import_callee":
                importlib.import_module("toy.a")
            case "import":
                entries = {
                    form: importlib.import_module(f"toy.{form}").answer for form in sys.argv[1:]
                }
            case "call":
                answers = {
                    form: [bound(each, 0)(0), "cached" if each.stats.cache_hits else "compiled"]
                    for form, each in entries.items()
                }
                print(json.dumps(answers))
                for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
                    del sys.modules[name]
            case "edit":
                Path("toy/a.py").write_text(Path("toy/a.py").read_text().replace("1", "2"))
            case "damage":
                for path in Path("cache").rglob("*.nb?"):
                    path.write_bytes(b"")
            case "fill_disk":
                resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
            case "free_disk":
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            case "new_numpy":
                numpy.__version__ += ".1"
            case "new_numba":
                numba.__version__ += ".1"
            case "check_bounds":
                numba.config.BOUNDSCHECK = 1
            case _:
                raise ValueError(step)


if __name__ == "__main__":
    main()

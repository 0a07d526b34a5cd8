"""Runs the sample screen as if a later pyglet and imgui-bundle had renamed their private parts.

The argument `names` renames attributes in their source, and `module` hides pyglet's Xlib module.
"""

import re
import sys
from importlib.machinery import PathFinder, SourceFileLoader

RENAMED = {
    "pyglet.window.xlib": ("_event_text_symbol", "pressed_keys"),
    "imgui_bundle.python_backends.pyglet_backend": ("_window",),
}


class Renaming(SourceFileLoader):
    @classmethod
    def find_spec(cls, name, path, _target=None):
        if name not in RENAMED:
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = cls(name, spec.origin)
        return spec

    def get_code(self, name):
        source = self.get_source(name)
        for private in RENAMED[name]:
            source = re.sub(rf"\b{private}\b", f"{private}_renamed", source)
        print("renamed in", name, file=sys.stderr)
        return compile(source, self.path, "exec")


def hide_xlib():
    """Only from carsim: pyglet's own modules have imported it by now."""
    sys.modules["pyglet.libs.x11"] = None


if __name__ == "__main__":
    if sys.argv[1] == "names":
        sys.meta_path.insert(0, Renaming)

    from carsim.app.window.shell import run_window
    from tests.app.probe import watch
    from tests.app.sample_screen import SampleScreen

    def make_screen(ctx):
        if sys.argv[1] == "module":
            hide_xlib()
        return SampleScreen(ctx)

    watch(SampleScreen, lambda screen: {"keys": screen.keys, "values": screen.values})
    run_window(make_screen)

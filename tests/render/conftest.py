"""The tests of this folder share one scene, since each new one has to compile its shaders."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from carsim.render.offscreen import Offscreen
from carsim.render.quality import MEDIUM
from carsim.render.scene import Scene
from tests.render.scenes import HEIGHT, WIDTH, SceneRenderer, plane

QUALITY = replace(MEDIUM, fxaa=False)  # which would mix neighbouring pixels
_SHARED = pytest.StashKey()


@pytest.fixture
def renderer(request):
    """A real headless scene that shows a wide asphalt plane."""
    if _SHARED not in request.config.stash:
        stack = ExitStack()
        screen = stack.enter_context(Offscreen(WIDTH, HEIGHT))
        request.config.stash[_SHARED] = SceneRenderer(screen, Scene(screen.ctx, QUALITY)), stack
    shared, _ = request.config.stash[_SHARED]
    with shared.screen.ctx:
        shared.load(plane(40_000, 40_000))
        shared.scene.quality, shared.scene.coarser = QUALITY, 0
        yield shared
        assert shared.screen.ctx.error == "GL_NO_ERROR"


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    """A test in another folder may open a window, which a headless context would hinder."""
    is_last = nextitem is None or nextitem.path.parent != Path(__file__).parent
    if is_last and _SHARED in item.config.stash:
        shared, stack = item.config.stash[_SHARED]
        del item.config.stash[_SHARED]
        with stack, shared.screen.ctx:
            shared.scene.release()

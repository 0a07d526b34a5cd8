from dataclasses import replace

import pytest

from carsim.render.offscreen import Offscreen
from carsim.render.quality import MEDIUM
from carsim.render.scene import Scene
from tests.render.scenes import HEIGHT, WIDTH, SceneRenderer, plane


@pytest.fixture(scope="module")
def _module_renderer():
    with Offscreen(WIDTH, HEIGHT) as screen:
        scene = Scene(screen.ctx, replace(MEDIUM, fxaa=False))  # it would mix neighbouring pixels
        yield SceneRenderer(screen, scene)
        scene.release()


@pytest.fixture
def renderer(_module_renderer):
    """A real headless scene that shows a wide asphalt plane."""
    _module_renderer.load(plane(40_000, 40_000))
    yield _module_renderer
    assert _module_renderer.screen.ctx.error == "GL_NO_ERROR"

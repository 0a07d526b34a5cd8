from dataclasses import replace

import pytest

from carsim.render.offscreen import Offscreen
from carsim.render.quality import MEDIUM
from carsim.render.scene import Scene
from tests.render.staging import HEIGHT, WIDTH, Studio, plane


@pytest.fixture(scope="module")
def _module_studio():
    with Offscreen(WIDTH, HEIGHT) as screen:
        scene = Scene(screen.ctx, replace(MEDIUM, fxaa=False))  # it would mix neighbouring pixels
        yield Studio(screen, scene)
        scene.release()


@pytest.fixture
def studio(_module_studio):
    """A real headless scene that shows a wide asphalt plane."""
    _module_studio.load(plane(40_000, 40_000))
    yield _module_studio
    assert _module_studio.screen.ctx.error == "GL_NO_ERROR"

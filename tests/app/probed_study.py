"""The `carsim` command, with its study's screen under the probe."""

from carsim.app.study.screen import StudyScreen
from carsim.app.study.session import DEAF_S
from carsim.cli import main
from carsim.render.scene import Scene
from tests.app.probe import watch

FIELDS_OF_VIEW = set()


def noting_the_view(draw):
    def noted(scene, framebuffer, view, *rest):
        FIELDS_OF_VIEW.add(view.fov_deg)
        draw(scene, framebuffer, view, *rest)

    return noted


def describe(screen):
    session = screen.session
    return {
        "phase": session.phase.name,
        "listening": session.phase_s >= DEAF_S,
        "yaw_deg": float(session.attempt.car["yaw_deg"]),
        "fields_of_view": sorted(FIELDS_OF_VIEW),
    }


if __name__ == "__main__":
    Scene.draw = noting_the_view(Scene.draw)
    watch(StudyScreen, describe)
    main()

"""The `carsim` command, with its study's screen under the probe."""

from carsim.app.study.screen import StudyScreen
from carsim.app.study.session import DEAF_S
from carsim.cli import main
from tests.app.probe import watch


def describe(screen):
    session = screen.session
    return {
        "stage": session.stage.name,
        "listening": session.stage_s >= DEAF_S,
        "yaw_deg": float(session.attempt.car["yaw_deg"]),
    }


if __name__ == "__main__":
    watch(StudyScreen, describe)
    main()

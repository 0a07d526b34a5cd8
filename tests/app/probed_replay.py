"""The `carsim` command, with its replay window under the probe."""

from carsim.app.replay.theatre import Theatre
from carsim.cli import main
from tests.app.probe import watch


def describe(theatre):
    viewer = theatre.viewer
    transport = viewer.projector.transport
    driving = theatre.screen is not viewer
    shown = (theatre.screen.cockpit if driving else viewer.projector).shown
    return {
        **{name: getattr(transport, name) for name in ("tick", "last", "playing", "speed")},
        "driving": driving,
        "position": shown.cars["position"][0].tolist(),
        "ghosts": [ghost.car["position"].tolist() for ghost in shown.ghosts],
        "camera": viewer.director.camera,
        "cue": theatre.screen.sound.live.cue._asdict(),
    }


if __name__ == "__main__":
    watch(Theatre, describe)
    main()

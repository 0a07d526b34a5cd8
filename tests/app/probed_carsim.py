"""The `carsim` command, with its driving screen under the probe."""

from carsim.app.drive.screen import DrivingScreen
from carsim.car.controls import NAMES
from carsim.cli import main
from tests.app.probe import watch

FIELDS = (*NAMES, "forward_mps", "speed_mps", "yaw_deg", "placements", "grounded")


def describe(screen):
    sim, car = screen.session.sim, screen.session.car
    return {
        **{name: float(car[name]) for name in FIELDS},
        "position": car["position"].tolist(),
        "tick": sim.tick,
        "gym": sim.gym.name,
        "pieces": len(sim.gym.pieces),
        "car": sim.tune.name,
        "tune": dict(sim.tune.values),
        "settings": screen.settings.values,
        "camera": screen.viewport.camera.mode,
    }


if __name__ == "__main__":
    watch(DrivingScreen, describe)
    main()

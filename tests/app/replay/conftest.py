import pytest

from carsim import Controls, Simulation
from carsim.play.drive import Drive
from carsim.sim.start import Start


@pytest.fixture(scope="session")
def run_file(tmp_path_factory):
    """10 s: a drop and a straight, a rewind at tick 600, a slalom, and a restart at tick 960."""
    path = tmp_path_factory.mktemp("replay") / "run.mcap"
    with (
        Simulation("flat", start=Start(at=(0.0, 0.0, 6.0))) as sim,
        Drive(sim, record=path, history_s=10) as drive,
    ):
        for tick in range(1200):
            if tick == 600:
                drive.rewind(120)
            if tick == 960:
                sim.restart()
            drive.tick(Controls(throttle=1.0, steer=0.5 * (tick > 360) * (-1) ** (tick // 120)))
    return path

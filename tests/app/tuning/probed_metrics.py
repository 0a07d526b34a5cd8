"""The `carsim` command under the probe, with what the Metrics tab is doing."""

from carsim.app.drive.screen import DrivingScreen
from carsim.cli import main
from carsim.lab.live import fitting, meter
from carsim.lab.pool import Pool
from tests.app import probed_carsim
from tests.app.probe import watch


def describe(screen):
    tab = screen.panel.metrics
    watching, outcome = tab.watching, tab.fitting.outcome
    return probed_carsim.describe(screen) | {
        "fresh": {name: row.reading for name, row in tab.meter.rows.items() if not row.is_stale},
        "listed": [name for _, names in tab.listing for name in names],
        "pids": [pid for pool in (tab.meter.pool, tab.fitting.pool) if pool for pid in pool.pids],
        "fitted": outcome and outcome.message,
        "ghost": bool(screen.panel.what_if_view.stage and watching.old and watching.old.clip),
        "watched_s": watching and watching.time_s,
    }


if __name__ == "__main__":
    # At the lowest priority they would get no time beside the other tests.
    meter.Pool = fitting.Pool = lambda jobs, background: Pool(jobs)
    watch(DrivingScreen, describe)
    main()

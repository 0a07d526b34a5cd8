import os
import subprocess
import sys
import time
import warnings

import psutil
import pytest

from carsim import InputError
from carsim.errors import CarsimWarning
from carsim.lab.catalogue import find_metric
from carsim.lab.pool import Pool, WorkerDied

ORPHANING = """
import time
from carsim.lab.pool import Pool
pool = Pool(1, fork={fork})
print(pool.submit(__import__("os").getpid).result(), flush=True)
pool.submit(time.sleep, 60).result()
"""


def has_ended(pid):
    for _ in range(2000):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_errors_and_warnings_come_back_and_a_dead_worker_is_replaced():
    with Pool(1) as pool:
        with pytest.raises(InputError, match='Did you mean "top_speed_mps"'):
            pool.submit(find_metric, "top_speed").result()
        with pytest.warns(CarsimWarning, match="mind the gap"):
            pool.submit(warnings.warn, "mind the gap", CarsimWarning).result()
        assert pool.submit(print, "This spoils no answer.", flush=True).result() is None
        first = pool.submit(os.getpid).result()
        psutil.Process(first).kill()
        second = pool.submit(os.getpid).result()
    assert first != second and has_ended(second)


def test_a_task_that_kills_every_worker_fails_in_the_end(monkeypatch):
    monkeypatch.setattr("carsim.lab.pool.ATTEMPTS", 1)
    with Pool(1) as pool, pytest.raises(WorkerDied, match="died"):
        pool.submit(os._exit, 1).result()


def test_an_idle_worker_ends():
    with Pool(1, idle_s=0.05) as pool:
        assert has_ended(pool.submit(os.getpid).result())


@pytest.mark.parametrize("fork", [True, False])
def test_a_busy_worker_ends_with_a_parent_that_is_killed(fork):
    """The script has no `__main__` guard, as a user's may not."""
    command = [sys.executable, "-c", ORPHANING.format(fork=fork)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        time.sleep(0.1)
        parent.kill()
    assert has_ended(pid)


@pytest.mark.slow
def test_more_workers_than_windows_can_wait_for_at_once():
    with Pool(64, fork=True) as pool:
        for future in [pool.submit(time.sleep, 2) for _ in range(64)]:
            future.result()
        pids = pool.pids
    assert len(set(pids)) == 64 and all(map(has_ended, pids))

"""Worker processes that are started again if they die, and that never outlive their parent.

`ProcessPoolExecutor` won't do. One death breaks it for good, on Windows it refuses more than 61
workers, and it runs a user's script again in each worker.
"""

import os
import pickle
import subprocess
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import IO, Any, ParamSpec, TypeVar

from carsim.errors import CarsimError
from carsim.lab import worker

P = ParamSpec("P")
T = TypeVar("T")
ATTEMPTS = 3
"""A task fails once this many processes have died on it."""

_Task = tuple[Future[Any], Callable[..., Any], tuple[Any, ...], dict[str, Any]]


class WorkerDied(CarsimError):
    """A task got no answer: its worker kept dying, or the pool was closed."""


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool(Executor):
    """Runs tasks in the order of their submission. Submitting one never waits.

    `background` gives the workers the lowest priority. `fork` starts them as copies of this
    process where that is safe, which saves each a second of loading. A worker that has had no
    task for `idle_s` ends, and is started again when it is needed.
    """

    def __init__(
        self,
        jobs: int,
        *,
        background: bool = False,
        fork: bool = False,
        idle_s: float | None = None,
    ) -> None:
        self.jobs, self._background, self._idle_s = jobs, background, idle_s
        self._tasks: deque[_Task] = deque()
        self._idle, self._is_closed, self._lock = set(range(jobs)), False, threading.Condition()
        is_safe = sys.platform == "linux" and threading.active_count() == 1
        self._processes: list[_Process | None] = [
            _Process(background, fork=True) if fork and is_safe else None for _ in range(jobs)
        ]
        self._threads = [
            threading.Thread(target=self._serve, args=(slot,), daemon=True) for slot in range(jobs)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def pids(self) -> list[int]:
        """Of the workers that have been started."""
        return [process.pid for process in self._processes if process is not None]

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """The function must be importable by name. Its arguments and result are pickled."""
        with self._lock:
            if self._is_closed:
                raise RuntimeError("This pool is closed.")
            future: Future[T] = Future()
            self._tasks.append((future, fn, args, kwargs))
            self._lock.notify_all()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """Ends the workers at once. Waiting tasks are cancelled, and running ones fail."""
        with self._lock:
            self._is_closed = True
            for process in filter(None, self._processes):
                process.kill()
            waiting, self._tasks = self._tasks, deque()
            self._lock.notify_all()
        for future, *_ in waiting:
            future.cancel()
            future.set_running_or_notify_cancel()
        for thread in self._threads if wait else ():
            thread.join()

    def _serve(self, slot: int) -> None:
        with suppress(OSError, WorkerDied):  # the first task tries again, and reports it
            self._process(slot)
        while not self._is_closed:
            if (task := self._take(slot)) is None:
                self._drop(slot)
                continue
            future, *call = task
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._run(slot, pickle.dumps(call)))
                except Exception as error:
                    future.set_exception(error)
        self._drop(slot)

    def _take(self, slot: int) -> _Task | None:
        """The first idle worker goes first. So a repeated job meets the same loaded worlds."""

        def is_my_turn() -> bool:
            return self._is_closed or (bool(self._tasks) and slot == min(self._idle))

        with self._lock:
            self._idle.add(slot)
            if not self._lock.wait_for(is_my_turn, self._idle_s) or self._is_closed:
                return None
            self._idle.remove(slot)
            self._lock.notify_all()
            return self._tasks.popleft()

    def _run(self, slot: int, call: bytes) -> Any:
        for _ in range(ATTEMPTS):
            try:
                result, error, warned = self._process(slot).ask(call)
            except (EOFError, OSError, pickle.UnpicklingError):
                self._drop(slot)
                continue
            for category, text in warned:
                warnings.warn(text, category, stacklevel=1)
            if error is not None:
                raise error
            return result
        raise WorkerDied(f"A measuring process died {ATTEMPTS} times. Memory may have run out.")

    def _process(self, slot: int) -> "_Process":
        if (process := self._processes[slot]) is None and not self._is_closed:
            process = _Process(self._background, fork=False)
        with self._lock:
            self._processes[slot] = process
            if process is None or self._is_closed:
                raise WorkerDied("The measuring was stopped.")
        return process

    def _drop(self, slot: int) -> None:
        with self._lock:
            process, self._processes[slot] = self._processes[slot], None
        if process is not None:
            process.close()


class _Process:
    def __init__(self, background: bool, *, fork: bool) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._calls: IO[bytes]
        self._answers: IO[bytes]
        if fork:
            self.pid, self._calls, self._answers = worker.forked(background)
        else:
            self._child = child = worker.spawned(background)
            assert child.stdin is not None and child.stdout is not None
            self.pid, self._calls, self._answers = child.pid, child.stdin, child.stdout

    def ask(self, call: bytes) -> worker.Answer:
        pickle.dump(call, self._calls)
        self._calls.flush()
        answer: worker.Answer = pickle.loads(pickle.load(self._answers))
        return answer

    def kill(self) -> None:
        if self._child is not None:
            self._child.kill()
        else:
            os.kill(self.pid, 9)

    def close(self) -> None:
        self.kill()
        for pipe in (self._calls, self._answers):
            with suppress(OSError):
                pipe.close()
        if self._child is not None:
            self._child.wait()
        else:
            os.waitpid(self.pid, 0)

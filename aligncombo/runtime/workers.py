"""Runs any job here, in worker processes or on a Dask cluster, with the same results."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from aligncombo.core.errors import AligncomboError, AligncomboWarning
from aligncombo.core.records import Record
from aligncombo.runtime import devices
from aligncombo.runtime.batches import Notes, batches, reporting

Item = TypeVar("Item")
Out = TypeVar("Out")

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_TASKS_A_WORKER = 3
_WORTH_SHARING = 5.0
"""Seconds of work, somewhat more than a worker takes to start and load its model."""
_LOCK = threading.Lock()
_own_job = b""
"""In a worker process, the pickled function that it runs."""


class AsNeeded(int):
    """As `jobs`, it counts as 1, but work that turns out to be long goes on over all the cores."""


@dataclass(frozen=True)
class Workers:
    """`jobs` processes on this machine, or the cluster of the Dask scheduler at that address."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise AligncomboError(f"--jobs must be at least 1, not {self.jobs}")
        if self.scheduler and self.jobs > 1:
            raise AligncomboError("--jobs has no effect with --scheduler")
        if self.scheduler and devices.chosen() != "cpu":
            raise AligncomboError(
                f"--device has no effect with --scheduler; set {devices.VARIABLE} for its workers"
            )

    def map(self, function: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
        """Lazily and in order. Each worker unpickles the function, and so its model, once."""
        if not self.scheduler and self.jobs == 1:
            # Each worker would hold its own copy of the model in the GPU's memory.
            may_share = isinstance(self.jobs, AsNeeded) and devices.chosen() == "cpu"
            run = _as_needed if may_share else map
            return run(function, items)
        import cloudpickle

        job = cloudpickle.dumps(function)
        if self.scheduler:
            return _on_cluster(job, items, self.scheduler)
        return _in_processes(job, items, self.jobs)

    def run(
        self,
        function: Callable[[list[Record]], tuple[list[Out], Notes]],
        records: Iterable[Record],
    ) -> Iterator[Out]:
        """The results of a function that takes a batch, with its warnings given here."""
        return reporting(self.map(function, batches(records)))


def _as_needed(function: Callable[[Item], Out], items: Iterable[Item]) -> Iterator[Out]:
    """Starts here, since the size of a stream is unknown, and so is what an item costs."""
    rest, spent = iter(items), 0.0
    for item in rest:
        start = time.process_time()
        result = function(item)
        seconds = time.process_time() - start
        yield result
        spent += seconds
        if spent > _WORTH_SHARING:
            yield from _shared(function, rest, seconds)


def _shared(function: Callable[[Item], Out], rest: Iterator[Item], seconds: float) -> Iterator[Out]:
    """The rest in workers, unless it is nearly done, with items that take so many seconds."""
    import cloudpickle

    from aligncombo.runtime.machine import room_for_workers

    failures: list[AligncomboError] = []

    def readable() -> Iterator[Item]:
        """Reading ahead must not lose the results that come before a bad row."""
        try:
            yield from rest
        except AligncomboError as error:
            failures.append(error)

    jobs, items, job = room_for_workers(), readable(), None
    ahead = list(islice(items, _TASKS_A_WORKER * jobs))
    nearly_done = len(ahead) < _TASKS_A_WORKER * jobs and len(ahead) * seconds < _WORTH_SHARING
    jobs = min(jobs, len(ahead))
    if jobs > 1 and not nearly_done:
        with suppress(Exception):  # a plugin that cannot be pickled still runs here
            job = cloudpickle.dumps(function)
    remaining = chain(ahead, items)
    yield from _in_processes(job, remaining, jobs) if job else map(function, remaining)
    if failures:
        raise failures[0]


def _in_order(submit: Callable[[Any], Any], items: Iterable[Any], workers: int) -> Iterator[Any]:
    """Only a few tasks are in flight at a time, so that memory does not grow with the input."""
    waiting: deque[Any] = deque()
    for item in items:
        waiting.append(submit(item))
        if len(waiting) > _TASKS_A_WORKER * workers:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _in_processes(job: bytes, items: Iterable[Any], jobs: int) -> Iterator[Any]:
    """The workers are killed as soon as the work fails or is abandoned."""
    import loky

    pool = loky.ProcessPoolExecutor(jobs, initializer=_start, initargs=(job,), env=_ONE_THREAD)
    finished = False
    try:
        yield from _in_order(partial(pool.submit, _run_own), items, jobs)
        finished = True
    except loky.BrokenProcessPool as error:
        raise AligncomboError(
            "a worker process died, perhaps out of memory or in a plugin; try --jobs 1"
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore"):
            pool.shutdown(kill_workers=not finished)


def _on_cluster(job: bytes, items: Iterable[Any], address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise AligncomboError("--scheduler needs Dask: pip install '.[cluster]'") from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise AligncomboError(
            f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
        ) from None
    with client:
        # A task's result is made again if its worker dies, where scattered data would be lost.
        shared = client.submit(bytes, job)

        def submit(item: Any) -> Any:
            # As bytes, since Dask would search a batch for tasks.
            return client.submit(_run_pickled, shared, pickle.dumps(item), pure=False)

        try:
            yield from _in_order(submit, items, max(4, sum(client.nthreads().values())))
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise AligncomboError(
                f"the cluster lost a task ({type(error).__name__}); run the same command again"
            ) from None


def _start(job: bytes) -> None:
    global _own_job
    _own_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()


def _end_with_parent(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    # On Windows an orphan keeps its parent's id; only there does loky give a handle to wait on.
    if sys.platform == "win32" and (process := multiprocessing.parent_process()):
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(1)
    os._exit(1)


def _run_own(item: Any) -> Any:
    return _run(_own_job, item)


def _run_pickled(job: bytes, item: bytes) -> Any:
    return _run(job, pickle.loads(item))


def _run(job: bytes, item: Any) -> Any:
    # A Dask worker may run several threads, and a model serves one at a time. The parent has
    # already given the model's warnings.
    with _LOCK, warnings.catch_warnings(action="ignore", category=AligncomboWarning):
        return _unpickled(job)(item)


_unpickled = lru_cache(maxsize=1)(pickle.loads)

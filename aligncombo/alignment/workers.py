"""Runs batches here, or in worker processes that each rebuild the model for themselves."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from aligncombo.core.batches import Notes, T, reporting
from aligncombo.core.errors import AligncomboError, AligncomboWarning

Run = Callable[..., tuple[list[T], Notes]]
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_rebuild: Callable[[], Run[Any]]
_rebuilt: Run[Any] | None = None


def run_batches(
    run: Run[T], rebuild: Callable[[], Run[T]], batches: Iterable[Any], jobs: int, *how: Any
) -> Iterator[T]:
    """The results of `run(batch, *how)`, in order. A worker gets its own `run` from `rebuild`."""
    if jobs < 1:
        raise AligncomboError(f"--jobs must be at least 1, not {jobs}")
    here = (run(batch, *how) for batch in batches)
    return reporting(here if jobs == 1 else _in_workers(rebuild, batches, jobs, how))


@contextmanager
def process_pool(jobs: int, rebuild: Callable[[], Run[Any]] | None = None) -> Iterator[Any]:
    """Workers that are killed as soon as the work fails or is abandoned."""
    import loky

    pool = loky.ProcessPoolExecutor(jobs, initializer=_start, initargs=(rebuild,), env=_ONE_THREAD)
    finished = False
    try:
        yield pool
        finished = True
    except loky.BrokenProcessPool as error:
        raise AligncomboError(
            "a worker process died, perhaps out of memory or in a plugin; try --jobs 1"
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore"):
            pool.shutdown(kill_workers=not finished)


def _in_workers(
    rebuild: Callable[[], Run[T]], batches: Iterable[Any], jobs: int, how: tuple[Any, ...]
) -> Iterator[tuple[list[T], Notes]]:
    """Only a few batches are in flight at a time."""
    with process_pool(jobs, rebuild) as pool:
        waiting: deque[Any] = deque()
        for batch in batches:
            waiting.append(pool.submit(_run, batch, *how))
            if len(waiting) > 3 * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _start(rebuild: Callable[[], Run[Any]]) -> None:
    global _rebuild
    _rebuild = rebuild
    # The parent answers Ctrl-C, and has already given the model's warnings.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", AligncomboWarning)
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


def _run(*arguments: Any) -> tuple[list[Any], Notes]:
    global _rebuilt
    if _rebuilt is None:  # here, and not in _start, so that an error reaches the user
        _rebuilt = _rebuild()
    return _rebuilt(*arguments)

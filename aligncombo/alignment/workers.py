"""Runs batches in worker processes, each of which rebuilds the model by name from its folder."""

import os
import signal
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import loky

from aligncombo.alignment import store
from aligncombo.alignment.model import Model, Notes
from aligncombo.alignment.plan import build, plan
from aligncombo.core.errors import AligncomboError, AligncomboWarning
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.plugin.registry import Extra

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
Recipe = tuple[Path, Sequence[Extra]]
_recipe: Recipe
_model: Model | None = None


@contextmanager
def process_pool(jobs: int, recipe: Recipe | None = None) -> Iterator[Any]:
    """Workers that are killed as soon as the work fails or is abandoned."""
    pool = loky.ProcessPoolExecutor(jobs, initializer=_start, initargs=(recipe,), env=_ONE_THREAD)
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


def run_in_workers(
    model: Model, batches: Iterable[list[Record]], jobs: int, tokenized: bool, skip: bool
) -> Iterator[tuple[list[Result], Notes]]:
    """Each batch's outcome, in order, with only a few batches in flight."""
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as scratch:
        store.save(model, folder := Path(scratch, "model"))
        with process_pool(jobs, (folder, model.extras)) as pool:
            waiting: deque[Any] = deque()
            for batch in batches:
                waiting.append(pool.submit(_run, batch, tokenized, skip))
                if len(waiting) > 3 * jobs:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()


def _start(recipe: Recipe) -> None:
    global _recipe
    _recipe = recipe
    # The parent answers Ctrl-C, and has already given the model's warnings.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", AligncomboWarning)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()


def _end_with_parent(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _run(batch: list[Record], tokenized: bool, skip: bool) -> tuple[list[Result], Notes]:
    global _model
    if _model is None:  # here, and not in _start, so that an error reaches the user
        _model = build(plan(_recipe[0], None, plugins=_recipe[1]), validate=True)
    return _model.run(batch, tokenized, skip)

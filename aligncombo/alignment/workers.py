"""Runs batches in worker processes, each of which rebuilds the model by name from its folder."""

import signal
import tempfile
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import loky

from aligncombo.alignment import store
from aligncombo.alignment.model import Model, Notes
from aligncombo.alignment.plan import build, plan
from aligncombo.core.errors import AligncomboError, AligncomboWarning
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.plugin.registry import Extra

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_recipe: tuple[Path, Sequence[Extra]]
_model: Model | None = None


def run_in_workers(
    model: Model, batches: Iterable[list[Record]], jobs: int, tokenized: bool, skip: bool
) -> Iterator[tuple[list[Result], Notes]]:
    """Each batch's outcome, in order, with only a few batches in flight."""
    with tempfile.TemporaryDirectory(prefix="aligncombo-") as scratch:
        folder = Path(scratch, "model")
        store.save(model, folder)
        pool = loky.ProcessPoolExecutor(
            jobs, initializer=_start, initargs=(folder, model.extras), env=_ONE_THREAD
        )
        waiting: deque[loky.Future] = deque()
        try:
            for batch in batches:
                waiting.append(pool.submit(_run, batch, tokenized, skip))
                if len(waiting) > 3 * jobs:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except loky.BrokenProcessPool as error:
            raise AligncomboError(
                "a worker process died, perhaps out of memory or in a plugin; try --jobs 1"
            ) from error
        finally:
            with warnings.catch_warnings(action="ignore"):
                pool.shutdown(kill_workers=bool(waiting))


def _start(folder: Path, extras: Sequence[Extra]) -> None:
    global _recipe
    _recipe = folder, extras
    # The parent answers Ctrl-C, and has already given the model's warnings.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", AligncomboWarning)


def _run(batch: list[Record], tokenized: bool, skip: bool) -> tuple[list[Result], Notes]:
    global _model
    if _model is None:  # here, and not in _start, so that an error reaches the user
        _model = build(plan(_recipe[0], None, plugins=_recipe[1]), validate=True)
    return _model.run(batch, tokenized, skip)

"""`@kernel`: a function that numba compiles, but not before that pays.

Loading numba and the compiled kernels takes a second, and compiling them up to a minute, where a
pair takes some milliseconds in plain Python. So the kernels of a small run may start as Python.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, update_wrapper
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.storage.cache import cache_folder

_SECONDS_TO_LOAD = 0.4
_SECONDS_TO_COMPILE = 4.0
"""The plain Python that is worth it, to spare each. Both are less than the wait that they spare."""


@dataclass
class _PlainWork:
    expected: float = 0.0
    spent: float = 0.0
    is_running: bool = False


_plain = _PlainWork()


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function with numba, once: `@kernel`, or `@kernel(fastmath=True)`.

    With `starts_plain=True`, a small run calls it as Python and never waits for numba. It must
    then give the same results both ways: give it float64, as the two promote float32 differently.
    """
    return partial(kernel, **options) if function is None else Kernel(function, **options)


def expect_work(seconds: float = math.inf) -> None:
    """Say how long plain Python would take over some input, before its kernels are called."""
    _plain.expected += seconds


class Kernel:
    def __init__(
        self, function: Callable[..., Any], starts_plain: bool = False, **options: Any
    ) -> None:
        update_wrapper(self, function)
        self.plain, self.starts_plain, self._options = function, starts_plain, options

    def __call__(self, *arguments: Any) -> Any:
        if _plain.is_running:  # another kernel calls it
            return self.plain(*arguments)
        if self.starts_plain and max(_plain.expected, _plain.spent) < self._patience:
            return self.run_plain(*arguments)
        return self.compiled(*arguments)

    def __reduce__(self) -> str:
        return self.plain.__name__

    def run_plain(self, *arguments: Any) -> Any:
        start, _plain.is_running = time.process_time(), True
        try:
            with np.errstate(over="ignore", under="ignore"):  # as in numba, where hashes wrap round
                return self.plain(*arguments)
        finally:
            _plain.spent += time.process_time() - start
            _plain.is_running = False

    @cached_property
    def compiled(self) -> Any:
        from aligncombo.runtime.compiling import compiled

        return compiled(self.plain, self._options)

    @cached_property
    def _patience(self) -> float:
        module = Path(self.plain.__code__.co_filename).stem
        try:
            is_kept = any(cache_folder().glob(f"kernels/*/*/{module}.{self.plain.__name__}-*"))
        except OSError:
            is_kept = False
        return _SECONDS_TO_LOAD if is_kept else _SECONDS_TO_COMPILE

"""`@kernel`: compiled by numba, but not before that pays.

Loading numba and the compiled kernels takes a second, and compiling them up to a minute, where a
pair takes some milliseconds in plain Python. So the kernels of a small run start as Python.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial, update_wrapper
from types import FunctionType
from typing import Any

import numpy as np

from aligncombo.runtime.interpreting import NUMPY, Allowance, interpret
from aligncombo.storage.cache import cache_folder

PLAIN_FIRST = {
    "aligncombo.meaning.paths": {"best_way", "step_chances"},
    "aligncombo.lexicon.phrase_search": {"ids_of", "known_spans", "match", "score"},
    "aligncombo.plugin.grids": {"_atoms"},
    "aligncombo.recognition.measures": {"_counted"},
    "aligncombo.validation.features.kernels": {
        "compare_phrases",
        "elsewhere",
        "read_grid",
        "read_neighbours",
    },
    "aligncombo.validation.selection": {"_greedy"},
    "aligncombo_edit.costs": {"best_edits", "with_stretches"},
    "aligncombo_edit.kernels": set(),
    "aligncombo_em.hmm": set(),
    "aligncombo_em.kernels": {"posteriors"},
    "aligncombo_em.table": set(),
    "aligncombo_neural.repeats": {"settle_repeats"},
    "aligncombo_neural.surface": {"_paint", "_spell"},
    "aligncombo_pivot.kernels": {"best_partners"},
}
"""The kernels that are tested to give the same results as Python, and the modules that they call.

Any other is always compiled: Python differs on the product of two float32s, for one.
"""
STEPS_BEFORE_LOADING = 300_000
STEPS_BEFORE_COMPILING = 3_000_000
_allowance = Allowance()


def kernel(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Compile a function with numba, once: `@kernel`, or `@kernel(fastmath=True)`."""
    if function is None:
        return partial(kernel, **options)
    if function.__module__ in PLAIN_FIRST:
        return Kernel(function, options)
    from aligncombo.runtime.compiling import compiled

    return compiled(function, options)


def expect_much_work() -> None:
    """From now on every kernel runs compiled."""
    _allowance.spent = math.inf


class Kernel:
    """A function in two forms, each made when it is first needed."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, options
        self._starts_plain = function.__name__ in PLAIN_FIRST[function.__module__]

    def __call__(self, *arguments: Any) -> Any:
        if self._starts_plain and _allowance.spent < self._limit:
            _allowance.limit = self._limit
            # After too much work or any error, the compiled form has the last word.
            with suppress(Exception):
                return interpret(self.plain, arguments)
        self._starts_plain = False
        return self.compiled(*arguments)

    def __reduce__(self) -> str:
        return self._function.__name__

    @cached_property
    def plain(self) -> FunctionType:
        function = self._calling("plain")
        function.__globals__["range"] = _allowance.range
        if function.__globals__.get("np") is np:
            function.__globals__["np"] = NUMPY
        return function

    @cached_property
    def compiled(self) -> Any:
        from aligncombo.runtime.compiling import compiled

        return compiled(self._calling("compiled"), self._options, bare=True)

    @cached_property
    def _limit(self) -> int:
        with suppress(OSError):
            if any((cache_folder() / "kernels").glob(f"{self._function.__name__}-*")):
                return STEPS_BEFORE_LOADING
        return STEPS_BEFORE_COMPILING

    def _calling(self, form: str) -> FunctionType:
        """A copy of the function that calls other kernels in that form."""
        code, names = self._function.__code__, dict(self._function.__globals__)
        for name in code.co_names:
            if isinstance(names.get(name), Kernel):
                names[name] = getattr(names[name], form)
        return FunctionType(code, names, argdefs=self._function.__defaults__)

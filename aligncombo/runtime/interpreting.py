"""Runs a kernel's source as plain Python, with numba's arithmetic, for as long as that is cheap."""

import math
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

_LARGEST_COPIED = 1 << 16
_STEPS_A_LOOP = 2


class TooMuch(Exception):
    """The call is more work than plain Python should do."""


class Allowance:
    """Counts the steps of loops, each about a microsecond, and interrupts them at a limit."""

    def __init__(self) -> None:
        self.spent = 0.0
        self.limit = 0

    def range(self, *bounds: int) -> range:
        steps = range(*bounds)
        self.spent += len(steps) + _STEPS_A_LOOP
        if self.spent > self.limit:
            raise TooMuch
        return steps


def _of_each(function: Callable[[float], float]) -> Callable[[Any], Any]:
    each = np.vectorize(function, otypes=[float])
    return lambda x: each(x) if isinstance(x, np.ndarray) else np.float64(function(x))


# numba calls the C library. On some processors numpy has its own, which differ in the last bit.
_FROM_C = {name: _of_each(getattr(math, name)) for name in ("exp", "log", "log10")}
NUMPY = SimpleNamespace(**vars(np) | _FROM_C)


class _Floats(np.ndarray[Any, Any]):
    """numba adds from left to right, and numpy in pairs."""

    def sum(self, axis: int | None = None) -> Any:  # type: ignore[override]
        values = np.asarray(self)
        return values.cumsum()[-1] if axis is None and self.size else values.sum(axis)


def interpret(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The function works on copies, so a call that raises has changed nothing."""
    copies = _copied(tuple(arguments))
    with np.errstate(all="raise", over="ignore", under="ignore"):  # hashes wrap round
        result = function(*copies)
    for given, copy in zip(_arrays(tuple(arguments)), _arrays(copies), strict=True):
        if copy.flags.writeable and not np.array_equal(given, copy):
            given[...] = copy
    return _as_from_numba(result)


def _copied(value: Any) -> Any:
    """float32 is widened, as numba does when it meets a number and numpy does not."""
    if isinstance(value, tuple):
        return tuple(map(_copied, value))
    if not isinstance(value, np.ndarray):
        return value
    if value.size <= _LARGEST_COPIED:
        return value.astype(float).view(_Floats) if value.dtype.kind == "f" else value.copy()
    if value.dtype == np.float32:
        raise TooMuch
    table = value.view()  # too large to copy at each call, so it may only be read
    table.flags.writeable = False
    return table


def _arrays(values: tuple[Any, ...]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, tuple):
            yield from _arrays(value)
        elif isinstance(value, np.ndarray):
            yield value


def _as_from_numba(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_as_from_numba, value))
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    return value.item() if isinstance(value, np.generic) else value

"""numba's `njit`, with its cache in ours.

numba would write beside the source, which may be read-only. It also watches only a kernel's own
file, though constants and callees from other files are compiled in. So each state of the files
that a kernel reads from gets a folder of its own.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
from numba.extending import typeof_impl

from aligncombo.runtime.kernels import Kernel
from aligncombo.storage.cache import writable_cache


def compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    if not Path(function.__code__.co_filename).is_file():  # typed at a prompt
        return numba.njit(**options)(function)
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(writable_cache() / "kernels" / _digest(function))
    try:
        return numba.njit(cache=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = usual


@typeof_impl.register(Kernel)
def _typeof_kernel(called: Kernel, context: Any) -> Any:
    """Lets one kernel call another."""
    return numba.typeof(called.compiled)


def _digest(function: Callable[..., Any]) -> str:
    digest, seen, waiting = hashlib.sha256(), set(), [function]
    while waiting:
        if (own := waiting.pop()) in seen:
            continue
        seen.add(own)
        digest.update(Path(own.__code__.co_filename).read_bytes())
        for value in _read_by(own):
            if isinstance(value, Kernel) or numba.extending.is_jitted(value):
                waiting.append(inspect.unwrap(value))
            elif not callable(value):
                digest.update(getattr(value, "tobytes", repr(value).encode)())
    return digest.hexdigest()[:32]


def _read_by(function: Callable[..., Any]) -> list[Any]:
    """The values that a function takes from outside, as `NAME` or as `module.NAME`."""
    names = function.__code__.co_names
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for module in [value for value in values if isinstance(value, ModuleType)]:
        values.remove(module)
        if module.__name__ not in {"numpy", "numba", *sys.stdlib_module_names}:
            values += [vars(module)[name] for name in names if name in vars(module)]
    return values

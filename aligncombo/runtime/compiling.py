"""numba's `njit`, with a cache that notices every change in what a kernel is made of.

numba's own cache watches only the kernel's file, though constants and callees from other files
are compiled in. It also writes beside the source, and fails where nothing is writable.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.cache import cache_folder
from aligncombo.storage.files import replacing

# numba has its own code for these, so their versions stand for them.
_BUILT_IN = {"numba", "numpy", *sys.stdlib_module_names}


def compiled(function: Callable[..., Any], options: dict[str, Any], bare: bool = False) -> Any:
    """A `bare` kernel needs only numba's memory manager to run, and so loads in half the time."""
    dispatcher = numba.njit(**options)(function)
    dispatcher._cache = _Cache(dispatcher, bare)
    return dispatcher


class _Cache(NullCache):
    """A file for each compilation, named by its digest, so that processes can share the folder."""

    def __init__(self, compiled: Any, bare: bool) -> None:
        self._compiled, self._bare = compiled, bare

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._bare:
            rtsys.initialize(context)
        else:
            context.refresh()
        path = self._path(signature, context)
        try:
            return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        except Exception:  # missing or damaged: numba compiles it anew
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.lifted or result.library.has_dynamic_globals:  # holds this process's addresses
            return
        path = self._path(signature, result.target_context)
        *parts, callees_environments = result._reduce()
        # Only code that makes Python objects reads these, and loading them imports SciPy.
        parts.append(() if self._bare else callees_environments)
        with suppress(AligncomboError), replacing(path) as fresh:
            fresh.write_bytes(dumps(parts))

    def _path(self, signature: Any, context: Any) -> Path:
        versions = (sys.version, numba.__version__, np.__version__)
        machine = (context.codegen().magic_tuple(), numba.config.BOUNDSCHECK)
        parts = _parts((versions, machine, signature, self._compiled), set())
        digest = hashlib.sha256("\n".join(parts).encode()).hexdigest()
        return cache_folder() / "kernels" / f"{self._compiled.__name__}-{digest[:32]}"


def _parts(value: Any, seen: set[FunctionType]) -> Iterator[str]:
    """Text that changes whenever the value does, or anything that it calls or reads."""
    if numba.extending.is_jitted(value):
        yield from _parts((value.targetoptions, value.locals, value.py_func), seen)
    elif isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if value not in seen and value.__module__.partition(".")[0] not in _BUILT_IN:
            seen.add(value)
            yield from _parts((value.__code__, value.__defaults__, _read_by(value)), seen)
    elif isinstance(value, CodeType):
        yield from _parts((value.co_code, value.co_consts, value.co_names), seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, dict):
        yield from _parts(sorted(value.items()), seen)
    elif isinstance(value, tuple | list | numba.types.BaseTuple):
        # A named tuple's fields are compiled to positions.
        yield f"{len(value)} {getattr(value, '_fields', '')} {getattr(value, 'fields', '')}"
        for item in value:
            yield from _parts(item, seen)
    elif isinstance(value, type):
        members = getattr(value, "__members__", "")
        yield f"{value} {getattr(value, '_fields', '')} {members}"
    else:
        yield repr(value)


def _read_by(function: FunctionType) -> dict[str, Any]:
    """The values that a function takes from outside, as `NAME` or as `module.NAME`."""
    names = set(_names(function.__code__))
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    waiting = list(zip(function.__code__.co_freevars, cells, strict=True))
    waiting += [(name, function.__globals__[name]) for name in names & function.__globals__.keys()]
    values: dict[str, Any] = {}
    while waiting:
        name, value = waiting.pop()
        is_module = isinstance(value, ModuleType)
        is_new = name not in values
        values[name] = value.__name__ if is_module else value
        if is_module and is_new and value.__name__.partition(".")[0] not in _BUILT_IN:
            inside = vars(value)
            waiting += [(f"{value.__name__}.{n}", inside[n]) for n in names & inside.keys()]
    return values


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

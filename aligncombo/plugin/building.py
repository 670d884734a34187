"""Makes a working component from its class, options and stored state."""

import copy
import math
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

from aligncombo.core.errors import AligncomboError, interrupted, unknown
from aligncombo.plugin.base import Aligner, Component

C = TypeVar("C", bound=Component)
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True}
_BOOLEANS |= {"false": False, "no": False, "off": False, "0": False}


def title(component: Component | type[Component]) -> str:
    cls = component if isinstance(component, type) else type(component)
    return f"{'aligner' if issubclass(cls, Aligner) else 'feature group'} {component.name!r}"


def describe(error: BaseException) -> str:
    """A plugin's exception on one line, with the place that raised it."""
    if isinstance(error, AligncomboError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if isinstance(error, SyntaxError) else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def blame(component: Component | type[Component], doing: str) -> Iterator[None]:
    """Turn whatever a plugin raises into an error that names it."""
    try:
        yield
    except Exception as error:
        if interrupted(error):
            raise KeyboardInterrupt from None
        raise AligncomboError(f"{title(component)} failed {doing}: {describe(error)}") from error


def can_learn(component: Component) -> bool:
    return type(component).fit is not Component.fit


def learns_from_text(component: Component) -> bool:
    # Where `supervised` is a property, an option turns `fit` on, and it then needs gold.
    optional = isinstance(type(component).supervised, property)
    return can_learn(component) and not component.supervised and not optional


@dataclass(frozen=True)
class Recipe(Generic[C]):
    """How to build a component afresh, as each training fold needs."""

    maker: C | type[C]
    options: Mapping[str, Any] = field(default_factory=dict)
    state: Path | None = None
    state_version: int = 1

    def build(self, lang: str) -> C:
        maker = self.maker
        if maker.languages is not None and lang not in maker.languages:
            raise AligncomboError(
                f"{title(maker)} serves {', '.join(maker.languages)}, not {lang!r}; "
                "leave it out, or use --preset fast"
            )
        if self.state and self.state_version > maker.state_version:
            raise AligncomboError(
                f"{self.state}: this state has version {self.state_version}, and {title(maker)} "
                f"reads up to {maker.state_version}; upgrade its package"
            )
        options = {**maker.options, **{k: self._typed(k, v) for k, v in self.options.items()}}
        with blame(maker, "to start"):
            component = maker() if isinstance(maker, type) else copy.deepcopy(maker)
            component.lang, component.options = lang, options
            if self.state:
                component.load(self.state, self.state_version)
            component.prepare()
        return component

    def _typed(self, name: str, value: Any) -> Any:
        """The value in the type of the option's default."""
        if name not in self.maker.options:
            raise unknown(f"option of {title(self.maker)}:", name, self.maker.options)
        kind = type(self.maker.options[name])
        try:
            if kind is bool:
                return _BOOLEANS[str(value).lower()]
            if kind is float and not math.isfinite(float(value)):
                raise ValueError
            return kind(str(value)) if kind in (int, float, str) else value
        except (KeyError, ValueError):
            wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
            raise AligncomboError(
                f"{self.maker.name}.{name} must be {wanted}, not {value!r}"
            ) from None

"""Finds plugins: installed ones, single files and objects."""

import importlib.util
import os
import sys
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Generic, TypeVar

import pluggy

from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.plugin import hookspec
from aligncombo.plugin.base import Aligner, Component, FeatureGroup
from aligncombo.plugin.building import describe

C = TypeVar("C", bound=Component)
Extra = str | os.PathLike[str] | Component | type[Component]
"""A plugin that is not installed: the path of its file, or a class or an instance."""


@dataclass
class Catalogue(Generic[C]):
    """The components of one kind, by name, and who owns each."""

    kind: str
    base: type[C]
    broken: dict[str, str]
    items: dict[str, C | type[C]] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    given: list[str] = field(default_factory=list)
    """The names of those that are not installed."""

    def add(self, item: C | type[C], owner: str) -> None:
        name = getattr(item, "name", None)
        if not issubclass(item if isinstance(item, type) else type(item), self.base):
            raise AligncomboError(f"{owner}: {item!r} does not derive from {self.base.__name__}")
        if not isinstance(name, str) or not name.replace("-", "_").isidentifier():
            raise AligncomboError(
                f'{owner}: {item!r} needs a name of letters, digits, - and _, as in name = "rhyme"'
            )
        if name in self.items:
            raise DuplicateName(
                f"the {self.kind} name {name!r} is claimed by both {self.owners[name]} and "
                f"{owner}; rename or remove one of them"
            )
        self.items[name], self.owners[name] = item, owner

    def find(self, name: str) -> C | type[C]:
        for known in (name, name.lower(), name.upper()):
            if known in self.items:
                return self.items[known]
        hint = "; install its package, or pass its file with --plugin"
        if self.base is Aligner:
            hint += f", or a program's links with --external {name}=LINKS"
        failures = "".join(f"\nplugin {who} is broken: {why}" for who, why in self.broken.items())
        raise AligncomboError(f"{unknown(self.kind, name, self.items)}{hint}{failures}")


class DuplicateName(AligncomboError):
    pass


class Registry:
    def __init__(self, extras: Iterable[Extra], own_groups: Iterable[type[FeatureGroup]]) -> None:
        self.broken: dict[str, str] = {}
        self.aligners = Catalogue("aligner", Aligner, self.broken)
        self.groups = Catalogue("feature group", FeatureGroup, self.broken)
        for group in own_groups:
            self.groups.add(group, "aligncombo")
        # pluggy's own loader skips a duplicate name in silence and stops at an import error.
        for entry in sorted(entry_points(group="aligncombo"), key=lambda e: (e.name, e.value)):
            owner = f"{entry.value} ({entry.dist.name if entry.dist else entry.name})"
            try:
                self._register(entry.load(), owner)
            except DuplicateName:
                raise
            except Exception as error:
                self.broken[owner] = f"{type(error).__name__}: {error}"
        installed = {*self.aligners.items, *self.groups.items}
        self.brought: list[tuple[Extra, list[Component | type[Component]]]] = []
        """Each extra, with the components that it brought."""
        for extra in extras:
            before = set(map(id, self._components()))
            self._add_extra(extra)
            self.brought.append((extra, [c for c in self._components() if id(c) not in before]))
        for catalogue in (self.aligners, self.groups):
            catalogue.given = [name for name in catalogue.items if name not in installed]

    def _components(self) -> list[Component | type[Component]]:
        return [*self.aligners.items.values(), *self.groups.items.values()]

    def _register(self, module: ModuleType, owner: str) -> bool:
        """Add what the module's hooks return, and say whether it has a hook."""
        manager = pluggy.PluginManager("aligncombo")
        manager.add_hookspecs(hookspec)
        manager.register(module, owner)
        manager.check_pending()
        aligners = manager.hook.aligncombo_aligners()
        groups = manager.hook.aligncombo_feature_groups()
        for catalogue, results in ((self.aligners, aligners), (self.groups, groups)):
            for item in (item for result in results for item in result):
                catalogue.add(item, owner)
        return bool(aligners or groups)

    def _add_extra(self, extra: Extra) -> None:
        if isinstance(extra, str | os.PathLike):
            self._add_file(Path(extra))
            return
        cls = extra if isinstance(extra, type) else type(extra)
        catalogue = self.groups if issubclass(cls, FeatureGroup) else self.aligners
        if catalogue.items.get(getattr(extra, "name", "")) is extra:
            return
        # An object of an installed class stands in for it: it is no second claim to the name.
        if catalogue.items.get(getattr(extra, "name", "")) is cls:
            del catalogue.items[extra.name]
        catalogue.add(extra, f"the class {cls.__qualname__}")  # type: ignore[arg-type]

    def _add_file(self, path: Path) -> None:
        name = f"_aligncombo_plugin_{zlib.crc32(bytes(path.resolve())):x}"
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None or not path.is_file():
            raise AligncomboError(f"{path}: no such Python file; --plugin takes a path to FILE.py")
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            has_hook = self._register(module, str(path))
        except AligncomboError:
            raise
        except Exception as error:
            raise AligncomboError(f"the plugin {path} failed to load: {describe(error)}") from error
        if not has_hook:
            raise AligncomboError(
                f"{path} offers nothing; add a function aligncombo_aligners(), marked with "
                "@hookimpl, that returns a list of its classes"
            )

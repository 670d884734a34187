"""Short, distinct names for the systems of a report."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from os.path import commonprefix
from pathlib import PurePath

from aligncombo.alignment.evaluating import Scored
from aligncombo.report.shortening import cut

_LONGEST = 24


def short_names(systems: Mapping[str, Scored]) -> list[str]:
    """A file or a model goes by the last part of its path. A name that was given is kept."""
    models = {PurePath(system.path).name for system in systems.values() if system.ran}
    bases = [_base(system, models) or name for name, system in systems.items()]
    traits = [_traits(system) for system in systems.values()]
    names = []
    for base, short, own in zip(bases, _shortened(bases), traits, strict=True):
        namesakes = [theirs for other, theirs in zip(bases, traits, strict=True) if other == base]
        apart = [trait for trait in own if not all(trait in theirs for theirs in namesakes)]
        names.append(f"{short} ({_cut(' '.join(apart))})" if apart else short)
    given = (None if system.path else name for name, system in systems.items())
    return _numbered([own or name for own, name in zip(given, names, strict=True)])


def _base(system: Scored, models: set[str]) -> str:
    """A file drops its suffix, unless that is what tells it from a model."""
    path = PurePath(system.path)
    if system.ran or not system.path:
        return path.name
    if path.name in models:
        return f"{path.name} (file)"
    return path.name if path.stem in models else path.stem


def _traits(system: Scored) -> list[str]:
    """What may tell it from a namesake: its folders, and its suffix or its settings."""
    path = PurePath(system.path)
    folders = [part for part in path.parent.parts if part != path.anchor]
    if not system.ran:
        return [*folders, path.suffix] if path.suffix else folders
    settings = (part for part in system.signature.split("|") if not part.startswith("model:"))
    return [*folders, *(setting.replace(":", " ") for setting in settings)]


def _shortened(names: Sequence[str]) -> list[str]:
    """Long names lose the words that they all begin with and end with."""
    long = {name: re.split(r"(?=[-_. ])", name) for name in names if len(name) > _LONGEST}
    if len(long) < 2:
        return list(map(_cut, names))
    start = len(commonprefix(list(long.values())))
    end = len(commonprefix([words[start:][::-1] for words in long.values()]))
    rest = {name: "".join(words[start : len(words) - end]) for name, words in long.items()}
    return [_cut(rest.get(name, "").lstrip("-_. ") or name) for name in names]


def _cut(text: str) -> str:
    return cut(text, _LONGEST)


def _numbered(names: Sequence[str]) -> list[str]:
    counts, found = Counter(names), list[str]()
    for name in names:
        distinct, number = name, 1
        while distinct in found or (distinct != name and distinct in counts):
            number += 1
            distinct = f"{name} ({number})"
        found.append(distinct)
    return found

"""Which files of two folders are versions of each other."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from aligncombo.core.errors import warn

_LEAST_KEPT = 0.5


class Names(NamedTuple):
    """A file's path within each folder, or None for the folder that lacks it."""

    old: str | None
    new: str | None

    @property
    def first(self) -> str:
        return self.old or self.new or ""


def files_in(folder: Path) -> dict[str, Path]:
    """By their names within the folder, without hidden files and Word's lock files."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): folder / name
        for name in names
        if not any(part.startswith((".", "~$")) for part in name.parts)
    }


def partners(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """The new name for each old one. Failing the same name, the suffix may differ."""
    matched = {name: name for name in ours if name in theirs}
    our_rest, their_rest = (_by_stem(set(side) - matched.keys()) for side in (ours, theirs))
    return matched | {name: their_rest[k] for k, name in our_rest.items() if k in their_rest}


def renamed(
    ours: Mapping[str, set[Hashable]], theirs: Mapping[str, set[Hashable]]
) -> dict[str, str]:
    """From each lone file's pieces of content: those that share most of them, as in git."""
    holders = defaultdict[Hashable, list[str]](list)
    for name, pieces in theirs.items():
        for piece in pieces:
            holders[piece].append(name)
    ranked = [
        (-2 * count / (len(pieces) + len(theirs[other])), name, other)
        for name, pieces in ours.items()
        for other, count in Counter(chain(*(holders[piece] for piece in pieces))).items()
    ]
    found: dict[str, str] = {}
    for score, name, other in sorted(ranked):
        if -score >= _LEAST_KEPT and name not in found and other not in found.values():
            found[name] = other
    return found


def every_file(
    old: Path, new: Path, ours: Collection[str], theirs: Collection[str], matched: dict[str, str]
) -> list[Names]:
    """With a warning for each that has no partner."""
    found = [Names(name, matched.get(name)) for name in ours]
    found += [Names(None, name) for name in set(theirs) - set(matched.values())]
    found.sort(key=lambda names: names.first)
    for names in found:
        if not all(names):
            here, there = (old, new) if names.old else (new, old)
            warn(f"{here / names.first} has no partner in {there}")
    return found


def _by_stem(names: set[str]) -> dict[Path, str]:
    stems = {name: Path(name).with_suffix("") for name in names}
    counts = Counter(stems.values())
    return {stem: name for name, stem in stems.items() if counts[stem] == 1}

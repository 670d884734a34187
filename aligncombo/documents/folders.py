"""Which files of two folders are versions of each other."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from aligncombo.core.errors import AligncomboError, warn


class Versions(NamedTuple):
    """`name` is the old file's, if there is one."""

    name: str
    old: Path | None
    new: Path | None


def files_in(folder: Path) -> dict[str, Path]:
    """By their names within the folder, without hidden files and Word's lock files."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name.as_posix(): folder / name
        for name in names
        if not any(part.startswith((".", "~$")) for part in name.parts)
    }


def partners(old: Path, new: Path) -> list[Versions]:
    """Every file of both folders. Failing the same name, the suffix may differ."""
    ours, theirs = files_in(old), files_in(new)
    matched = {name: name for name in ours if name in theirs}
    our_rest, their_rest = (_by_stem(side.keys() - matched.keys()) for side in (ours, theirs))
    matched |= {name: their_rest[stem] for stem, name in our_rest.items() if stem in their_rest}
    if not matched:
        raise AligncomboError(
            f"no file in {old} has the name of one in {new}; give the versions the same name"
        )
    found = [Versions(name, ours[name], theirs[matched[name]]) for name in matched]
    for name in sorted(ours.keys() - matched.keys()):
        warn(f"{ours[name]} has no partner in {new}")
        found.append(Versions(name, ours[name], None))
    for name in sorted(theirs.keys() - matched.values()):
        warn(f"{theirs[name]} has no partner in {old}")
        found.append(Versions(name, None, theirs[name]))
    return sorted(found, key=lambda versions: versions.name)


def _by_stem(names: set[str]) -> dict[Path, str]:
    stems = {name: Path(name).with_suffix("") for name in names}
    counts = Counter(stems.values())
    return {stem: name for name, stem in stems.items() if counts[stem] == 1}

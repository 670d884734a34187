"""Reads two versions, or each file of two folders, into sentences."""

import hashlib
import os
import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from aligncombo.core.blocks import Block, Prose
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.documents.folders import Names, every_file, files_in, partners, renamed
from aligncombo.documents.splitting import Document, split_document
from aligncombo.formats.documents import from_plain, read_prose
from aligncombo.formats.files import name_of
from aligncombo.language.languages import DEFAULT
from aligncombo.language.sides import sides
from aligncombo.language.telling import announced, language_of, one_language_of
from aligncombo.runtime.batches import Progress
from aligncombo.storage.files import PathLike
from aligncombo.storage.outputs import same_file

Version = PathLike | Iterable[str]
"""A file, a document's text, or its sentences."""

_LONGEST = 100_000
_FILE_NAME = re.compile(r"[\w./\\:~-]*(\.[a-z]{2,8}|/)|-")


class Versions(NamedTuple):
    """`names` is set for a folder's file, and `problem` for one that could not be read."""

    name: str
    old: Document
    new: Document
    names: Names | None = None
    problem: str | None = None


class _Unsplit(NamedTuple):
    name: str
    prose: Prose
    split: str


class Reader:
    def __init__(
        self,
        lang: str | None,
        split: str | None,
        encoding: str | None,
        wording_only: bool = False,
        translations: bool = False,
    ) -> None:
        self._tell = language_of if translations else one_language_of
        self._lang, self._split, self._encoding = lang, split or "sentences", encoding
        self._wording_only = wording_only
        self._announce = cache(announced)
        self._ahead: dict[Path, Prose] = {}

    @staticmethod
    def folders(old: Version, new: Version) -> tuple[Path, Path] | None:
        ours, theirs = _path(old), _path(new)
        found = [path for path in (ours, theirs) if path and path.is_dir()]
        if len(found) == 1:
            raise AligncomboError(f"only {found[0]} is a folder; give two folders or two documents")
        if str(ours) == str(theirs) == "-":
            raise AligncomboError("standard input can be only one of the two documents")
        return (found[0], found[1]) if found else None

    def documents(self, old: Version, new: Version) -> Versions:
        path = _path(old)
        return Versions(name_of(path.name) if path else "", *self._both(old, new))

    def shared_files(
        self, old: Path, new: Path, skip: bool, progress: Progress
    ) -> Iterator[Versions]:
        """The files that both folders have."""
        ours, theirs = files_in(old), files_in(new)
        if not (matched := partners(ours, theirs)):
            raise AligncomboError(
                f"no file in {old} has the name of one in {new}; give the versions the same name"
            )
        files = list(filter(all, every_file(old, new, ours, theirs, matched)))
        for names in progress(files, "Pairing", len(files), "documents"):
            try:
                both = self._both(ours[names.first], theirs[matched[names.first]])
            except AligncomboError as error:
                if not skip:
                    raise AligncomboError(f"{error}; or pass --on-error skip") from None
                warn(f"{error}; skipped")
            else:
                yield Versions(names.first, *both, names)

    def all_files(
        self, old: Path, new: Path, without: Path | None, progress: Progress
    ) -> Iterator[Versions]:
        """A lone file is compared with nothing, and one that cannot be read by its bytes."""
        ours, theirs = (
            {k: path for k, path in files_in(own).items() if not same_file(path, without or "-")}
            for own in (old, new)
        )
        matched = partners(ours, theirs)
        gone, come = ours.keys() - matched.keys(), theirs.keys() - matched.values()
        if gone and come:
            contents = {name: self._content(ours[name]) for name in gone}
            matched |= renamed(contents, {name: self._content(theirs[name]) for name in come})
        files = every_file(old, new, ours, theirs, matched)
        for names in progress(files, "Pairing", len(files), "documents"):
            paths = ours.get(names.old or ""), theirs.get(names.new or "")
            try:
                yield Versions(names.first, *self._both(*paths), names)
            except AligncomboError as error:
                first, second = (_unread(path, names.first) for path in paths)
                if first.text != second.text:
                    warn(f"{error}; it counts as a change")
                # A page is sent to others, who have no use for the advice or the folders' paths.
                problem = str(error).partition("; ")[0]
                for path in filter(None, paths):
                    problem = re.sub(rf"^{re.escape(str(path))}[:,] ", "", problem)
                yield Versions(names.first, first, second, names, problem)

    def _content(self, path: Path) -> set[Hashable]:
        """Its pairs of words, by which it is known under another name."""
        try:
            self._ahead[path] = prose = self._prose(path)
        except AligncomboError:
            return {_checksum(path)}
        return set(pairwise(["", *prose.text.split()]))

    def _prose(self, path: Path) -> Prose:
        known = self._ahead.pop(path, None)
        return known or read_prose(path, self._encoding, wording_only=self._wording_only)

    def _both(self, old: Version | None, new: Version | None) -> tuple[Document, Document]:
        unsplit = [None if own is None else self._read(own) for own in (old, new)]
        texts = ([own.prose.text] for own in unsplit if own)
        lang, target_lang = sides(self._lang or self._announce(str(self._tell(*texts))))
        first, second = (
            _split(own, code) if own else Document(lang=code)
            for own, code in zip(unsplit, (lang, target_lang or lang), strict=True)
        )
        return first, second

    def _read(self, version: Version) -> _Unsplit:
        if path := _path(version):
            return _Unsplit(name_of(path), self._prose(path), self._split)
        if isinstance(version, str):
            return _Unsplit("the text", from_plain(version), self._split)
        lines = list(version) if isinstance(version, Iterable) else [version]
        if not all(isinstance(line, str) for line in lines):
            raise AligncomboError(f"expected a path, a text or sentences, found {version!r:.100}")
        text = "\n".join(str(line).replace("\n", " ") for line in lines)
        return _Unsplit("the text", Prose(text, []), "lines")


def _path(version: Version) -> Path | None:
    """A string is a path if that exists, or if it looks like one, so that a slip is reported."""
    if isinstance(version, str):
        return Path(version) if os.path.exists(version) or _FILE_NAME.fullmatch(version) else None
    return Path(version) if isinstance(version, os.PathLike) else None


def _split(version: _Unsplit, lang: str) -> Document:
    name, prose, split = version
    document = split_document(prose, split, lang)
    if not prose.text.strip():
        warn(f"{name} has no text")
    for sentence in document.sentences:
        if len(sentence.text) > _LONGEST:
            line = prose.text.count("\n", 0, sentence.chars[0]) + 1
            raise AligncomboError(
                f"{name}, line {line}: a sentence is past the limit of {_LONGEST:,} characters; "
                "break it into paragraphs"
            )
    return document


def _unread(path: Path | None, name: str) -> Document:
    """A whole file as one unread part."""
    if path is None:
        return Document()
    checksum = _checksum(path)
    text = f"[file {name} {checksum}]"
    block = Block("unread", (0, len(text)), name=f"file {name}", checksum=checksum)
    return split_document(Prose(text, [block]), "sentences", DEFAULT)


def _checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError as error:
        raise AligncomboError(f"{path}: cannot be read: {error.strerror}") from None

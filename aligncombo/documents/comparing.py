"""Two versions of a document, or of each document in a folder, sentence against sentence."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import PRESETS
from aligncombo.alignment.sentence_matching.matching import THRESHOLD, Match, match_sentences
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.documents.encoding import encoded
from aligncombo.documents.folders import partners
from aligncombo.documents.pairs import Pair
from aligncombo.documents.respelling import LOOSELY, respeller
from aligncombo.documents.splitting import SPLITS, Document, split_document
from aligncombo.formats.documents import Prose, from_plain, read_prose
from aligncombo.formats.files import name_of
from aligncombo.language.languages import language
from aligncombo.language.sides import refuse_translations
from aligncombo.language.telling import announced, one_language_of
from aligncombo.runtime.batches import Progress, silently, skips
from aligncombo.runtime.workers import Workers
from aligncombo.storage.files import PathLike

Version = PathLike | Iterable[str]
"""A file, a document's text, or its sentences."""

_PRESETS = ("best", "fast")
_HERE = Workers()
_LONGEST = 100_000
_FILE_NAME = re.compile(r"[\w./\\:~-]*(\.[a-z]{2,8}|/)|-")


@dataclass(frozen=True)
class Settings:
    """None stands for the default, and for a language that is told from each document."""

    lang: str | None = None
    preset: str = "best"
    split: str | None = None
    encoding: str | None = None
    skip: bool = False
    """Whether a bad file of a folder, or a bad row of a pile, is only reported."""
    threshold: float | None = None
    chosen: Chosen = field(default_factory=Chosen)

    def pipeline(self, lang: str) -> Pipeline:
        return self.chosen.load(lang, self.preset)


def checked_settings(
    lang: str | None,
    preset: str | None,
    split: str | None,
    encoding: str | None,
    on_error: str,
    threshold: float | None = None,
    chosen: Chosen | None = None,
) -> Settings:
    """From the options of `pair` or `diff`. A model brings its language and any encoder."""
    chosen = chosen or Chosen()
    if chosen.model is not None:
        if preset:
            raise AligncomboError("give --preset or --model, not both")
        pipeline = chosen.load(lang and language(lang).code)
        if pipeline.target_lang:
            refuse_translations("pairing", f"{pipeline.lang},{pipeline.target_lang}")
        is_encoded = any("vectors" in aligner.offers for aligner in pipeline._model.aligners)
        lang = lang if chosen.model in PRESETS else pipeline.lang
        preset = "best" if is_encoded else "fast"
    lang, preset = lang and language(lang).code, (preset or "best").lower()
    if preset not in _PRESETS:
        raise unknown("preset for pairing", preset, _PRESETS)
    if split not in (None, *SPLITS):
        raise unknown("way to split", split, SPLITS)
    if threshold is not None and not 0 <= threshold <= 1:
        raise AligncomboError(f"the threshold must be from 0 to 1, not {threshold}")
    return Settings(lang, preset, split, encoding, skips(on_error), threshold, chosen)


@dataclass(frozen=True)
class Comparison:
    """`matches` are in the old version's order."""

    old: Document
    new: Document
    matches: Sequence[Match]

    @property
    def removed(self) -> list[int]:
        """The old sentences with no partner."""
        return _unmatched(self.old, (match.source for match in self.matches))

    @property
    def added(self) -> list[int]:
        """The new sentences with no partner."""
        return _unmatched(self.new, (match.target for match in self.matches))


def _unmatched(document: Document, runs: Iterable[range]) -> list[int]:
    taken = {place for run in runs for place in run}
    return [place for place in _filled(document) if place not in taken]


def _filled(document: Document) -> list[int]:
    return [place for place, sentence in enumerate(document.sentences) if sentence.text]


def pair_documents(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers = _HERE,
    progress: Progress = silently,
) -> Iterator[Pair]:
    ids = map(str, count(1))
    for name, both in compare_versions(old, new, settings, workers, progress):
        if not both.matches:
            warn(f"{name or 'the texts'}: no sentence has a partner in the other version")
        for source, target, score, _ in both.matches:
            texts = both.old.passage(source), both.new.passage(target)
            chars = both.old.chars(source), both.new.chars(target)
            yield Pair(next(ids), *texts, score, tuple(source), tuple(target), name, *chars)


def compare_versions(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers = _HERE,
    progress: Progress = silently,
    with_lone_files: bool = False,
) -> Iterator[tuple[str, Comparison]]:
    """Each document's name and comparison. A file with no partner is compared with nothing."""
    ours, theirs = _path(old), _path(new)
    folders = [path for path in (ours, theirs) if path and path.is_dir()]
    if len(folders) == 1:
        raise AligncomboError(f"only {folders[0]} is a folder; give two folders or two documents")
    if str(ours) == str(theirs) == "-":
        raise AligncomboError("standard input can be only one of the two documents")
    announce = cache(announced)

    def read(*versions: Version | None) -> list[Document]:
        unsplit = [None if own is None else _read(own, settings) for own in versions]
        texts = ([own.prose.text] for own in unsplit if own)
        lang = settings.lang or announce(one_language_of(*texts))
        return [_split(own, lang) if own else Document("", (), lang) for own in unsplit]

    if not folders:
        first, second = read(old, new)
        name = name_of(ours.name) if ours else ""
        yield name, _compare(first, second, settings, workers, progress)
        return
    files = [own for own in partners(*folders) if with_lone_files or (own.old and own.new)]

    def readable() -> Iterator[tuple[str, list[Document]]]:
        for name, first, second in progress(files, "Pairing", len(files), "documents"):
            try:
                yield name, read(first, second)
            except AligncomboError as error:
                if not settings.skip:
                    raise AligncomboError(f"{error}; or pass --on-error skip") from None
                warn(f"{error}; skipped")

    yield from workers.map(partial(_compare_named, settings), readable())


def _path(version: Version) -> Path | None:
    """A string is a path if that exists, or if it looks like one, so that a slip is reported."""
    if isinstance(version, str):
        return Path(version) if os.path.exists(version) or _FILE_NAME.fullmatch(version) else None
    return Path(version) if isinstance(version, os.PathLike) else None


class _Unsplit(NamedTuple):
    name: str
    prose: Prose
    split: str


def _read(version: Version, settings: Settings) -> _Unsplit:
    path, split = _path(version), settings.split or "sentences"
    if path:
        prose = read_prose(path, settings.encoding)
    elif isinstance(version, str):
        prose = from_plain(version)
    else:
        lines = list(version) if isinstance(version, Iterable) else [version]
        if not all(isinstance(line, str) for line in lines):
            raise AligncomboError(f"expected a path, a text or sentences, found {version!r:.100}")
        prose, split = Prose("\n".join(str(line).replace("\n", " ") for line in lines), []), "lines"
    return _Unsplit(name_of(path) if path else "the text", prose, split)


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


def _compare_named(settings: Settings, item: tuple[str, list[Document]]) -> tuple[str, Comparison]:
    name, (old, new) = item
    return name, _compare(old, new, settings, _HERE, silently)


def _compare(
    old: Document, new: Document, settings: Settings, workers: Workers, progress: Progress
) -> Comparison:
    encode = partial(encoded, lang=old.lang, workers=workers, progress=progress)
    rows, columns = _filled(old), _filled(new)
    ours = [old.sentences[place].text for place in rows]
    theirs = [new.sentences[place].text for place in columns]
    encoder = None if settings.preset == "fast" else encode

    def loose_pairs() -> Iterator[tuple[str, str]]:
        for a, b, _, _ in match_sentences(ours, theirs, encoder, LOOSELY):
            yield " ".join(ours[a.start : a.stop]), " ".join(theirs[b.start : b.stop])

    if settings.chosen:
        respell = respeller(settings.pipeline(old.lang), loose_pairs)
        ours, theirs = respell(ours), respell(theirs)
    threshold = THRESHOLD if settings.threshold is None else settings.threshold
    found = match_sentences(ours, theirs, encoder, threshold)
    matches = [
        match._replace(source=_among(rows, match.source), target=_among(columns, match.target))
        for match in found
    ]
    return Comparison(old, new, matches)


def _among(places: list[int], run: range) -> range:
    return range(places[run[0]], places[run[-1]] + 1)

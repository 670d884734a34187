"""A user's list of terms that mean the same, as an aligner."""

import json
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Candidate, Span
from aligncombo.formats.frames import frame_rows, is_frame
from aligncombo.language.languages import language
from aligncombo.language.sides import Sides
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.phrases import Phrases
from aligncombo.plugin.base import Aligner
from aligncombo.storage.files import PathLike

MAX_ENTRIES = 200_000
Entry = tuple[str, str]
GlossarySource = PathLike | Mapping[str, str] | Iterable[PathLike | Entry]
"""A file, a dict, a frame of two columns, or a list of files or of (term, term)."""
Term = tuple[str, ...]
"""A term's stems."""


class _Found(NamedTuple):
    span: Span
    term: Term


class Glossary(Aligner):
    """Entries hold in both directions, in any letter case, and through the words' stems."""

    name = "glossary"
    is_extended = False
    """Whether it has more entries than the model's folder held."""

    def __init__(self, entries: Iterable[Entry], sides: Sides) -> None:
        self.entries = list(entries)
        self._langs = sides.lang, sides.target_lang or sides.lang

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(json.dumps(self.entries).encode()):08x}"

    def save(self, folder: Path) -> None:
        (folder / "entries.json").write_text(json.dumps(self.entries), "utf-8")

    def load(self, folder: Path, state_version: int) -> None:
        stored = json.loads((folder / "entries.json").read_text("utf-8"))
        self.entries = list(dict.fromkeys([*map(tuple, stored), *self.entries]))
        self.is_extended = len(self.entries) > len(stored)

    def prepare(self) -> None:
        self._phrases = {lang: Phrases[Term]() for lang in self._langs}
        self._partners = defaultdict[Term, set[Term]](set)
        self._headwords: dict[Term, str] = {}
        texts = dict.fromkeys(text for entry in self.entries for text in entry)
        terms = {text: self._add_term(text) for text in texts}
        for first, second in self.entries:
            a, b = terms[first], terms[second]
            self._partners[a].add(b)
            self._partners[b].add(a)
            headword = self._headwords.get(a) or self._headwords.get(b) or first
            self._headwords.setdefault(a, headword)
            self._headwords.setdefault(b, headword)

    def _add_term(self, text: str) -> Term:
        """A text may come tokenised in another way than ours, so a term has several shapes."""
        term = _stems(_sentence(text, self._langs[0]), self._langs[0])
        for lang, phrases in self._phrases.items():
            shapes: set[str | tuple[str, ...]] = {text, tuple(text.split())}
            shapes |= {text.replace("-", " "), text.replace("-", " - ")}
            for stems in {_stems(_sentence(shape, lang), lang) for shape in shapes}:
                phrases.add(stems, term)
        return term

    def has(self, source: str, target: str) -> bool:
        """Whether the two phrases, each as a whole, are an entry."""
        ours, theirs = map(self._whole_terms, (source, target), self._langs)
        return any(self._partners[term] & theirs for term in ours)

    def _whole_terms(self, text: str, lang: str) -> set[Term]:
        sentence = _sentence(text, lang)
        return {term for span, term in self._find(sentence, lang) if span == (0, len(sentence))}

    def respelled(self, text: str) -> str:
        """The text with one wording for all the terms of an entry."""
        sentence = _sentence(text, self._langs[0])
        found = self._find(sentence, self._langs[0])
        pieces, done = [], 0
        for (start, end), term in sorted(found, key=lambda f: (f.span.start, -f.span.end)):
            first, last = sentence.offsets[start][0], sentence.offsets[end - 1][1]
            if first >= done:
                pieces += [text[done:first], self._headwords[term]]
                done = last
        return "".join([*pieces, text[done:]])

    def _find(self, sentence: Sentence, lang: str) -> list[_Found]:
        stem = stemmer(lang)  # it leaves the plural on a word without vowels, such as CTs
        singulars = [stem(word.removesuffix("s")) for word in sentence.words]
        found = self._phrases[lang].find(_stems(sentence, lang), singulars)
        return sorted({_Found(span, term) for span, term in found})

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        """Each copy of a repeated term is proposed with each of its partner's; place decides."""
        ours, theirs = map(self._find, (pair.source, pair.target), self._langs)
        ours, theirs = self._longest(ours, theirs), self._longest(theirs, ours)
        surplus = Counter(term for _, term in ours)
        surplus.subtract(term for _, term in theirs)
        is_translation = self._langs[0] != self._langs[1]
        for source, a in ours:
            for target, b in theirs:
                # A term that the other side has as often was kept, and not reworded.
                is_reworded = surplus[a] > 0 > surplus[b] or a == b or is_translation
                if is_reworded and b in self._partners[a]:
                    yield Candidate(source, target)

    def _longest(self, found: list[_Found], others: list[_Found]) -> list[_Found]:
        """The terms that the other side has, in any wording, but for those inside a longer one."""
        there = {term for _, term in others}
        matched = [f for f in found if f.term in there or self._partners[f.term] & there]
        spans = {span for span, _ in matched}
        return [f for f in matched if not any(_is_within(f.span, span) for span in spans)]


def _is_within(span: Span, outer: Span) -> bool:
    return span != outer and outer.start <= span.start and span.end <= outer.end


def _sentence(text: str | tuple[str, ...], lang: str) -> Sentence:
    return tokenize(text, language(lang))


def _stems(sentence: Sentence, lang: str) -> Term:
    return tuple(map(stemmer(lang), sentence.words))


def read_glossary(given: GlossarySource) -> list[Entry]:
    items: Iterable[object]
    if isinstance(given, str | os.PathLike):
        items = [given]
    elif is_frame(given):
        items = (tuple(row.values()) for row in frame_rows(given))
    else:
        items = given.items() if isinstance(given, Mapping) else given
    entries = list(islice((entry for item in items for entry in _entries(item)), MAX_ENTRIES + 1))
    if len(entries) > MAX_ENTRIES:
        raise AligncomboError(
            f"a glossary holds up to {MAX_ENTRIES:,} entries; filter it with `aligncombo convert`, "
            "or give a large table with --set pivot.table=FILE"
        )
    return list(dict.fromkeys(entries))


def _entries(item: object) -> Iterator[Entry]:
    if isinstance(item, str | os.PathLike):
        from aligncombo.formats.tables.reading import read_table

        is_empty = True
        for entry in read_table(item):
            is_empty = False
            yield entry.source, entry.target
        if is_empty:
            raise AligncomboError(f"{item}: the glossary has no entries; put two terms in each row")
        return
    match item:
        case [str(source), str(target)] if source.strip() and target.strip():
            yield source, target
        case _:
            raise AligncomboError(f"an entry of a glossary is two terms, not {item!r:.100}")

"""The shipped terms of many trades: which name the same thing there, and which only look alike.

In the files, `# name` starts a trade, `=` a group of synonyms, `!` a group in which no two are
synonyms, and `> class:` the members of a class.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.spans import Span
from aligncombo.language.languages import language
from aligncombo.language.stems import roots, stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.lexicons import DATA, lexicon
from aligncombo.lexicon.phrase_index import related_pairs
from aligncombo.lexicon.phrases import Phrases

SAME, RIVALS, CLASS = "=", "!", ">"


class Line(NamedTuple):
    """A term is its words, split by spaces and without hyphens. A class stands first."""

    trade: int
    sign: str
    terms: tuple[str, ...]


class Mention(NamedTuple):
    """`form` is empty for a term as it is listed, and otherwise such as `plural`."""

    span: Span
    term: str
    form: str


class Trades:
    def __init__(self, text: str, lang: str) -> None:
        self._language, self._stem = language(lang), stemmer(lang)
        self.names: list[str] = []
        self.lines = defaultdict[str, list[Line]](list)
        self._phrases = Phrases[str]()
        for row in text.splitlines():
            if row.startswith("#"):
                self.names.append(row[1:].strip())
            elif row:
                terms = map(self._term, row[1:].replace(":", ",", 1).split(","))
                line = Line(len(self.names) - 1, row[0], tuple(dict.fromkeys(terms)))
                for term in line.terms:
                    self.lines[term].append(line)
        self.lines.default_factory = None
        self._by_stem = defaultdict[str, set[str]](set)
        for term in self.lines:
            for words in {tuple(term.split(" ")), (term.replace(" ", "-"),)}:
                self._phrases.add(words, term)
                for word in words:
                    self._by_stem[self._stem(word)].add(word)
        self._irregular = defaultdict[str, set[str]](set)
        for first, second in related_pairs(lexicon("inflections", lang)) if text else ():
            self._irregular[first].add(second)
            self._irregular[second].add(first)
        self._base = lru_cache(maxsize=1 << 16)(self._base_of)
        self.partners = cache(self._partners)

    def _term(self, text: str) -> str:
        text = text.strip().replace("-", " ")
        is_plain = text.replace(" ", "").isalpha()
        return text if is_plain else " ".join(tokenize(text, self._language).words)

    def _base_of(self, word: str) -> tuple[str, str]:
        """The listed word of which this is a form, and which form; or else the word itself."""
        stem, form = self._stem(word), self._language.form_of(word)
        own, kin = roots(word, self._language), self._by_stem.get(stem, ())
        shorter = [w for w in kin if len(w) < len(word) and own & roots(w, self._language)]
        if shorter and form:
            return self._commonest(shorter), form
        # The list of irregular forms has no direction, so the more often listed word is the base.
        stems = self._irregular.get(stem, ())
        base = self._commonest(w for other in stems for w in self._by_stem.get(other, ()))
        return (base, form or "past") if self._count(base) > self._count(word) else (word, "")

    def _count(self, term: str) -> int:
        return len(self.lines.get(term, ()))

    def _commonest(self, words: Iterable[str]) -> str:
        return max(sorted(words), key=self._count, default="")

    def mentions(self, words: Sequence[str]) -> list[Mention]:
        """Every listed term, also one that stands inside another."""
        if not (words and self.lines):
            return []
        bases, forms = zip(*map(self._base, words), strict=True)
        found = []
        for span, term in self._phrases.find(words, bases):
            listed = term.split(" ")
            changed = (forms[k] for k in range(*span) if words[k] not in listed)
            found.append(Mention(span, term, next(changed, "")))
        return found

    def forms(self, words: Iterable[str]) -> set[str]:
        small = self._language.function_words
        return {self._base(word)[1] for word in words if word not in small} - {""}

    def terms_of(self, phrase: str) -> set[str]:
        """The terms of which the whole phrase is a form."""
        words = phrase.replace("-", " ").split(" ")
        return {own.term for own in self.mentions(words) if own.span == (0, len(words))}

    def _partners(self, term: str) -> frozenset[str]:
        groups = (line.terms for line in self.lines[term] if line.sign == SAME)
        return frozenset().union(*groups) - {term}

    def exchanges(self, first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[Span, Span]]:
        """Synonyms in one form, each of which stands in only one of the two texts."""
        ours, theirs = self.mentions(first), self.mentions(second)
        shared = {own.term for own in ours} & {own.term for own in theirs}
        sides = (
            [own for own in outermost(side) if own.term not in shared] for side in (ours, theirs)
        )
        for a, b in product(*sides):
            if a.form == b.form and b.term in self.partners(a.term):
                yield a.span, b.span

    def fits(self, sentences: Iterable[Sequence[str]]) -> Floats:
        """For each trade, how far the text uses its terms. The best has 1."""
        counts = Counter(own.term for words in sentences for own in self.mentions(words))
        used, whole = np.zeros((2, len(self.names)))
        for term, lines in self.lines.items():
            trades = list({line.trade for line in lines})
            used[trades] += np.log1p(counts[term]) / len(trades)
            whole[trades] += 1 / len(trades)
        shares = used / whole.clip(1)
        return np.asarray(shares / shares.max(initial=1e-9))


def outermost(mentions: Sequence[Mention]) -> list[Mention]:
    """`cash` is no term of its own in `cash machine`."""
    spans = {own.span for own in mentions}
    return [
        own
        for own in mentions
        if not any(
            start <= own.span.start and own.span.end <= end for start, end in spans - {own.span}
        )
    ]


@cache
def trades(lang: str) -> Trades:
    """It is empty for a language that has no files."""
    files = sorted((DATA / "terms").glob(f"*.{lang}.model-written.txt"))
    return Trades("".join(file.read_text("utf-8") for file in files), lang)

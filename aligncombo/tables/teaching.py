"""Chooses, among raw texts, the pairs that teach a table most.

Near copies teach no synonyms. So for each word of a text, we ask how its nearest neighbour does
without that word. Two listed synonyms get the nearest texts that hold them, and a sentence that
defines an abbreviation is paired with itself.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from aligncombo.core.arrays import Floats, Floats32, Ints
from aligncombo.core.errors import AligncomboError, warn
from aligncombo.core.records import Record, as_line
from aligncombo.core.rows import Row
from aligncombo.documents.encoding import encoded
from aligncombo.language.abbreviations import definitions
from aligncombo.language.languages import language
from aligncombo.language.splitting import sentence_spans
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.trades import outermost, trades
from aligncombo.piles.neighbours import nearest
from aligncombo.runtime.batches import Progress, silently
from aligncombo.runtime.workers import Workers

MAX_PAIRS = 15_000
"""Also the most texts that are compared. Definitions are sought in all of them."""
_SHORT_TEXT = 200
"""A text with more characters is cut into sentences."""
_LONGEST_SENTENCE = 1000
_NEIGHBOURS = 40
_LEAST_COSINE = {True: 0.58, False: 0.4}
"""With the encoder, and by letters."""
_LEEWAY, _LABEL_LEEWAY = 0.1, 0.3
"""Texts with listed synonyms may be less near by so much; and by more, if they share a label."""
_TEXTS_A_TERM = 500
_PARTNERS = 2
"""For one word of one text. More would be the same evidence again."""
_PAIRS_A_WORD = 150
_SIGHTINGS = 3
"""Of one definition."""
_SPELLING_WIDTH = 1024


class _Text(NamedTuple):
    text: str
    label: str
    origin: str


class _Lesson(NamedTuple):
    """A pair in which one text does without a word of the other. The best sort first."""

    choice: int
    distance: float
    pair: tuple[int, int]


@dataclass
class Taught:
    """`texts` counts the distinct texts and sentences, and `left_out` those that had no chance."""

    pairs: list[Record] = field(default_factory=list)
    compared: list[str] = field(default_factory=list)
    texts: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def describe(self) -> str:
        lines = [f"Chose {len(self.pairs):,} pairs to align from {self.texts:,} distinct texts."]
        lines += [f"{count:>10,}  {why}" for why, count in self.left_out.items() if count]
        return "\n".join(lines)


@dataclass(frozen=True)
class Teacher:
    """Without the encoder, texts are near by their letters."""

    lang: str
    use_encoder: bool
    workers: Workers
    max_pairs: int = MAX_PAIRS
    skip: bool = False
    progress: Progress = silently

    def choose(self, records: Iterable[Record]) -> Taught:
        """Only texts with the same label are paired. No pair has a group, so each is evidence."""
        taught = Taught()
        texts = self._distinct(records, taught.left_out)
        sample = _sample(texts, self.max_pairs)
        taught.texts, taught.compared = len(texts), [own.text for own in sample]
        beyond = f"texts were not compared, past --max-pairs {self.max_pairs}"
        taught.left_out[beyond] = len(texts) - len(sample)
        pairs = [(own, own) for own in self._defining(texts)]
        pairs += [(sample[a], sample[b]) for a, b in _clustered(self._varying(sample), len(sample))]
        if not pairs:
            alike = "with one label " if any(own.label for own in texts) else ""
            raise AligncomboError(
                f"nothing to learn from {len(texts):,} raw texts: none defines an abbreviation, "
                f"and no two {alike}say a like thing in other words; give more text or, if each "
                "line is meant as a pair, write it as 'She gave up. ||| She quit.'"
            )
        for number, (first, second) in enumerate(pairs, 1):
            taught.pairs.append(Record(str(number), first.text, second.text, Row(first.origin)))
        return taught

    def _distinct(self, records: Iterable[Record], left_out: Counter[str]) -> list[_Text]:
        """The most repeated first, and otherwise in an order that the rows' order cannot change."""
        found: dict[tuple[str, str], _Text] = {}
        repeats: Counter[tuple[str, str]] = Counter()
        for record in filter(self._is_good, records):
            for text in self._sentences(" ".join(as_line(record.source).split())):
                if len(text) > _LONGEST_SENTENCE:
                    left_out[
                        f"sentences of over {_LONGEST_SENTENCE:,} characters were left out"
                    ] += 1
                elif bare := text.lower().rstrip(" .?!"):
                    own = _Text(text, record.label or "", record.row.origin)
                    key = own.label, bare
                    found[key] = min(own, found.get(key, own))
                    repeats[key] += 1
        order = sorted(found, key=lambda key: (-repeats[key], zlib.crc32(repr(key).encode()), key))
        return [found[key] for key in order]

    def _is_good(self, record: Record) -> bool:
        if record.row.problem and not self.skip:
            raise AligncomboError(f"{record.place}: {record.row.problem}; or pass --on-error skip")
        if record.row.problem:
            warn(f"{record.place}: {record.row.problem}; skipped")
        return not record.row.problem

    def _sentences(self, text: str) -> list[str]:
        if len(text) <= _SHORT_TEXT:
            return [text]
        spans = sentence_spans(text, self.lang, (0, len(text)))
        return [text[start:end].strip() for start, end in spans]

    def _defining(self, texts: Sequence[_Text]) -> Iterator[_Text]:
        seen: Counter[object] = Counter()
        for own in (own for own in texts if "(" in own.text):
            sentence = tokenize(own.text, language(self.lang))
            defined = {
                (sentence.words[slice(*short)], sentence.words[slice(*long)])
                for short, long in definitions(sentence, self.lang)
            }
            if any(seen[definition] < _SIGHTINGS for definition in defined):
                seen.update(defined)
                yield own

    def _varying(self, texts: Sequence[_Text]) -> list[tuple[int, int]]:
        """Every word gets its best pair before any gets its second, so rare terms are heard."""
        if len({own.label for own in texts}) == len(texts):
            return []
        vectors = self._vectors([own.text for own in texts])
        words = [tokenize(own.text, language(self.lang)).words for own in texts]
        stems = list(map(self._stems, words))
        lessons = defaultdict[object, list[_Lesson]](list, self._of_terms(texts, words, vectors))
        for a, neighbours in self._neighbours(texts, vectors):
            differing = [(b, cosine) for b, cosine in neighbours if stems[b] - stems[a]]
            for stem in stems[a]:
                without = ((b, cosine) for b, cosine in differing if stem not in stems[b])
                for choice, (b, cosine) in enumerate(islice(without, _PARTNERS)):
                    lessons[stem].append(_Lesson(choice, 1 - cosine, (min(a, b), max(a, b))))
        turns = zip_longest(*(sorted(own)[:_PAIRS_A_WORD] for own in lessons.values()))
        ordered = (lesson.pair for turn in turns for lesson in sorted(filter(None, turn)))
        return list(dict.fromkeys(ordered))[: self.max_pairs]

    def _of_terms(
        self, texts: Sequence[_Text], words: Sequence[Sequence[str]], vectors: Floats32
    ) -> Iterator[tuple[object, list[_Lesson]]]:
        """For each two listed synonyms, in each form, the nearest texts that have one of them."""
        known, places = trades(self.lang), defaultdict[tuple[str, str], set[int]](set)
        for place, own in enumerate(words):
            for _, term, form in outermost(known.mentions(own)):
                places[term, form].add(place)
        labels = np.unique([own.label for own in texts], return_inverse=True)[1]
        least = _LEAST_COSINE[self.use_encoder] - (_LABEL_LEEWAY if labels.any() else _LEEWAY)
        for (term, form), ours in places.items():
            for other in known.partners(term):
                if term < other and (theirs := places.get((other, form))):
                    a, b = (sorted(own)[:_TEXTS_A_TERM] for own in (ours - theirs, theirs - ours))
                    cosines = (vectors[a].astype(float) @ vectors[b].T).round(4)
                    cosines[labels[a][:, None] != labels[b]] = 0
                    yield (term, other, form), list(_best(cosines, a, b, least))

    def _stems(self, words: Sequence[str]) -> frozenset[str]:
        """Of the words that could be terms."""
        own, stem = language(self.lang), stemmer(self.lang)
        return frozenset(
            stem(word)
            for word in words
            if word not in own.function_words and any(map(str.isalpha, word))
        )

    def _neighbours(
        self, texts: Sequence[_Text], vectors: Floats32
    ) -> Iterator[tuple[int, list[tuple[int, float]]]]:
        """Each text with the near ones of its label and their cosines, the nearest first."""
        labels = defaultdict[str, list[int]](list)
        for place, own in enumerate(texts):
            labels[own.label].append(place)
        least = _LEAST_COSINE[self.use_encoder]
        progress = self.progress if len(labels) == 1 else silently
        for places in map(np.array, labels.values()):
            for a, others in zip(places, places[_nearest(vectors[places], progress)], strict=True):
                cosines = (vectors[others].astype(float) @ vectors[a]).round(4)
                near = dict(zip(others.tolist(), cosines.tolist(), strict=True))
                kept = [(b, cosine) for b, cosine in near.items() if cosine >= least]
                yield int(a), sorted(kept, key=lambda other: (-other[1], other[0]))

    def _vectors(self, texts: Sequence[str]) -> Floats32:
        if self.use_encoder:
            return encoded(texts, self.lang, self.workers, self.progress)
        from sklearn.feature_extraction.text import HashingVectorizer

        hashing = HashingVectorizer(
            analyzer="char_wb", ngram_range=(4, 4), n_features=_SPELLING_WIDTH, dtype=np.float32
        )
        return np.asarray(hashing.transform(texts).toarray())


def _nearest(vectors: Floats32, progress: Progress) -> Ints:
    """A few texts need no index. Each is then among its own neighbours, and teaches nothing."""
    if len(vectors) > _NEIGHBOURS:
        return nearest(vectors, _NEIGHBOURS, progress)
    return np.tile(np.arange(len(vectors)), (len(vectors), 1))


def _best(cosines: Floats, rows: list[int], columns: list[int], least: float) -> Iterator[_Lesson]:
    """The nearest pairs that share no text."""
    for choice in range(_PARTNERS):
        if cosines.max(initial=0) < least:
            return
        i, j = np.unravel_index(cosines.argmax(), cosines.shape)
        a, b = sorted((rows[i], columns[j]))
        yield _Lesson(choice, 1 - cosines[i, j], (a, b))
        cosines[i] = cosines[:, j] = 0


def _clustered(pairs: list[tuple[int, int]], size: int) -> list[tuple[int, int]]:
    """Pairs that share a text come together, since a batch encodes each of its texts once."""
    from scipy.sparse import csgraph, csr_array

    if not pairs:
        return []
    graph = csr_array((np.ones(len(pairs)), tuple(np.array(pairs).T)), (size, size))
    rank = np.argsort(csgraph.reverse_cuthill_mckee(graph)).tolist()
    return sorted(pairs, key=lambda pair: sorted(rank[text] for text in pair))


def _sample(texts: Sequence[_Text], size: int) -> list[_Text]:
    """Each label gives two texts in its turn, so only the large ones are cut."""
    labels = defaultdict[str, list[_Text]](list)
    for own in texts:
        labels[own.label].append(own)
    twos = [
        (start, own[start : start + 2])
        for own in labels.values()
        for start in range(0, min(size, len(own)), 2)
    ]
    twos.sort(key=lambda two: two[0])
    return list(islice(chain.from_iterable(two for _, two in twos), size))

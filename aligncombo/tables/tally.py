"""What counting needs from aligned pairs: phrase pairs, word links and example sentences."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record, sentence_key
from aligncombo.core.spans import Link
from aligncombo.formats.common import format_links
from aligncombo.language.invisible import visible
from aligncombo.language.languages import is_punctuation
from aligncombo.language.tokens import normal_form

MAX_PHRASE = 6


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


class Tally:
    """Each phrase pair is kept once, its two phrases in order; counting adds the other way."""

    def __init__(self, least_score: float) -> None:
        self.phrases: list[tuple[Any, ...]] = []
        self.pairs: list[tuple[Any, ...]] = []
        self.words: Counter[tuple[str, str]] = Counter()
        self.summary: Counter[str] = Counter()
        self._least_score = least_score

    def add(self, number: int, record: Record, rules: Iterable[tuple[str, str]]) -> None:
        self.summary["pairs"] += 1
        alignment = record.alignment or NO_LINKS
        if (alignment.score or 0) < self._least_score:
            self.summary[f"pairs with a score under {self._least_score:g}"] += 1
            return
        tokens = [[visible(t) or t for t in side] for side in (record.source, record.target)]
        a, b = ([normal_form(t).replace(" ", "\u00a0") or "_" for t in side] for side in tokens)
        links = sorted(record.links)
        self._add_words(a, b, links)
        keys = [_digest(sentence_key(side)) for side in tokens]
        group = min(keys) if record.group is None else _digest(record.group)
        before = len(self.phrases)

        def keep(first: str, second: str, inner: Sequence[Link] = (), name: bool = False) -> None:
            ways = format_links(inner), format_links((j, i) for i, j in inner)
            step, place = -1 if first > second else 1, 2 * number + (first > second)
            self.phrases.append(
                (*(first, second)[::step], *ways[::step], *keys[::step], group, name, place)
            )

        for rule in rules:
            keep(*rule)
        for s0, s1, t0, t1 in alignment.boxes or ():
            if max(s1 - s0, t1 - t0) > MAX_PHRASE:
                self.summary[f"phrase pairs of over {MAX_PHRASE} words"] += 1
            elif all(map(is_punctuation, a[s0:s1])) or all(map(is_punctuation, b[t0:t1])):
                self.summary["phrase pairs with only punctuation on a side"] += 1
            elif (first := " ".join(a[s0:s1])) != (second := " ".join(b[t0:t1])):
                inner = [(i - s0, j - t0) for i, j in links if s0 <= i < s1 and t0 <= j < t1]
                keep(
                    first,
                    second,
                    inner,
                    _is_name(tokens[0], s0, s1) and _is_name(tokens[1], t0, t1),
                )
        if len(self.phrases) > before:
            self.pairs.append((number, *map(" ".join, tokens)))

    def _add_words(self, a: list[str], b: list[str], links: list[Link]) -> None:
        """Word links for the lexical weights. The empty string is the null word."""
        self.words.update([(a[i], b[j]) for i, j in links])
        for words, linked in ((a, {i for i, _ in links}), (b, {j for _, j in links})):
            self.words.update([(word, "") for k, word in enumerate(words) if k not in linked])


def _is_name(tokens: Sequence[str], start: int, end: int) -> bool:
    """Capitals, other than those of a sentence's start or of a headline."""
    capitals = sum(token[:1].isupper() for token in tokens)
    inside = start > 0 and (tokens[start - 1][-1:].isalnum() or tokens[start - 1] in ",(")
    return (
        tokens[end - 1][:1].isupper()
        and (inside or end - start > 1)
        and 2 * capitals < len(tokens) + 2
    )

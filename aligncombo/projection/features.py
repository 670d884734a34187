"""The places where a source span may have gone, and what speaks for each.

No feature reads a list of words, so the weights hold for any language.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from aligncombo.core.arrays import Floats, Ints
from aligncombo.core.sentences import Sentence
from aligncombo.core.spans import Span
from aligncombo.language.languages import is_punctuation
from aligncombo.learning.features import Column
from aligncombo.projection.evidence import Evidence
from aligncombo.projection.words import HYPHENS

_RIVALS = 30
_CONTEXT = 3
_FAINT = 0.02
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Shapes:
    """How a sentence's words look. Each array has a last cell, which stands beyond either end."""

    def __init__(self, sentence: Sentence) -> None:
        tokens, words = sentence.tokens, sentence.words
        gaps = [sentence.text[a:b] for (_, a), (b, _) in pairwise(sentence.offsets)]
        opens = [True, *(word in ".!?" for word in words[:-1])]
        capitals = [token[:1].isupper() for token in tokens]
        self.size = len(words)
        self.ids = np.array([*map(hash, words), 0])
        self.letters = np.array([*map(len, words), 0])
        self.punctuation = _padded([is_punctuation(word) for word in words])
        self.short = _padded([_shortness(token) for token in tokens])
        self.capital = _padded(capitals)
        self.opens = _padded(opens)
        self.name = self.capital * (1 - self.opens)
        self.digit = _padded([word[:1].isdigit() for word in words])
        self.bracket = _padded([_BRACKETS.get(word, 0) for word in words])
        self.quote = _padded([word == '"' for word in words])
        self.hyphened = _padded([False, *(gap in HYPHENS for gap in gaps)])
        """Whether a hyphen joins the word to the one before."""
        self.glued = _padded([False, *(not gap for gap in gaps)])


def _shortness(token: str) -> float:
    """Articles and prepositions are short in every language that has letter case."""
    is_plain = token.lower() != token.upper() and token[1:] == token[1:].lower()
    return min(1, max(0, 5 - len(token)) / 3) * is_plain


def _padded(values: "Column | list[bool] | list[int] | list[float]") -> Floats:
    return np.append(np.asarray(values, float), 0.0)


def _sums(values: Column, starts: Ints, ends: Ints) -> Floats:
    totals = np.append(0, values.cumsum())
    return np.asarray(totals[ends] - totals[starts])


def _log(probabilities: Column) -> Floats:
    """From 0 for no chance to 1 for a sure thing."""
    return np.asarray(1 + np.log(np.clip(probabilities, 1e-4, 1)) / np.log(1e4))


class Places:
    """The rivals for one span, which run from `starts` to `ends` in the target's words."""

    def __init__(self, evidence: Evidence, source: Shapes, target: Shapes, span: Span) -> None:
        self._evidence, self._source, self._target, self._span = evidence, source, target, span
        self._rows = evidence.grid[span.start : span.end]
        self._ours, self._theirs = self._claims(evidence.grid)
        # Each source word's links as shares, so that one with only faint links has a claim too.
        relative = evidence.grid / (evidence.grid.sum(1, keepdims=True) + _FAINT)
        self._our_share, self._their_share = self._claims(relative)
        self.starts, self.ends = self._rivals()

    def _claims(self, grid: Column) -> tuple[Floats, Floats]:
        """For each target word, its best link to the span, and its best link to another word."""
        others = np.delete(grid, slice(*self._span), axis=0)
        return _padded(grid[slice(*self._span)].max(0)), _padded(others.max(0, initial=0))

    @cached_property
    def _copies(self) -> Ints:
        """Where the span's own words start in the target."""
        wanted, words = self._source.ids[slice(*self._span)], self._target.ids
        firsts = np.flatnonzero(words == wanted[0])
        return np.array(
            [k for k in firsts if np.array_equal(words[k : k + len(wanted)], wanted)], int
        )

    def _rivals(self) -> tuple[Ints, Ints]:
        size, length = self._target.size, self._span.end - self._span.start
        starts, widths = np.indices((size, min(size, 3 * length + 6))).reshape(2, -1)
        ends = starts + widths + 1
        starts, ends = starts[ends <= size], ends[ends <= size]
        # The root gives weak links a hearing.
        gains = (
            np.maximum(self._ours, self._our_share) ** 0.3 * (1 - self._theirs / 2)
            - 0.3 * self._theirs
            - 0.12
        )
        best = np.argsort(-_sums(gains, starts, ends), kind="stable")[:_RIVALS]
        found = set(zip(starts[best].tolist(), ends[best].tolist(), strict=True))
        found |= {(start, start + length) for start in self._copies[:_RIVALS].tolist()}
        # The best one's ends may lie a little further out, among words with no link.
        start, end = int(starts[best[0]]), int(ends[best[0]])
        found |= {(max(0, start - k), end) for k in (1, 2, 3)} | {
            (start, min(size, end + k)) for k in (1, 2, 3)
        }
        found |= {(k, k + 1) for k in np.argsort(-self._ours[:size], kind="stable")[:3].tolist()}
        if length == self._source.size:
            found.add((0, size))
        return tuple(np.array(sorted(found)).T)

    def features(self) -> dict[str, Column]:
        """A row for each rival, and a last one for having no place at all."""
        first, last = self._span.start, self._span.end - 1
        left = self._edge(first, first - 1, self.starts, self.starts - 1)
        right = self._edge(last, last + 1, self.ends - 1, self.ends)
        columns = self._links() | self._looks()
        columns |= {f"left.{name}": column for name, column in left.items()}
        columns |= {f"right.{name}": column for name, column in right.items()}
        placed = {
            name: _padded(np.broadcast_to(own, self.starts.shape)) for name, own in columns.items()
        }
        is_nowhere = np.arange(len(self.starts) + 1) == len(self.starts)
        nowhere = {
            "nowhere": 1.0,
            "nowhere.best_link": _log(self._ours.max()),
            "nowhere.linked_share": self._evidence.links.max(1).mean(),
            "nowhere.free_words": np.log1p(
                ((1 - self._theirs) * (1 - self._target.short))[:-1].sum()
            ),
        }
        return placed | {name: is_nowhere * value for name, value in nowhere.items()}

    def _inside(self, values: Column) -> Floats:
        return _sums(values, self.starts, self.ends)

    def _links(self) -> dict[str, Column]:
        ours, theirs, target = self._ours, self._theirs, self._target
        widths = self.ends - self.starts
        small = np.maximum(target.short, target.punctuation)
        free = 1 - np.maximum(ours, theirs)
        sure, _ = self._claims(self._evidence.links)
        # Rival × source word: its best link within the rival.
        bounds = zip(self.starts, self.ends, strict=True)
        covered = np.array([self._rows[:, start:end].max(1) for start, end in bounds])
        weights = (
            1 - 0.7 * np.maximum(self._source.short, self._source.punctuation)[slice(*self._span)]
        )
        lost = (self._rows.max(1) - covered) * weights
        return {
            "linked": self._inside(ours) / widths,
            "linked_weakly": self._inside(_log(ours)) / widths,
            "linked_elsewhere": np.log1p(self._inside(theirs * (1 - ours) * (1 - small))),
            "small_linked_elsewhere": np.log1p(self._inside(theirs * (1 - ours) * small)),
            "unlinked": np.log1p(self._inside(free * (1 - small))),
            "small_unlinked": np.log1p(self._inside(free * small)),
            "left_out": np.log1p(
                np.abs((ours * (1 - small)).sum() - self._inside(ours * (1 - small)))
            ),
            "chosen_left_out": np.log1p(np.abs(sure.sum() - self._inside(sure))),
            "covered": covered @ weights / weights.sum(),
            "covered_weakly": _log(covered) @ weights / weights.sum(),
            "worst_covered": ((1 - _log(covered)) * weights).max(1),
            "lost": np.log1p(lost.sum(1)),
            "share": self._inside(self._our_share) / widths,
            "share_left_out": np.log1p(
                np.abs(self._our_share.sum() - self._inside(self._our_share))
            ),
            "context": self._context(),
        }

    def _context(self) -> Floats:
        """How far the words round the span are linked round the rival, which tells copies apart."""
        start, end = self._span
        near = [*range(max(0, start - _CONTEXT), start), *range(end, end + _CONTEXT)]
        rows = self._evidence.grid[[k for k in near if k < self._source.size]]
        claims = rows.max(0, initial=0)
        wider = np.maximum(self.starts - _CONTEXT, 0), np.minimum(self.ends + _CONTEXT, len(claims))
        return (_sums(claims, *wider) - self._inside(claims)) / (claims.sum() + 1)

    def _looks(self) -> dict[str, Column]:
        source, target, own = self._source, self._target, slice(*self._span)
        length, widths = self._span.end - self._span.start, self.ends - self.starts
        is_copy = np.isin(self.starts, self._copies) & (widths == length)
        scale = (source.letters.sum() + 5) / (target.letters.sum() + 5)
        ratio = np.log((scale * self._inside(target.letters) + 3) / (source.letters[own].sum() + 3))
        marks = self._inside(target.punctuation) - source.punctuation[own].sum()
        return {
            "copy": is_copy,
            "long_copy": is_copy * np.log(length),
            "longer": ratio.clip(0, 2),
            "shorter": (-ratio).clip(0, 2),
            "more_words": np.log(widths / length * source.size / target.size).clip(-2, 2),
            "one_word": widths == 1,
            "source_words": np.log(min(length, 8)),
            "more_punctuation": marks.clip(0, 2),
            "less_punctuation": (-marks).clip(0, 2),
            "open_bracket": self._inside(target.bracket) != source.bracket[own].sum(),
            "open_quote": self._inside(target.quote) % 2 != source.quote[own].sum() % 2,
            "whole": (length == source.size) & (widths == target.size),
        }

    def _edge(self, own: int, beside: int, inner: Ints, outer: Ints) -> dict[str, Column]:
        """`own` is the span's end word, and `inner` each rival's. The others lie just outside."""
        source, target, ours, theirs = self._source, self._target, self._ours, self._theirs
        grid = self._evidence.grid
        neighbour = _padded(grid[beside] if 0 <= beside < source.size else np.zeros(target.size))
        is_end = (outer < 0) | (outer == target.size)
        cut = target.hyphened[np.maximum(inner, outer)]
        # A link counts for less where its source word has a better one, as an article's noun has.
        seconds = _padded((self._rows * (self._rows < self._rows.max(1, keepdims=True))).max(0))
        unclaimed = (1 - theirs) * (1 - target.punctuation) * (1 - target.short)
        unclaimed[-1] = 0
        second = (2 * outer - inner).clip(-1, target.size)
        # Whether a sentence begins between the two words, or the text ends there.
        at_break = target.opens[np.maximum(inner, outer)].astype(bool) | is_end
        source_at_break = bool(source.opens[max(own, beside)]) or beside == source.size
        return {
            "linked": ours[inner],
            "linked_weakly": _log(ours[inner]),
            "linked_elsewhere": theirs[inner],
            "linked_weakly_elsewhere": _log(theirs[inner]),
            "share": self._our_share[inner],
            "share_elsewhere": self._their_share[inner],
            "outer.share": self._our_share[outer],
            "outer.share_elsewhere": self._their_share[outer],
            "outer.linked_weakly_elsewhere": _log(theirs[outer]),
            "linked_second": seconds[inner],
            "linked_to_end": grid[own, inner],
            "short": target.short[inner],
            "short_unlike_source": target.short[inner] * (1 - source.short[own]),
            "punctuation": target.punctuation[inner] * (1 - source.punctuation[own]),
            "lacks_punctuation": source.punctuation[own] * (1 - target.punctuation[inner]),
            "same_word": target.ids[inner] == source.ids[own],
            "both_capital": target.capital[inner] * source.capital[own],
            "both_names": target.name[inner] * source.name[own],
            "lacks_capital": source.name[own] * (1 - target.capital[inner] - target.digit[inner]),
            "outer.linked": ours[outer],
            "outer.linked_weakly": _log(ours[outer]),
            "outer.linked_elsewhere": theirs[outer],
            "outer.linked_to_neighbour": neighbour[outer],
            "outer.short": target.short[outer],
            "outer.punctuation": target.punctuation[outer] + is_end,
            "outer.name": target.name[outer] * (1 - source.name[beside]),
            "outer.same_word": (target.ids[outer] == source.ids[beside]) & ~is_end,
            "outer.unclaimed": unclaimed[outer],
            "outer.unclaimed_past_short": target.short[outer]
            * (1 - theirs[outer])
            * unclaimed[second],
            "outer.second_linked": _log(ours[second]) * ~is_end,
            "both_at_break": at_break & source_at_break,
            "only_source_at_break": ~at_break & source_at_break,
            "cuts_compound": cut * (1 - self._their_share[outer]),
            "glued_like_source": target.glued[np.maximum(inner, outer)]
            * source.glued[max(own, beside)],
        }

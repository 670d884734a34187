"""Who does what to whom: opposites, converses, passives, exchanged roles and a negation's scope."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from aligncombo.core.sentences import Pair
from aligncombo.language.languages import is_punctuation
from aligncombo.meaning.differences import CLASH, DOUBT, EQUAL, Changes, Finding
from aligncombo.meaning.marks import Mark
from aligncombo.meaning.opposites import opposition
from aligncombo.meaning.rewordings import are_forms
from aligncombo.meaning.vocabulary import Vocabulary

_LONGEST_ROLE = 8
_REACH = 4
_FEW_NEW_WORDS = 6
"""Between wordings that differ by no more, two opposites clash wherever they stand."""
_MOST_NEW_WORDS = 30
"""Between wordings that differ by more, two opposites need have nothing to do with each other."""


class Roles:
    """Sides are 0 and 1. A key is a word's stem, the same for `he` and `him`."""

    def __init__(self, pair: Pair, own: Vocabulary) -> None:
        self._own, self._words = own, (pair.source.words, pair.target.words)
        persons = {word: group[0] for group in own.groups("same_person") for word in group}
        self._keys = [[persons.get(w) or own.stem(w) for w in side] for side in self._words]
        self._counts = [Counter(keys) for keys in self._keys]
        places = {key: j for j, key in enumerate(self._keys[1])}
        self._shared = [
            (i, places[key])
            for i, key in enumerate(self._keys[0])
            if self._counts[0][key] == self._counts[1][key] == 1
            and (self._is_content(0, i) or self._words[0][i] in own.language.pronouns)
        ]

    def _is_content(self, side: int, k: int) -> bool:
        word = self._words[side][k]
        return word not in self._own.language.function_words and not is_punctuation(word)

    def opposites(
        self,
        free: Sequence[set[int]],
        facing: Sequence[tuple[range, range]],
        negations: list[Finding],
    ) -> Iterator[Finding]:
        """Among the `free` tokens. Each of the unmatched `negations` that one undoes is removed."""
        ours, theirs = (
            [k for k in sorted(tokens) if counts[keys[k]] > others[keys[k]]]
            for tokens, keys, counts, others in zip(
                free, self._keys, self._counts, self._counts[::-1], strict=True
            )
        )
        changes, is_copy = Changes(facing), len(ours) + len(theirs) <= _FEW_NEW_WORDS
        is_near = len(ours) + len(theirs) <= _MOST_NEW_WORDS
        for i in ours:
            across = next((b for a, b in facing if i in a), range(0))
            for j in theirs if is_near else [j for j in theirs if j in across][:_MOST_NEW_WORDS]:
                sorts = opposition(self._words[0][i], self._words[1][j], self._own)
                is_placed = is_copy or changes.face(i, j)
                if not (is_placed or "converses" in sorts and self._exchanged_round(i, j)):
                    continue
                if sorts and (found := self._opposed(i, j, sorts, across, negations)):
                    theirs.remove(j)
                    yield found
                    break

    def _opposed(
        self, i: int, j: int, sorts: set[str], across: range, negations: list[Finding]
    ) -> Finding | None:
        if "converses" in sorts and (parties := self._exchanged_round(i, j)):
            if self._is_passive(0, i) == self._is_passive(1, j):
                return Finding("converse", EQUAL, [i, *parties[0]], [j, *parties[1]])
            return Finding("converse", DOUBT, [i], [j])
        if not (self._is_content(0, i) or self._is_content(1, j)):
            # `to` and `from` are opposites only where nothing else has changed round them.
            before, after = (
                self._keys[0][i + step : i + step + 1] == self._keys[1][j + step : j + step + 1]
                for step in (-1, 1)
            )
            is_alone = j in across and len(across) == 1 and (before and after or not i)
            if not is_alone and not self._is_particle(i, j):
                return None
        for negation in negations:
            tokens, k = (negation.source, i) if negation.source else (negation.target, j)
            if min(tokens) < k <= max(tokens) + _REACH:
                negations.remove(negation)
                chance = EQUAL if "complements" in sorts else 0.45
                return Finding("negation", chance, [i, *negation.source], [j, *negation.target])
        return Finding("opposite", CLASH, [i], [j])

    def _is_particle(self, i: int, j: int) -> bool:
        """Whether nothing but the two has been changed, wherever they stand."""
        ours, theirs = self._counts
        return (ours - theirs).total() + (theirs - ours).total() <= 4 and "complements" in (
            opposition(self._words[0][i], self._words[1][j], self._own)
        )

    def _exchanged_round(self, i: int, j: int) -> tuple[list[int], list[int]] | None:
        """The words that went from before the two to after them and back, if some did each."""
        forth = [(a, b) for a, b in self._shared if a < i and b > j]
        back = [(a, b) for a, b in self._shared if a > i and b < j]
        if not (forth and back):
            return None
        return [a for a, _ in forth + back], [b for _, b in forth + back]

    def _agent(self, side: int, k: int) -> int | None:
        """Where `by` stands, if the word is a passive verb that has one."""
        words = self._words[side]
        if self._own.words("passive").isdisjoint(words[max(0, k - 3) : k]):
            return None
        following = range(k + 1, min(len(words), k + 1 + _REACH))
        return next((at for at in following if words[at] in self._own.words("agent")), None)

    def _is_passive(self, side: int, k: int) -> bool:
        return self._agent(side, k) is not None

    def _irregular(self) -> Iterator[tuple[int, int]]:
        """Each passive verb with its active form, where the stems differ: `bit` and `bitten`."""
        ours, theirs = (
            [k for k, key in enumerate(self._keys[side]) if key not in self._counts[1 - side]]
            for side in (0, 1)
        )
        ours, theirs = ours[:_MOST_NEW_WORDS], theirs[:_MOST_NEW_WORDS]
        for side, (verbs, others) in enumerate(((ours, theirs), (theirs, ours))):
            for k in (k for k in verbs if self._is_content(side, k) and self._is_passive(side, k)):
                for i, j in (((k, other), (other, k))[side] for other in others):
                    if are_forms(self._words[0][i], self._words[1][j], self._own.language.code):
                        yield i, j

    def passives(self) -> Iterator[Finding]:
        for i, j in chain(self._shared, self._irregular()):
            agents = self._agent(0, i), self._agent(1, j)
            if agents.count(None) != 1 or not self._is_content(0, i):
                continue
            side, verb = (0, i) if agents[1] is None else (1, j)
            by = agents[side] or 0
            if self._words[side][verb - 1] in self._own.words("determiners"):
                continue
            marked = [[i], [j]]
            marked[side] += [by]
            if parties := self._exchanged_round(i, j):
                yield Finding("voice", EQUAL, marked[0] + parties[0], marked[1] + parties[1])
                return
            has_subject = any(a < i and b < j for a, b in self._shared)
            # In `was paid by cheque`, the active side has the word too.
            agent = self._words[side][by]
            has_agent = agent not in self._words[1 - side] and any(
                by < both[side] <= by + _REACH and 0 < both[1 - side] - (i, j)[1 - side] <= _REACH
                for both in self._shared
            )
            active = self._words[1 - side][: (i, j)[1 - side]]
            is_active = self._own.words("passive").isdisjoint(active[-1:])
            if has_subject and has_agent and is_active:
                yield Finding("roles", CLASH, marked[0], marked[1])
                return

    def exchanges(self) -> Iterator[Finding]:
        """Where the target is the source with two phrases exchanged."""
        a, b = self._keys
        if len(a) != len(b) or self._counts[0] != self._counts[1] or a == b:
            return
        changed = [k for k in range(len(a)) if a[k] != b[k]]
        start, end = changed[0], changed[-1] + 1
        for first in range(1, _LONGEST_ROLE):
            for last in range(1, min(_LONGEST_ROLE, end - start - first)):
                x, y = range(start, start + first), range(end - last, end)
                between = range(x.stop, y.start)
                if b[start:end] == [a[k] for k in (*y, *between, *x)] and self._tells(x, between):
                    moved = [*range(start, start + last), *range(end - first, end)]
                    yield Finding("roles", CLASH, [*x, *y], moved)
                    return

    def _tells(self, first: range, between: range) -> bool:
        """Whether the words between two phrases give them different roles, as `and` does not."""
        words, determiners = self._words[0], self._own.words("determiners")
        middle = [words[k] for k in between if words[k] not in determiners]
        before = [word for word in words[: first.start] if word not in determiners][-1:]
        if middle[-1:] == before:
            middle.pop()
        symmetric = {*self._own.words("symmetric"), *",;"}
        return bool(middle) and not {middle[0], middle[-1]} <= symmetric

    def scopes(self, marks: Sequence[Sequence[Mark]]) -> Iterator[Finding]:
        """Where a negation has gone from one verb to another."""
        ours, theirs = ([m for m in side if m.kind == "negation"] for side in marks)
        if len(ours) != 1 or len(theirs) != 1:
            return
        # With or without its `ne`, a `pas` between the same words has not moved.
        i, j = ours[0].tokens[-1], theirs[0].tokens[-1]
        if i and j and self._keys[0][i - 1 : i + 2] == self._keys[1][j - 1 : j + 2]:
            return
        heads = []
        for side, (mark,) in enumerate((ours, theirs)):
            words = self._words[side]
            following = range(mark.tokens[0] + 1, len(words))
            head = next(
                (k for k in following if self._is_content(side, k) and k not in mark.tokens), None
            )
            if head is None or words[mark.tokens[-1]] not in self._own.words("plain_negations"):
                return
            heads.append(head)
        raising = set(map(self._own.stem, self._own.words("raising")))
        if not raising.isdisjoint(self._keys[side][k] for side, k in enumerate(heads)):
            return
        there, back = dict(self._shared), {j: i for i, j in self._shared}
        i, j = heads
        if i in there and j in back and there[i] != j and (i < back[j]) == (there[i] < j):
            yield Finding("negation", CLASH, ours[0].tokens, theirs[0].tokens)

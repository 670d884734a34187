"""Draws pairs from the model-written groups in `wordings/`, whose README has the format."""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "wordings"
_SLOT = re.compile(r"\{([^{}]*)\}")


class Example(NamedTuple):
    """`innocent` is the target without the words that change the meaning, where that is known."""

    source: str
    target: str
    same: float
    innocent: str | None = None


class Wording:
    """A line: plain text, and slots whose choices keep the meaning or change it."""

    def __init__(self, line: str) -> None:
        parts = _SLOT.split(line)
        self._between, slots = parts[::2], [slot.split("|") for slot in parts[1::2]]
        self.harmless = [[c for c in slot if not c.startswith("!")] for slot in slots]
        self.harmful = [[c[1:] for c in slot if c.startswith("!")] for slot in slots]

    def text(self, choices: Sequence[str]) -> str:
        parts = zip(self._between, [*choices, ""], strict=True)
        return " ".join("".join(text + choice for text, choice in parts).split())

    def drawn(self, rng: random.Random) -> list[str]:
        return [rng.choice(own) for own in self.harmless]

    def varied(self, choices: Sequence[str], count: int, rng: random.Random) -> list[str]:
        """With another harmless choice in up to `count` slots."""
        varied, open_slots = list(choices), [k for k, c in enumerate(self.harmless) if len(c) > 1]
        for k in rng.sample(open_slots, min(count, len(open_slots))):
            varied[k] = rng.choice([c for c in self.harmless[k] if c != choices[k]] or [choices[k]])
        return varied

    def spoilt(self, choices: Sequence[str], rng: random.Random) -> str | None:
        harms = [(k, choice) for k, own in enumerate(self.harmful) for choice in own]
        if not harms:
            return None
        k, choice = rng.choice(harms)
        return self.text([*choices[:k], choice, *choices[k + 1 :]])


class Group(NamedTuple):
    """`turned` are whole sentences that differ in meaning from the first wording."""

    wordings: list[Wording]
    turned: list[Wording]


def is_held_out(text: str) -> bool:
    """A tenth of every source, by its first words, so that versions of one text stay together."""
    return zlib.crc32(" ".join(text.lower().split()[:4]).encode()) % 10 == 0


@cache
def groups(lang: str, held_out: bool) -> list[Group]:
    found = []
    for path in sorted(FOLDER.glob(f"{lang}.*.txt")):
        for block in re.split(r"\n\s*\n", path.read_text("utf-8")):
            lines = [line for line in block.strip().splitlines() if not line.startswith("#")]
            if lines and is_held_out(lines[0]) == held_out:
                wordings = [Wording(line) for line in lines if not line.startswith("! ")]
                turned = [Wording(line[2:]) for line in lines if line.startswith("! ")]
                found.append(Group(wordings, turned))
    return found


def edited(group: Group, rng: random.Random) -> Iterator[Example]:
    """One wording with a few harmless edits; and with a harmful one, alone or among those."""
    wording = rng.choice(group.wordings)
    first = wording.drawn(rng)
    source = wording.text(first)
    yield Example(source, wording.text(wording.varied(first, rng.choice([1, 1, 2, 3]), rng)), 1)
    second = wording.varied(first, rng.choice([0, 0, 1, 2]), rng)
    if spoilt := wording.spoilt(second, rng):
        yield Example(source, spoilt, 0, wording.text(second))


def rewritten(group: Group, rng: random.Random) -> Iterator[Example]:
    """Two wordings; and the same two with one harmful choice."""
    first, second = rng.sample(group.wordings, 2)
    source, choices = first.text(first.drawn(rng)), second.drawn(rng)
    yield Example(source, second.text(choices), 1)
    if spoilt := second.spoilt(choices, rng):
        yield Example(source, spoilt, 0, second.text(choices))


def turned(group: Group, rng: random.Random) -> Iterator[Example]:
    first = group.wordings[0]
    base = first.text([own[0] for own in first.harmless])
    for wording in group.turned:
        target, other = wording.text(wording.drawn(rng)), rng.choice(group.wordings[1:])
        yield Example(base, target, 0, base)
        yield Example(other.text(other.drawn(rng)), target, 0, base)


def summarised(own: Sequence[Group], rng: random.Random) -> Example:
    """One claim against two sentences, which teaches the blame for what a text does not support."""
    start = rng.randrange(len(own) - 2)
    told, beside, untold = rng.sample(own[start : start + 3], 3)
    first, second = rng.sample(told.wordings, 2)
    texts = [wording.text(wording.drawn(rng)) for wording in (first, beside.wordings[0])]
    source, choices = " ".join(rng.sample(texts, 2)), second.drawn(rng)
    claim, kind = second.text(choices), rng.random()
    if kind < 0.15:
        return Example(source, untold.wordings[0].text(untold.wordings[0].drawn(rng)), 0, "")
    return Example(source, kind < 0.6 and second.spoilt(choices, rng) or claim, 0, claim)


def swaps(lang: str, harmful: bool) -> Counter[tuple[str, str]]:
    """How often the training groups exchange each two phrases, and never with the other effect."""
    found = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for wording in (wording for group in groups(lang, False) for wording in group.wordings):
        for (base, *plain), harms in zip(wording.harmless, wording.harmful, strict=True):
            for counts, others in zip(found, (plain, harms), strict=True):
                for other in others:
                    counts.update([(base.strip(), other.strip()), (other.strip(), base.strip())])
    own, opposed = found[harmful], found[not harmful]
    return Counter({both: count for both, count in own.items() if both not in opposed})

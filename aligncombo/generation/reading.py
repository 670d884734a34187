"""A tagged sentence as the units that a language's grammar and shapes read."""

import gzip
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from aligncombo.core.spans import Span
from aligncombo.generation.grammar import Grammar, Unit
from aligncombo.generation.source import Source
from aligncombo.language.languages import is_punctuation
from aligncombo.storage.models import SHIPPED

FOLDER = SHIPPED / "generation-context"


def lines_of(path: Path) -> list[str]:
    """Without comments. An indented line goes on from the one before."""
    lines = re.sub(r"\n +", " ", path.read_text("utf-8")).splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def grammar_of(lang: str) -> Grammar:
    return Grammar(lines_of(FOLDER / f"grammar.{lang}.txt"))


@cache
def verb_forms(lang: str) -> dict[str, dict[str, str]]:
    """Under any form of a verb, all its forms by their names."""
    return dict(json.loads(gzip.decompress((FOLDER / f"verbs.{lang}.json.gz").read_bytes())))


def units_of(source: Source) -> list[Unit]:
    """A piece of code, or a user's term, is one unit. What must stay as it is has no word."""
    inner = {k for a, b in (*source.verbatim, *source.terms) for k in range(a + 1, b)}
    units: list[Unit] = []
    for k, word in enumerate(source.sentence.words):
        label = "VERB.inf" if _is_order(source, k) else source.label(k)
        if k in inner:
            earlier = units.pop()
            label = earlier.label if "VERB" in earlier.label else label
            units.append(Unit("", label, Span(earlier.span.start, k + 1)))
        else:
            units.append(Unit(word if source.may_change(k, False) else "", label, Span(k, k + 1)))
    return grammar_of(source.language.code).expanded(units)


def _is_order(source: Source, k: int) -> bool:
    """The tagger learned from prose, and takes the verb of `book a table` for a noun."""
    word, next_tags = source.sentence.words[k], source.sentence.tags[k + 1 : k + 2]
    is_bare_verb = verb_forms(source.language.code).get(word, {}).get("inf") == word
    small = source.language.function_words
    return k == 0 and is_bare_verb and next_tags == ("DET",) and word not in small


def written_out(words: Sequence[str], lang: str) -> list[Unit]:
    """Untagged words with their contractions in full."""
    units = [Unit(word, "AUX", Span(k, k + 1)) for k, word in enumerate(words)]
    return grammar_of(lang).expanded(units)


def wording(words: Sequence[str], lang: str) -> tuple[str, ...]:
    """Without contractions or punctuation, so that `I'm` is no paraphrase of `I am`."""
    return tuple(unit.word for unit in written_out(words, lang) if not is_punctuation(unit.word))

"""How many idioms `pivot` finds, against WordNet, which it does not use.

An idiom is a lemma of several words that has a one-word synonym, where both are frequent in the
bitext. The settings were chosen on one half of the idioms, and the other half is reported.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

from aligncombo.formats.database import Connection, database, stream
from aligncombo.language.languages import language
from aligncombo.language.tokens import normal_form, tokenize
from aligncombo.lexicon.wordnet import PARTS, WordNet
from aligncombo.tables.bitext import count_bitext
from aligncombo.tables.pivoting import MAX_LENGTH, pivot
from training.corpora import europarl
from training.lexicons import WORDNET

PAIRS = 40_000
FREQUENT = 5
LIKELY = 0.05


@cache
def wordnet() -> Any:
    return WordNet(WORDNET).reader


@cache
def synonyms(phrase: str) -> set[str]:
    own = wordnet().synsets(phrase.replace(" ", "_"))
    names = {name.lower().replace("_", " ") for synset in own for name in synset.lemma_names()}
    return names - {phrase}


def is_synonym(phrase: str, other: str) -> bool:
    return other in synonyms(phrase) and not is_part(phrase, other)


def is_part(phrase: str, other: str) -> bool:
    """As `out` or `carry` is of `carry out`: it says nothing new."""
    return f" {other} " in f" {phrase} " or f" {phrase} " in f" {other} "


def terms(sentences: Iterable[Sequence[str]], held_out: bool) -> tuple[list[str], list[str]]:
    """One half of the idioms, and of the single words, that have a frequent one-word synonym."""
    lemmas = {name.replace("_", " ") for part in PARTS for name in wordnet().all_lemma_names(part)}
    counts: Counter[str] = Counter()
    for tokens in sentences:
        words = list(map(normal_form, tokens))
        for size in range(1, MAX_LENGTH + 1):
            phrases = (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
            counts.update(phrase for phrase in phrases if phrase in lemmas)
    frequent = {phrase for phrase, count in counts.items() if count >= FREQUENT}
    half = [
        phrase
        for phrase in sorted(frequent)
        if zlib.crc32(phrase.encode()) % 2 == held_out
        and any(" " not in w and is_synonym(phrase, w) for w in synonyms(phrase) & frequent)
    ]
    return [p for p in half if " " in p], [p for p in half if " " not in p]


def report(db: Connection, idioms: list[str], words: list[str]) -> str:
    """An answer is an entry of some probability that does not just add or remove words."""
    answers = defaultdict(list)
    query = f"""SELECT source, target FROM paraphrases
        WHERE forward >= {LIKELY} AND source_count >= {FREQUENT}"""
    for source, target in stream(db, query):
        if not is_part(source, target):
            answers[source].append(target)

    def figures(sources: list[str], several_words: bool) -> str:
        pairs = [(s, t) for s in sources for t in answers[s] if (" " in t) == several_words]
        right = [source for source, target in pairs if is_synonym(source, target)]
        return (
            f"{len(set(right))} of {len(sources)} found, "
            f"{len(right)} of {len(pairs)} answers in WordNet"
        )

    ((size,),) = db.sql("SELECT count(*) FROM paraphrases").fetchall()
    return (
        f"idiom to word: {figures(idioms, False)}; word to phrase: {figures(words, True)}; "
        f"word to word: {figures(words, False)}; {size:,} entries"
    )


def main() -> None:
    pairs = list(islice(europarl(), PAIRS))
    sentences = (tokenize(pair.source, language("en")).tokens for pair in pairs)
    idioms, words = terms(sentences, held_out=True)
    with database("2GB") as db:
        count_bitext(db, pairs, ("en", "fr"))
        pivot(db)
        print(report(db, idioms, words))


if __name__ == "__main__":
    main()

"""Tagged sentences of Tatoeba and news, and the forms that verbs have in them."""

import gzip
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from aligncombo.generation.source import Source
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import language
from training import corpora
from training.everyday import text
from training.overlap import without_test_text

Tagged = tuple[Sequence[str], Sequence[str], Sequence[str]]
"""Words, labels and lemmas."""
EVERYDAY, NEWS = 24_000, 4_000


def sentences(lang: str, work: Path) -> list[Tagged]:
    if not (path := work / f"tagged.{lang}.json").exists():
        path.write_text(json.dumps(list(_tagged(lang))))
    return list(map(tuple, json.loads(path.read_text())))


def _tagged(lang: str) -> Iterator[Tagged]:
    news = [(str(r.source), str(r.target)) for r in without_test_text(corpora.news())]
    rows = _some(text.translations(), EVERYDAY) + _some([r for r in news if len(r[0]) < 130], NEWS)
    texts = [row[text.LANGUAGES.index(lang)] for row in rows]
    for sentence in Annotator(lang, ["tags", "lemmas"]).sentences(texts):
        source = Source(sentence, language(lang))
        yield sentence.words, [source.label(k) for k in range(len(sentence))], sentence.lemmas


def _some(rows: list[tuple[str, str]], most: int) -> list[tuple[str, str]]:
    return random.Random(0).sample(rows, min(most, len(rows)))


def write_verbs(lang: str, work: Path, out: Path) -> None:
    """A word's lemma, and a lemma's forms, are those that it has most often."""
    seen = Counter(
        (word, label.partition(".")[2], lemma)
        for sentence in sentences(lang, work)
        for word, label, lemma in zip(*sentence, strict=True)
        if label.startswith("VERB") and word.isalpha()
    )
    lemmas: dict[str, str] = {}
    forms: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for (word, form, lemma), _ in seen.most_common():
        lemmas.setdefault(word, lemma)
        if form in ("inf", "s", "past", "ing") and (word == lemma) == (form == "inf"):
            forms[lemma].setdefault(form, word)
    verbs = {word: forms[lemma] for word, lemma in lemmas.items() if forms[lemma]}
    stored = json.dumps(verbs, sort_keys=True).encode()
    (out / f"verbs.{lang}.json.gz").write_bytes(gzip.compress(stored, mtime=0))

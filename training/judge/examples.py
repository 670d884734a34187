"""The labelled pairs that the judge learns from, by source.

Each corpus has one label and habits of its own, which a network would gladly learn in place of
meaning. So a program gives the sentences of each the other label too, by small edits.
"""

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from aligncombo.core.records import Record
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import function_words
from aligncombo.lexicon.likeness import Likeness
from aligncombo.meaning.values import matched_values
from training import corpora
from training.judge import written
from training.judge.written import Example, is_held_out
from training.labelled import near_misses, spoilt
from training.overlap import has_test_text

DRAWS = {"en": (4, 5), "fr": (3, 4)}
"""How often each written group is edited, and rewritten."""
_LOOSE = 0.85
"""The label of two translations of one sentence, since some do differ."""
_LONGEST = 260
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}


def rows(name: str) -> list[dict[str, Any]]:
    with gzip.open(corpora.data(f"meaning/{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _typed(text: str) -> str:
    """Without the tokenised look that only the changed Wikipedia sentences have."""
    for mark, sign in _BRACKETS.items():
        text = text.replace(mark, sign)
    return " ".join(re.sub(r" (?='s\b|n't\b)", "", text).split())


def _labelled(name: str, same: float, intent: str | None = None) -> list[Example]:
    own = (row for row in rows(name) if row.get("intent") == intent)
    return [Example(_typed(row["source"]), _typed(row["target"]), same) for row in own]


def _of_records(records: Iterable[Record], same: float) -> list[Example]:
    return [Example(str(record.source), str(record.target), same) for record in records]


@cache
def _swaps(lang: str, harmful: bool) -> dict[str, list[str]]:
    """Out of their own sentence, harmless swaps must be common, and harmful ones content words."""
    found, small = defaultdict(list), function_words(lang)
    for (old, new), count in written.swaps(lang, harmful).items():
        is_content = old not in small and new not in small and " " not in old + new
        if old and new and old.islower() and (is_content if harmful else count >= 2):
            found[old].append(new)
    return found


def _swapped(text: str, lang: str, harmful: bool, rng: random.Random) -> str | None:
    words, swaps = text.split(" "), _swaps(lang, harmful)
    spans = [(k, k + size) for size in (1, 2, 3) for k in range(len(words) - size + 1)]
    spans = [(start, end) for start, end in spans if " ".join(words[start:end]) in swaps]
    if not spans:
        return None
    start, end = rng.choice(spans)
    return " ".join([*words[:start], rng.choice(swaps[" ".join(words[start:end])]), *words[end:]])


def _kept(changed: Iterable[Example], rng: random.Random) -> Iterator[Example]:
    for example in changed:
        text = rng.choice(example[:2])
        if other := _swapped(text, "en", False, rng):
            yield Example(text, other, 0.95)


def _changed(kept: Iterable[Example], lang: str, rng: random.Random) -> Iterator[Example]:
    for source, target, *_ in kept:
        options = [*spoilt(Record("", source, target), lang, rng)]
        options += filter(None, (_swapped(target, lang, True, rng) for _ in range(3)))
        if options:
            yield Example(source, rng.choice(options), 0, target)


def _substitutes() -> Iterator[Example]:
    """Swords: the best substitute of a word in its sentence, and a related one that all refused."""
    likeness = Likeness("en", use_encoder=False)
    for split in ("dev", "test"):
        path = corpora.data(f"similarity/swords-v1.1_{split}.json.gz")
        corpus, options = json.loads(gzip.decompress(path.read_bytes())), defaultdict(list)
        for key, own in corpus["substitutes"].items():
            votes = [vote == "TRUE" for vote in corpus["substitute_labels"][key]]
            options[own["target_id"]].append((np.mean(votes), own["substitute"]))
        for key, own in options.items():
            target = corpus["targets"][key]
            word, start = target["target"], target["offset"]
            if word != target["extra"]["coinco_lemma"]:  # the substitutes are lemmas
                continue
            text = corpus["contexts"][target["context_id"]]["context"]
            before = " ".join(text[:start].split(" ")[-11:])
            after = " ".join(text[start + len(word) :].split(" ")[:11])
            good = [new for share, new in sorted(own, reverse=True)[:2] if share >= 0.7]
            refused = [new for share, new in own if share == 0]
            alike = likeness([(word, new) for new in refused]).likeness if refused else np.zeros(0)
            bad = [new for new, value in zip(refused, alike, strict=True) if value < 0.2]
            for same, substitutes in ((0.95, good), (0.05, bad[: len(good)])):
                for new in substitutes:
                    yield Example(_typed(before + word + after), _typed(before + new + after), same)


def _written(lang: str, held_out: bool, rng: random.Random) -> dict[str, list[Example]]:
    own, (edits, rewrites) = written.groups(lang, held_out), DRAWS[lang]
    ways = {"edited": edits, "rewritten": rewrites, "turned": 2}
    found = {
        f"written, {way}": [e for g in own * draws for e in getattr(written, way)(g, rng)]
        for way, draws in ways.items()
    }
    return found | {"written, summaries": [written.summarised(own, rng) for _ in own]}


def examples(lang: str, held_out: bool) -> dict[str, list[Example]]:
    rng = random.Random(0)

    def some(given: Iterable[Example], most: int) -> list[Example]:
        own = [e for e in given if is_held_out(e.source) == held_out and e.source and e.target]
        own = [e for e in own if max(len(e.source), len(e.target)) < _LONGEST]
        own = rng.sample(own, min(len(own), most // 5 if held_out else most))
        return [e for e in own if not has_test_text(Record("", e.source, e.target))]

    swapped = corpora.pawsx(lang, range(9))
    found = {
        "PAWS-X": some(
            (e for r in swapped for e in _of_records([r], r.label == "paraphrase")), 900
        ),
        "Tatoeba": some(_of_records(corpora.tatoeba_paraphrases(lang), _LOOSE), 800),
        "Tatoeba, near misses": some(_of_records(near_misses(lang), 0.03), 600),
    }
    if lang == "en":
        facts = some(_labelled("vitaminc.changed", 0), 1800)
        captions = some(_labelled("counterfactual.changed", 0), 2000)
        fluency = some(_labelled("iterater", 1, "fluency"), 1000)
        translations = some(_of_records(corpora.wmt_references(), _LOOSE), 2600)
        found |= {
            "Wikipedia facts": facts,
            "captions": captions,
            "facts and captions, kept": list(_kept(facts[::2] + captions[::2], rng)),
            "fluency": fluency if held_out else fluency * 2,
            "fluency, changed": list(_changed(fluency, lang, rng)),
            "revised meaning": some(_labelled("iterater", 0.1, "meaning-changed"), 500),
            "translations": translations,
            "translations, changed": list(_changed(translations[::2], lang, rng)),
            "substitutes": some(_substitutes(), 1600),
        }
    found |= _written(lang, held_out, rng)
    return {name: [e for e in own if e.source != e.target] for name, own in found.items()}


def is_open(example: Example, lang: str) -> bool:
    """Where values clash, the judge has no need of its network."""
    pair = Annotator(lang).pair(example.source, example.target)
    return all(own.is_equal for own in matched_values(pair, lang))

"""Fits the small tagger to spaCy's labels on Tatoeba and news."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aligncombo.generation.tagging import Tagger, features
from aligncombo.language.languages import language
from aligncombo.language.tagger_models import downloaded
from aligncombo.language.tokens import tokenize
from training import corpora
from training.everyday import text
from training.overlap import without_test_text

Tagged = tuple[Sequence[str], Sequence[str], Sequence[str]]
"""Words, labels and lemmas."""
EVERYDAY, NEWS, EPOCHS, FEATURES = 24_000, 4_000, 4, 45_000
_RARE, _MARGIN = 30, 8
_PENN = {"VB": "inf", "VBZ": "s", "VBD": "past", "VBN": "part", "VBG": "ing", "RP": "particle"}
_ORDERS = ("go", "come", "take", "give", "put", "get", "tell", "keep", "show", "turn", "stop")


def tagged(lang: str, work: Path) -> list[Tagged]:
    if not (path := work / f"tagged.{lang}.json").exists():
        path.write_text(json.dumps(list(_tagged(lang))))
    return list(map(tuple, json.loads(path.read_text())))


def _tagged(lang: str) -> Iterator[Tagged]:
    import spacy
    from spacy.tokens import Doc

    own, side = language(lang), text.LANGUAGES.index(lang)
    nlp = spacy.load(downloaded(own.spacy_model or ""), exclude=["ner", "senter", "parser"])
    news = [(str(r.source), str(r.target)) for r in without_test_text(corpora.news())]
    rows = _some(text.translations(), EVERYDAY) + _some([r for r in news if len(r[0]) < 130], NEWS)
    sentences = [tokenize(row[side].replace("’", "'"), own) for row in rows]
    docs = nlp.pipe((Doc(nlp.vocab, list(s.tokens)) for s in sentences), batch_size=128)
    for row, sentence, doc in zip(rows, sentences, docs, strict=True):
        labels, words = list(map(_label, doc)), sentence.words
        # The French model learned from news, and misses verbs that speak to someone.
        if row[0].split()[0].lower() in _ORDERS and labels[0] in ("NOUN", "PROPN", "ADJ"):
            labels[0] = "VERB"
        for k, word in enumerate(words):
            if word in own.pronoun_hyphens and k and own.pronouns & {*words[k + 1 : k + 2]}:
                verb = "AUX" if labels[k - 1] == "AUX" else "VERB"
                labels[k - 1 : k + 2] = (
                    labels[k - 1] if words[k - 1] in own.pronouns else verb,
                    "PUNCT",
                    "PRON",
                )
            elif word == "tu":
                labels[k] = "PRON"
        yield words, labels, [token.lemma_.lower() for token in doc]


def _some(rows: list[tuple[str, str]], most: int) -> list[tuple[str, str]]:
    return random.Random(0).sample(rows, min(most, len(rows)))


def _label(token: Any) -> str:
    form = _PENN.get(token.tag_) or "".join(token.morph.get("VerbForm")).lower()
    has_form = token.pos_ in ("VERB", "AUX", "ADP") and form not in ("", "fin")
    return f"{token.pos_}.{form}" if has_form else str(token.pos_)


def fit(lang: str, sentences: list[Tagged]) -> Tagger:
    """Half of the sentences lose their last mark, as typed ones do.

    A rare word is also shown without its own features, to stand for those that were never seen.
    """
    counts = Counter(word for words, _, _ in sentences for word in words)
    labels = sorted({label for _, own, _ in sentences for label in own})
    rows: dict[str, int] = {}
    examples = []
    for n, (words, own, _) in enumerate(sentences):
        words = words[:-1] if n % 2 and own[-1] == "PUNCT" else words
        for k in range(len(words)):
            found = [rows.setdefault(name, len(rows)) for name in features(words, k, own, lang)]
            examples.append((np.array(found), labels.index(own[k])))
            if counts[words[k]] < _RARE:
                names = features(words, k, own, lang)
                general = [rows[name] for name in names if not name.startswith(("w ", "tw "))]
                examples.append((np.array(general), labels.index(own[k])))
    weights, timed = np.zeros((2, len(rows), len(labels)), np.float32)
    steps = np.random.default_rng(0).permutation(EPOCHS * len(examples)) % len(examples)
    for step, example in enumerate(steps):
        found, right = examples[example]
        scores = weights[found].sum(0)
        scores[right] -= _MARGIN
        if (guess := scores.argmax()) != right:
            for label, change in ((right, 1), (guess, -1)):
                weights[found, label] += change
                timed[found, label] += change * step / len(steps)
    weights -= timed
    kept = set(np.argsort(-np.abs(weights).sum(1))[:FEATURES].tolist())
    names = sorted(name for name, row in rows.items() if row in kept)
    codes = np.rint(2 * weights[[rows[name] for name in names]]).clip(-127, 127).astype(np.int8)
    return Tagger(lang, labels, {name: k for k, name in enumerate(names)}, codes, _verbs(sentences))


def _verbs(sentences: list[Tagged]) -> dict[str, dict[str, str]]:
    """A word's lemma, and a lemma's forms, are those that it has most often."""
    seen = Counter(
        (word, label.partition(".")[2], lemma)
        for sentence in sentences
        for word, label, lemma in zip(*sentence, strict=True)
        if label.startswith("VERB") and word.isalpha()
    )
    lemmas: dict[str, str] = {}
    forms: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for (word, form, lemma), _ in seen.most_common():
        lemmas.setdefault(word, lemma)
        if form in ("inf", "s", "past", "ing") and (word == lemma) == (form == "inf"):
            forms[lemma].setdefault(form, word)
    return {word: forms[lemma] for word, lemma in sorted(lemmas.items()) if forms[lemma]}


def agreement(tagger: Tagger, sentences: list[Tagged]) -> float:
    """The share of words that get the same label."""
    both = (
        own for words, labels, _ in sentences for own in zip(tagger(words), labels, strict=True)
    )
    return float(np.mean([ours == theirs for ours, theirs in both]))

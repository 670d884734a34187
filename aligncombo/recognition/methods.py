"""The methods of recognition, and how each measures a batch of pairs."""

from collections.abc import Sequence
from copy import copy
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from scipy.special import softmax

from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Chars
from aligncombo.encoders.entailment import LARGE, SMALL
from aligncombo.language.annotator import Annotator
from aligncombo.language.invisible import visible
from aligncombo.language.languages import served, tagged_languages
from aligncombo.meaning.finding import find_edits
from aligncombo.meaning.judge import Judge
from aligncombo.recognition import thesis
from aligncombo.recognition.entailment import EntailmentEncoder
from aligncombo.recognition.evidence import Unaligned, evidence
from aligncombo.recognition.near_copies import Ruling, ruling
from aligncombo.recognition.support import support
from aligncombo.runtime.batches import Notes

if TYPE_CHECKING:
    from aligncombo.alignment.model import Model

METHODS = ("best", "large", "init", "init+wn", "init+wn+dep", "base1", "base2")
ENCODERS = {"best": SMALL, "large": LARGE}


class Measured(NamedTuple):
    """A pair with an empty side has no features."""

    id: str
    features: dict[str, float] | None
    unaligned: dict[str, Unaligned] | None = None
    ruling: Ruling | None = None
    identical: bool = False
    unsupported: dict[Chars, str] | None = None


class Measurer(Protocol):
    seen: frozenset[int]
    """Fingerprints of the gold pairs that its features were themselves trained on."""

    def __call__(self, records: Sequence[Record], skip: bool) -> tuple[list[Measured], Notes]: ...


def method_of(name: str) -> str:
    plain = name.lower().replace("-", "+").replace("_", "+")
    plain = "best" if plain == "default" else plain
    if plain not in METHODS:
        raise unknown("method", name, METHODS)
    return plain


def measurer(method: str, task: str, lang: str, encoder: str | None = None) -> Measurer:
    served("recognition", lang, tagged_languages())
    if method in ENCODERS:
        encode = EntailmentEncoder(encoder, task == "paraphrase", ENCODERS[method])
        # The folder of `large` holds another encoder than the judge's.
        return _Evidence(task, encode, Judge(lang, encoder=encoder if method == "best" else None))
    if encoder:
        raise AligncomboError(f"--encoder has no effect on the method {method}")
    return _Thesis(method, lang)


def aligning_with(measure: Measurer, model: "Model") -> Measurer:
    """The same measurer with the user's aligner. Only the methods with an encoder align."""
    assert isinstance(measure, _Evidence)
    changed = copy(measure)
    changed._model = model
    return changed


class _Thesis:
    seen: frozenset[int] = frozenset()

    def __init__(self, method: str, lang: str) -> None:
        size = {
            "base1": 0,
            "init": thesis.WITHOUT_DEPENDENCIES,
            "init+wn": thesis.WITHOUT_DEPENDENCIES,
        }
        self._names = thesis.NAMES[: size.get(method)]
        self._annotator = Annotator(lang, thesis.LAYERS if self._names else ())
        self._lang, self._synonyms = lang, method != "init"

    def __call__(self, records: Sequence[Record], skip: bool) -> tuple[list[Measured], Notes]:
        pairs, notes = self._annotator.annotate(records, skip)
        found = []
        for pair in pairs:
            if not (pair.source.tokens and pair.target.tokens):
                found.append(Measured(pair.id, None))
                continue
            values = thesis.features(pair, self._lang, self._synonyms) if self._names else ()
            features = dict(zip(self._names, values, strict=False))
            found.append(Measured(pair.id, features, identical=_are_identical(pair)))
        return found, notes


def _are_identical(pair: Pair) -> bool:
    return pair.source.tokens == pair.target.tokens


def _order(sentence: Sentence) -> tuple[int, str]:
    return len(sentence), visible(sentence.text)


class _Evidence:
    def __init__(self, task: str, encode: EntailmentEncoder, judge: Judge) -> None:
        self._encode, self._judge, self.seen = encode, judge, encode.seen
        self._lang, self._symmetric = judge.lang, task == "paraphrase"
        self._model: Model | None = None

    @property
    def _aligner(self) -> "Model":
        from aligncombo.alignment.plan import load_model

        self._model = self._model or load_model("best", self._lang)
        return self._model

    def __call__(self, records: Sequence[Record], skip: bool) -> tuple[list[Measured], Notes]:
        parts = [*self._aligner.members, *self._aligner.groups]
        annotator = Annotator(self._lang, {"stems", *(own for p in parts for own in p.layers)})
        pairs, notes = annotator.annotate(records, skip)
        # A paraphrase has no direction, so the shorter sentence always goes first.
        turned = [self._symmetric and _order(p.source) > _order(p.target) for p in pairs]
        for pair in compress(pairs, turned):
            pair.source, pair.target = pair.target, pair.source
        results = self._aligner.decide(pairs).results
        return list(map(self._measured, pairs, results, turned)), notes

    def _measured(self, pair: Pair, result: Result, is_turned: bool) -> Measured:
        values, left_over = evidence(pair, result, self._aligner.lang)
        source, target = reversed(left_over) if is_turned else left_over
        unaligned = {"source": source, "target": target}
        if not (pair.source.tokens and pair.target.tokens):
            whole = {(0, len(pair.target.text)): pair.target.text} if pair.target.tokens else {}
            unsupported = None if self._symmetric else whole
            return Measured(pair.id, None, unaligned, Ruling(changes=()), False, unsupported)
        if self._symmetric:
            texts = visible(pair.source.text), visible(pair.target.text)
            logits, unsupported, is_summary = self._encode(*texts), None, False
        else:
            terms = self._aligner.terms
            logits, unsupported, is_summary = support(pair, self._encode, self._judge, terms)
        entailed, neutral, opposed = logits.tolist()
        values["encoder.holds"] = entailed - float(np.logaddexp(neutral, opposed))
        if not self._symmetric:
            values["encoder.contradiction"] = opposed - float(np.logaddexp(neutral, entailed))
        edits = find_edits(pair, result, self._judge, self._aligner.terms(pair))
        ruled = ruling(edits, self._symmetric, max(len(pair.source), len(pair.target)))
        if is_summary:  # which may tell things in any order
            ruled = ruled._replace(changes=tuple(own for own in ruled.changes if own != "order"))
        if is_summary and logits.argmax() != 0:
            # The classifier counts shared words, so true claims would outweigh a false one.
            ruled = ruled._replace(probability=float(softmax(logits)[0]))
        return Measured(pair.id, values, unaligned, ruled, _are_identical(pair), unsupported)

"""Tags, lemmas and k-best parses from spaCy, for tokens that are already split."""

import importlib.util
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.core.sentences import Parse, Sentence
from aligncombo.language.invisible import visible
from aligncombo.language.languages import Language, listed, tagged_languages
from aligncombo.language.tagger_models import downloaded

BEAM = 4
_LONGEST_BEAMED = 100
_TOGETHER = 16
"""Sentences a call. spaCy pads them apart, so each gets the scores that it would get alone."""
_FORMS = {"VB": "inf", "VBZ": "s", "VBD": "past", "VBN": "part", "VBG": "ing", "RP": "particle"}


class Tagger:
    def __init__(self, language: Language) -> None:
        name = language.spacy_model
        if name is None:
            raise AligncomboError(
                f"there is no tagger for the language {language.code!r}, "
                f"only for {listed(tagged_languages())}; use --preset fast or best"
            )
        model = name if importlib.util.find_spec(name) else downloaded(name)
        import spacy

        self._nlp = spacy.load(model, exclude=["ner", "senter"])
        self.revision = f"{name} {self._nlp.meta['version']}"

    def annotate(self, sentences: Sequence[Sentence], layers: Container[str]) -> None:
        for sentence in sentences:
            if not sentence.tokens:
                sentence.layers.update(tags=(), forms=(), lemmas=(), parses=())
        full = [sentence for sentence in sentences if sentence.tokens]
        with self._nlp.memory_zone():  # or the vocabulary grows with the corpus
            for start in range(0, len(full), _TOGETHER):
                self._annotate(full[start : start + _TOGETHER], layers)

    def _annotate(self, sentences: Sequence[Sentence], layers: Container[str]) -> None:
        from spacy.tokens import Doc

        docs = [
            Doc(
                self._nlp.vocab,
                list(map(_for_spacy, s.tokens, s.words)),
                sent_starts=[True] + [False] * (len(s) - 1),
            )
            for s in sentences
        ]
        beams: list[list[Parse]] = [[] for _ in docs]
        for name, component in self._nlp.pipeline:
            # The beam reads what tok2vec left, and must run before the parser fixes the tree.
            if name == "parser" and "parses" in layers:
                beams = [_beam(component, doc) for doc in docs]
            if name != "lemmatizer" or "lemmas" in layers:
                docs = list(component.pipe(docs, batch_size=_TOGETHER))
        for sentence, doc, beam in zip(sentences, docs, beams, strict=True):
            best = Parse(tuple(t.head.i for t in doc), tuple(t.dep_ for t in doc))
            # The beam often lacks the ordinary parse, so that goes first.
            sentence.layers["parses"] = tuple(dict.fromkeys([best, *beam]))
            sentence.layers["tags"] = tuple(token.pos_ for token in doc)
            sentence.layers["forms"] = tuple(map(_form, doc))
            if "lemmas" in layers:
                sentence.layers["lemmas"] = tuple(token.lemma_.lower() for token in doc)


def _form(token: Any) -> str:
    """Of a verb or its particle; empty for other words."""
    form = _FORMS.get(token.tag_) or "".join(token.morph.get("VerbForm")).lower()
    return form if token.pos_ in ("VERB", "AUX", "ADP") and form != "fin" else ""


def _for_spacy(token: str, word: str) -> str:
    """The normal form with its capitals back: `l’` gets no lemma, and an empty token raises."""
    token = visible(token)
    cased = token[:1].isalpha() and not token.islower()
    return unicodedata.normalize("NFC", token).replace("’", "'") if cased else word or "_"


def _beam(parser: Any, doc: Any) -> list[Parse]:
    if not 1 < len(doc) <= _LONGEST_BEAMED:
        return []
    (beam,) = parser.beam_parse([doc], beam_width=BEAM, beam_density=1e-4)
    parses = []
    for _, arcs in parser.moves.get_beam_parses(beam):
        heads, relations = list(range(len(doc))), ["ROOT"] * len(doc)
        for head, child, relation in arcs:
            heads[child], relations[child] = head, relation.partition("||")[0]
        parses.append(Parse(tuple(heads), tuple(relations)))
    return parses


tagger = cache(Tagger)

"""Tags, lemmas and k-best parses from spaCy, for tokens that are already split."""

import importlib.util
import sys
import unicodedata
from collections.abc import Container, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from aligncombo.core.errors import AligncomboError
from aligncombo.core.sentences import Parse, Sentence
from aligncombo.formats.files import cached_file
from aligncombo.language.languages import Language

MODEL_VERSION = "3.8.0"
BEAM = 4
_LONGEST_BEAMED = 100


class Tagger:
    def __init__(self, language: Language) -> None:
        name = language.spacy_model
        if name is None:
            raise AligncomboError(
                f"there is no tagger for the language {language.code!r}, only for en and fr; "
                "use --preset fast or best"
            )
        model = name if importlib.util.find_spec(name) else _downloaded(name)
        import spacy

        self._nlp = spacy.load(model, exclude=["ner", "senter"])
        self.revision = f"{name} {self._nlp.meta['version']}"

    def annotate(self, sentences: Iterable[Sentence], layers: Container[str]) -> None:
        with self._nlp.memory_zone():  # or the vocabulary grows with the corpus
            # One at a time: in a batch, a sentence's scores would depend slightly on the others.
            for sentence in sentences:
                sentence.layers.update(self._layers(sentence, layers))

    def _layers(self, sentence: Sentence, layers: Container[str]) -> dict[str, Any]:
        from spacy.tokens import Doc

        if not sentence.tokens:
            return {"tags": (), "lemmas": (), "parses": ()}
        words = list(map(_for_spacy, sentence.tokens, sentence.words))
        doc = Doc(self._nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1))
        others: list[Parse] = []
        for name, component in self._nlp.pipeline:
            # The beam reads what tok2vec left, and must run before the parser fixes the tree.
            if name == "parser" and "parses" in layers and 1 < len(doc) <= _LONGEST_BEAMED:
                others = _beam(component, doc)
            if name != "lemmatizer" or "lemmas" in layers:
                doc = component(doc)
        best = Parse(tuple(t.head.i for t in doc), tuple(t.dep_ for t in doc))
        lemmas = tuple(token.lemma_.lower() for token in doc)
        return ({"lemmas": lemmas} if "lemmas" in layers else {}) | {
            "tags": tuple(token.pos_ for token in doc),
            # The beam often lacks the ordinary parse, so that goes first.
            "parses": tuple(dict.fromkeys([best, *others])),
        }


def _for_spacy(token: str, word: str) -> str:
    """The normal form with its capitals back: `l’` gets no lemma, and an empty token raises."""
    cased = token[:1].isalpha() and not token.islower()
    return unicodedata.normalize("NFC", token).replace("’", "'") if cased else word or "_"


def _beam(parser: Any, doc: Any) -> list[Parse]:
    (beam,) = parser.beam_parse([doc], beam_width=BEAM, beam_density=1e-4)
    parses = []
    for _, arcs in parser.moves.get_beam_parses(beam):
        heads, relations = list(range(len(doc))), ["ROOT"] * len(doc)
        for head, child, relation in arcs:
            heads[child], relations[child] = head, relation.partition("||")[0]
        parses.append(Parse(tuple(heads), tuple(relations)))
    return parses


tagger = cache(Tagger)


def _downloaded(name: str) -> Path:
    """conda-forge's build of the model, fetched once into the cache."""

    def write(folder: Path) -> None:
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        try:
            # A thread of its own, since a notebook already runs an event loop in this one.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _fetch(name, folder)).result()
        except Exception as error:
            raise AligncomboError(
                f"the language model {name} is not installed and cannot be fetched "
                f"({type(error).__name__}); install it with `python -m spacy download {name}`, "
                "or use --preset fast"
            ) from None

    folder = cached_file(f"spacy/{name}-{MODEL_VERSION}", write)
    return folder / "site-packages" / name / f"{name}-{MODEL_VERSION}"


async def _fetch(name: str, folder: Path) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=folder.with_name("index"))
    wanted = f"spacy-model-{name} =={MODEL_VERSION}"
    found = await gateway.query(["conda-forge"], ["noarch"], [wanted], recursive=False)
    package = found[0][0]
    print(f"Fetching {name} ({(package.size or 0) / 1e6:.0f} MB), once", file=sys.stderr)
    await download_and_extract(rattler.Client(), package.url, folder, package.sha256)

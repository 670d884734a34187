"""The 3-gram language models, from both sides of the bitext and the WMT English references."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.ngrams import LanguageModel, Words
from training.corpora import bitext, news, wmt_references
from training.overlap import without_test_text

WORDS, LEAST = 30_000, (3, 4)


def sentences(lang: str) -> Iterator[Words]:
    """News is a fiftieth of the bitext and most like users' text, so it counts four times."""
    side, entry = ("source", "target")[lang == "fr"], language(lang)
    extra = [*news(), *(wmt_references() if lang == "en" else ())] * 3
    for record in without_test_text(chain(islice(bitext(), 600_000), extra)):
        yield tokenize(getattr(record, side), entry).words


def main(out: Path = DATA) -> None:
    for lang in ("en", "fr"):
        LanguageModel.build(sentences(lang), WORDS, LEAST).save(out / f"ngrams.{lang}.npz")


if __name__ == "__main__":
    main()

"""The 3-gram language models, from both sides of the bitext and the WMT English references."""

from collections.abc import Iterator
from itertools import islice

from aligncombo.language.languages import language
from aligncombo.language.lexicons import DATA
from aligncombo.language.ngrams import LanguageModel, Words
from aligncombo.language.tokens import tokenize
from training.corpora import bitext, news, wmt_references

WORDS, LEAST = 30_000, (3, 4)


def sentences(lang: str) -> Iterator[Words]:
    """News is a fiftieth of the bitext and most like users' text, so it counts four times."""
    side, entry = ("source", "target")[lang == "fr"], language(lang)
    extra = [*news(), *(wmt_references() if lang == "en" else ())] * 3
    for records in (islice(bitext(), 600_000), extra):
        yield from (tokenize(getattr(record, side), entry).words for record in records)


def main() -> None:
    for lang in ("en", "fr"):
        LanguageModel.build(sentences(lang), WORDS, LEAST).save(DATA / f"ngrams.{lang}.npz")


if __name__ == "__main__":
    main()

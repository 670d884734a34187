"""The context vectors of both languages, from the bitext's news, Tatoeba and part of Europarl."""

from itertools import islice
from pathlib import Path

from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from aligncombo.lexicon.contexts import build_contexts
from aligncombo.lexicon.lexicons import DATA
from training.corpora import bitext
from training.overlap import without_test_text

PAIRS = 400_000


def main(out: Path = DATA) -> None:
    for lang in ("en", "fr"):
        pairs = without_test_text(islice(bitext(), PAIRS))
        texts = (r.source if lang == "en" else r.target for r in pairs)
        sentences = [tokenize(text, language(lang)).words for text in dict.fromkeys(texts)]
        build_contexts(sentences.__iter__, lang).save(out / f"contexts.{lang}.npz")


if __name__ == "__main__":
    main()

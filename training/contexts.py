"""The context vectors of both languages, from the bitext's news, Tatoeba and part of Europarl."""

from itertools import islice

from aligncombo.language.contexts import build_contexts
from aligncombo.language.languages import language
from aligncombo.language.lexicons import DATA
from aligncombo.language.tokens import tokenize
from training.corpora import bitext

PAIRS = 400_000


def main() -> None:
    for lang in ("en", "fr"):
        texts = (r.source if lang == "en" else r.target for r in islice(bitext(), PAIRS))
        sentences = [tokenize(text, language(lang)).words for text in dict.fromkeys(texts)]
        build_contexts(sentences.__iter__, lang).save(DATA / f"contexts.{lang}.npz")


if __name__ == "__main__":
    main()

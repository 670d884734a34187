"""Turns a result's phrases into those that a person would write down. Links and scores stay.

It comes last: the models that read an alignment were trained on the validator's own phrases.
"""

from collections.abc import Sequence

from aligncombo.alignment.contrasts import contrasts
from aligncombo.alignment.expressions import with_small_words
from aligncombo.alignment.glossary import Glossary
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair


def rephrase(
    pairs: Sequence[Pair], results: Sequence[Result], lang: str, glossary: Glossary | None = None
) -> None:
    """Mark the phrases that differ, and give the others their small words, in place.

    What the glossary lists never differs. Translations stay as they are, and unvalidated phrases
    may overlap, so they are only marked.
    """
    contrast_of = contrasts(lang).of
    for pair, result in zip(pairs, results, strict=True):
        if result.languages or not result.phrases:
            continue
        for k, phrase in enumerate(result.phrases):
            mark = contrast_of(pair, phrase)
            if mark and not (glossary and glossary.has(phrase.source_text, phrase.target_text)):
                result.phrases[k] = phrase._replace(differs=mark)
        if result.phrases[0].probability is not None:
            result.phrases = with_small_words(pair, result.links, result.phrases, lang)

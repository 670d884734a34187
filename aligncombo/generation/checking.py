"""The faults that the grammar lists, which rule a candidate out."""

from aligncombo.core.sentences import Sentence
from aligncombo.generation.grammar import find
from aligncombo.generation.reading import grammar_of, written_out


def faults(sentence: Sentence, lang: str) -> int:
    return len(list(find(grammar_of(lang).compile("FAULT"), written_out(sentence.words, lang))))

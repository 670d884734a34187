"""What rules a candidate out: a changed fact, or a fault that the grammar lists."""

from difflib import SequenceMatcher

from aligncombo.core.sentences import Pair, Sentence
from aligncombo.generation.grammar import find
from aligncombo.generation.reading import grammar_of, written_out
from aligncombo.meaning.kinds import findings_of

_FACTS = ("negation", "number", "date", "bound", "symbol", "opposite", "roles")


def faults(sentence: Sentence, lang: str) -> int:
    return len(list(find(grammar_of(lang).compile("FAULT"), written_out(sentence.words, lang))))


def changes_a_fact(pair: Pair, lang: str) -> bool:
    """By the rules that `diff` uses. No rule can change a name, so names need no check."""
    steps = SequenceMatcher(None, pair.source.words, pair.target.words, False).get_opcodes()
    edits = [(range(a, b), range(c, d)) for step, a, b, c, d in steps if step != "equal"]
    return any(f.kind in _FACTS and f.same_meaning < 0.5 for f in findings_of(pair, lang, edits))

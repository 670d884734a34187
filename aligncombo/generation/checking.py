"""Whether a candidate changes a fact, by the rules that `diff` uses."""

from difflib import SequenceMatcher

from aligncombo.core.sentences import Pair
from aligncombo.meaning.kinds import findings_of

_FACTS = ("negation", "number", "date", "bound", "symbol", "opposite", "roles")


def changes_a_fact(pair: Pair, lang: str) -> bool:
    """No rule can change a name, so names need no check."""
    steps = SequenceMatcher(None, pair.source.words, pair.target.words, False).get_opcodes()
    edits = [(range(a, b), range(c, d)) for step, a, b, c, d in steps if step != "equal"]
    return any(f.kind in _FACTS and f.same_meaning < 0.5 for f in findings_of(pair, lang, edits))

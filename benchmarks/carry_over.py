"""Other kinds of text, beside difflib: entailments, which `fast` did not see, and Wiki."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import aligncombo
from aligncombo.sdk import Aligner, Candidate, Pair, Span


class Difflib(Aligner):
    """Matching blocks, with each short replacement between them as a phrase pair."""

    name = "difflib"

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        matcher = SequenceMatcher(None, pair.source.words, pair.target.words, autojunk=False)
        for edit, s0, s1, t0, t1 in matcher.get_opcodes():
            if edit == "equal" or (edit == "replace" and max(s1 - s0, t1 - t0) <= 3):
                yield Candidate(Span(s0, s1), Span(t0, t1))


def main() -> None:
    systems = {"difflib": aligncombo.load(aligners=[Difflib], validate=False)}
    systems |= {preset: aligncombo.load(preset) for preset in ("fast", "best")}
    for gold in ("msr-rte-dev", "wiki-dev"):
        for name, system in systems.items():
            if (gold, name) == ("msr-rte-dev", "best"):  # it learned from them
                continue
            score = aligncombo.evaluate(gold, system)
            phrase, links = score.phrase.f1, score.link_macro.f1
            print(f"{gold}, {name}: phrase F {phrase:.1f}, link_macro {links:.1f}")


if __name__ == "__main__":
    main()

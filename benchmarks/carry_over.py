"""Whether `neural` carries over: a head that never saw Wiki, beside difflib, on Wiki dev."""

import tempfile
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import aligncombo
from aligncombo.sdk import Aligner, Candidate, Pair, Span
from aligncombo_neural import SHIPPED, Neural
from aligncombo_neural.state import State
from training import neural


class Difflib(Aligner):
    """Matching blocks, with each short replacement between them as a phrase pair."""

    name = "difflib"

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        matcher = SequenceMatcher(None, pair.source.words, pair.target.words, autojunk=False)
        for edit, s0, s1, t0, t1 in matcher.get_opcodes():
            if edit == "equal" or (edit == "replace" and max(s1 - s0, t1 - t0) <= 3):
                yield Candidate(Span(s0, s1), Span(t0, t1))


def main() -> None:
    def train() -> State:
        return neural.taught(
            neural.fitter(neural.narrowed()), neural.training_set("wiki"), 3, 4, 3e-3
        )

    with tempfile.TemporaryDirectory() as folder:
        neural.kept("without-wiki", train).save(Path(folder, SHIPPED.name))
        unseen = Neural()
        unseen.load(Path(folder), 1)
        systems = {
            "difflib": aligncombo.load(aligners=[Difflib], validate=False),
            "neural alone, Wiki left out": aligncombo.load(aligners=[unseen], validate=False),
            "best": aligncombo.load("best"),
        }
    for name, system in systems.items():
        score = aligncombo.evaluate("wiki-dev", system)
        print(f"{name}: phrase F {score.phrase.f1:.1f}, link_macro {score.link_macro.f1:.1f}")


if __name__ == "__main__":
    main()

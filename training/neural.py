"""The weights of the `neural` aligner.

Two teachers learn from gold, one on the whole encoder and one on the narrowed one. Their mean,
read both ways, labels the WMT references. The second teacher then goes on as the student, on the
gold and those labels. Each step is kept in the cache, so a run that is stopped goes on.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from aligncombo.core.records import Record
from aligncombo.formats.files import cached_file
from aligncombo.language.annotator import Annotator
from aligncombo.language.checkpoints import Checkpoint
from aligncombo.language.languages import ENGLISH, FRENCH
from aligncombo.language.tokens import tokenize
from aligncombo_neural import SHIPPED, Neural
from aligncombo_neural.fitting import Example, Fitter, example
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.runtime import Encoder
from aligncombo_neural.shape import TELLTALE
from aligncombo_neural.state import State
from training import splits
from training.corpora import bitext, wmt_references
from training.pruning import prune

UNLABELLED = 4500
FILES = Checkpoint(str(Neural.options["encoder"]), str(Neural.options["revision"]))
BLANK = State(FILES.checksum(TELLTALE))
torch.set_num_threads(1)
torch.set_flush_denormal(True)


def examples(records: Sequence[Record], style: int = 0) -> list[Example]:
    pairs, _ = Annotator("en", ["stems"]).annotate(records)
    return [
        example(replace(p, gold=r.links), "en", style) for p, r in zip(pairs, records, strict=True)
    ]


def unrelated(records: Sequence[Record], count: int) -> list[Record]:
    """Sentences from different pairs, with no links: the gold itself has no such pairs."""
    rng = random.Random(0)
    drawn = (rng.sample(records, 2) for _ in range(count))
    cut = ((a.source[: rng.randint(2, 14)], b.target[: rng.randint(2, 14)]) for a, b in drawn)
    return [Record("", a, b, frozenset()) for a, b in cut if not {*a} & {*b}]


def training_set(left_out: str = "") -> list[Example]:
    corpora = {name: own for name, own in splits.for_neural().items() if name != left_out}
    # MTRef train links more freely than any other set, its own dev and test included.
    found = examples(splits.mtref("train"), style=1) if "mtref" in corpora else []
    records = [record for own in corpora.values() for record in own]
    return found + examples(records + unrelated(records, 200))


def fitter(state: State) -> Fitter:
    return Fitter(state, Encoder(FILES, state, int8=True))


def taught(fitting: Fitter, data: Sequence[Example], seed: int, epochs: int, rate: float) -> State:
    """The fitter's head, or a new one, after learning from the data."""
    torch.manual_seed(seed)
    head = fitting.head(*fitting.state.heads)
    fitting.fit([head], data, epochs, rate, seed, lambda k: print(f"epoch {k + 1}", flush=True))
    return fitting.result([head], data)


def kept(name: str, make: Callable[[], State]) -> State:
    return State.load(cached_file(f"training/{name}.npz", lambda path: make().save(path)))


def narrowed() -> State:
    def make() -> State:
        news = list(islice(bitext(), 0, 15_000, 40))
        sentences: list[Sequence[str]] = [tokenize(r.source, ENGLISH).words for r in news]
        sentences += [tokenize(r.target, FRENCH).words for r in news[::2]]
        sentences += [r.source for r in splits.mtref("train")[::12]]
        return replace(
            BLANK, narrowing=prune(FILES.weights, Pieces(FILES), sentences, BLANK.shape, 512)
        )

    return kept("narrowed", make)


def unlabelled() -> list[Example]:
    found = examples(list(wmt_references()))
    short = [e for e in found if e.source != e.target and 0 < len(e.source) * len(e.target) < 1300]
    return random.Random(0).sample(short, UNLABELLED)


def opinions(name: str, teacher: Fitter, data: Sequence[Example]) -> list[Tensor]:
    """The teacher's logits, as the mean of both directions."""

    def write(path: Path) -> None:
        head = teacher.head(*teacher.state.heads).eval()
        with torch.no_grad():
            ways = ([head(*teacher.inputs([x])[0])[0] for x in (e, e.turned())] for e in data)
            torch.save([(there + back.transpose(0, 1)) / 2 for there, back in ways], path)

    logits: list[Tensor] = torch.load(cached_file(f"training/{name}.pt", write))
    return logits


def first_opinions(gold: Sequence[Example], text: Sequence[Example]) -> list[Tensor]:
    teacher = kept("whole-teacher", lambda: taught(fitter(BLANK), gold, 0, 6, 3e-3))
    return opinions("whole-teacher", fitter(teacher), text)


def main() -> None:
    gold, text, fitting = training_set(), unlabelled(), fitter(narrowed())
    fitting.state = teacher = kept("narrow-teacher", lambda: taught(fitting, gold, 1, 7, 3e-3))
    both = zip(
        text, first_opinions(gold, text), opinions("narrow-teacher", fitting, text), strict=True
    )
    for each, first, second in both:
        each.cells[..., -3:] = ((first + second) / 2).sigmoid()
    student = taught(fitting, gold + text, 2, 4, 2e-3)
    SHIPPED.parent.mkdir(exist_ok=True)
    replace(student, seen=teacher.seen).save(SHIPPED)


if __name__ == "__main__":
    main()

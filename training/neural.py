"""The weights of `neural`: a narrowed encoder and a head, which learn from gold and from a teacher.

Each step is kept in the cache, so a run that is stopped goes on.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from aligncombo.core.records import fingerprint
from aligncombo.encoders.encoder import Encoder
from aligncombo.language.en import ENGLISH
from aligncombo.language.fr import FRENCH
from aligncombo.language.tokens import tokenize
from aligncombo.storage.cache import cached_file
from aligncombo_neural import SHIPPED, Neural
from aligncombo_neural.cross import ENCODER as TEACHER
from aligncombo_neural.fitting import Grids, arrays_of
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import CHECKSUM_ARRAY, Shape
from aligncombo_neural.state import State
from aligncombo_neural.torch_encoder import TorchEncoder
from training import splits, unlabelled
from training.corpora import news
from training.cross import joint_learner
from training.grids import Learner, grids, grouped
from training.overlap import without_test_text
from training.pruning import prune
from training.whole_encoder import WholeEncoder, rounded

SHAPE, HEADS, NEURONS = Shape(), 12, 512
STUDENT = Encoder(str(Neural.options["encoder"]), str(Neural.options["revision"]))


def gold(size: int) -> list[Grids]:
    corpora = splits.for_neural()
    own = [*corpora["edinburgh"] * 2, *corpora["mtref-dev"], *corpora["wiki"]]
    # MTRef train links more freely than any other set, its own dev and test included.
    styles = own + unlabelled.unrelated(own, 200), corpora["mtref-train"]
    return [grids(group, "en", k) for k, each in enumerate(styles) for group in grouped(each, size)]


def narrowed() -> State:
    sample = list(islice(without_test_text(news()), 0, None, 40))
    sentences: list[Sequence[str]] = [tokenize(r.source, ENGLISH).words for r in sample]
    sentences += [tokenize(r.target, FRENCH).words for r in sample[::2]]
    sentences += [r.source for r in splits.for_neural()["mtref-train"][::12]]
    state, pieces = State(STUDENT.checksum(CHECKSUM_ARRAY), SHAPE), Pieces(STUDENT)
    sequences = [pieces.of_sentence(words)[0] for words in sentences]
    layers = prune(TorchEncoder(STUDENT, state), sequences, HEADS, NEURONS)
    return replace(state, tuned=rounded(layers))


def student(state: State, dropout: float) -> Learner:
    head = Head(STUDENT.config["hidden_size"], SHAPE, dropout)
    if state.heads:
        head.start_from(state.heads[0])
    return Learner(WholeEncoder(STUDENT, state, 0.1 if dropout else 0.0), Pieces(STUDENT), head)


def state_of(reader: Learner) -> State:
    tuned = reader.encoder.arrays()
    used = [r for own in splits.for_neural().values() for r in own]
    seen = frozenset(fingerprint(record.source, record.target) for record in used)
    heads = [arrays_of(reader.head)]
    return State(STUDENT.checksum(CHECKSUM_ARRAY), SHAPE, heads, {}, seen, rounded(tuned))


def first_head(path: Path) -> None:
    """On the frozen encoder, which a head that knows nothing yet would spoil."""
    reader = student(narrowed(), 0.5)
    reader.encoder.requires_grad_(False)
    reader.learn([gold(6)] * 7, 0.0, 3e-3)
    state_of(reader).save(path)


def teacher(first: State) -> Learner:
    reader = joint_learner(Encoder(*TEACHER), first.heads[0])
    reader.encoder.model.encoder.layer[2:].requires_grad_(True)

    def write(path: Path) -> None:
        reader.learn([gold(14)] * 3, 8e-5, 1.5e-3)
        torch.save(reader.state_dict(), path)

    saved = cached_file("neural-recipe/tapped-teacher.pt", write)
    reader.load_state_dict(torch.load(saved), strict=False)
    return reader


def labelled(lang: str, judge: Learner) -> list[Grids]:
    """The text, with the judge's probabilities as its answers."""
    batches = [grids(group, lang) for group in grouped(unlabelled.text(lang), 24)]

    def write(path: Path) -> None:
        torch.save([judge.opinion(batch).sigmoid().half() for batch in batches], path)

    answers: list[Tensor] = torch.load(cached_file(f"neural-recipe/answers.{lang}.pt", write))
    return [
        replace(batch, cells=torch.cat([batch.cells[..., :-3], own], -1))
        for batch, own in zip(batches, answers, strict=True)
    ]


def main(out: Path = SHIPPED.parent) -> None:
    torch.manual_seed(0)
    first = State.load(cached_file("neural-recipe/first-head.npz", first_head))

    def fine_tune(path: Path) -> None:
        reader = student(first, 0.3)
        reader.learn([gold(20)] * 2, 1e-4, 7e-4)
        state_of(reader).save(path)

    reader = student(State.load(cached_file("neural-recipe/fine-tuned.npz", fine_tune)), 0.0)
    # The teacher knows no French, so there the student is held to its own answers.
    batches = labelled("fr", reader) + labelled("en", teacher(first)) + gold(24)
    reader.learn([batches + batches[::2]], 2e-4, 1e-3)
    state_of(reader).save(out / SHIPPED.name)


if __name__ == "__main__":
    main()

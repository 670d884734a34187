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
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.language.en import ENGLISH
from aligncombo.language.fr import FRENCH
from aligncombo.language.tokens import tokenize
from aligncombo.storage.cache import cached_file
from aligncombo_neural import SHIPPED, Neural
from aligncombo_neural.fitting import arrays_of
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import CHECKSUM_ARRAY, Shape
from aligncombo_neural.state import State, rounded
from training import splits, unlabelled
from training.corpora import news
from training.grids import Grids, Reader, grids, grouped, pretrained
from training.overlap import without_test_text
from training.pruning import prune

SHAPE, NEURONS = Shape(), 512
STUDENT = Checkpoint(str(Neural.options["encoder"]), str(Neural.options["revision"]))
TEACHER = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"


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
    sizes = [(SHAPE.heads, NEURONS)] * SHAPE.layers
    layers = prune(STUDENT.weights, Pieces(STUDENT), sentences, SHAPE, sizes)
    return State(STUDENT.checksum(CHECKSUM_ARRAY), SHAPE, tuned=rounded(layers))


def student(state: State, dropout: float) -> Reader:
    changes = {"intermediate_size": NEURONS, "hidden_dropout_prob": 0.1 if dropout else 0.0}
    encoder = pretrained(STUDENT, SHAPE, ignore_mismatched_sizes=True, **changes)
    head = Head(STUDENT.config["hidden_size"], SHAPE, dropout)
    for module, arrays in zip((encoder, head), (state.weights({}), *state.heads), strict=False):
        module.load_state_dict({k: torch.tensor(v) for k, v in arrays.items()}, strict=False)
    return Reader(encoder, STUDENT, head, joint=False)


def state_of(reader: Reader) -> State:
    tuned = {f"encoder.{name}": array for name, array in arrays_of(reader.encoder.encoder).items()}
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


def teacher(first: State) -> Reader:
    """Its head starts as the student's, but for the part that reads the word vectors."""
    files, shape = Checkpoint(*TEACHER), Shape(layers=12, taps=(0, 3, 6, 9, 12))
    head, encoder = Head(files.config["hidden_size"], shape, 0.2), pretrained(files, shape)
    known = {k: torch.tensor(v) for k, v in first.heads[0].items() if not k.startswith("project")}
    head.load_state_dict(known, strict=False)
    layers = encoder.encoder
    for frozen in (layers.layer[:2], layers.rel_embeddings, layers.LayerNorm):
        frozen.requires_grad_(False)
    reader = Reader(encoder, files, head, joint=True)

    def write(path: Path) -> None:
        reader.learn([gold(14)] * 3, 8e-5, 1.5e-3)
        torch.save(reader.state_dict(), path)

    reader.load_state_dict(torch.load(cached_file("neural-recipe/teacher.pt", write)), strict=False)
    return reader


def labelled(lang: str, judge: Reader) -> list[Grids]:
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

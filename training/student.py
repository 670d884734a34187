"""The weights that `best` runs: `neural`, pruned and taught by `cross`, in two rounds."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from aligncombo.core.records import Record, fingerprint
from aligncombo.encoders.encoder import Encoder
from aligncombo.language.languages import function_words
from aligncombo_neural import SHIPPED, STUDENT
from aligncombo_neural.fitting import Grids, arrays_of
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import CHECKSUM_ARRAY, Shape
from aligncombo_neural.state import State
from aligncombo_neural.torch_encoder import TorchEncoder
from training import cross, splits, teachers
from training.grids import Learner, grids, grouped
from training.pruning import prune
from training.whole_encoder import WholeEncoder, rounded

SHAPE = Shape(taps=(0, 4, 8), dilations=(1, 2, 1, 3, 1), light=True)
HEADS, NEURONS = 4, 256
EPOCHS, BATCH = 4, 16
LEFT_OUT = 0, 10, 13, 14, 15
"""The halves that, one at a time, are missed least on held-out text after the first round."""
RENAMED, HIDDEN = 0.4, 0.05
"""In the second round, the chances that a word of both sides is renamed, and a piece hidden."""


def sample(files: Encoder, english: int, french: int) -> list[list[int]]:
    pieces, records = Pieces(files), teachers.text("en")[:english] + teachers.text("fr")[:french]
    return [pieces.of_sentence(record.source)[0] for record in records]


def pruned(files: Encoder) -> Learner:
    """Of `neural`'s head, it keeps only the part that reads the word vectors."""
    start = replace(State.load(SHIPPED), shape=SHAPE)
    layers = prune(TorchEncoder(files, start), sample(files, 1200, 300), HEADS, NEURONS)
    encoder = WholeEncoder(files, replace(start, tuned=start.weights({}) | layers))
    head = Head(files.config["hidden_size"], SHAPE, dropout=0.1)
    head.start_from({k: v for k, v in start.heads[0].items() if k.startswith("project")})
    return Learner(encoder, Pieces(files), head)


def taught(records: Sequence[Record], lang: str) -> list[Grids]:
    """Batches whose answers are the teacher's probabilities."""
    opinions = {}
    for record, logits in teachers.taught(records, lang):
        answers = torch.tensor(logits).float().sigmoid().half()
        opinions[record.source, record.target] = answers
        opinions[record.target, record.source] = answers.transpose(0, 1)
    batches = []
    for group in grouped(records, BATCH):
        batches.append(batch := grids(group, lang))
        for cells, r in zip(batch.cells, group, strict=True):
            cells[: len(r.source), : len(r.target), -3:] = opinions[r.source, r.target]
    return batches


def renamed(batches: Sequence[Grids], seed: int) -> Iterator[Grids]:
    """Some words that both sides have become others, so that a pair is not known by its words."""
    rng, small = random.Random(seed), function_words("en") | function_words("fr")
    gold = splits.for_cross()
    seen = {word for record in gold["wiki"] + gold["mtref-train"] for word in record.source}
    others = sorted(filter(str.isalpha, seen - small))
    for batch in batches:
        sources, targets = [], []
        for source, target in zip(batch.sources, batch.targets, strict=True):
            shared = sorted(filter(str.isalpha, {*source} & {*target} - small))
            new = {word: rng.choice(others) for word in shared if rng.random() < RENAMED}
            sources.append(tuple(new.get(word, word) for word in source))
            targets.append(tuple(new.get(word, word) for word in target))
        yield replace(batch, sources=sources, targets=targets)


def state_of(student: Learner, files: Encoder) -> State:
    tuned = student.encoder.arrays()
    for name, extremes in student.encoder.extremes(sample(files, 300, 100)).items():
        # The rarest values are left outside the range.
        low, high = np.quantile(extremes[:, 0].min(1), 0.1), np.quantile(extremes[:, 1].max(1), 0.9)
        tuned[name] = np.array([low, high], np.float32)
    used = [r for own in splits.for_cross().values() for r in own]
    seen = State.load(SHIPPED).seen | {fingerprint(r.source, r.target) for r in used}
    shape, heads = student.encoder.shape, [arrays_of(student.head)]
    return State(files.checksum(CHECKSUM_ARRAY), shape, heads, {}, seen, rounded(tuned))


def main(out: Path = SHIPPED.parent) -> None:
    torch.manual_seed(0)
    files, gold, plain = Encoder("shipped"), splits.for_cross(), cross.plain_text()
    english, french = (taught(teachers.text(lang), lang) for lang in ("en", "fr"))
    epochs = [
        english + french[k % 2 :: 2] + cross.epoch(gold, plain, k, BATCH) for k in range(EPOCHS)
    ]
    student = pruned(files)
    # A head that knows nothing yet would spoil the encoder, so it starts alone.
    student.encoder.requires_grad_(False)
    student.learn([random.Random(0).sample(epochs[0], len(epochs[0]) // 4)], 0.0, 4e-3)
    student.encoder.requires_grad_(True)
    student.learn(epochs, 2.5e-4, 2e-3)

    student.encoder = student.encoder.without(LEFT_OUT, sample(files, 500, 0))
    student.encoder.hidden_share, wider = HIDDEN, taught(teachers.wider_text(), "en")
    epochs = [list(renamed(own + wider[k % 2 :: 2], k)) for k, own in enumerate(epochs)]
    student.learn(epochs, 2.5e-4, 1.5e-3)
    state_of(student, files).save(out / STUDENT.name)


if __name__ == "__main__":
    main()

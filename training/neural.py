"""The weights of `neural`: a narrowed encoder and a head, taught by `training.teachers`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import torch

from aligncombo.core.records import fingerprint
from aligncombo.language.checkpoints import Checkpoint
from aligncombo.language.languages import ENGLISH, FRENCH
from aligncombo.language.tokens import tokenize
from aligncombo_neural import SHIPPED, Neural
from aligncombo_neural.fitting import arrays_of
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import TELLTALE, Arrays, Shape
from aligncombo_neural.state import State, rounded
from training import splits, teachers
from training.corpora import news
from training.devices import DEVICE
from training.grids import Reader, pretrained
from training.pruning import prune

SHAPE, NEURONS = Shape(), 512


def narrowed(files: Checkpoint) -> Arrays:
    sample = list(islice(news(), 0, None, 40))
    sentences: list[Sequence[str]] = [tokenize(r.source, ENGLISH).words for r in sample]
    sentences += [tokenize(r.target, FRENCH).words for r in sample[::2]]
    sentences += [r.source for r in splits.mtref("train")[::12]]
    return prune(files.weights, Pieces(files), sentences, SHAPE, NEURONS)


def student(epochs: int = 10, rate: float = 3e-4) -> State:
    torch.manual_seed(0)
    files = Checkpoint(str(Neural.options["encoder"]), str(Neural.options["revision"]))
    encoder = pretrained(files, SHAPE, intermediate_size=NEURONS, ignore_mismatched_sizes=True)
    encoder.load_state_dict({k: torch.tensor(v) for k, v in narrowed(files).items()}, strict=False)
    head = Head(files.config["hidden_size"], SHAPE, dropout=0.05)
    batches = [replace(batch, cells=batch.cells.to(DEVICE)) for batch in teachers.labelled()]
    Reader(encoder, files, head, joint=False).learn(batches, epochs, rate, 4e-3)
    tuned = {f"encoder.{name}": array for name, array in arrays_of(encoder.encoder).items()}
    gold = [r for own in (*splits.for_neural().values(), splits.mtref("train")) for r in own]
    seen = frozenset(fingerprint(record.source, record.target) for record in gold)
    return State(files.checksum(TELLTALE), SHAPE, [arrays_of(head)], {}, seen, rounded(tuned))


if __name__ == "__main__":
    student().save(SHIPPED)

"""The weights that `best` runs: `neural`, pruned to two fifths, and then taught by `cross`."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from aligncombo.core.records import fingerprint
from aligncombo.language.checkpoints import Checkpoint
from aligncombo_neural import SHIPPED, STUDENT
from aligncombo_neural.fitting import arrays_of
from aligncombo_neural.network import Encoder, Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import CHECKSUM_ARRAY, LINEARS, Arrays, Shape
from aligncombo_neural.state import RANGE, State, rounded
from training import cross, splits, teachers
from training.grids import Grids, Reader, grids, grouped
from training.pruning import prune

SHAPE = Shape(taps=(0, 4, 8), dilations=(1, 2, 1, 3, 1), light=True)
HEADS, NEURONS = 4, 256
EPOCHS, BATCH = 4, 16


class WholeEncoder(Encoder):
    """Every layer learns, where `Encoder` has adapters. The piece vectors stay as they are."""

    def __init__(self, arrays: Arrays) -> None:
        self.tuned = {
            k: nn.Parameter(torch.tensor(v)) for k, v in arrays.items() if k.startswith("encoder")
        }
        super().__init__({k: torch.tensor(v) for k, v in arrays.items()} | self.tuned, SHAPE)
        del self.adapters
        self.learning = nn.ParameterList(self.tuned.values())

    def _linear(self, x: Tensor, layer: int, part: int) -> Tensor:
        name = f"encoder.layer.{layer}.{LINEARS[part]}"
        return functional.linear(x, self.tuned[f"{name}.weight"], self.tuned[f"{name}.bias"])

    def _drop(self, x: Tensor) -> Tensor:
        return x


class Student(Reader):
    def _tapped(self, ids: Tensor) -> Tensor:
        with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's gradient is slow in bfloat16
            states = self.encoder(ids, ids >= 0).flatten(1)
        return states.new_zeros(*ids.shape, states.shape[1]).index_put((ids >= 0,), states)


def pruned(files: Checkpoint) -> Student:
    """Of `neural`'s head, it keeps only the part that reads the word vectors."""
    start = State.load(SHIPPED)
    weights = start.weights({k: files.weights[k] for k in files.weights if "embeddings" in k})
    sample = [r.source for r in teachers.text("en")[:1200] + teachers.text("fr")[:300]]
    weights |= prune(weights, Pieces(files), sample, SHAPE, [(HEADS, NEURONS)] * SHAPE.layers)
    head = Head(files.config["hidden_size"], SHAPE, dropout=0.1)
    known = {k: torch.tensor(v) for k, v in start.heads[0].items() if k.startswith("project")}
    head.load_state_dict(known, strict=False)
    return Student(WholeEncoder(weights), files, head, joint=False)


def taught(lang: str) -> Iterator[Grids]:
    """Batches whose answers are the teacher's probabilities."""
    opinions = {}
    for record, logits in teachers.taught(lang):
        answers = torch.tensor(logits).float().sigmoid().half()
        opinions[record.source, record.target] = answers
        opinions[record.target, record.source] = answers.transpose(0, 1)
    for group in grouped(teachers.text(lang), BATCH):
        batch = grids(group, lang)
        for cells, r in zip(batch.cells, group, strict=True):
            cells[: len(r.source), : len(r.target), -3:] = opinions[r.source, r.target]
        yield batch


def epochs() -> list[Sequence[Grids]]:
    """Each has all the English text, half of the French, and the gold with its own edits."""
    english, french = list(taught("en")), list(taught("fr"))
    gold, text = splits.for_cross(), cross.plain_text()
    return [english + french[k % 2 :: 2] + cross.epoch(gold, text, k, BATCH) for k in range(EPOCHS)]


def ranges(encoder: WholeEncoder, files: Checkpoint) -> Arrays:
    """Of each linear map's input, over a sample. The rarest values are left outside."""
    seen: dict[str, list[Tensor]] = defaultdict(list)
    pieces, linear = Pieces(files), encoder._linear

    def watched(x: Tensor, layer: int, part: int) -> Tensor:
        seen[f"encoder.layer.{layer}.{LINEARS[part]}"].append(torch.stack(x.aminmax()))
        return linear(x, layer, part)

    with torch.no_grad(), patch.object(encoder, "_linear", watched):
        for record in teachers.text("en")[:300] + teachers.text("fr")[:100]:
            ids = torch.tensor([pieces.of_sentence(record.source)[0]])
            encoder(ids, ids >= 0)
    extremes = {name: torch.stack(own).numpy() for name, own in seen.items()}
    return {
        name + RANGE: np.quantile(both, (0.1, 0.9), 0).diagonal().astype(np.float32)
        for name, both in extremes.items()
    }


def state_of(student: Student, files: Checkpoint) -> State:
    tuned = {name: weight.detach().numpy() for name, weight in student.encoder.tuned.items()}
    tuned |= ranges(student.encoder, files)
    used = [r for own in splits.for_cross().values() for r in own]
    seen = State.load(SHIPPED).seen | {fingerprint(r.source, r.target) for r in used}
    heads = [arrays_of(student.head)]
    return State(files.checksum(CHECKSUM_ARRAY), SHAPE, heads, {}, seen, rounded(tuned))


def main(out: Path = SHIPPED.parent) -> None:
    torch.manual_seed(0)
    files = Checkpoint("shipped", "")
    student, lessons = pruned(files), epochs()
    # A head that knows nothing yet would spoil the encoder, so it starts alone.
    student.encoder.requires_grad_(False)
    student.learn([random.Random(0).sample(lessons[0], len(lessons[0]) // 4)], 0.0, 4e-3)
    student.encoder.requires_grad_(True)
    student.learn(lessons, 2.5e-4, 2e-3)
    state_of(student, files).save(out / STUDENT.name)


if __name__ == "__main__":
    main()

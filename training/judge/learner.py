"""The judge's network in torch, and its training."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from aligncombo.core.arrays import Floats32
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.encoders.encoder import Encoder
from aligncombo.language.annotator import Annotator
from aligncombo.meaning.hints import HINTS, hints_of, kept_tokens, shared_runs
from aligncombo.meaning.pieces import Pieces, joined, word_pieces
from aligncombo_neural.descent import optimise
from training.judge.written import Example
from training.pretrained import attach, load, mixed_precision, named_arrays

RANK, PIECES_A_BATCH, MOST_PIECES = 16, 1400, 150
_UNKNOWN = -1


class Lesson(NamedTuple):
    """`blame` has each piece's right answer, or `_UNKNOWN`."""

    pieces: Pieces
    same: float
    blame: Floats32


def lessons(examples: Sequence[Example], lang: str, tokenizer: Any) -> Iterator[Lesson]:
    """Each example in one order, chosen at random."""
    annotator, rng = Annotator(lang, ["stems"]), random.Random(0)
    pairs, _ = annotator.annotate([Record("", e.source, e.target) for e in examples])
    for example, pair, hints in zip(examples, pairs, hints_of(pairs, lang), strict=True):
        sides = list(zip(word_pieces(pair, hints, tokenizer), _blame(example, pair, annotator)))  # noqa: B905
        (first, of_first), (second, of_second) = rng.sample(sides, 2)
        mark = [_UNKNOWN]
        blame = mark, of_first[first.tokens], mark, of_second[second.tokens], mark
        pieces = joined(first, second, tokenizer)
        if len(pieces.ids) <= MOST_PIECES:
            answers = np.where(pieces.tokens < 0, _UNKNOWN, np.concatenate(blame))
            yield Lesson(pieces, float(example.same), answers.astype(np.float32))


def _blame(example: Example, pair: Pair, annotator: Annotator) -> tuple[Any, Any]:
    source, target = pair.source.words, pair.target.words
    if example.same > 0.5:
        return np.zeros(len(source)), np.zeros(len(target))
    if example.innocent is None:
        ours, theirs = kept_tokens(source, target)
        is_one_edit = all(np.count_nonzero(np.diff(np.r_[1, k, 1])) <= 2 for k in (ours, theirs))
        edited = 1 if is_one_edit else _UNKNOWN
        return np.where(ours, 0, edited), np.where(theirs, 0, edited)
    innocent = annotator.sentences([example.innocent])[0].words
    stayed, harmless = kept_tokens(innocent, target)
    of_source = np.full(len(source), _UNKNOWN)
    for i, j, size in shared_runs(source, innocent):
        of_source[i : i + size] = ~stayed[j : j + size]
    return of_source, (~harmless).astype(int)


class Learner(nn.Module):
    """Its `same` starts as the encoder's own belief in entailment."""

    def __init__(self, files: Encoder) -> None:
        super().__init__()
        whole = load(files, "AutoModelForSequenceClassification").requires_grad_(False)
        self._files, self._encoder = files, whole.deberta
        self._encoder.embeddings.word_embeddings = None  # `files` has them
        self._names, self.adapters = attach(self._encoder, RANK)
        width, holds = files.config["hidden_size"], files.config["label2id"]["entailment"]
        self.heads = nn.ModuleDict(
            {"pool": whole.pooler.dense, "same": nn.Linear(width, 1), "blame": nn.Linear(width, 1)}
        ).requires_grad_(True)
        self.hints = nn.Embedding(len(HINTS), width)
        with torch.no_grad():
            classes = whole.classifier.weight
            self.heads["same"].weight[0] = (classes[holds] - classes.mean(0)) / 2
            self.heads["blame"].weight.mul_(0.1)
            self.heads["blame"].bias.fill_(-3)
            self.hints.weight.zero_()
        for part in self._encoder.modules():
            if isinstance(part, nn.Dropout):
                part.p = 0  # on a CPU it takes a third of the time, and no pair comes twice
            if isinstance(part, nn.Linear) and torch.cpu._is_avx512_bf16_supported():
                part.bfloat16()

    def loss(self, batch: Sequence[Lesson]) -> Tensor:
        ids = _padded([lesson.pieces.ids for lesson in batch], 0)
        hints = _padded([lesson.pieces.hints for lesson in batch], 0)
        vectors = torch.from_numpy(self._files.embedded(ids.numpy())) + hints @ self.hints.weight
        with mixed_precision():
            output = self._encoder(inputs_embeds=vectors, attention_mask=(ids > 0).long())
        states = output.last_hidden_state.float()
        same = self.heads["same"](functional.gelu(self.heads["pool"](states[:, 0])))[:, 0]
        wanted = torch.tensor([lesson.same for lesson in batch]).clamp(0.01, 0.99)
        blame = _padded([lesson.blame for lesson in batch], _UNKNOWN)
        errors = functional.binary_cross_entropy_with_logits(
            self.heads["blame"](states)[..., 0], blame.clamp(min=0), reduction="none"
        )
        # A long blamed stretch counts as little more than one word.
        weights = (blame != _UNKNOWN) / (1 + (blame > 0).sum(1, keepdim=True)).sqrt()
        of_pairs = functional.binary_cross_entropy_with_logits(same, wanted)
        return of_pairs + 0.25 * (errors * weights).sum() / len(batch)

    def save(self, path: Path) -> None:
        arrays = named_arrays(self._names, self.adapters)
        arrays |= {name: value.half().numpy() for name, value in self.heads.state_dict().items()}
        arrays |= {"hints": self.hints.weight.detach().numpy(), "calibration": [1.0, 0, 0]}
        np.savez_compressed(path, version=1, **arrays)


def _padded(rows: Sequence[Any], filler: int) -> Tensor:
    return rnn.pad_sequence(list(map(torch.from_numpy, rows)), True, filler)


def teach(learner: Learner, taught: Sequence[Lesson], checkpoint: Path) -> None:
    """One pass. The checkpoint can be used as the judge's weights at any time."""
    rng, batches = random.Random(0), [list[Lesson]()]
    for lesson in sorted(taught, key=lambda own: len(own.pieces.ids) + rng.uniform(0, 3)):
        if len(batches[-1]) * len(lesson.pieces.ids) > PIECES_A_BATCH:
            batches.append([])
        batches[-1].append(lesson)

    def losses() -> Iterator[Tensor]:
        recent = []
        for step, batch in enumerate(rng.sample(batches, len(batches)), 1):
            yield (loss := learner.loss(batch))
            recent.append(loss.item())
            if step % 50 == 0:
                print(f"{step} of {len(batches)}: loss {np.mean(recent[-50:]):.3f}", flush=True)
                learner.save(checkpoint)

    rates = {learner.adapters: 1.2e-3, learner.heads: 3e-4, learner.hints: 1e-3}
    optimise(rates, losses(), len(batches))
    learner.save(checkpoint)

"""The weights of `cross`: LoRA adapters for an encoder that reads both sentences, and a head."""

import random
from pathlib import Path

import torch

from aligncombo.core.records import Record, fingerprint
from aligncombo.encoders.encoder import Encoder
from aligncombo.language.en import ENGLISH
from aligncombo.language.tokens import tokenize
from aligncombo_neural import SHIPPED
from aligncombo_neural.cross import CHECKSUM_ARRAY, ENCODER
from aligncombo_neural.fitting import Grids, arrays_of
from aligncombo_neural.network import Head
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.shape import Arrays, Shape
from aligncombo_neural.state import State
from training import corpora, splits, unlabelled
from training.edited import edited, with_itself
from training.grids import Learner, grids, grouped
from training.overlap import without_test_text
from training.pretrained import Tapped, attach, named_arrays

SHAPE = Shape(layers=12, taps=(0, 3, 6, 9, 12))
EPOCHS, BATCH, UNADAPTED_LAYERS = 3, 10, 2


def epoch(gold: dict[str, list[Record]], text: list[Record], seed: int, size: int) -> list[Grids]:
    """Each epoch has its own edits, and its own sample of Wiki's nearly identical pairs."""
    rng = random.Random(seed)

    def with_edits(records: list[Record], most: int, edits: int) -> list[Record]:
        either_way = (rng.choice((r, r.swapped())) for r in corpora.sample(records, most, rng))
        return [edited(r, rng.choice(text).source, rng.randint(1, edits), rng) for r in either_way]

    reworded = gold["edinburgh"] + gold["mtref-dev"]
    wiki = sorted(gold["wiki"], key=lambda r: -_rewording(r) * rng.uniform(0.2, 1))
    usual = reworded * 2 + gold["msr-rte"] + wiki[:550] + corpora.sample(wiki[550:], 100, rng)
    usual += with_edits(reworded, 200, 1) + with_edits(text, 200, 3)
    usual += unlabelled.unrelated(reworded + gold["msr-rte"], 120, seed)
    # MTRef train links more freely than any other set, its own dev and test included.
    styles = enumerate((usual, gold["mtref-train"]))
    return [grids(group, "en", k) for k, own in styles for group in grouped(own, size, seed)]


def _rewording(record: Record) -> int:
    return sum(record.source[i].lower() != record.target[j].lower() for i, j in record.links)


def plain_text() -> list[Record]:
    records = without_test_text(corpora.wmt_references())
    sentences = (tokenize(record.source, ENGLISH).words for record in records)
    return [with_itself(words) for words in sentences if 6 <= len(words) <= 32]


def joint_learner(files: Encoder, neural_head: Arrays) -> Learner:
    """Its encoder is frozen. Its head starts as `neural`'s, but for what reads the word vectors."""
    head = Head(files.config["hidden_size"], SHAPE, 0.2)
    head.start_from({k: v for k, v in neural_head.items() if not k.startswith("project")})
    return Learner(Tapped(files, SHAPE.taps), Pieces(files), head, joint=True)


def main(out: Path = SHIPPED.parent) -> None:
    torch.manual_seed(0)
    files = Encoder(*ENCODER)
    reader = joint_learner(files, State.load(SHIPPED).heads[0])
    encoder = reader.encoder
    unadapted = tuple(f"encoder.layer.{k}." for k in range(UNADAPTED_LAYERS))
    names, encoder.adapters = attach(encoder.model, SHAPE.rank, skip=unadapted)
    gold, text = splits.for_cross(), plain_text()
    reader.learn([epoch(gold, text, seed, BATCH) for seed in range(EPOCHS)], 8e-4, 1.5e-3)
    seen = frozenset(fingerprint(r.source, r.target) for own in gold.values() for r in own)
    adapters = {k: v.astype("float32") for k, v in named_arrays(names, encoder.adapters).items()}
    checksum = files.checksum(CHECKSUM_ARRAY)
    State(checksum, SHAPE, [arrays_of(reader.head)], adapters, seen).save(out / "cross.npz")


if __name__ == "__main__":
    main()

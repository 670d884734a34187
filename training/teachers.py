"""Large encoders that learn from the gold, and label text for `neural`.

`python -m training.teachers [NAME...]` keeps their labels in the cache, so teachers can run side by
side, and a run that is stopped goes on.
"""

import sys
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import torch
from loky import get_reusable_executor
from torch import Tensor

from aligncombo.formats.files import cached_file
from aligncombo.language.checkpoints import Checkpoint
from aligncombo_neural.network import Head
from aligncombo_neural.shape import Shape
from training import splits, unlabelled
from training.grids import Grids, Reader, grids, grouped, pretrained

SHAPE = Shape(layers=12, taps=(0, 3, 6, 9, 12), views=8, view_size=64, width=64)
EPOCHS = 7


class Teacher(NamedTuple):
    """`votes` is its weight in each language."""

    encoder: str
    revision: str
    rate: float
    votes: dict[str, float]


TEACHERS = {
    "deberta": Teacher(
        "cross-encoder/nli-deberta-v3-base",
        "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
        7e-5,
        {"en": 0.65},
    ),
    "xlm-r": Teacher(
        "FacebookAI/xlm-roberta-base",
        "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
        4e-5,
        {"en": 0.35, "fr": 1.0},
    ),
}


def text(lang: str) -> list[Grids]:
    def write(path: Path) -> None:
        groups = grouped(unlabelled.french() if lang == "fr" else unlabelled.english(), 256)
        with get_reusable_executor(torch.get_num_threads()) as pool:
            found = pool.map(grids, groups, repeat(lang))
            torch.save([(batch.sources, batch.targets, batch.cells) for batch in found], path)

    path = cached_file(f"training/text.{lang}.pt", write)
    # The file is our own, and the safe loader takes minutes over its many small tuples.
    return [Grids(a, b, c, 0) for a, b, c in torch.load(path, mmap=True, weights_only=False)]


def gold() -> list[Grids]:
    corpora = splits.for_neural()
    own = [*corpora["edinburgh"] * 2, *corpora["mtref"], *corpora["wiki"]]
    # MTRef train links more freely than any other set, its own dev and test included.
    styles = own + unlabelled.unrelated(own, 200), splits.mtref("train")
    return [grids(group, "en", k) for k, each in enumerate(styles) for group in grouped(each, 20)]


def opinions(name: str) -> dict[str, list[Tensor]]:
    def write(path: Path) -> None:
        torch.manual_seed(0)
        teacher = TEACHERS[name]
        files = Checkpoint(teacher.encoder, teacher.revision)
        head = Head(files.config["hidden_size"], SHAPE, dropout=0.3)
        reader = Reader(pretrained(files, SHAPE), files, head, joint=True)
        reader.learn(gold(), EPOCHS, teacher.rate, 1.5e-3)
        found = {
            k: [reader.opinion(batch).half().cpu() for batch in text(k)] for k in teacher.votes
        }
        torch.save(found, path)

    return dict(torch.load(cached_file(f"training/{name}.pt", write)))


def labelled() -> list[Grids]:
    """The text, with the teachers' probabilities as its answers."""
    all_opinions, found = {name: opinions(name) for name in TEACHERS}, []
    for lang in ("en", "fr"):
        votes = {name: t.votes[lang] for name, t in TEACHERS.items() if lang in t.votes}
        for k, batch in enumerate(text(lang)):
            answers = sum(v * all_opinions[name][lang][k].sigmoid() for name, v in votes.items())
            cells = torch.cat([batch.cells[..., :-3], torch.as_tensor(answers)], -1)
            found.append(replace(batch, cells=cells))
    return found


if __name__ == "__main__":
    for chosen in sys.argv[1:] or TEACHERS:
        opinions(chosen)

"""LoRA adapters that turn an entailment encoder into a judge of paraphrases.

`python -m training.adapters [large]`
"""

import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from aligncombo.core.records import Record, fingerprint
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.entailment import LARGE, SMALL, Download
from aligncombo.recognition.entailment import ADAPTERS
from aligncombo_neural.descent import optimise
from training.labelled import paraphrases
from training.pretrained import attach, entailment_logits, load, named_arrays

RANK, EPOCHS, BATCH = 8, 2, 24
UNADAPTED_LAYERS = 4
"""Of the large encoder, which is too slow to adapt whole."""


def pairs(which: Download) -> list[Record]:
    """Of the derived pairs, which have no place in a file, a part is enough."""
    step = 6 if which is LARGE else 3
    both = (enumerate(paraphrases(lang, for_encoder=True)) for lang in ("en", "fr"))
    return [record for rows in both for k, record in rows if record.row.origin or k % step == 0]


def main(out: Path | None = None, which: Download = SMALL) -> None:
    torch.manual_seed(0)
    rng, files = random.Random(0), Checkpoint(which.name, which.revision)
    model = load(files, "AutoModelForSequenceClassification").requires_grad_(False)
    unadapted: tuple[str, ...] = ()
    if which is LARGE:
        unadapted = tuple(f"deberta.encoder.layer.{k}." for k in range(UNADAPTED_LAYERS))
    names, adapters = attach(model, RANK, skip=unadapted)

    def judged(records: Sequence[Record]) -> tuple[Tensor, Tensor]:
        """Each pair's logit, read either way round, and its right answer."""
        texts = (rng.sample([r.source, r.target], 2) for r in records)
        pieces = [files.tokenizer.encode(*both).ids for both in texts]
        wanted = torch.tensor([float(r.label == "paraphrase") for r in records])
        return entailment_logits(model, pieces), wanted

    records = pairs(which)
    records.sort(key=lambda r: (len(r.source) + len(r.target)) * rng.uniform(1, 1.3))
    batches = [records[k : k + BATCH] for k in range(0, len(records), BATCH)]

    def losses() -> Iterator[Tensor]:
        model.train()
        for epoch in range(EPOCHS):
            right = 0
            for batch in rng.sample(batches, len(batches)):
                logits, wanted = judged(batch)
                right += int(((logits > 0) == wanted).sum())
                yield functional.binary_cross_entropy_with_logits(logits, 0.03 + 0.94 * wanted)
            print(f"{epoch + 1}: {right / len(records):.1%} right in training", flush=True)

    optimise({adapters: 1.5e-3}, losses(), EPOCHS * len(batches))
    arrays = named_arrays(names, adapters)
    seen = np.array(sorted({fingerprint(record.source, record.target) for record in records}))
    folder = out or ADAPTERS[which.revision].parent
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / ADAPTERS[which.revision].name, seen=seen, **arrays)


if __name__ == "__main__":
    main(which=LARGE if "large" in sys.argv[1:] else SMALL)

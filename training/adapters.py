"""LoRA adapters that turn the entailment encoder into a judge of paraphrases."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils import rnn
from transformers import AutoModelForSequenceClassification

from aligncombo.core.records import Record, fingerprint
from aligncombo.language.checkpoints import Checkpoint
from aligncombo.recognition.entailment import ENCODER, REVISION
from aligncombo.storage.models import SHIPPED
from aligncombo_neural.descent import optimise
from training.labelled import paraphrases
from training.lora import attach, named_arrays
from training.speedups import mixed_precision, trim_distances

RANK, EPOCHS, BATCH = 8, 2, 24


def main(out: Path = SHIPPED / "paraphrase") -> None:
    torch.manual_seed(0)
    rng, files = random.Random(0), Checkpoint(ENCODER, REVISION)
    model = AutoModelForSequenceClassification.from_pretrained(
        files.folder, attention_probs_dropout_prob=0.0
    ).requires_grad_(False)
    names, adapters = attach(model, RANK)
    holds = torch.arange(3) == files.config["label2id"]["entailment"]
    trim_distances(model)

    def judged(records: Sequence[Record]) -> tuple[Tensor, Tensor]:
        """Each pair's logit, read either way round, and its right answer."""
        texts = (rng.sample([r.source, r.target], 2) for r in records)
        pieces = [torch.tensor(files.tokenizer.encode(*both).ids) for both in texts]
        ids = rnn.pad_sequence(pieces, batch_first=True)
        with mixed_precision():
            logits = model(ids, attention_mask=(ids > 0).long()).logits.float()
        wanted = torch.tensor([float(r.label == "paraphrase") for r in records])
        return logits @ holds.float() - (logits - 1e4 * holds).logsumexp(1), wanted

    # Of the derived pairs, which have no place in a file, a third are enough.
    both = (enumerate(paraphrases(lang, for_encoder=True)) for lang in ("en", "fr"))
    records = [record for rows in both for k, record in rows if record.row.origin or k % 3 == 0]
    records.sort(key=lambda r: (len(r.source) + len(r.target)) * rng.uniform(1, 1.3))
    batches = [records[k : k + BATCH] for k in range(0, len(records), BATCH)]
    held = {lang: paraphrases(lang, False) for lang in ("en", "fr")}

    def losses() -> Iterator[Tensor]:
        for epoch in range(EPOCHS):
            model.train()
            for batch in rng.sample(batches, len(batches)):
                logits, wanted = judged(batch)
                yield functional.binary_cross_entropy_with_logits(logits, 0.03 + 0.94 * wanted)
            model.eval()
            for lang, own in held.items():
                with torch.no_grad():
                    parts = [judged(own[k : k + BATCH]) for k in range(0, len(own), BATCH)]
                right = torch.cat([(logits > 0) == wanted for logits, wanted in parts])
                print(f"{epoch + 1}, {lang}: {right.float().mean():.1%}", flush=True)

    optimise({adapters: 1.5e-3}, losses(), EPOCHS * len(batches))
    arrays = named_arrays(names, adapters)
    seen = np.array(sorted({fingerprint(record.source, record.target) for record in records}))
    np.savez_compressed(out / "corrections.npz", seen=seen, **arrays)


if __name__ == "__main__":
    main()

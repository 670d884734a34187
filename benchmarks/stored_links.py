"""Does gold add to `combine`? `python -m benchmarks.stored_links`

For each language of XL-WA, `train --external` learns from 50 pairs, and the others are scored.
"""

import numpy as np

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading
from training.corpora import data

LANGUAGES = ("bg", "da", "es", "hu", "it", "sl")
SYSTEMS = ("labse", "mbert", "eflomal")
GOLD_PAIRS = 50


def link_f(code: str) -> dict[str, float]:
    folder, lang = data("translations/xl-wa"), f"en,{code}"
    gold = gold_records(folder / f"{code}.dev.tsv")
    links = {
        name: gold_records(folder / f"systems/{code}.dev.{name}.pharaoh", Reading(sentences=gold))
        for name in SYSTEMS
    }
    pairs = [(record.source, record.target) for record in gold]
    members = {name: [record.links for record in own] for name, own in links.items()}
    trained = aligncombo.train(gold[:GOLD_PAIRS], lang=lang, external=links)
    outputs = {
        "combine": aligncombo.combine(pairs, members),
        "combine --preset best": aligncombo.combine(pairs, members, preset="best", lang=lang),
        "train --external": trained.align_all(gold),
    }
    return {
        name: aligncombo.evaluate(gold[GOLD_PAIRS:], list(own)[GOLD_PAIRS:]).link.f1
        for name, own in (links | outputs).items()
    }


def main() -> None:
    found = [link_f(code) for code in LANGUAGES]
    print(f"{'link F':24}", *(f"{code:>5}" for code in (*LANGUAGES, "mean")))
    for name in found[0]:
        scores = [own[name] for own in found]
        print(f"{name:24}", *(f"{score:5.1f}" for score in (*scores, np.mean(scores))))


if __name__ == "__main__":
    main()

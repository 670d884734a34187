"""Fits `best` and `large` for two languages, and scores them on languages that are left out.

python -m training.translations FOLDER [large] [best]

FOLDER keeps what the encoders said of the gold. `large` learns from all the gold. `best` learns
from none that is non-commercial: from the Japanese and Chinese, and `large`'s links for Europarl.
"""

import random
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from aligncombo.alignment.blend_features import LinkFeatures
from aligncombo.alignment.blending import ROUNDS, Blend
from aligncombo.alignment.model import Model
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import TRANSLATIONS, plan
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.seen import fingerprints
from aligncombo.alignment.training import untrained_model
from aligncombo.alignment.union import unite
from aligncombo.core.records import checksum
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.evaluation.gold import gold_records
from aligncombo.evaluation.measures import Counts, f1
from aligncombo.language.languages import NEUTRAL
from aligncombo.learning.network import Network, fit_network
from aligncombo.plugin.grids import candidates_from_grid
from aligncombo.storage.models import SHIPPED
from aligncombo.validation.examples import Examples
from training.straight import Straight
from training.translation_gold import DISTANT, OPTIONS, XL_WA, Example, examples, with_em

LARGE, BEST = ("neural", "similarity", "em"), ("neural",)
FOLDS = ("bg", "es"), ("da", "hu", "ja"), ("it", "sl", "zh")
GROUPS = ("STEM", "LEN", "SRC", "LINK", "WORD", "CORNER")
THRESHOLD = 0.25


def varied(example: Example, rng: random.Random) -> tuple[Pair, set[tuple[int, int]]]:
    """A pair and its links, perhaps turned round, and perhaps with no word that looks English."""
    pair, links = example.pair, set(example.gold.links)
    if rng.random() < 0.2:
        pair = replace(pair, source=_backwards(pair.source), target=_backwards(pair.target))
    if rng.random() < 0.5:
        grids = {name: grid.T for name, grid in pair.grids.items()}
        cosines = {name: layers.swapaxes(1, 2) for name, layers in pair.cosines.items()}
        pair = Pair(pair.target, pair.source, grids=grids, cosines=cosines)
        links = {(j, i) for i, j in links}
    return pair, links


def _backwards(sentence: Sentence) -> Sentence:
    return replace(sentence, words=tuple(word[::-1] for word in sentence.words))


def fitted(found: Sequence[Example], members: Sequence[str], size: int = 1) -> Blend:
    """Each round is the mean of `size` networks."""
    rng, features, labels = random.Random(0), [], []
    for pair, links in (varied(example, rng) for example in found):
        features.append(own := LinkFeatures(pair, members))
        cells = zip(own.rows.tolist(), own.columns.tolist(), strict=True)
        labels += [cell in links for cell in cells]
    beliefs, networks = [own.first_belief for own in features], list[Network]()
    for _ in range(ROUNDS):
        tables = [own.table(belief) for own, belief in zip(features, beliefs, strict=True)]
        network = fit_network(
            np.vstack(tables), np.array(labels), members=size, epochs=10, penalty=0.15
        )
        beliefs = [
            own.as_grid(network.probabilities(table))
            for own, table in zip(features, tables, strict=True)
        ]
        networks.append(network)
    blend = Blend()
    blend.members, blend.networks = members, networks
    return blend


def proposals(model: Model, found: Sequence[Example], blends: Mapping[str, Blend]) -> Examples:
    """The members' candidates come from their stored grids. Each language has its own blend."""
    pairs = [replace(own.pair, grids=dict(own.pair.grids), reliable=set()) for own in found]
    proposed = {
        member.name: [
            candidates_from_grid(pair.grids[member.name], [member.options["threshold"]])
            for pair in pairs
        ]
        for member in model.aligners[:-1]
    }
    proposed[Blend.name] = [
        as_arrays(blends[own.lang].propose(pair)) for own, pair in zip(found, pairs, strict=True)
    ]
    return Examples([own.gold for own in found], unite(pairs, proposed), model.groups)


def report(title: str, model: Model, found: Sequence[Example], judged: Examples) -> Counts:
    """Prints each language's link F."""
    assert model.validator
    (counts,) = judged.counts(model.validator.probabilities(judged.features), [THRESHOLD])
    langs = np.array([own.lang for own in found])
    scores = {lang: f1(counts[langs == lang], "link") for lang in dict.fromkeys(langs.tolist())}
    if scores.keys() >= set(XL_WA):
        scores["XL-WA"] = float(np.mean([scores[lang] for lang in XL_WA]))
    print(f"{title}:", ", ".join(f"{k} {score:.1f}" for k, score in scores.items()), flush=True)
    return np.asarray(counts)


def ship(
    folder: Path,
    final: Blend,
    lessons: Sequence[Example],
    unseen: Sequence[Example],
    blends: Mapping[str, Blend],
) -> Model:
    """The validator learns from `unseen`, which the `blends` of their languages did not see."""
    model = untrained_model(plan(None, NEUTRAL, [*final.members, final], GROUPS, options=OPTIONS))
    held_out = proposals(model, unseen, blends)
    model.validator = Straight([Blend.name]).fit(held_out.features, held_out.labels)
    model.threshold = THRESHOLD
    model.seen = fingerprints([own.gold for own in (*lessons, *unseen)])
    counts = report(f"{folder.name}, the validator's pairs", model, unseen, held_out)
    scores = {measure: round(f1(counts, measure), 2) for measure in ("phrase", "link_macro")}
    model.training = {
        "gold": checksum(held_out.gold),
        "validator_pairs": len(unseen),
        "folds": len(set(blends.values())),
        "scores": {"pairs": len(unseen), **scores},
        "seen": 0,
        "against_start": None,
    }
    Pipeline(model).save(folder / TRANSLATIONS)
    return model


def large(folder: Path, out: Path) -> None:
    """XL-WA counts twice, since its sentences are shorter and more like most."""
    found = [examples(lang, folder) for lang in (*XL_WA, *DISTANT)]
    plain = [example for own in found for example in with_em(own, adapted=False)]
    adapted = [example for own in found for example in with_em(own, adapted=True)]
    lessons = [own for own in plain + adapted if own.lang in XL_WA]
    lessons += [own for own in plain[::2] + adapted[1::2] if own.lang in DISTANT]
    blends: dict[str, Blend] = {}
    for fold in FOLDS:
        blend = fitted([own for own in lessons if own.lang not in fold], LARGE)
        blends |= dict.fromkeys(fold, blend)
    distinct = list({id(own.gold): own for own in lessons}.values())
    model = ship(out / "large", fitted(lessons, LARGE, size=3), lessons, distinct, blends)

    third = {id(own.gold) for own in distinct[::3] if own.lang in DISTANT}
    blend = fitted([own for own in lessons if id(own.gold) not in third], LARGE)
    for title, tested in {"large": plain, "large --adapt": adapted}.items():
        report(f"{title}, language left out", model, tested, proposals(model, tested, blends))
        rest = [own for own in tested if id(own.gold) in third]
        judged = proposals(model, rest, dict.fromkeys(DISTANT, blend))
        report(f"{title}, a third of the pairs left out", model, rest, judged)


def best(folder: Path, out: Path) -> None:
    """A quarter of its pairs is kept for the validator. French counts twice."""
    teacher = Blend()
    teacher.load(out / "large" / TRANSLATIONS / "aligners" / Blend.name, Blend.state_version)
    found = taught(with_em(examples("fr", folder), adapted=False), teacher)
    found += [example for lang in DISTANT for example in examples(lang, folder)]
    lessons = [own for k, own in enumerate(found) if k % 4]
    blend = fitted(lessons + [own for own in lessons if own.lang == "fr"], BEST, size=2)
    blends = dict.fromkeys(("fr", *DISTANT, *XL_WA), blend)
    model = ship(out / "best", blend, lessons, found[::4], blends)
    tested = [example for lang in XL_WA for example in examples(lang, folder)]
    report("best, language left out", model, tested, proposals(model, tested, blends))


def taught(found: Sequence[Example], teacher: Blend) -> list[Example]:
    links = [np.argwhere(teacher.belief(own.pair) >= 0.45).tolist() for own in found]
    gold = gold_records(
        [
            (own.pair.source.tokens, own.pair.target.tokens, list(map(tuple, linked)))
            for own, linked in zip(found, links, strict=True)
        ]
    )
    return [own._replace(gold=record) for own, record in zip(found, gold, strict=True)]


if __name__ == "__main__":
    for build_preset in (large, best):
        if build_preset.__name__ in sys.argv[2:] or not sys.argv[2:]:
            build_preset(Path(sys.argv[1]), SHIPPED)

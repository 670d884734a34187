"""How far a newcomer is trusted. It is tried on the general pairs, whose links are known.

So its trust never depends on the input. One that keeps to its own domain is silent there, and
keeps a hopeful prior; a careless one is contradicted, and sinks.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

import numpy as np

from aligncombo.alignment.external import External
from aligncombo.alignment.glossary import Glossary
from aligncombo.alignment.model import Model
from aligncombo.alignment.newcomers import Newcomer, Trust, boxes_of, logit, weigh
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.core.arrays import Floats
from aligncombo.core.atoms import atoms, with_composites
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.language.languages import DEFAULT
from aligncombo.learning.linear import fit_linear, sigmoid
from aligncombo.plugin.base import Aligner
from aligncombo.plugin.building import title
from aligncombo.validation.general import general_pairs
from aligncombo.validation.weighing import Opinion

PRIOR, GLOSSARY_PRIOR = 0.95, 0.995
UNTRIED = 0.1
"""For one that cannot run on the general pairs, as stored links cannot."""
_PRIOR_PROPOSALS = 5
"""How many proposals the prior counts for."""
_PRIOR_PRECISION = 0.5
"""Of the prior, as a Gaussian over the trust's logit."""
_SURE = 0.9
_DOUBTED = 0.5


def welcome(
    model: Model, aligners: Iterable[Aligner], known: Mapping[str, Trust] | None = None
) -> None:
    """Add aligners that the model's validator was not trained on. `known` trusts are kept."""
    for aligner in aligners:
        trust = (known or {}).get(aligner.name)
        if aligner.supervised and not (aligner.pretrained or trust or aligner.name in model.fitted):
            raise AligncomboError(
                f"{title(aligner)} must first learn from gold; make a model that has it with "
                "`aligncombo train GOLD -o DIR`"
            )
        if trust is None:
            trust = measured_trust(model, aligner)
            if isinstance(aligner, Glossary) and trust.value < _DOUBTED:
                warn(
                    f"the glossary's trust is only {trust.value:.2f}, since {trust.right:,} of its "
                    f"{trust.tried:,} entries in general text were right; take out its everyday "
                    "words, or insist with --trust glossary=0.99"
                )
        model.newcomers.append(Newcomer(aligner, trust))
    vars(model).pop("annotator", None)  # they may read other layers


def given_trusts(given: Mapping[str, Any], newcomers: list[str]) -> dict[str, Trust]:
    trusts = {}
    for name, value in given.items():
        if name not in newcomers:
            error = unknown("untrained aligner in --trust:", name, newcomers)
            raise AligncomboError(f"{error}; the validator weighs the model's own aligners")
        try:
            trusts[name] = Trust(float(value), given=True)
        except (TypeError, ValueError):
            trusts[name] = Trust(-1)
        if not 0 <= trusts[name].value <= 1:
            raise AligncomboError(f"--trust {name} takes a number from 0 to 1, not {value!r}")
    return trusts


def measured_trust(model: Model, aligner: Aligner) -> Trust:
    """The share of its proposals that were right; less on everyday words, if errors get in."""
    prior = GLOSSARY_PRIOR if isinstance(aligner, Glossary) else PRIOR
    # Carelessness shows in any language, so English serves for one without general pairs.
    gold = general_pairs(model.lang) or general_pairs(DEFAULT)
    pairs, _ = model.annotator_for([aligner]).annotate(gold)
    try:
        offered = unite(pairs, {aligner.name: propose(aligner, pairs)})
    except AligncomboError as error:
        if not isinstance(aligner, External):
            warn(
                f"{error}. That is one of the general pairs on which trust is measured, so it gets "
                f"{UNTRIED}; mend it, or pass --trust {aligner.name}=P"
            )
        return Trust(UNTRIED, tried=None)
    if not len(offered):
        return Trust(prior)
    # The known links stand for the model's own, which then need not run.
    wanted = [atoms(record.links) for record in gold]
    opinions = [
        Opinion(pair, dict.fromkeys(record.links, _SURE), {}, set(own))
        for pair, record, own in zip(pairs, gold, wanted, strict=True)
    ]
    _, evidence = weigh(offered, 0, opinions, model.langs)

    joins = list(map(with_composites, wanted))
    proposals = list(zip(offered.owners.tolist(), boxes_of(offered), strict=True))
    is_right = np.array([box in joins[k] for k, box in proposals])
    is_disputed = np.array([box not in wanted[k] for k, box in proposals])
    # A phrase pair counts once, however common. Anyone can link a word to its copy.
    outcomes = defaultdict[object, list[bool]](list)
    for row in np.flatnonzero(is_disputed | ~offered.identical):
        k, (s0, s1, t0, t1) = proposals[row]
        words = frozenset([pairs[k].source.words[s0:s1], pairs[k].target.words[t0:t1]])
        outcomes[words].append(bool(is_right[row]))
    tried, right = len(outcomes), round(sum(map(fmean, outcomes.values())))
    share = (right + prior * _PRIOR_PROPOSALS) / (tried + _PRIOR_PROPOSALS)
    # A join of two phrase pairs is true, but would hide them.
    labels = is_right[is_disputed] / 2
    everyday = min(share, _calibrated(labels, evidence[is_disputed], prior))
    return Trust(round(share, 4), False, tried, right, round(everyday, 4))


def _calibrated(labels: Floats, evidence: Floats, prior: float) -> float:
    """The trust that, with each proposal's evidence, best foretells which of them are right."""
    if not len(labels):
        return 1.0
    shift, logits = {"shift": np.ones(len(labels))}, logit(prior) + evidence
    fitted = fit_linear(shift, labels, prior=logits, penalty=_PRIOR_PRECISION, free_bias=False)
    return float(sigmoid(np.array(logit(prior) + fitted.weights["shift"])))

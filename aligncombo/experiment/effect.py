"""What an untrained aligner changes in a model's results, and how far it is trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from aligncombo.alignment.model import Model
from aligncombo.alignment.newcomers import Trust
from aligncombo.alignment.plan import Plan
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.results import Result, as_record
from aligncombo.evaluation.measures import Judge, f1
from aligncombo.runtime.batches import batches

_SHOWN = 10


@dataclass(frozen=True)
class Counted:
    source: str
    target: str
    times: int


@dataclass(frozen=True)
class Effect:
    """`proposed` counts the phrase pairs whose words differ, and `kept` those in the results.

    `added` and `removed` compare the results with and without it. The scores need gold.
    """

    name: str
    trust: Trust
    pairs: int
    changed_pairs: int
    proposed: int
    kept: int
    added: list[Counted]
    removed: list[Counted]
    phrase_f_without: float | None = None
    phrase_f_including: float | None = None


def is_newcomer(made: Plan, name: str) -> bool:
    """Whether the plan's model can hear the aligner with no training."""
    if not (made.base and made.base.validator):
        return False
    makers = {recipe.maker.name: recipe.maker for recipe in made.aligners}
    groups = {recipe.maker.name for recipe in made.groups}
    is_whole = makers.keys() >= set(made.base.validated) and groups >= made.base.groups.keys()
    added = [maker for own, maker in makers.items() if own not in made.base.validated]
    needs_gold = any(maker.supervised and not maker.pretrained for maker in added)
    return is_whole and makers[name] in added and not needs_gold


def effect(model: Model, name: str, records: Sequence[Record]) -> Effect:
    others = [newcomer for newcomer in model.newcomers if newcomer.aligner.name != name]
    if len(others) == len(model.newcomers):
        raise AligncomboError(
            f"{model.name} was trained with {name!r}; give gold, to cross-validate without it"
        )
    ((aligner, trust),) = (own for own in model.newcomers if own.aligner.name == name)
    without = replace(model, newcomers=others)
    before, after, proposed = list[Result](), list[Result](), 0
    for batch in batches(records):
        pairs, _ = model.annotator.annotate(batch)
        proposed += int((~unite(pairs, {name: propose(aligner, pairs)}).identical).sum())
        before += without.decide(pairs).results
        after += model.decide(pairs).results
    kept = sum(name in phrase.aligners for result in after for phrase in result.phrases)
    added, removed = _only_in(after, before), _only_in(before, after)
    changed = sum(
        bool(_only_in([a], [b]) or _only_in([b], [a])) for a, b in zip(before, after, strict=True)
    )
    found = Effect(name, trust, len(records), changed, proposed, kept, added, removed)
    if not all(record.alignment for record in records):
        return found
    judge = Judge(records)
    old, new = (f1(judge.counts(list(map(as_record, own)))) for own in (before, after))
    return replace(found, phrase_f_without=round(old, 2), phrase_f_including=round(new, 2))


def _only_in(results: Sequence[Result], others: Sequence[Result]) -> list[Counted]:
    """The commonest first."""
    counts = Counter[tuple[str, str]]()
    for result, other in zip(results, others, strict=True):
        there = {(phrase.source_span, phrase.target_span) for phrase in other.phrases}
        new = (p for p in result.phrases if (p.source_span, p.target_span) not in there)
        counts.update((phrase.source_text, phrase.target_text) for phrase in new)
    return [Counted(*texts, times) for texts, times in counts.most_common()]


def describe_effect(found: Effect) -> str:
    lines = [
        f"{found.name} proposed {found.proposed:,} phrase pairs, and {found.kept:,} were kept. "
        f"It changed {found.changed_pairs:,} of {found.pairs:,} sentence pairs.",
        f"Trust: {found.trust.value:.2f}, {_grounds(found.trust)}.",
    ]
    for mark, title, phrases in (("+", "Added", found.added), ("-", "Removed", found.removed)):
        if phrases:
            lines.append(f"{title}, {sum(phrase.times for phrase in phrases):,} in all:")
        for source, target, times in map(astuple, phrases[:_SHOWN]):
            lines.append(f"  {mark} {source} = {target}" + f" ({times} times)" * (times > 1))
    if found.phrase_f_without is not None:
        lines.append(
            f"Phrase F with no training: {found.phrase_f_without:.2f} without it, "
            f"{found.phrase_f_including:.2f} with it"
        )
    return "\n".join(lines)


def _grounds(trust: Trust) -> str:
    if trust.given:
        return "as given"
    if trust.tried is None:
        return "since it cannot be tried on the general pairs; --trust overrides it"
    if not trust.tried:
        return "since it keeps to its own field: it proposed nothing on the general pairs"
    return f"since it was right in {trust.right:,} of {trust.tried:,} cases on the general pairs"

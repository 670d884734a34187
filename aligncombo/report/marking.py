"""Each pair's phrases as the report shows them: the gold's, and how each system fared."""

from dataclasses import dataclass, field, replace

from aligncombo.alignment.evaluating import Evaluation, Scored
from aligncombo.alignment.inspection import Inspected, Shown
from aligncombo.core.records import Record
from aligncombo.core.spans import Box, Link
from aligncombo.evaluation.phrases import is_joined
from aligncombo.language.tokens import normal_form
from aligncombo.meaning.phrase_kinds import Kinds
from aligncombo.report.feature_words import for_and_against

CAUSES = ("unproposed", "dropped", "merged")
_LONG = 5


@dataclass(frozen=True)
class Mark:
    """A system gave a phrase that is `right` or `wrong`, `joined` it from parts, or `missed` it.

    A miss has a `cause`, unless the output is stored and does not tell: the phrase was
    `unproposed`; the validator `dropped` it; or it was kept, but its links `merged` into other
    phrases. A drop has a `detail`: it was `unlikely`, lost to a `rival`, or came only in `parts`.
    """

    verdict: str
    cause: str = ""
    detail: str = ""
    probability: float | None = None
    aligners: str = ""
    reasons: tuple[list[str], list[str]] = ([], [])


@dataclass(frozen=True)
class Phrase:
    """`marks` has one for each system, or None where the phrase is neither its nor the gold's."""

    box: Box
    kind: str
    length: str
    gold: bool
    marks: list[Mark | None]


@dataclass(frozen=True)
class MarkedPair:
    """`links` has each system's wrong links and its missed ones."""

    id: str
    source: list[str]
    target: list[str]
    phrases: list[Phrase] = field(default_factory=list)
    links: list[tuple[list[Link], list[Link]]] = field(default_factory=list)


def marked_pairs(evaluation: Evaluation, lang: str) -> list[MarkedPair]:
    kinds = Kinds(lang)
    return [_marked(evaluation, k, kinds) for k in evaluation.rows]


def _marked(evaluation: Evaluation, k: int, kinds: Kinds) -> MarkedPair:
    gold = evaluation.wanted(k)
    pair = MarkedPair(gold.id, list(gold.source), list(gold.target))
    wanted: set[Box] = set()
    by_system = []
    for system in evaluation.systems.values():
        output = system.pairs[k]
        right, wrong, found, missed = evaluation.mark(k, output.record)
        proposals = {own.box: own for own in (*output.in_gold, *output.proposals)}
        marks = {box: Mark("joined") for box in found}
        marks |= {box: _mark("right", proposals.get(box)) for box in right}
        marks |= {box: _mark("wrong", proposals.get(box)) for box in wrong}
        marks |= {box: _miss(box, proposals, system) for box in missed}
        by_system.append(marks)
        wanted = found | missed
        pair.links.append(_link_errors(gold, output))
    for box in sorted(wanted.union(*by_system)):
        own = [marks.get(box) for marks in by_system]
        pair.phrases.append(Phrase(box, _kind(gold, box, kinds), _length(box), box in wanted, own))
    return pair


def _mark(verdict: str, proposal: Shown | None) -> Mark:
    if proposal is None:
        return Mark(verdict)
    return Mark(
        verdict,
        probability=proposal.probability,
        aligners=proposal.aligners.replace("+", ", "),
        reasons=for_and_against(proposal.reasons),
    )


def _miss(box: Box, proposals: dict[Box, Shown], system: Scored) -> Mark:
    proposal = proposals.get(box)
    mark = _mark("missed", proposal)
    if proposal and not proposal.kept:
        was_likely = (proposal.probability or 0) >= (system.threshold or 0)
        return replace(mark, cause="dropped", detail="rival" if was_likely else "unlikely")
    if is_joined(box, (own.box for own in proposals.values() if own.kept)):
        return replace(mark, cause="merged")
    if is_joined(box, proposals):
        return replace(mark, cause="dropped", detail="parts")
    return replace(mark, cause="unproposed" if system.ran else "")


def _link_errors(gold: Record, output: Inspected) -> tuple[list[Link], list[Link]]:
    links = output.record.links
    return sorted(links - gold.links), sorted(gold.links - links)


def _kind(pair: Record, box: Box, kinds: Kinds) -> str:
    sides = pair.source[box[0] : box[1]], pair.target[box[2] : box[3]]
    source, target = (" ".join(map(normal_form, side)) for side in sides)
    return kinds.of(source, target, is_name=False) or "other wording"


def _length(box: Box) -> str:
    """The tokens of the longer side."""
    size = max(box[1] - box[0], box[3] - box[2])
    return str(size) if size < _LONG else f"{_LONG} or more"

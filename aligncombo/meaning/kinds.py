"""What sort of change each edit is, and how likely it is that the meaning stays the same.

Rules read the whole pair, since a quantity, a negation or an exchange of roles may span several
edits. An edit takes the gravest finding that touches it; its other words are judged as a rewording.
A long rewrite is not named after one word in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.results import Phrase
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Link, Span
from aligncombo.language.languages import language
from aligncombo.meaning.differences import CLASH, DOUBT, EQUAL, Changes, Finding, compared
from aligncombo.meaning.marks import marks_of, numbering
from aligncombo.meaning.rewordings import content, reworded
from aligncombo.meaning.roles import Roles
from aligncombo.meaning.vocabulary import vocabulary

Cut = tuple[Span | None, Span | None, bool]
"""An edit's source span, its target span, and whether its words only moved."""
Sides = tuple[range, range]
Partners = tuple[dict[int, dict[int, float]], dict[int, dict[int, float]]]
RULED = (
    *("negation", "roles", "opposite", "number", "date", "bound", "modality", "quantifier"),
    *("symbol", "converse", "voice"),
)
"""The kinds that rules find. Of two findings as grave, the earlier names the edit."""
_SLIGHT = ("punctuation", "function word", "spelling")
_MOVED = 0.9
_MOST_BESIDE = 4
"""How many other content words a side may have, for a finding to name the edit."""
_NEAREST = 3
_OPENINGS = ".!?:“«‘\"'"
_LINKED = 0.6
"""Stands for the probability of a link that is in none of the aligner's phrases."""


class Judgement(NamedTuple):
    kind: str
    same_meaning: float


def judge(
    pair: Pair,
    links: Sequence[Link],
    lang: str,
    cuts: Sequence[Cut],
    phrases: Sequence[Phrase] = (),
    use_encoder: bool = False,
) -> list[Judgement]:
    """One for each cut. `phrases` are the aligner's; `use_encoder` if the run has one anyway."""
    if not cuts:
        return []
    lang = language(lang).code
    edits = [(range(*a or (0, 0)), range(*b or (0, 0))) for a, b, _ in cuts]
    findings = findings_of(pair, lang, edits)
    labels = numbering(pair.source), numbering(pair.target)
    ruled = (
        {*labels[0], *(k for f in findings for k in f.source)},
        {*labels[1], *(k for f in findings for k in f.target)},
    )
    chances = _link_chances(links, phrases, Changes(edits).edited)
    found = []
    for edit, (*_, moved), own in zip(edits, cuts, _shared_out(findings, edits), strict=True):
        ours, theirs = ([k for k in edit[side] if k not in ruled[side]] for side in (0, 1))
        words = [pair.source.words[k] for k in ours], [pair.target.words[k] for k in theirs]
        if moved:
            plain = Judgement("moved", _MOVED)
        elif all(k in labels[side] for side in (0, 1) for k in edit[side]):
            plain = Judgement("numbering", EQUAL)
        else:
            aligned = _aligned(pair, (ours, theirs), edit, chances, lang)
            is_name = _are_names(pair, ours, theirs, lang)
            plain = Judgement(*reworded(*words, is_name, aligned, lang, use_encoder))
        beside = 0 if moved else max(len(content(side, lang)) for side in words)
        kind, chance = _with_findings(plain, own, beside)
        found.append(Judgement(kind, round(chance, 3)))
    return found


def _with_findings(plain: Judgement, findings: Sequence[Finding], beside: int) -> Judgement:
    """`plain` is the judgement of the edit's other words, of which `beside` have content."""
    if not findings:
        return plain
    gravest = min(findings, key=lambda f: (f.same_meaning, f.stray, RULED.index(f.kind)))
    if gravest.same_meaning >= min(plain.same_meaning, EQUAL) and plain.kind not in _SLIGHT:
        return plain
    if gravest.stray and gravest.kind == "negation":
        is_local = beside <= (1 if plain.kind.endswith("detail") else 2)
    elif gravest.stray:
        is_local = beside <= (0 if plain.kind.endswith(("detail", "rewording")) else 1)
    else:
        clashes = [f for f in findings if f.kind == gravest.kind and f.same_meaning == CLASH]
        has_both = any(f.source for f in clashes) and any(f.target for f in clashes)
        is_local = beside <= _MOST_BESIDE or has_both and gravest.kind in ("number", "date")
    if is_local:
        return Judgement(gravest.kind, gravest.same_meaning)
    chance = min(plain.same_meaning, max(gravest.same_meaning, DOUBT))
    return Judgement(plain.kind if plain.same_meaning < 0.5 else "rewording", chance)


def findings_of(pair: Pair, lang: str, edits: Sequence[Sides]) -> list[Finding]:
    own = vocabulary(lang)
    marks = marks_of(pair.source, own), marks_of(pair.target, own)
    changes = Changes(edits)
    found = list(compared(*marks, changes))
    negations = [f for f in found if f.kind == "negation" and f.same_meaning == CLASH]
    others = [f for f in found if f not in negations]
    free = (
        changes.edited[0] - {k for f in found for k in f.source},
        changes.edited[1] - {k for f in found for k in f.target},
    )
    roles = Roles(pair, own)
    others += roles.opposites(free, edits, negations)
    return [*others, *negations, *roles.scopes(marks), *roles.passives(), *roles.exchanges()]


def _shared_out(findings: Sequence[Finding], edits: Sequence[Sides]) -> list[list[Finding]]:
    """Each edit's findings. A clash that touches no edit goes to one close by."""
    owners = [{k: n for n, edit in enumerate(edits) for k in edit[side]} for side in (0, 1)]
    shares: list[list[Finding]] = [[] for _ in edits]
    for finding in findings:
        sides = list(zip((finding.source, finding.target), owners, strict=True))
        touched = {owner[k] for tokens, owner in sides for k in tokens if k in owner}
        if not touched and finding.same_meaning == CLASH:
            gaps = [(abs(k - at), n) for ks, owner in sides for k in ks for at, n in owner.items()]
            touched = {n for gap, n in sorted(gaps)[:1] if gap <= _NEAREST or not finding.stray}
        for n in touched:
            shares[n].append(finding)
    return shares


def _link_chances(
    links: Sequence[Link], phrases: Sequence[Phrase], edited: Sequence[set[int]]
) -> Partners:
    """For each side's edited tokens, their edited partners and each link's probability."""
    found: Partners = {}, {}
    of_token = {i: p.probability for p in phrases for i in range(*p.source_span)}
    for i, j in links:
        if i in edited[0] and j in edited[1]:
            chance = of_token.get(i) or _LINKED
            found[0].setdefault(i, {})[j] = found[1].setdefault(j, {})[i] = chance
    return found


def _aligned(
    pair: Pair, tokens: Sequence[Sequence[int]], edit: Sides, chances: Partners, lang: str
) -> float:
    """The mean probability of the links of the side with more content words.

    In a replacement only the links within it count, since others may show an exchange of roles.
    """
    kept = [
        [k for k in own if content([sentence.words[k]], lang)]
        for own, sentence in zip(tokens, (pair.source, pair.target), strict=True)
    ]
    side = int(len(kept[1]) > len(kept[0]))
    across = edit[1 - side]
    best = [
        max(
            (p for at, p in chances[side].get(k, {}).items() if at in across or not across),
            default=0,
        )
        for k in kept[side]
    ]
    return sum(best) / max(1, len(best))


def _are_names(pair: Pair, ours: Sequence[int], theirs: Sequence[int], lang: str) -> bool:
    """Every word has a capital, and at least one has it for no other reason."""
    is_telling = False
    for sentence, tokens in ((pair.source, ours), (pair.target, theirs)):
        typed = sentence.tokens
        named = [k for k in tokens if typed[k][:1].isalpha() and content([sentence.words[k]], lang)]
        if not named or not all(typed[k][0].isupper() for k in named):
            return False
        is_inner = any(k and typed[k - 1][-1] not in _OPENINGS for k in named)
        is_telling |= is_inner and not sentence.text.isupper()
    return is_telling

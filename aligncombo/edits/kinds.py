"""What sort of change each edit is, and how likely it is that the meaning stays the same.

Rules read the whole pair, since a quantity, a negation or an exchange of roles may span several
edits. An edit takes the gravest finding that touches it; its other words are judged as a rewording.
"""

from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.core.results import Phrase
from aligncombo.core.sentences import Pair, Sentence
from aligncombo.core.spans import Link, Span
from aligncombo.edits.differences import CLASH, EQUAL, Finding, compared
from aligncombo.edits.marks import marks_of
from aligncombo.edits.rewordings import reworded
from aligncombo.edits.roles import Roles
from aligncombo.edits.vocabulary import vocabulary
from aligncombo.language.languages import function_words, language

Cut = tuple[Span | None, Span | None, bool]
"""An edit's source span, its target span, and whether its words only moved."""
Sides = tuple[range, range]
RULED = (
    *("negation", "roles", "opposite", "number", "date", "bound", "modality", "quantifier"),
    *("symbol", "converse", "voice"),
)
"""The kinds that rules find. Of two findings as grave, the earlier names the edit."""
_MOVED = 0.9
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
    findings = _findings(pair, lang, edits)
    ruled = {k for f in findings for k in f.source}, {k for f in findings for k in f.target}
    chances = _link_chances(links, phrases)
    found = []
    for edit, (*_, moved), own in zip(edits, cuts, _shared_out(findings, edits), strict=True):
        gravest = min(own, key=lambda f: (f.same_meaning, RULED.index(f.kind)), default=None)
        ours, theirs = ([k for k in edit[side] if k not in ruled[side]] for side in (0, 1))
        if moved:
            kind, chance = "moved", _MOVED
        else:
            words = [pair.source.words[k] for k in ours], [pair.target.words[k] for k in theirs]
            is_name = _is_name(pair.source, ours, lang) and _is_name(pair.target, theirs, lang)
            is_name &= max(ours + theirs, default=0) > 0
            best = [
                max((p for j, p in chances.get(i, ()) if j in edit[1]), default=0) for i in ours
            ]
            aligned = sum(best) / max(1, len(best))
            kind, chance = reworded(*words, is_name, aligned, lang, use_encoder)
        is_slight = kind in ("punctuation", "function word", "spelling")
        if gravest and (gravest.same_meaning < min(chance, EQUAL) or is_slight):
            kind, chance = gravest.kind, gravest.same_meaning
        found.append(Judgement(kind, round(chance, 3)))
    return found


def _findings(pair: Pair, lang: str, edits: Sequence[Sides]) -> list[Finding]:
    own = vocabulary(lang)
    marks = marks_of(pair.source, own), marks_of(pair.target, own)
    edited = [{k for edit in edits for k in edit[side]} for side in (0, 1)]
    found = list(compared(*marks, edited))
    negations = [f for f in found if f.kind == "negation" and f.same_meaning == CLASH]
    others = [f for f in found if f not in negations]
    free = (
        edited[0] - {k for f in found for k in f.source},
        edited[1] - {k for f in found for k in f.target},
    )
    roles = Roles(pair, own)
    others += roles.opposites(free, edits, negations)
    return [*others, *negations, *roles.scopes(marks), *roles.passives(), *roles.exchanges()]


def _shared_out(findings: Sequence[Finding], edits: Sequence[Sides]) -> list[list[Finding]]:
    """Each edit's findings. A clash that touches no edit goes to the nearest."""
    owners = [{k: n for n, edit in enumerate(edits) for k in edit[side]} for side in (0, 1)]
    shares: list[list[Finding]] = [[] for _ in edits]
    for finding in findings:
        sides = list(zip((finding.source, finding.target), owners, strict=True))
        touched = {owner[k] for tokens, owner in sides for k in tokens if k in owner}
        if not touched and finding.same_meaning == CLASH:
            gaps = [(abs(k - at), n) for ks, owner in sides for k in ks for at, n in owner.items()]
            touched = {n for _, n in sorted(gaps)[:1]}
        for n in touched:
            shares[n].append(finding)
    return shares


def _link_chances(
    links: Sequence[Link], phrases: Sequence[Phrase]
) -> dict[int, list[tuple[int, float]]]:
    """For each source token, its partners and the aligner's probability of each."""
    found: dict[int, list[tuple[int, float]]] = {}
    of_token = {i: p.probability for p in phrases for i in range(*p.source_span)}
    for i, j in links:
        found.setdefault(i, []).append((j, of_token.get(i) or _LINKED))
    return found


def _is_name(sentence: Sentence, tokens: Sequence[int], lang: str) -> bool:
    typed = [sentence.tokens[k] for k in tokens if sentence.words[k] not in function_words(lang)]
    words = [token for token in typed if token[:1].isalpha()]
    return bool(words) and all(word[0].isupper() for word in words)

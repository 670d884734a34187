"""The pages that show aligned pairs, and let them be corrected."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from aligncombo.alignment.inspection import Inspected, Shown
from aligncombo.core.alignments import NO_LINKS
from aligncombo.core.records import Record
from aligncombo.evaluation.matching import matches
from aligncombo.formats.editor_rows import (
    REPLACES_KEY,
    annotators,
    digest,
    is_from_editor,
    is_open_dispute,
    other_keys,
    revision,
    work_on,
)
from aligncombo.formats.ids import with_own_ids
from aligncombo.formats.objects import GOLD_VERSION
from aligncombo.language.tokens import normal_form
from aligncombo.report.feature_words import for_and_against
from aligncombo.report.pages import render

KEY_LENGTH = 16


def viewer_page(pairs: Sequence[Inspected], title: str) -> str:
    return render("viewer.html", title=title, data=_page_data(pairs) | {"showsExpressions": True})


def served_page(pairs: Sequence[Inspected], gold_name: str, state: dict[str, Any]) -> str:
    """The editor that saves into a file. `state` is what it needs to speak to the server."""
    records = [pair.record for pair in pairs]
    revisions = list(map(revision, records))
    own = {"file": gold_name, "keys": pair_keys(records), "revisions": revisions}
    return render("editor.html", title=gold_name, data=_page_data(pairs) | own | state, served=True)


def editor_page(pairs: Sequence[Inspected], title: str, is_settling: bool = False) -> str:
    """The editor that keeps its work in the browser, under each pair's key."""
    records = [pair.record for pair in pairs]
    twins = _annotated_twins(records)
    shown = [k for k in range(len(pairs)) if k not in twins]
    places = {k: place for place, k in enumerate(shown)}
    own = [records[k] for k in shown]
    data: dict[str, Any] = _page_data([pairs[k] for k in shown]) | {
        "keys": _storage_keys(own, is_settling or any(map(is_open_dispute, own))),
        "plainKeys": pair_keys(own),
        "firstRelease": {
            "keys": list(_version_1_keys(records)),
            "places": [places[twins.get(k, k)] for k in range(len(pairs))],
        },
    }
    done_first = sorted(range(len(own)), key=lambda k: not is_from_editor(own[k]))
    for k, record in zip(done_first, with_own_ids(own[k] for k in done_first), strict=True):
        data["pairs"][k]["id"] = record.id
    return render("editor.html", title=title, data=data, served=False)


def _annotated_twins(records: Sequence[Record]) -> dict[int, int]:
    """Where an export is given beside the pairs that it was made from, it takes their place."""
    done = [k for k, record in enumerate(records) if is_from_editor(record)]
    fresh = [k for k, record in enumerate(records) if not is_from_editor(record)]
    found = matches([records[k] for k in fresh], [records[k] for k in done])
    return {fresh[a]: done[b] for a, b in found.items()}


def pair_keys(records: Sequence[Record]) -> list[str]:
    """From the tokens alone, since a pair's id and place change when others are added."""
    copies, keys = Counter[str](), []
    for record in records:
        key = digest([record.source, record.target])
        copies[key] += 1
        keys.append(f"{key}.{copies[key]}")
    return keys


def _storage_keys(records: Sequence[Record], is_settling: bool) -> list[str]:
    """To settle a pair is other work than to annotate it, and than to settle another dispute."""
    keys = pair_keys(records)
    for k, record in enumerate(records):
        versions = annotators(record).values()
        if versions or (is_settling and is_from_editor(record)):
            keys[k] += "." + digest(sorted(map(digest, versions or [work_on(record)])))
    return keys


def _version_1_keys(records: Sequence[Record]) -> Iterator[str]:
    """Version 1 stored work under a digest of the page's whole list of pairs, as JSON.

    This gives the digest for each beginning of the list, since pairs may have been added since.
    """
    listed = hashlib.sha256(b"[")
    for record in records:
        listed.update(json.dumps((record.id, record.source, record.target)).encode())
        whole = listed.copy()
        whole.update(b"]")
        yield whole.hexdigest()[:KEY_LENGTH]
        listed.update(b", ")


def _page_data(pairs: Sequence[Inspected]) -> dict[str, Any]:
    reasons: dict[str, int] = {}  # each is written once, and named by its number
    listed = [_pair_data(pair, reasons) for pair in pairs]
    tokens = {token for pair in pairs for token in (*pair.record.source, *pair.record.target)}
    forms = [(token, normal_form(token)) for token in sorted(tokens)]
    return {
        "version": GOLD_VERSION,
        "pairs": listed,
        "reasons": list(reasons),
        "normalForms": [(token, form) for token, form in forms if form != token],
    }


def _pair_data(pair: Inspected, reasons: dict[str, int]) -> dict[str, Any]:
    record, work = pair.record, work_on(pair.record)
    keys = {key: cell for key, cell in other_keys(record).items() if key != REPLACES_KEY}
    return {
        "id": record.id,
        "source": record.source,
        "target": record.target,
        "work": work,
        "digest": digest(work),
        "annotators": annotators(record),
        "otherKeys": json.dumps(keys, default=str)[1:-1],  # as text, so none is lost
        "score": record.alignment and record.alignment.score,
        "chances": [(i, j, round(chance, 2)) for (i, j), chance in pair.chances.items()],
        "proposals": [_proposal_data(p, reasons) for p in pair.proposals if p.aligners],
        "phrases": [
            {"box": phrase.box, "probability": phrase.probability, "differs": phrase.differs}
            for phrase in (record.alignment or NO_LINKS).phrases or ()
        ],
        "doubt": _doubt(pair),
    }


def _proposal_data(proposal: Shown, reasons: dict[str, int]) -> dict[str, Any]:
    helped, hindered = (
        [reasons.setdefault(words, len(reasons)) for words in listed]
        for listed in for_and_against(proposal.reasons)
    )
    return {
        "box": proposal.box,
        "probability": proposal.probability,
        "aligners": proposal.aligners.replace("+", ", "),
        "helped": helped,
        "hindered": hindered,
    }


def _doubt(pair: Inspected) -> float:
    """Grows with the share of shaky phrases, and of words that have no link."""
    record = pair.record
    words = max(1, len(record.source) + len(record.target))
    unlinked = words - sum(len({link[side] for link in record.links}) for side in (0, 1))
    shaky = sum(
        min(p.probability, 1 - p.probability) for p in pair.proposals if p.probability is not None
    )
    return round((4 * shaky + 0.5 * unlinked) / words, 4)

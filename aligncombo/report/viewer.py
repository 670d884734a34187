"""The page that shows aligned pairs, and lets them be corrected."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from aligncombo.alignment.inspection import Inspected
from aligncombo.formats.objects import GOLD_VERSION
from aligncombo.report.pages import render


def page_data(pairs: Sequence[Inspected], edit: bool = False) -> dict[str, Any]:
    """Work is kept in the browser under `key`, which is the same for the same sentences."""
    sentences = json.dumps([(p.record.id, p.record.source, p.record.target) for p in pairs])
    return {
        "edit": edit,
        "version": GOLD_VERSION,
        "key": hashlib.sha256(sentences.encode()).hexdigest()[:16],
        "pairs": list(map(_pair_data, pairs)),
    }


def _pair_data(pair: Inspected) -> dict[str, Any]:
    record = pair.record
    return {
        "id": record.id,
        "source": record.source,
        "target": record.target,
        "links": sorted(record.links),
        "possible": sorted(record.possible),
        "score": record.alignment and record.alignment.score,
        "chances": [(i, j, round(chance, 2)) for (i, j), chance in pair.chances.items()],
        "proposals": pair.proposals,
        "doubt": _doubt(pair),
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


def viewer_page(pairs: Sequence[Inspected], title: str, edit: bool) -> str:
    return render("viewer.html", title=title, data=page_data(pairs, edit))

"""What `pair`, `table --slots` and `pivot` find in Tatoeba. Each result is kept in a folder."""

import json
import random
from pathlib import Path

import aligncombo
from aligncombo.core.records import Record
from aligncombo.formats.database import database
from aligncombo.tables.bitext import count_bitext
from aligncombo.tables.pivoting import pivot
from training.everyday import text

FEW, PILE = 12_000, 6_000
MOST_PAIRS = {"en": 8_000, "fr": 3_000}
_SURE = 0.8


def pairs(lang: str, work: Path) -> list[tuple[str, str]]:
    """English has few that share a translation, so `pair` seeks more among its questions."""
    if not (path := work / f"pairs.{lang}.json").exists():
        found = text.sharing_a_translation(lang)
        if len(found) < FEW:
            pile = sorted((s for s in text.sentences(lang) if s.endswith("?")), key=len)[:PILE]
            mined = aligncombo.pair(pile, lang=lang, threshold=_SURE)
            found += sorted({(each.source, each.target) for each in mined} - set(found))
        path.write_text(json.dumps(found))
    found = [(a, b) for a, b in json.loads(path.read_text())]
    return random.Random(0).sample(found, min(MOST_PAIRS[lang], len(found)))


def aligned(lang: str, work: Path) -> aligncombo.Table:
    if not (path := work / f"aligned.{lang}.parquet").exists():
        aligncombo.build_table(pairs(lang, work), "fast", lang=lang, slots=True).save(path)
    return aligncombo.load_table(path, lang)


def pivoted(lang: str, work: Path) -> list[tuple[str, str, float, float, int, int, int]]:
    """Two phrases, the probability each way, the number of pivots, and each phrase's count."""
    if not (work / f"pivoted.{lang}.json").exists():
        with database("2GB") as db:
            count_bitext(
                db, (Record("", *row) for row in text.translations()), text.LANGUAGES, longest=4
            )
            for own in text.LANGUAGES:
                pivot(db, second_side=own == text.LANGUAGES[1], threshold=3e-3)
                rows = db.sql(
                    """SELECT source, target, forward, backward, groups, source_count, target_count
                    FROM paraphrases WHERE least(source_count, target_count) >= 3 ORDER BY ALL"""
                )
                (work / f"pivoted.{own}.json").write_text(json.dumps(rows.fetchall()))
    return list(map(tuple, json.loads((work / f"pivoted.{lang}.json").read_text())))

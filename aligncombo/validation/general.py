"""Sentence pairs of many genres, which stand for general text where no corpus is at hand.

They are model-written, and their links are those of the preset `large`.
"""

from pathlib import Path

from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records


def general_file(lang: str) -> Path:
    return Path(__file__).parent / "data" / f"general.{lang}.model-written.tsv"


def general_pairs(lang: str) -> list[Record]:
    """Tokenised pairs with their links, or none if the language has none."""
    path = general_file(lang)
    return gold_records(path) if path.exists() else []

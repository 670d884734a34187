"""Which entries a table keeps, and why the others go."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from aligncombo.core.entries import ACCEPTED, OWN_RULES, REPLACES
from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.formats.database import literal
from aligncombo.formats.files import read_lines
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.writing import WITH_REPLACEMENTS
from aligncombo.language.tokens import normal_form
from aligncombo.meaning.phrase_kinds import KINDS, PARENTS, TRANSLATED_PHRASE
from aligncombo.storage.files import PathLike

Names = str | Sequence[str]
"""Kinds, as a list or with commas between them."""

_ALL = frozenset(KINDS)
_FOR_METRICS = _ALL - {"function word", "added word", "pronoun", "slotted"}
SEARCH_SCORE = 0.8
FOR_SEARCH = frozenset({"synonym", "spelling", "abbreviation", "narrower", "one way"})
# METEOR ignores probabilities, and a search engine applies each synonym everywhere.
_DEFAULTS = {
    **dict.fromkeys(("solr", *ENGINES), (FOR_SEARCH, SEARCH_SCORE)),
    **dict.fromkeys(("tsv", "csv", "xlsx"), (_ALL - {TRANSLATED_PHRASE}, 0.0)),
    "meteor": (_FOR_METRICS, 0.02),
    "terp": (_FOR_METRICS, 0.0),
    "ppdb": (_FOR_METRICS, 0.0),
}
# Lucene joins the rules for a phrase, so one of ours would put back what the user's takes away.
_REPLACED = f"""WHEN coalesce(rule, '') NOT IN {OWN_RULES}
    AND lower(source) IN (
        SELECT lower(source) FROM entries WHERE rule = '{REPLACES}'
    ) THEN 'from a phrase that a rule of yours replaces'"""


@dataclass(frozen=True)
class Filters:
    """`keep` replaces the format's default kinds and score; `drop` takes kinds away."""

    keep: frozenset[str] | None = None
    drop: frozenset[str] = frozenset()
    min_count: int = 0
    min_groups: int = 0
    min_score: float | None = None
    stopwords: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls,
        keep: Names | None,
        drop: Names | None,
        min_count: int | None,
        min_groups: int | None,
        min_score: float | None,
        stopwords: PathLike | Sequence[str] | None,
    ) -> "Filters":
        """From what a user gave."""
        if not 0 <= (min_score or 0) <= 1:
            raise AligncomboError(f"min_score must be from 0 to 1, not {min_score}")
        least = min_count or 0, min_groups or 0, min_score
        return cls(_kinds(keep) or None, _kinds(drop), *least, _stop_words(stopwords))

    def narrowed(self, other: "Filters") -> "Filters":
        """What passes both."""
        kept = [keep for keep in (self.keep, other.keep) if keep is not None]
        scores = [score for score in (self.min_score, other.min_score) if score is not None]
        return Filters(
            _ALL.intersection(*kept) if kept else None,
            self.drop | other.drop,
            max(self.min_count, other.min_count),
            max(self.min_groups, other.min_groups),
            max(scores, default=None),
            self.stopwords | other.stopwords,
        )

    @property
    def need_scores(self) -> bool:
        return bool(self.keep or self.drop or self.min_score)

    def wants_safety(self, format_name: str) -> bool:
        """A search engine's file is made safe, unless every kind was asked for."""
        return format_name in ("solr", *ENGINES) and self.keep != _ALL

    def reason(self, format_name: str = "", reviewed: bool = False) -> str:
        """SQL for why an entry goes, or NULL. A review's `mark` overrules all but stop words.

        A user's own rule is held only to the kinds and the score that were asked for.
        """
        kinds, score = _DEFAULTS.get(format_name, (_ALL, 0.0))
        if self.keep is not None:
            kinds, score = self.keep, 0.0
        if self.min_score is not None:
            score = self.min_score
        tests = ["WHEN mark = 'reject' THEN 'rejected in review'"] if reviewed else []
        if format_name in WITH_REPLACEMENTS:
            tests.append(_REPLACED)
        tests += ["WHEN mark = 'accept' THEN NULL"] if reviewed else []
        tests.append(f"WHEN rule = '{ACCEPTED}' THEN NULL")
        asked = _tests((_ALL if self.keep is None else kinds) - self.drop, score=self.min_score)
        tests.append(f"WHEN rule IN {OWN_RULES} THEN CASE {asked} END")
        least = {"count": self.min_count, "groups": self.min_groups, "score": score}
        tests.append(_tests(kinds - self.drop, **least))
        reason = f"CASE {' '.join(tests)} END"
        if not self.stopwords:
            return reason
        # An analyser also splits `state-of-the-art` and `it's`.
        both = "lower(source || ' ' || target)"
        words = rf"split({both}, ' ') || regexp_split_to_array({both}, '[^\pL\pN]+')"
        stopped = f"list_has_any({words}, {_sql_list(self.stopwords)})"
        return f"coalesce({reason}, if({stopped}, 'with a stop word', NULL))"


def _tests(kinds: frozenset[str], **least: float | None) -> str:
    tests = [f"WHEN NOT list_contains({_sql_list(kinds)}, kind) THEN 'of the kind ' || kind"]
    tests += [f"WHEN {k} < {n} THEN 'with {k} under {n:g}'" for k, n in least.items() if n]
    return " ".join(tests)


def _sql_list(texts: frozenset[str]) -> str:
    return (
        f"[{', '.join(literal(text) for text in sorted(texts) if chr(0) not in text)}]::VARCHAR[]"
    )


def _stop_words(given: PathLike | Sequence[str] | None) -> frozenset[str]:
    if isinstance(given, str | os.PathLike):
        lines = (line.partition("#")[0].partition("|")[0] for _, line in read_lines(given))
        given = [word for line in lines for word in line.replace(",", " ").split()]
    return frozenset(map(normal_form, given or ()))


def _kinds(names: Names | None) -> frozenset[str]:
    kinds: set[str] = set()
    for name in names.split(",") if isinstance(names, str) else names or ():
        plain = " ".join(name.lower().replace("-", " ").replace("_", " ").split())
        if plain == "all":
            kinds |= _ALL
        elif plain.removesuffix("s") in _ALL:
            kinds.add(plain.removesuffix("s"))
        elif plain:
            raise unknown("kind", plain, [*KINDS, "all"])
    split_off = (kind for kind, parents in PARENTS.items() if kinds.intersection(parents))
    return frozenset({*kinds, *split_off})

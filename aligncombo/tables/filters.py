"""Which entries a table keeps, and why the others go."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from aligncombo.core.errors import unknown
from aligncombo.formats.database import Connection, load
from aligncombo.formats.files import read_lines
from aligncombo.language.tokens import normal_form
from aligncombo.storage.files import PathLike
from aligncombo.tables.kinds import KINDS

_FOR_METRICS = tuple(
    kind for kind in KINDS if kind not in ("function word", "added word", "pronoun", "slotted")
)
# METEOR ignores probabilities, and a search engine applies each synonym everywhere.
_DEFAULTS: dict[str, tuple[Sequence[str], float]] = {
    "solr": (("synonym", "spelling"), 0.8),
    "meteor": (_FOR_METRICS, 0.02),
    "terp": (_FOR_METRICS, 0.0),
    "ppdb": (_FOR_METRICS, 0.0),
}


@dataclass(frozen=True)
class Filters:
    """`keep` replaces the format's default kinds and score; `drop` takes kinds away."""

    keep: Sequence[str] | None = None
    drop: Sequence[str] | None = None
    min_count: int | None = None
    min_groups: int | None = None
    min_score: float | None = None
    stopwords: PathLike | None = None

    def __post_init__(self) -> None:
        _kinds([*(self.keep or ()), *(self.drop or ())])
        self._stop_words()

    @property
    def need_scores(self) -> bool:
        return bool(self.keep or self.drop or self.min_score)

    def _stop_words(self) -> list[str]:
        lines = (line for _, line in read_lines(self.stopwords)) if self.stopwords else ()
        uncommented = (line.partition("#")[0].partition("|")[0] for line in lines)
        return [
            normal_form(word) for line in uncommented for word in line.replace(",", " ").split()
        ]

    def reasons(self, db: Connection, name: str) -> tuple[str, str]:
        """SQL for why an entry goes, or NULL: what a reviewer can overrule, and what not."""
        kinds, score = (KINDS, 0.0) if self.keep else _DEFAULTS.get(name, (KINDS, 0.0))
        kept = set(_kinds(self.keep or kinds)) - set(_kinds(self.drop or ()))
        score = score if self.min_score is None else self.min_score
        least = {"count": self.min_count, "groups": self.min_groups, "score": score}
        tests = [
            f"WHEN NOT list_contains({sorted(kept)}::VARCHAR[], kind) THEN 'of the kind ' || kind"
        ]
        tests += [f"WHEN {k} < {n} THEN 'with {k} under {n:g}'" for k, n in least.items() if n]
        if not self.stopwords:
            return f"CASE {' '.join(tests)} END", "NULL"
        # An analyser also splits `state-of-the-art` and `it's`.
        load(db, "stop_words", {"word": "VARCHAR"}, ((word,) for word in self._stop_words()))
        both = "lower(source || ' ' || target)"
        words = rf"split({both}, ' ') || regexp_split_to_array({both}, '[^\pL\pN]+')"
        stopped = f"list_has_any({words}, (SELECT list(word) FROM stop_words))"
        return f"CASE {' '.join(tests)} END", f"if({stopped}, 'with a stop word', NULL)"


def _kinds(names: Sequence[str]) -> list[str]:
    plain = [" ".join(name.lower().replace("-", " ").replace("_", " ").split()) for name in names]
    for name in plain:
        if name != "all" and name.removesuffix("s") not in KINDS:
            raise unknown("kind", name, [*KINDS, "all"])
    return list(KINDS) if "all" in plain else [name.removesuffix("s") for name in plain]


def dropped(db: Connection) -> Counter[str]:
    rows = db.sql(
        "SELECT reason, count(*) FROM judged WHERE reason IS NOT NULL GROUP BY 1 ORDER BY 1"
    )
    return Counter({f"entries {reason}": count for reason, count in rows.fetchall()})

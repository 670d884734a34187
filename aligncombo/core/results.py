"""What aligning a pair gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from aligncombo.core.alignments import Alignment, Offsets, StoredPhrase
from aligncombo.core.drawing import draw
from aligncombo.core.edits import Edit
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.core.spans import Box, Link, Span

DETAIL_KEYS = ("link_probabilities", "source_offsets", "target_offsets")
"""These are for programs, so spreadsheets leave them out."""
RESULT_KEYS = ("links", "score", "phrases", *DETAIL_KEYS)
Contrast = Literal["opposite", "value"]


class Phrase(NamedTuple):
    """Two differently worded phrases that correspond. `probability` is None unvalidated.

    `differs` says why they do not mean the same, where that is plain: they are opposites, or
    unequal values.
    """

    source_span: Span
    target_span: Span
    source_text: str
    target_text: str
    source_chars: tuple[int, int]
    target_chars: tuple[int, int]
    probability: float | None
    aligners: tuple[str, ...]
    differs: Contrast | None = None

    @property
    def box(self) -> Box:
        return *self.source_span, *self.target_span


@dataclass(slots=True)
class Result:
    """An aligned pair. `score` says how far it is a paraphrase, from 0 to 1.

    `link_probabilities` are in the order of `links`; without a validator, each is the best score
    that an aligner gave the link. The offsets are each token's characters in the text as given.
    `edits` is None unless they were asked for. `languages` is like `en,es` for a translation.
    """

    id: str
    source: tuple[str, ...]
    target: tuple[str, ...]
    links: list[Link]
    score: float
    phrases: list[Phrase]
    row: Row = field(default_factory=Row, repr=False, compare=False)
    edits: list[Edit] | None = field(default=None, repr=False)
    languages: str | None = field(default=None, repr=False)
    link_probabilities: list[float] = field(default_factory=list, repr=False)
    source_offsets: Offsets = field(default_factory=list, repr=False, compare=False)
    target_offsets: Offsets = field(default_factory=list, repr=False, compare=False)

    def _repr_html_(self) -> str:
        return draw(self)

    def to_dataframe(self) -> Any:
        """The phrases as a pandas DataFrame."""
        return to_dataframe([self])

    def to_aligned_sent(self) -> Any:
        """As nltk's `AlignedSent`, whose `words` are the source and `mots` the target."""
        from nltk.translate import AlignedSent, Alignment

        return AlignedSent(list(self.source), list(self.target), Alignment(self.links))

    def to_dict(self) -> dict[str, Any]:
        """The keys that `aligncombo align` writes, beside the row's other columns."""
        keys = {
            "id": self.id,
            "source": self.source,
            "target": self.target,
            "links": self.links,
            "score": self.score,
            "phrases": [phrase._asdict() for phrase in self.phrases],
            "link_probabilities": self.link_probabilities,
            "source_offsets": self.source_offsets,
            "target_offsets": self.target_offsets,
        }
        if self.languages:
            keys["languages"] = self.languages
        if self.edits is None:
            return keys
        return keys | {"edits": [edit.to_dict() for edit in self.edits]}


def to_dataframe(results: Iterable[Result]) -> Any:
    """A pandas DataFrame with a row for each phrase, and its pair's `id` and `score`."""
    try:
        import pandas
    except ImportError:
        raise AligncomboError("a DataFrame needs pandas: pip install pandas") from None
    rows = [(result.id, result.score, *phrase) for result in results for phrase in result.phrases]
    return pandas.DataFrame(rows, columns=["id", "score", *Phrase._fields])


def as_record(result: Result) -> Record:
    phrases = tuple(StoredPhrase(phrase.box, phrase._asdict()) for phrase in result.phrases)
    alignment = Alignment(frozenset(result.links), phrases=phrases, score=result.score)
    alignment.probabilities = dict(zip(result.links, result.link_probabilities, strict=False))
    alignment.offsets = result.source_offsets, result.target_offsets
    return Record(
        result.id, result.source, result.target, result.row, alignment, languages=result.languages
    )

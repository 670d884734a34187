"""Everything that a plugin imports. docs/plugins.md shows how the pieces fit."""

from typing import TYPE_CHECKING, Any

from aligncombo.core.arrays import pack_strings, unpack_strings
from aligncombo.core.candidates import candidates_from_grid, candidates_from_links
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import fingerprint
from aligncombo.core.sentences import Pair, Parse, Sentence
from aligncombo.core.spans import Candidate, Link, Proposal, Span
from aligncombo.evaluation.phrases import phrase_counts
from aligncombo.formats.files import read_lines
from aligncombo.language.languages import function_words, is_punctuation
from aligncombo.language.lexicons import lexicon
from aligncombo.plugin.base import Aligner, FeatureGroup
from aligncombo.plugin.hookspec import hookimpl

if TYPE_CHECKING:
    from aligncombo.language.phrase_index import PhraseIndex
    from aligncombo.plugin.batch import Batch

__all__ = [
    "AligncomboError",
    "Aligner",
    "Batch",
    "Candidate",
    "FeatureGroup",
    "Link",
    "Pair",
    "Parse",
    "PhraseIndex",
    "Proposal",
    "Sentence",
    "Span",
    "candidates_from_grid",
    "candidates_from_links",
    "fingerprint",
    "function_words",
    "hookimpl",
    "is_punctuation",
    "lexicon",
    "pack_strings",
    "phrase_counts",
    "read_lines",
    "unpack_strings",
]


def __getattr__(name: str) -> Any:
    # These two need numpy and numba, which listing the plugins should not wait for.
    if name == "Batch":
        from aligncombo.plugin.batch import Batch

        return Batch
    if name == "PhraseIndex":
        from aligncombo.language.phrase_index import PhraseIndex

        return PhraseIndex
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Everything that a plugin imports. docs/plugins.md shows how the pieces fit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aligncombo.core.candidates import Candidates, candidates_from_links
from aligncombo.core.errors import AligncomboError
from aligncombo.core.memo import memo
from aligncombo.core.records import fingerprint
from aligncombo.core.sentences import Pair, Parse, Sentence
from aligncombo.core.spans import Candidate, Link, Proposal, Span
from aligncombo.core.symmetrising import SYMMETRISATIONS, symmetrise
from aligncombo.evaluation.phrases import phrase_counts
from aligncombo.formats.files import read_lines
from aligncombo.language.abbreviations import abbreviation, definitions
from aligncombo.language.languages import function_words, is_punctuation, tagged_languages
from aligncombo.language.tokens import normal_form
from aligncombo.lexicon.lexicons import lexicon
from aligncombo.plugin.base import Aligner, FeatureGroup
from aligncombo.plugin.hookspec import hookimpl
from aligncombo.plugin.own_lexicons import OwnLexicons

if TYPE_CHECKING:
    from aligncombo.core.arrays import Floats, Floats32, Ints, pack_strings, unpack_strings
    from aligncombo.encoders.encoder import Encoder
    from aligncombo.encoders.networks import Graph, Network
    from aligncombo.lexicon.phrase_index import PhraseIndex
    from aligncombo.lexicon.phrases import Phrases
    from aligncombo.plugin.batch import Batch
    from aligncombo.plugin.grids import candidates_from_grid
    from aligncombo.runtime.kernels import kernel

__all__ = [
    "AligncomboError",
    "Aligner",
    "Batch",
    "Candidate",
    "Candidates",
    "Encoder",
    "FeatureGroup",
    "Floats",
    "Floats32",
    "Graph",
    "Ints",
    "Link",
    "Network",
    "OwnLexicons",
    "Pair",
    "Parse",
    "PhraseIndex",
    "Phrases",
    "Proposal",
    "SYMMETRISATIONS",
    "Sentence",
    "Span",
    "abbreviation",
    "candidates_from_grid",
    "candidates_from_links",
    "definitions",
    "fingerprint",
    "function_words",
    "hookimpl",
    "is_punctuation",
    "kernel",
    "lexicon",
    "memo",
    "normal_form",
    "pack_strings",
    "phrase_counts",
    "read_lines",
    "symmetrise",
    "tagged_languages",
    "unpack_strings",
]

# These need numpy and numba, which listing the plugins should not wait for.
_HOMES = {
    "Batch": "plugin.batch",
    "Encoder": "encoders.encoder",
    "Floats": "core.arrays",
    "Floats32": "core.arrays",
    "Graph": "encoders.networks",
    "Ints": "core.arrays",
    "Network": "encoders.networks",
    "PhraseIndex": "lexicon.phrase_index",
    "Phrases": "lexicon.phrases",
    "candidates_from_grid": "plugin.grids",
    "kernel": "runtime.kernels",
    "pack_strings": "core.arrays",
    "unpack_strings": "core.arrays",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f"aligncombo.{_HOMES[name]}"), name)
    return found

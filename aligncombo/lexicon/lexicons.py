"""The shipped lexicons, and a user's own table in the place of one."""

from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aligncombo.core.errors import unknown
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.storage.files import PathLike

if TYPE_CHECKING:
    from aligncombo.lexicon.phrase_index import PhraseIndex

DATA = Path(__file__).parent / "data"
LAYER_OF = {"paraphrases": "words"} | dict.fromkeys(
    ("synonyms", "derivations", "antonyms", "inflections"), "stems"
)


def lexicon(kind: str, lang: str, path: PathLike | None = None) -> "PhraseIndex":
    """A language's paraphrases, synonyms, derivations, antonyms or irregular inflections.

    It is empty if none is shipped.
    With `path`, they come from that table instead, or from an index that `save` wrote as `.npz`.
    A plugin that searches any but paraphrases must declare the stems layer.
    """
    from aligncombo.lexicon.phrase_index import PhraseIndex

    if kind not in LAYER_OF:
        raise unknown("lexicon", kind, LAYER_OF)
    if not path:
        return _shipped(kind, lang)
    if Path(path).suffix == ".npz":
        return PhraseIndex.load(Path(path))
    return PhraseIndex.build(_entries(path, kind, lang), LAYER_OF[kind])


@cache
def _shipped(kind: str, lang: str) -> "PhraseIndex":
    from aligncombo.lexicon.phrase_index import PhraseIndex

    path = DATA / f"{kind}.{lang}.npz"
    return PhraseIndex.load(path) if path.exists() else PhraseIndex.build((), LAYER_OF[kind])


def shipped_rules(lang: str) -> Path:
    return DATA / f"rules.{lang}.gz"


def index_key(phrase: str, kind: str, lang: str) -> str:
    """A phrase as the lexicon of that kind keys it."""
    words = tokenize(phrase, language(lang)).words
    return " ".join(map(stemmer(lang), words) if LAYER_OF[kind] == "stems" else words)


def _entries(path: PathLike, kind: str, lang: str) -> Iterator[tuple[str, str, float]]:
    from aligncombo.formats.tables.reading import read_table

    key = lru_cache(maxsize=1 << 18)(lambda phrase: index_key(phrase, kind, lang))
    for entry in read_table(path):
        source, target = key(entry.source), key(entry.target)
        yield source, target, entry.forward or 1e-4
        if entry.backward:
            yield target, source, entry.backward

"""The shipped lexicons, and a user's own table or WordNet in the place of one."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.storage.cache import cached_file
from aligncombo.storage.files import PathLike

if TYPE_CHECKING:
    from aligncombo.lexicon.phrase_index import PhraseIndex

DATA = Path(__file__).parent / "data"
LAYER_OF = {"paraphrases": "words"} | dict.fromkeys(
    ("synonyms", "derivations", "antonyms", "inflections"), "stems"
)
Related = Iterable[tuple[str, str, float]]
"""Two phrases, and the score from the first to the second."""
_WORDNET_FILES = [
    name
    for part in ("noun", "verb", "adj", "adv")
    for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
]
_VERSION = 1
"""Of the way that the indexes in the cache are made."""


def lexicon(kind: str, lang: str, path: PathLike | None = None) -> "PhraseIndex":
    """A language's paraphrases, synonyms, derivations, antonyms or irregular inflections.

    It is empty if none is shipped. With `path`, they come from that table instead, from a folder
    in WordNet's format, or from an index that `save` wrote as `.npz`.
    A plugin that searches any but paraphrases must declare the stems layer.
    """
    from aligncombo.lexicon.phrase_index import PhraseIndex

    if kind not in LAYER_OF:
        raise unknown("lexicon", kind, LAYER_OF)
    if not path:
        return _shipped(kind, lang)
    if Path(path).is_dir():
        return _of_wordnet(kind, lang, Path(path))
    if Path(path).suffix == ".npz":
        return PhraseIndex.load(Path(path))
    return indexed(_in_table(path), kind, lang)


def indexed(related: Related, kind: str, lang: str) -> "PhraseIndex":
    from aligncombo.lexicon.phrase_index import PhraseIndex

    key = lru_cache(maxsize=1 << 18)(lambda phrase: index_key(phrase, kind, lang))
    keyed = ((key(first), key(second), score) for first, second, score in related)
    return PhraseIndex.build((entry for entry in keyed if all(entry[:2])), LAYER_OF[kind])


def index_key(phrase: str, kind: str, lang: str) -> str:
    """A phrase as the lexicon of that kind keys it."""
    words = tokenize(phrase, language(lang)).words
    return " ".join(map(stemmer(lang), words) if LAYER_OF[kind] == "stems" else words)


def shipped_rules(lang: str) -> Path:
    return DATA / f"rules.{lang}.gz"


@cache
def _shipped(kind: str, lang: str) -> "PhraseIndex":
    from aligncombo.lexicon.phrase_index import PhraseIndex

    path, words = DATA / f"{kind}.{lang}.npz", DATA / f"vocabulary.{lang}.npz"
    if kind == "antonyms" and words.exists():
        return _cached(kind, lang, [words, DATA / "hierarchy.npz"], lambda: _antonyms(lang))
    return PhraseIndex.load(path) if path.exists() else indexed((), kind, lang)


def _antonyms(lang: str) -> Related:
    from aligncombo.lexicon.vocabulary import vocabulary

    return vocabulary(lang).antonyms()


def _in_table(path: PathLike) -> Iterator[tuple[str, str, float]]:
    from aligncombo.formats.tables.reading import read_table

    for entry in read_table(path):
        yield entry.source, entry.target, entry.forward or 1e-4
        if entry.backward:
            yield entry.target, entry.source, entry.backward


def _of_wordnet(kind: str, lang: str, folder: Path) -> "PhraseIndex":
    def related() -> Related:
        from aligncombo.lexicon.wordnet import DAMAGE, WordNet, usable

        try:
            yield from usable(getattr(WordNet(folder), kind)(), lang)
        except DAMAGE as error:
            raise AligncomboError(
                f"{folder} cannot be read as a WordNet ({str(error)[:200]}); copy it anew, with "
                "its line ends as they were"
            ) from None

    if kind not in ("synonyms", "derivations", "inflections"):
        raise AligncomboError(f"{folder} is a folder; give the {kind} as a table's file")
    files = [folder / name for name in _WORDNET_FILES]
    for missing in (file for file in files if not file.is_file()):
        raise AligncomboError(
            f"{folder} is not a WordNet, as it has no {missing.name}; give the folder with the "
            "files data.noun, index.noun, noun.exc and their like, which is often named dict"
        )
    return _cached(kind, lang, files, related)


def _cached(
    kind: str, lang: str, sources: list[Path], related: Callable[[], Related]
) -> "PhraseIndex":
    """An index that is made from those files once, and again when they change."""
    from aligncombo.lexicon.phrase_index import PhraseIndex

    def write(fresh: Path) -> None:
        indexed(related(), kind, lang).save(fresh)

    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()
    name = f"lexicons/{kind}.{lang}-{_VERSION}-{digest[:32]}.npz"
    return PhraseIndex.load(cached_file(name, write))

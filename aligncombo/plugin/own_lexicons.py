"""Lets an option name a user's table in the place of a shipped lexicon."""

import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from aligncombo.lexicon.lexicons import lexicon
from aligncombo.plugin.base import Component

if TYPE_CHECKING:
    from aligncombo.lexicon.phrase_index import PhraseIndex


def copy_name(option: str, given: str) -> str:
    """Of a model's copy of a file. With the path's checksum, another --set does not find it."""
    return f"{option}-{zlib.crc32(given.encode()):08x}.npz"


class OwnLexicons(Component):
    """A mixin for plugins. A saved model keeps a copy of each table, so it needs no other file."""

    _folder: Path | None = None
    _own: "dict[str, PhraseIndex]" = {}

    def lexicon(self, kind: str, option: str) -> "PhraseIndex":
        """The table or WordNet that the option names, or else the shipped lexicon of that kind."""
        given = self.options[option]
        if not given:
            return lexicon(kind, self.lang)
        name = copy_name(option, given)
        kept = self._folder and (self._folder / name).exists() and self._folder / name
        self._own = {**self._own, name: lexicon(kind, self.lang, kept or given)}
        return self._own[name]

    def save(self, folder: Path) -> None:
        for name, index in self._own.items():
            index.save(folder / name)

    def load(self, folder: Path, state_version: int) -> None:
        self._folder = folder

"""Records as pairs of sentences with the layers that were asked for."""

from collections.abc import Iterable, Sequence

import regex

from aligncombo.core.errors import AligncomboError, BadRow, unknown
from aligncombo.core.records import Record, Spaced, Text
from aligncombo.core.sentences import MAX_CHARACTERS, MAX_TOKENS, Pair, Sentence
from aligncombo.language.languages import language
from aligncombo.language.stems import stemmer
from aligncombo.language.tokens import tokenize
from aligncombo.language.unmarking import Unmarked

LAYERS = ("stems", "tags", "lemmas", "parses")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]{4}")


class Annotator:
    def __init__(
        self, lang: str, layers: Iterable[str] = (), target_lang: str | None = None
    ) -> None:
        self._language = language(lang)
        self._layers = frozenset(layers)
        for layer in self._layers.difference(LAYERS):
            raise unknown("layer", layer, LAYERS)
        self.tagger = None
        if self._layers - {"stems"}:
            from aligncombo.language.tagger import tagger

            self.tagger = tagger(self._language)
        self._of_targets = Annotator(target_lang, self._layers) if target_lang else None

    def annotate(
        self, records: Sequence[Record], skip: bool = False, hide_markup: bool = False
    ) -> tuple[list[Pair], list[tuple[str, str]]]:
        """A pair for each record, and warnings as (kind, message).

        With `skip`, a bad row or a pair past the limit comes back empty. With `hide_markup`,
        the tags of raw text give no tokens.
        """
        sentences: dict[Text, Sentence] = {}
        # The same text is another sentence in another language.
        of_targets, targets = (self._of_targets, {}) if self._of_targets else (self, sentences)
        pairs, notes = [], []
        for record in records:
            try:
                if record.row.problem:
                    raise AligncomboError(record.row.problem)
                source = self._sentence(record.source, sentences, hide_markup)
                target = of_targets._sentence(record.target, targets, hide_markup)
            except AligncomboError as error:
                if not skip:
                    raise BadRow(f"{record.place}: {error}") from None
                notes.append(("skipped", f"{record.place}: skipped: {error}"))
                source = target = self._sentence((), sentences)
            else:
                if note := _note(record, source, target):
                    notes.append(note)
            pairs.append(Pair(source, target, record.id, record.place))
        self._add_layers(list(sentences.values()))
        if self._of_targets:
            of_targets._add_layers(list(targets.values()))
        return pairs, notes

    def sentences(self, texts: Sequence[Text]) -> list[Sentence]:
        """Sentences that are known to be near the limits at most, such as rewordings."""
        found = [tokenize(text, self._language) for text in texts]
        self._add_layers(found)
        return found

    def pair(self, source: Text, target: Text) -> Pair:
        """Two such sentences."""
        first, second = self.sentences([source, target])
        return Pair(first, second)

    def _sentence(
        self, text: Text, known: dict[Text, Sentence], hide_markup: bool = False
    ) -> Sentence:
        if text not in known:
            size = len(text) if isinstance(text, str) else sum(map(len, text))
            if size > MAX_CHARACTERS:
                raise AligncomboError(
                    f"a sentence has {size:,} characters, past the limit of "
                    f"{MAX_TOKENS:,} tokens and {MAX_CHARACTERS:,} characters; split it"
                )
            if hide_markup and isinstance(text, str) and not isinstance(text, Spaced):
                sentence = Unmarked(text).tokenized(self._language)
            else:
                sentence = tokenize(text, self._language)
            if len(sentence) > MAX_TOKENS:
                raise AligncomboError(
                    f"a sentence has {len(sentence):,} tokens, past the limit of {MAX_TOKENS:,}; "
                    "split it"
                )
            known[text] = sentence
        return known[text]

    def _add_layers(self, sentences: list[Sentence]) -> None:
        if "stems" in self._layers:
            stem = stemmer(self._language.code)
            for sentence in sentences:
                sentence.layers["stems"] = tuple(map(stem, sentence.words))
        if self.tagger:
            self.tagger.annotate(sentences, self._layers)


def _lacks_spaces(text: str) -> bool:
    """Whether most of it is in a script without spaces, and not just a name or a quotation."""
    pieces = text.split()
    unspaced = sum(len(piece) for piece in pieces if _UNSPACED.search(piece))
    return unspaced > 2 / 3 * sum(map(len, pieces))


def _note(record: Record, source: Sentence, target: Sentence) -> tuple[str, str] | None:
    if not source.tokens or not target.tokens:
        side = "target" if source.tokens else "source"
        return (
            "with an empty side",
            f"{record.place}: the {side} is empty, so nothing is found in it",
        )
    for text in (record.source, record.target):
        if type(text) is str and not text.isascii() and _lacks_spaces(text):
            return "without spaces", (
                f"{record.place}: the text has no spaces between its words; "
                "split it with a word segmenter and pass --tokenized"
            )
    return None

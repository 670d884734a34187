"""Two versions of a document, or of each document in a folder, sentence against sentence."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from aligncombo.alignment.choosing import Chosen
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import PRESETS
from aligncombo.alignment.sentence_matching.matching import THRESHOLD, Match, match_sentences
from aligncombo.alignment.sentence_matching.windows import Encode
from aligncombo.core.errors import AligncomboError, unknown, warn
from aligncombo.documents.encoding import encoded
from aligncombo.documents.pairs import Pair
from aligncombo.documents.reading import Reader, Version, Versions
from aligncombo.documents.respelling import LOOSELY, respeller
from aligncombo.documents.rewrites import are_strangers
from aligncombo.documents.splitting import SPLITS, Document, among
from aligncombo.language.languages import NEUTRAL
from aligncombo.language.sides import refuse_translations, sides
from aligncombo.runtime.batches import Progress, silently, skips
from aligncombo.runtime.workers import Workers

_PRESETS = ("best", "fast")
_HERE = Workers()
_UNUSED = (
    "translations are matched only by `pair` and its multilingual encoder; "
    "leave out --model, --plugin, --glossary and --preset fast"
)


@dataclass(frozen=True)
class Settings:
    """None stands for the default, and for a language that is told from each document."""

    lang: str | None = None
    preset: str = "best"
    split: str | None = None
    encoding: str | None = None
    skip: bool = False
    """Whether a bad file of a folder, or a bad row of a pile, is only reported."""
    threshold: float | None = None
    chosen: Chosen = field(default_factory=Chosen)

    @property
    def least_score(self) -> float:
        return THRESHOLD if self.threshold is None else self.threshold

    def pipeline(self, lang: str) -> Pipeline:
        return self.chosen.load(lang, self.preset)


def checked_settings(
    lang: str | None,
    preset: str | None,
    split: str | None,
    encoding: str | None,
    on_error: str,
    threshold: float | None = None,
    chosen: Chosen | None = None,
    translations: bool = False,
) -> Settings:
    """From the options of `pair` or `diff`. A model brings its language and any encoder."""
    chosen = chosen or Chosen()
    if not translations:
        refuse_translations("`diff`, or `pair` on a pile,", lang or "")
    lang = lang and str(sides(lang))
    if chosen.model is not None:
        if preset:
            raise AligncomboError("give --preset or --model, not both")
        pipeline = chosen.load(lang)
        if pipeline.target_lang:
            raise AligncomboError(_UNUSED)
        is_encoded = any("vectors" in aligner.offers for aligner in pipeline._model.aligners)
        lang = lang if chosen.model in PRESETS else pipeline.lang
        preset = "best" if is_encoded else "fast"
    preset = (preset or "best").lower()
    if preset not in _PRESETS:
        raise unknown("preset for pairing", preset, _PRESETS)
    if split not in (None, *SPLITS):
        raise unknown("way to split", split, SPLITS)
    if threshold is not None:
        check_threshold(threshold)
    return Settings(lang, preset, split, encoding, skips(on_error), threshold, chosen)


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        raise AligncomboError(f"the threshold must be from 0 to 1, not {threshold}")


@dataclass(frozen=True)
class Comparison:
    """`matches` are in the old version's order."""

    old: Document
    new: Document
    matches: Sequence[Match]

    @property
    def removed(self) -> list[int]:
        """The old sentences with no partner."""
        return _unmatched(self.old, (match.source for match in self.matches))

    @property
    def added(self) -> list[int]:
        """The new sentences with no partner."""
        return _unmatched(self.new, (match.target for match in self.matches))


def _unmatched(document: Document, runs: Iterable[range]) -> list[int]:
    taken = {place for run in runs for place in run}
    return [place for place in document.filled() if place not in taken]


def pair_documents(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers = _HERE,
    progress: Progress = silently,
) -> Iterator[Pair]:
    ids = map(str, count(1))
    for name, both in compare_versions(old, new, settings, workers, progress):
        if not both.matches:
            warn(f"{name or 'the texts'}: no sentence has a partner in the other version")
        for source, target, score, _ in both.matches:
            texts = both.old.passage(source), both.new.passage(target)
            chars = both.old.chars(source), both.new.chars(target)
            yield Pair(next(ids), *texts, score, tuple(source), tuple(target), name, *chars)


def compare_versions(
    old: Version,
    new: Version,
    settings: Settings,
    workers: Workers = _HERE,
    progress: Progress = silently,
) -> Iterator[tuple[str, Comparison]]:
    """Each document's name and comparison, by its wording alone."""
    reader = Reader(
        settings.lang, settings.split, settings.encoding, wording_only=True, translations=True
    )
    if folders := reader.folders(old, new):
        documents = reader.shared_files(*folders, settings.skip, progress)
        yield from workers.map(partial(_compare, settings), documents)
    else:
        yield _compare(settings, reader.documents(old, new), workers, progress)


def _compare(
    settings: Settings, both: Versions, workers: Workers = _HERE, progress: Progress = silently
) -> tuple[str, Comparison]:
    old, new = both.old, both.new
    rows, columns = old.filled(), new.filled()
    ours = [old.sentences[place].text for place in rows]
    theirs = [new.sentences[place].text for place in columns]
    if old.lang == new.lang:
        encode = encoder_for(settings, old.lang, workers, progress)
        found = match_texts(settings, old.lang, encode, ours, theirs)
    elif settings.chosen or not (encode := encoder_for(settings, NEUTRAL, workers, progress)):
        raise AligncomboError(_UNUSED)
    else:
        found = match_sentences(ours, theirs, encode, settings.least_score, translations=True)
    matches = [
        match._replace(source=among(rows, match.source), target=among(columns, match.target))
        for match in found
    ]
    return both.name, Comparison(old, new, matches)


def encoder_for(
    settings: Settings, lang: str, workers: Workers, progress: Progress
) -> Encode | None:
    if settings.preset == "fast":
        return None
    return partial(encoded, lang=lang, workers=workers, progress=progress)


def match_texts(
    settings: Settings,
    lang: str,
    encode: Encode | None,
    ours: Sequence[str],
    theirs: Sequence[str],
    is_strict: bool = False,
) -> list[Match]:
    """Between two kept sentences almost any two will match. `is_strict` leaves out strangers."""

    def loose_pairs() -> Iterator[tuple[str, str]]:
        for a, b, _, _ in match_sentences(ours, theirs, encode, LOOSELY):
            yield " ".join(ours[a.start : a.stop]), " ".join(theirs[b.start : b.stop])

    if settings.chosen:
        respell = respeller(settings.pipeline(lang), loose_pairs)
        ours, theirs = respell(ours), respell(theirs)
    found = match_sentences(ours, theirs, encode, settings.least_score)
    if not is_strict:
        return found
    texts = [
        (" ".join(ours[a.start : a.stop]), " ".join(theirs[b.start : b.stop]))
        for a, b, _, _ in found
    ]
    strangers = are_strangers(texts, lang, encode)
    return [match for match, is_left_out in zip(found, strangers, strict=True) if not is_left_out]

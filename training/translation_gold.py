"""The gold of translations, with what each aligner says of it, for `training.translations`."""

import pickle
import random
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.model import Model
from aligncombo.alignment.plan import load_model
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record
from aligncombo.core.sentences import Pair
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.annotator import Annotator
from training.corpora import data, europarl

XL_WA = ("bg", "da", "es", "hu", "it", "sl")
DISTANT = ("ja", "zh")
OPTIONS = {"neural.cosines": True}
_CHUNK = 36


class Example(NamedTuple):
    """`lang` is the language beside English. `pair` holds the aligners' grids and cosines."""

    lang: str
    gold: Record
    pair: Pair


def sides(lang: str) -> tuple[str, str]:
    return (lang, "en") if lang in DISTANT else ("en", lang)


def gold_of(lang: str) -> list[Record]:
    """In a random order. For French, it is pairs of Europarl that still lack their links."""
    if lang == "fr":
        return [r for r in islice(europarl(), 0, 6000, 8) if 30 < len(r.source) < 170][:324]
    name = f"xl-wa/{lang}.dev.tsv" if lang in XL_WA else f"{lang}-en.jsonl.gz"
    gold = []
    for record in read_records([data(f"translations/{name}")], Reading()):
        with suppress(AligncomboError):  # a few Japanese pairs have a link past their end
            gold.append(record.checked())
    return random.Random(0).sample(gold, len(gold))


def examples(lang: str, folder: Path) -> list[Example]:
    """They are kept in the folder, since the encoders take minutes."""
    gold, found = gold_of(lang), []
    for start in range(0, len(gold), _CHUNK):
        own, path = gold[start : start + _CHUNK], folder / f"{lang}.{start}.pickle"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(_encoded(lang, own)))
        pairs = pickle.loads(path.read_bytes())
        found += [Example(lang, *both) for both in zip(own, pairs, strict=True)]
    return found


@cache
def _encoders() -> Model:
    return load_model(None, "xx", ["neural", "similarity"], validate=False, options=OPTIONS)


def _encoded(lang: str, gold: list[Record]) -> list[Pair]:
    source, target = sides(lang)
    pairs, _ = Annotator(source, ["stems"], target).annotate(gold)
    for aligner in _encoders().aligners:
        list(aligner.propose_batch(pairs))
    for pair in pairs:
        pair.memo.clear()
    return pairs


def with_em(found: list[Example], adapted: bool) -> list[Example]:
    """One language's examples with the grid of `em`, which may first learn from its text."""
    lang = found[0].lang
    model = load_model(None, ",".join(sides(lang)), ["em"], validate=False)
    if adapted:
        silver = [data(f"translations/xl-wa/{lang}.silver.tsv.gz")] if lang in XL_WA else []
        text = [*gold_of(lang), *(read_records(silver, Reading()) if silver else ())]
        adapt(model, [record.spaced() for record in text], skip=False)
    copies = [own._replace(pair=replace(own.pair, grids=dict(own.pair.grids))) for own in found]
    for example in copies:
        model.aligners[0].propose(example.pair)
    return copies

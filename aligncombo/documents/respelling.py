"""Lets a user's glossary and plugins help to pair sentences.

Sentences are paired by what they share, so the terms that mean the same get one wording first.
"""

from collections.abc import Callable, Iterable, Sequence

from aligncombo.alignment.glossary import Glossary
from aligncombo.alignment.model import Model
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.core.records import Record
from aligncombo.language.sides import Sides
from aligncombo.plugin.base import Aligner
from aligncombo.runtime.batches import batches

LOOSELY = 0.01
"""The least score of a pair that a plugin is shown."""
_SURE = 0.5
Respell = Callable[[Sequence[str]], list[str]]


def respeller(pipeline: Pipeline, loose_pairs: Callable[[], Iterable[tuple[str, str]]]) -> Respell:
    """A plugin has no list of terms, so it is asked about pairs that were matched loosely."""
    model = pipeline._model
    entries = list(model.glossary.entries) if model.glossary else []
    if plugins := model.plugins:
        records = (Record(str(k), *texts) for k, texts in enumerate(loose_pairs(), 1))
        for batch in batches(records):
            entries += _kept_phrases(model, plugins, batch)
    if not entries:
        return list
    glossary = model.glossary
    if glossary is None or len(entries) > len(glossary.entries):
        glossary = Glossary(entries, Sides(model.lang))
        glossary.prepare()
    return lambda texts: list(map(glossary.respelled, texts))


def _kept_phrases(
    model: Model, plugins: list[Aligner], records: list[Record]
) -> list[tuple[str, str]]:
    pairs, _ = model.annotator.annotate(records, skip=True)
    offered = unite(pairs, {plugin.name: propose(plugin, pairs) for plugin in plugins})
    spoken = [pairs[k] for k in sorted(set(offered.owners[~offered.identical].tolist()))]
    if not spoken:
        return []
    names = {plugin.name for plugin in plugins}
    trusted = names - {a.name for a, trust in model.newcomers if trust.value < _SURE}
    return [
        (phrase.source_text, phrase.target_text)
        for result in model.decide(spoken).results
        for phrase in result.phrases
        if trusted.intersection(phrase.aligners) and (phrase.probability or 1) >= _SURE
    ]

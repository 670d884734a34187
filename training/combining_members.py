"""Gold, with the links that several unlike aligners give it, for `training.combining`."""

import pickle
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from aligncombo.alignment.adapting import adapt
from aligncombo.alignment.plan import load_model
from aligncombo.combining.ballots import Opinion, chances_in
from aligncombo.combining.preset import opinions
from aligncombo.core.records import Record
from aligncombo.core.symmetrising import symmetrise
from aligncombo.evaluation.gold import gold_records, system_records
from aligncombo.formats.reading import Reading, read_records
from training import splits
from training.corpora import data

XL_WA = ("bg", "da", "es", "hu", "it", "sl")
PARAPHRASES = ("edinburgh", "mtref")
CORPORA = (*XL_WA, "ja", "zh", *PARAPHRASES)
SYSTEMS = ("labse", "mbert", "eflomal")
_MBERT = "google-bert/bert-base-multilingual-cased"
Member = list[Opinion]


class Corpus(NamedTuple):
    gold: list[Record]
    members: dict[str, Member]


def corpus(name: str, folder: Path) -> Corpus:
    """It is kept in the folder, since the aligners take minutes."""
    path = folder / f"{name}.pickle"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(_aligned(name)))
    found: Corpus = pickle.loads(path.read_bytes())
    return found


def _aligned(name: str) -> Corpus:
    if name in XL_WA:
        lang, gold = f"en,{name}", gold_records(data(f"translations/xl-wa/{name}.dev.tsv"))
        text = list(read_records([data(f"translations/xl-wa/{name}.silver.tsv.gz")], Reading()))
        members = {}
        for system in SYSTEMS:
            path = data(f"translations/xl-wa/systems/{name}.dev.{system}.pharaoh")
            stored = system_records(path, gold, Reading(), swap=False)
            members[system] = [Opinion(record.links) for record in stored]
    elif name in PARAPHRASES:
        lang, gold, text = "en", splits.held_out()[name][:150], splits.for_neural()["edinburgh"]
        members = _from_mbert(gold) | {"difflib": [_copied(record) for record in gold]}
        edit = load_model(None, lang, ["edit"], validate=False)
        members["edit"] = [Opinion(own.links) for own in opinions(edit, gold)]
        members["fast"] = list(opinions(load_model("fast", lang), gold))
    else:
        lang = f"{name},en"
        text = list(read_records([data(f"translations/{name}-en.jsonl.gz")], Reading()))
        gold = [record.checked() for record in text[:100] if len(record.source) < 35][:60]
        members = _from_mbert(gold)
    members |= _from_em(gold, text, "xx" if lang == "en" else lang)
    members["best"] = list(opinions(load_model("best", lang), gold))
    return Corpus(gold, members)


def _copied(record: Record) -> Opinion:
    blocks = SequenceMatcher(None, record.source, record.target, False).get_matching_blocks()
    return Opinion([(i + k, j + k) for i, j, size in blocks for k in range(size)])


def _from_em(gold: list[Record], text: list[Record], lang: str) -> dict[str, Member]:
    """Learned from little text and no lexicon, as GIZA++ or fast_align often is."""
    model = load_model(None, lang, ["em"], validate=False)
    adapt(model, [record.spaced() for record in (*gold, *text)], skip=False)
    pairs, _ = model.annotator.annotate(gold)
    model.decide(pairs)
    grids = [pair.grids["em"] for pair in pairs]
    return _decoded("em", grids) | {"em-scored": [_scored(grid, 0.45) for grid in grids]}


def _scored(grid: Any, threshold: float) -> Opinion:
    return Opinion([(i, j) for i, j in np.argwhere(grid >= threshold).tolist()], chances_in(grid))


def _decoded(name: str, grids: Sequence[Any]) -> dict[str, Member]:
    """Each word's best partner in each direction, and symmetrisations of those."""
    forward = [{(i, j) for j, i in enumerate(grid.argmax(0).tolist())} for grid in grids]
    reverse = [set(enumerate(grid.argmax(1).tolist())) for grid in grids]
    found = {"forward": forward, "reverse": reverse}
    for method in ("intersection", "grow-diag-final", "grow-diag-final-and"):
        found[method] = [symmetrise(*own, method) for own in zip(forward, reverse, strict=True)]
    return {f"{name}-{key}": list(map(Opinion, links)) for key, links in found.items()}


@cache
def _mbert() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(_MBERT, num_hidden_layers=8)
    return AutoTokenizer.from_pretrained(_MBERT), model.requires_grad_(False)


def _from_mbert(gold: Sequence[Record]) -> dict[str, Member]:
    """Layer 8, read as SimAlign reads it, and with awesome-align's two softmaxes as scores."""
    tokenizer, model = _mbert()
    grids, by_pieces, scored = [], [], []
    for record in gold:
        sides = [list(record.source), list(record.target)]
        pieces = tokenizer(sides, is_split_into_words=True, padding=True, return_tensors="pt")
        states = model(**pieces).last_hidden_state.numpy()
        states /= np.linalg.norm(states, axis=2, keepdims=True)
        rows, columns = (np.array([w for w in pieces.word_ids(k) if w is not None]) for k in (0, 1))
        cosines = states[0, 1 : len(rows) + 1] @ states[1, 1 : len(columns) + 1].T
        i, j = np.nonzero((cosines == cosines.max(0)) & (cosines == cosines.max(1)[:, None]))
        by_pieces.append(Opinion(set(zip(rows[i].tolist(), columns[j].tolist(), strict=True))))
        grid = np.zeros((len(record.source), len(record.target)))
        np.maximum.at(grid, (rows[:, None], columns), cosines)
        grids.append(grid)
        scored.append(_scored(np.minimum(softmax(grid * 30, 0), softmax(grid * 30, 1)), 0.25))
    return _decoded("mbert", grids) | {"mbert": by_pieces, "mbert-scored": scored}

"""`edit`: alignment by edit rate in the manner of TERp (Bouamor, Max & Vilnat 2012, 4.5)."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from aligncombo.sdk import AligncomboError, Aligner, Candidate, Pair, Span, hookimpl, lexicon

MAX_STRETCH = 4


class Edit(Aligner):
    """Matches, insertions, deletions, substitutions, shifts; stem, synonym and phrase edits."""

    name = "edit"
    layers = ("stems",)
    pretrained = True
    options = {
        "stems": True,
        "synonyms": True,
        "phrases": True,
        "shifts": True,
        "rivals": False,
        "table": "",
        "thesaurus": "",
        "tune": "",
        "restarts": 3,
    }
    _state: Path | None = None
    _tuned = False

    @property
    def supervised(self) -> bool:
        return bool(self.options["tune"])

    def prepare(self) -> None:
        import numpy as np

        from aligncombo_edit.costs import COSTS
        from aligncombo_edit.evidence import Gatherer

        if self.options["tune"].lower() not in ("", "p", "r", "f") or self.options["restarts"] < 0:
            raise AligncomboError("edit.tune must be p, r or f, and edit.restarts at least 0")
        path = self._stored("costs.json")
        self._tuned = path is not None
        costs = json.loads((path or Path(__file__).with_name("costs.json")).read_text())
        self._costs = np.array([costs[name] for name in COSTS], float)
        self._indexes = {
            option: lexicon(kind, self.lang, self._own(option))
            for kind, switch, option in (
                ("synonyms", "synonyms", "thesaurus"),
                ("paraphrases", "phrases", "table"),
            )
            if self.options[switch]
        }
        indexes = self._indexes.get("thesaurus"), self._indexes.get("table")
        self._gather = Gatherer(self.lang, self.options["stems"], *indexes)

    def _stored(self, name: str) -> Path | None:
        return self._state / name if self._state and (self._state / name).exists() else None

    def _own(self, option: str) -> Path | str:
        """The user's table: the model's copy if it holds one of this file, or else the file."""
        given: str = self.options[option]
        return given and (self._stored(f"{option}-{Path(given).name}.npz") or given)

    def fit(self, pairs: Iterable[Pair]) -> None:
        from aligncombo_edit.tuning import tune

        examples = [(pair, self._gather(pair)) for pair in pairs]
        goal, restarts = self.options["tune"].lower(), self.options["restarts"]
        self._costs = tune(examples, goal, restarts, self.options["shifts"], self._costs)
        self._tuned = True

    def save(self, folder: Path) -> None:
        from aligncombo_edit.costs import COSTS

        if self._tuned:
            costs = dict(zip(COSTS, self._costs.tolist(), strict=True))
            (folder / "costs.json").write_text(json.dumps(costs, indent=2) + "\n")
        for option, index in self._indexes.items():
            if self.options[option]:
                index.save(folder / f"{option}-{Path(self.options[option]).name}.npz")

    def load(self, folder: Path, state_version: int) -> None:
        self._state = folder

    def propose(self, pair: Pair) -> list[Candidate]:
        from aligncombo_edit.costs import best_edits

        boxes, scores = best_edits(*self._gather(pair), self._costs, self.options["shifts"])
        found = [
            Candidate(Span(s0, s1), Span(t0, t1), score)
            for (s0, s1, t0, t1), score in zip(boxes.tolist(), scores.tolist(), strict=True)
        ]
        return [*found, *_stretches(found, pair)] if self.options["rivals"] else found


def _stretches(edits: list[Candidate], pair: Pair) -> Iterator[Candidate]:
    """What lies between two matches on both sides, as one phrase pair."""
    n, m = len(pair.source), len(pair.target)
    matches = [edit[:2] for edit in edits if edit.score >= 0.9]
    for (a, b), (c, d) in pairwise([((0, 0), (0, 0)), *matches, ((n, n), (m, m))]):
        if 0 < c[0] - a[1] <= MAX_STRETCH and 0 < d[0] - b[1] <= MAX_STRETCH:
            yield Candidate(Span(a[1], c[0]), Span(b[1], d[0]), 0.05)


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Edit]

"""`edit`: alignment by edit rate in the manner of TERp (Bouamor, Max & Vilnat 2012, 4.5)."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from aligncombo.sdk import AligncomboError, Aligner, Candidates, OwnLexicons, Pair, hookimpl


class Edit(OwnLexicons, Aligner):
    """Matches, insertions, deletions, substitutions, shifts; stem, synonym and phrase edits."""

    name = "edit"
    takes_parts = True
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
    variants = {f"→{goal.upper()}": {"tune": goal, "rivals": False} for goal in "prf"}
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
        costs = json.loads((self._state or Path(__file__).with_name("costs.json")).read_text())
        self._costs = np.array([costs[name] for name in COSTS], float)
        synonyms = self.lexicon("synonyms", "thesaurus") if self.options["synonyms"] else None
        phrases = self.lexicon("paraphrases", "table") if self.options["phrases"] else None
        self._gather = Gatherer(self.lang, self.options["stems"], synonyms, phrases)

    def fit(self, pairs: Iterable[Pair]) -> None:
        from aligncombo_edit.tuning import tune

        listed = list(pairs)
        examples = list(zip(listed, self._gather(listed), strict=True))
        goal, restarts = self.options["tune"].lower(), self.options["restarts"]
        self._costs = tune(examples, goal, restarts, self.options["shifts"], self._costs)
        self._tuned = True

    def save(self, folder: Path) -> None:
        from aligncombo_edit.costs import COSTS

        super().save(folder)
        if self._tuned or self._state:
            costs = dict(zip(COSTS, self._costs.tolist(), strict=True))
            (folder / "costs.json").write_text(json.dumps(costs, indent=2) + "\n")

    def load(self, folder: Path, state_version: int) -> None:
        super().load(folder, state_version)
        self._state = folder / "costs.json" if (folder / "costs.json").exists() else None

    def propose_batch(self, pairs: Sequence[Pair]) -> Iterator[Candidates]:
        from aligncombo_edit.costs import best_edits, with_stretches

        for pair, evidence in zip(pairs, self._gather(pairs), strict=True):
            edits = best_edits(*evidence, self._costs, self.options["shifts"])
            if self.options["rivals"]:
                edits = with_stretches(*edits, len(pair.source), len(pair.target))
            yield Candidates(*edits)


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Edit]

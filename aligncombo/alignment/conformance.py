"""The conformance suite: what the host expects of every aligner."""

import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from aligncombo.alignment.held_out import fit_on_gold
from aligncombo.alignment.model import Model
from aligncombo.alignment.pipeline import Pipeline
from aligncombo.alignment.plan import AlignerChoice, build, plan
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.training import learn_from_text
from aligncombo.core.errors import AligncomboError, AligncomboWarning, unknown
from aligncombo.core.records import Record
from aligncombo.core.results import Result
from aligncombo.evaluation.gold import gold_records
from aligncombo.plugin.base import OFFERS
from aligncombo.plugin.registry import Extra

_EMPTY = [("", "a"), ("a", "a"), (".", "…"), (("", "a"), ("b", " "))]
_NON_LATIN = [
    ("Кошка спит на окне .", "Кот дремлет у окна ."),
    (("猫", "が", "寝る"), ("猫", "が", "眠る")),
    ("القط نائم 😀 İ e\u0301te\u0301", "ينام القط 👩‍👩‍👧 ß été"),
]


class Suite:
    def __init__(
        self,
        aligner: AlignerChoice,
        lang: str | None,
        plugins: Iterable[Extra],
        options: Mapping[str, Any] | None,
    ) -> None:
        plugins = list(plugins)
        maker = plan(None, None, [aligner], (), plugins, options).aligners[0].maker
        self._plan = plan(
            None, lang or (maker.languages or ["en"])[0], [aligner], (), plugins, options
        )
        self._gold = gold_records("sample-fr" if self._plan.lang == "fr" else "sample-en")

    def run(self) -> Iterator[tuple[str, str | None]]:
        """Each check's name, and its fault if there is one."""
        long = [
            tuple(t for r in self._gold * 5 for t in side(r))[:900]
            for side in (lambda r: r.source, lambda r: r.target)
        ]
        checks: dict[str, Callable[[], object]] = {
            "spans and scores in range": self._start,
            "determinism": self._determinism,
            "what it offers": self._offers,
            "empty input": lambda: self._align(_EMPTY),
            "long input": lambda: self._align([long]),
            "non-Latin input": lambda: self._align(_NON_LATIN),
            "save and load": self._save_and_load,
            "running in workers": lambda: self._same(
                self._align(self._gold, 2), "in a worker process"
            ),
        }
        for name, check in checks.items():
            try:
                with warnings.catch_warnings(action="ignore", category=AligncomboWarning):
                    check()
            except AligncomboError as error:
                yield name, str(error)
                if check == self._start:
                    return
            else:
                yield name, None

    def _fitted(self) -> Model:
        model = build(self._plan, validate=False)
        learn_from_text(model, self._gold, None, adapt=False)
        if (aligner := model.aligners[0]).supervised:
            fit_on_gold(aligner, model.annotator.annotate(self._gold)[0], self._gold)
            model.fitted.add(aligner.name)
        return model

    def _align(self, pairs: Iterable[Any], jobs: int = 1) -> list[Result]:
        return list(self._pipeline.align_all(pairs, jobs))

    def _start(self) -> None:
        self._pipeline = Pipeline(self._fitted())
        self._expected = self._align(self._gold)

    def _same(self, results: list[Result], how: str) -> None:
        for record, ours, theirs in zip(self._gold, self._expected, results, strict=True):
            if ours != theirs:
                raise AligncomboError(f"its candidates for {_shown(record)} are different {how}")

    def _determinism(self) -> None:
        self._same(
            list(Pipeline(self._fitted()).align_all(self._gold)),
            "in a second instance; seed any randomness",
        )
        one_by_one = [self._align([record])[0] for record in reversed(self._gold)][::-1]
        self._same(
            one_by_one,
            "when the pairs come singly and in another order; keep no state between pairs",
        )

    def _offers(self) -> None:
        model = self._pipeline._model
        aligner, (pair,) = model.aligners[0], model.annotator.annotate(self._gold[:1])[0]
        for offer in set(aligner.offers) - set(OFFERS):
            raise unknown("offer", offer, OFFERS)
        propose(aligner, [pair])
        cells = len(pair.source), len(pair.target)
        for offer, left, shape in (
            ("grid", pair.grids, cells),
            ("corners", pair.corners, (*cells, 2)),
        ):
            if offer in aligner.offers and getattr(left.get(aligner.name), "shape", None) != shape:
                raise AligncomboError(
                    f"it offers {offer}, and left no array of the shape {shape} under its name"
                )

    def _save_and_load(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self._pipeline.save(folder)
            loaded = Pipeline(build(plan(folder, None, plugins=self._plan.extras), validate=False))
            self._same(list(loaded.align_all(self._gold)), "after save() and load()")


def _shown(record: Record) -> str:
    return repr(f"{' '.join(record.source)} ||| {' '.join(record.target)}")


def check_aligner(
    aligner: AlignerChoice,
    lang: str | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    plugins: Iterable[Extra] = (),
) -> None:
    """Run the conformance suite on a name, a class or an object. A fault is an AssertionError."""
    if faults := [
        f"{name}: {fault}" for name, fault in Suite(aligner, lang, plugins, options).run() if fault
    ]:
        raise AssertionError("\n".join(faults))

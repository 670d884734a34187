"""What `combine` gains over its best member.

`python -m benchmarks.link_files WORK_FOLDER` refits its networks without the corpora that they are
scored on. With no folder, the shipped ones combine three programs' links for Edinburgh test.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

import aligncombo
from aligncombo.combining.cells import Cells
from aligncombo.combining.counting import counted
from aligncombo.combining.judging import chosen, default_threshold, judge
from aligncombo.core.spans import Link
from aligncombo.evaluation.gold import gold_records, system_records
from aligncombo.evaluation.measures import Counts, Judge, f1
from aligncombo.formats.reading import Reading
from aligncombo.learning.network import Network
from training.combining import ballots, examples, fit
from training.combining_members import CORPORA, PARAPHRASES, SYSTEMS, XL_WA, Corpus, corpus
from training.corpora import data

FOLDS = (("bg", "sl", "edinburgh"), ("es", "it", "mtref"), ("da", "hu", "ja", "zh"))
"""Related languages are left out together."""


def _counts(scorer: Judge, system: Iterable[Iterable[Link]]) -> Counts:
    return np.array([scorer.row(k, list(links)) for k, links in enumerate(system)], float)


def _members(name: str) -> Sequence[str]:
    if name in XL_WA:
        return SYSTEMS
    return "mbert", "em-grow-diag-final-and", "edit" if name in PARAPHRASES else "mbert-forward"


def _scored(name: str, own: Corpus, networks: Sequence[Network]) -> dict[str, Counts]:
    names, threshold = _members(name), default_threshold(name not in PARAPHRASES)
    systems = {key: [links for links, _ in own.members[key]] for key in (*names, "best")}
    for more, suffix in ([], ""), (["best"], " with best"):
        cast = ballots(own.gold, [own.members[key] for key in (*names, *more)])
        cells = Cells(cast)
        systems[f"vote{suffix}"] = [counted(ballot, "vote") for ballot in cast]
        systems[f"learned{suffix}"] = [*chosen(cells, judge(cells, networks)[0], threshold)]
    scorer = Judge(own.gold)
    return {key: _counts(scorer, system) for key, system in systems.items()}


def _show(title: str, systems: dict[str, Counts]) -> None:
    scores = (f"{key} {f1(own):.1f} / {f1(own, 'link'):.1f}" for key, own in systems.items())
    print(f"{title} (phrase F / link F): {', '.join(scores)}", flush=True)


def left_out(folder: Path) -> None:
    corpora = {name: corpus(name, folder) for name in CORPORA}
    given = {name: list(examples(name, own)) for name, own in corpora.items()}
    pooled = defaultdict(list)
    for fold in FOLDS:
        networks = fit((own for name in CORPORA if name not in fold for own in given[name]), 1)
        for name in fold:
            _show(name, found := _scored(name, corpora[name], networks))
            for key in found if name in XL_WA else ():
                pooled[key].append(found[key])
    _show("XL-WA", {key: np.concatenate(own) for key, own in pooled.items()})


def edinburgh() -> None:
    gold = gold_records("edinburgh-test")
    scorer, folder = Judge(gold), data("alignment/edinburgh/systems")
    for giza in ("giza-grow-diag-final.json", "giza-intersect.json"):
        files = [folder / name for name in (giza, "meteor.json", "simalign.pharaoh")]
        systems = {
            path.stem: _counts(
                scorer, (r.links for r in system_records(path, gold, Reading(), False))
            )
            for path in files
        }
        for method in ("vote", "learned"):
            results = aligncombo.combine(gold, files, method, lang="en")
            systems[method] = _counts(scorer, (result.links for result in results))
        _show("Edinburgh test", systems)


if __name__ == "__main__":
    left_out(Path(sys.argv[1])) if sys.argv[1:] else edinburgh()

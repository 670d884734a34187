"""The weights of the score for being interchangeable out of context.

The examples are 840 entries of the `fast` and `best` tables of the WMT English references, drawn
from bands of a rough score and model-labelled: 1 where the two phrases share their main sense and
their grammatical form, so that a search engine could treat them as synonyms anywhere.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from aligncombo.storage.models import SHIPPED
from aligncombo.tables.scoring import Evidence, features

LABELS = Path(__file__).with_name("interchange.model-labelled.tsv")
FIXED = {"antonyms": -3.0, "long": -3.0}
"""Set, not fitted: the sample has too few antonyms and clauses to learn from."""


def labelled() -> list[tuple[Evidence, int]]:
    rows = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines()[1:])
    return [(Evidence(a, b, int(n), float(p), float(q)), int(y)) for a, b, n, p, q, y in rows]


def main() -> None:
    evidence, labels = zip(*labelled(), strict=True)
    columns = {name: x for name, x in features(evidence, "en").items() if name not in FIXED}
    x, y = np.column_stack(list(columns.values())), np.array(labels)
    regression = LogisticRegression(C=3).fit(x, y)
    weights = dict(zip(columns, regression.coef_[0].round(3).tolist(), strict=True))
    weights |= FIXED | {"bias": round(float(regression.intercept_[0]), 3)}
    (SHIPPED / "interchange.json").write_text(json.dumps(weights, indent=2) + "\n")
    scores = cross_val_predict(regression, x, y, cv=10, method="predict_proba")[:, 1]
    for least in (0.5, 0.6, 0.7, 0.8):
        chosen = y[scores >= least]
        print(f"cross-validated, score {least} or more: {chosen.sum()} of {len(chosen)} are right")


if __name__ == "__main__":
    main()

"""The costs of the `edit` aligner, tuned toward phrase F."""

from pathlib import Path

import aligncombo_edit
from aligncombo.alignment.held_out import fit_on_gold
from aligncombo.alignment.plan import build, plan
from training import splits


def main(out: Path = Path(aligncombo_edit.__file__).parent) -> None:
    model = build(plan(None, "en", ["edit"], options={"edit.tune": "f", "edit.restarts": 8}), False)
    gold = splits.for_edit_costs()
    fit_on_gold(model.aligners[0], model.annotator.annotate(gold)[0], gold)
    model.aligners[0].save(out)


if __name__ == "__main__":
    main()

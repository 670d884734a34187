"""What an experiment finds."""

from dataclasses import dataclass, field
from pathlib import Path

from aligncombo.evaluation.scores import Score
from aligncombo.storage.files import PathLike

UNION, VALIDATION, ALL_OTHERS, ALL_FEATURES = "union", "validation", "all others", "all features"


@dataclass(frozen=True)
class Findings:
    """Table 2, Table 3 and Figure 2 of the paper.

    `best_single` is the aligner with the highest phrase F. `curves` gives, for each feature
    group that is removed, phrase F at each of the `sizes` of the training set, in pairs.
    `ids` is the pattern that chose the test pairs, and `warnings` says why the figures may mislead.
    `descriptions` has a line on each aligner, from its docstring.
    """

    train_pairs: int
    test_pairs: int
    threshold: float
    systems: list[Score]
    best_single: str
    complementarity: dict[str, dict[str, float]]
    sizes: list[int]
    curves: dict[str, list[float]]
    curve_p_values: dict[str, float]
    title: str = field(default="", compare=False)
    ids: str | None = None
    warnings: list[str] = field(default_factory=list)
    descriptions: dict[str, str] = field(default_factory=dict)

    def save(self, folder: PathLike) -> None:
        """Write the report: `report.html`, and JSON, CSV, LaTeX and SVG."""
        from aligncombo.experiment.writing import write_findings

        write_findings(self, Path(folder))

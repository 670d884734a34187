"""Find which phrases mean the same thing in a pair of sentences.

    pipeline = aligncombo.load("best", lang="en")
    pipeline.align("She gave up.", "She quit.").phrases

This module and `aligncombo.sdk` are the public interface; every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aligncombo.core.edits import Edit
from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError, AligncomboWarning
from aligncombo.core.results import Phrase, Result, to_dataframe
from aligncombo.core.rows import Row
from aligncombo.runtime.telemetry import switch_off as _switch_off_telemetry

if TYPE_CHECKING:
    from aligncombo.alignment.conformance import check_aligner
    from aligncombo.alignment.evaluating import evaluate
    from aligncombo.alignment.pipeline import Pipeline, load
    from aligncombo.alignment.training import train
    from aligncombo.combining.combiner import Combination, Trust, combine
    from aligncombo.documents.differences import Difference
    from aligncombo.documents.diffing import diff
    from aligncombo.documents.pairs import Pair
    from aligncombo.evaluation.agreement import agreement
    from aligncombo.evaluation.labelled import Accuracy
    from aligncombo.evaluation.scores import Score
    from aligncombo.evaluation.statistics import stats
    from aligncombo.experiment.findings import Findings
    from aligncombo.experiment.running import run_experiment
    from aligncombo.generation.paraphraser import (
        Paraphrase,
        Paraphraser,
        Paraphrases,
        load_paraphraser,
    )
    from aligncombo.generation.training import evaluate_rankers, train_rankers
    from aligncombo.pairing import pair
    from aligncombo.projection.projecting import project
    from aligncombo.projection.results import Projection
    from aligncombo.recognition.recognizer import Recognizer, Verdict, load_recognizer
    from aligncombo.recognition.training import train_recognizer
    from aligncombo.report.comparison import compare
    from aligncombo.tables.table import Table, build_table, load_table, pivot_table

_switch_off_telemetry()

__all__ = [
    "Accuracy",
    "AligncomboError",
    "AligncomboWarning",
    "Combination",
    "Difference",
    "Edit",
    "Entry",
    "Findings",
    "Pair",
    "Paraphrase",
    "Paraphraser",
    "Paraphrases",
    "Phrase",
    "Pipeline",
    "Projection",
    "Recognizer",
    "Result",
    "Row",
    "Score",
    "Table",
    "Trust",
    "Verdict",
    "agreement",
    "build_table",
    "check_aligner",
    "combine",
    "compare",
    "diff",
    "evaluate",
    "evaluate_rankers",
    "load",
    "load_paraphraser",
    "load_recognizer",
    "load_table",
    "pair",
    "pivot_table",
    "project",
    "run_experiment",
    "stats",
    "to_dataframe",
    "train",
    "train_rankers",
    "train_recognizer",
]

# Imported on first use, so that `--help` and plugins do not wait for numpy and scikit-learn.
_HOMES = {
    "Accuracy": "evaluation.labelled",
    "Combination": "combining.combiner",
    "Trust": "combining.combiner",
    "combine": "combining.combiner",
    "Difference": "documents.differences",
    "diff": "documents.diffing",
    "Pair": "documents.pairs",
    "pair": "pairing",
    "project": "projection.projecting",
    "Projection": "projection.results",
    "Paraphrase": "generation.paraphraser",
    "Paraphraser": "generation.paraphraser",
    "Paraphrases": "generation.paraphraser",
    "load_paraphraser": "generation.paraphraser",
    "Recognizer": "recognition.recognizer",
    "Verdict": "recognition.recognizer",
    "load_recognizer": "recognition.recognizer",
    "train_recognizer": "recognition.training",
    "Pipeline": "alignment.pipeline",
    "Score": "evaluation.scores",
    "Table": "tables.table",
    "load_table": "tables.table",
    "check_aligner": "alignment.conformance",
    "evaluate": "alignment.evaluating",
    "load": "alignment.pipeline",
    "build_table": "tables.table",
    "pivot_table": "tables.table",
    "stats": "evaluation.statistics",
    "agreement": "evaluation.agreement",
    "run_experiment": "experiment.running",
    "Findings": "experiment.findings",
    "compare": "report.comparison",
    "train_rankers": "generation.training",
    "evaluate_rankers": "generation.training",
    "train": "alignment.training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""A kernel gives the same results as plain Python and compiled, and a small run needs no numba."""

import math
import pickle

import pytest

from aligncombo.recognition.measures import best_window
from aligncombo.runtime import kernels
from aligncombo.validation.features.kernels import read_grid
from conftest import ROOT, loaded, program

GOLD = ROOT / "gold/aligncombo_gold"
RUN = "one two three four five six seven eight nine ten eleven twelve one"
ODD = [("", "Yes."), ("a a a a", "a a a"), ("Zqxw vbnm", "vbnm Zqxw"), (RUN, f"so {RUN}")]


@pytest.mark.filterwarnings("ignore:.*the source is empty")
@pytest.mark.parametrize("preset", ["fast", "best"])
def test_plain_python_gives_what_numba_gives(preset, monkeypatch):
    lines = (GOLD / "sample-en.model-labelled.tsv").read_text("utf-8").splitlines()
    pairs = [tuple(line.split("\t")[:2]) for line in lines[1:]] + ODD

    def results(patience):
        monkeypatch.setattr(kernels.Kernel, "_patience", property(lambda self: patience))
        monkeypatch.setattr(kernels, "_plain", kernels._PlainWork())
        windows = [best_window(source.split(), target.split()) for source, target in pairs[:3]]
        aligned = [result.to_dict() for result in loaded(preset).align_all(pairs, edits=True)]
        assert bool(kernels._plain.spent) == bool(patience)
        return aligned, repr(windows)

    assert results(math.inf) == results(0)


def test_a_kernel_goes_to_a_worker_by_its_name():
    assert pickle.loads(pickle.dumps(read_grid)) is read_grid


def test_a_small_run_does_not_import_numba():
    done = program("align", GOLD / "demo.tsv", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "numpy" in imported and not {"numba", "scipy", "loky"} & imported

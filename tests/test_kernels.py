"""A kernel gives the same results as plain Python and compiled, and a small run needs no numba."""

import math
import pickle

import numpy as np
import pytest

from aligncombo.recognition.measures import best_window
from aligncombo.runtime import kernels
from aligncombo.runtime.interpreting import TooMuch, interpret
from aligncombo.validation.features.kernels import GRID_FEATURES, read_grid
from conftest import ROOT, loaded, program

GOLD = ROOT / "gold/aligncombo_gold"
RUN = "one two three four five six seven eight nine ten eleven twelve one"
ODD = [("", "Yes."), ("a a a a", "a a a"), ("Zqxw vbnm", "vbnm Zqxw"), (RUN, f"so {RUN}")]


def flat(value):
    if isinstance(value, tuple):
        return [item for part in value for item in flat(part)]
    return [value]


def twin(value):
    return value.copy() if isinstance(value, np.ndarray) and value.size < 1e5 else value


@pytest.mark.filterwarnings("ignore:.*the source is empty")
def test_each_kernel_that_starts_plain_gives_what_numba_gives(monkeypatch):
    seen = set()

    def both(kernel, *given):
        module, name = kernel.__module__, kernel.__name__
        if name not in kernels.PLAIN_FIRST[module]:
            return kernel.compiled(*given)
        twins = tuple(map(twin, given))
        plain, result = interpret(kernel.plain, twins), kernel.compiled(*given)
        for ours, theirs in zip(flat((plain, twins)), flat((result, given)), strict=True):
            assert type(ours) is type(theirs), name
            if ours is theirs:
                continue
            if kernel.compiled.targetoptions.get("fastmath"):  # its last bits vary by processor
                np.testing.assert_allclose(ours, theirs, rtol=1e-12, strict=True, err_msg=name)
                ours, theirs = np.float32(ours), np.float32(theirs)  # as they are then kept
            np.testing.assert_array_equal(ours, theirs, strict=True, err_msg=name)
        seen.add((module, name))
        return result

    monkeypatch.setattr(kernels.Kernel, "__call__", both)
    monkeypatch.setattr(kernels._allowance, "limit", math.inf)
    lines = (GOLD / "sample-en.model-labelled.tsv").read_text("utf-8").splitlines()
    pairs = [tuple(line.split("\t")[:2]) for line in lines[1:]] + ODD
    for preset in ("fast", "best"):
        list(loaded(preset).align_all(pairs, edits=True))
    for source, target in pairs[:3]:
        best_window(source.split(), target.split())
    assert seen == {(module, n) for module, names in kernels.PLAIN_FIRST.items() for n in names}


def test_a_call_that_is_given_up_halfway_changes_nothing(monkeypatch):
    grid = np.random.default_rng(0).random((9, 9), np.float32)
    boxes = np.array([[k, k + 2, k, k + 2] for k in range(7)])
    out = np.zeros((len(boxes), len(GRID_FEATURES)))
    monkeypatch.setattr(kernels._allowance, "spent", 0)
    monkeypatch.setattr(kernels._allowance, "limit", 400)
    with pytest.raises(TooMuch):
        interpret(read_grid.plain, (grid, boxes, out))
    assert not out.any()

    monkeypatch.setattr(kernels._allowance, "spent", 0)
    monkeypatch.setitem(vars(read_grid), "_limit", 400)
    monkeypatch.setitem(vars(read_grid), "_starts_plain", True)
    read_grid(grid, boxes, out)
    expected = np.zeros_like(out)
    read_grid.compiled(grid, boxes, expected)
    assert kernels._allowance.spent > 400 and out.any() and np.array_equal(out, expected)


def test_a_kernel_goes_to_a_worker_by_its_name():
    assert pickle.loads(pickle.dumps(read_grid)) is read_grid


def with_imports(*arguments):
    done = program(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_a_small_run_does_not_import_numba():
    _, imported = with_imports("align", GOLD / "demo.tsv")
    assert "numpy" in imported and not {"numba", "scipy", "loky"} & imported


def test_kernels_from_the_cache_give_the_same_results_without_scipys_routines(file):
    pairs = file("pairs.tsv", "He bought a big car.\tHe purchased a large car.\n" * 200)
    (first, _), (again, imported) = (with_imports("align", pairs) for _ in range(2))
    assert first == again and first.count("purchased") == 400
    assert "numba" in imported and "scipy.linalg" not in imported

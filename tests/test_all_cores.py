"""Without --jobs, a long run goes on in workers, and gives the same bytes."""

import os
import threading
from types import SimpleNamespace

import pytest

from aligncombo import AligncomboError
from aligncombo.runtime import batches, machine, workers
from aligncombo.runtime.workers import AsNeeded, Workers
from conftest import ROOT, cli, fails

SAMPLE = ROOT / "gold/aligncombo_gold/sample-en.model-labelled.tsv"


@pytest.fixture
def pools(monkeypatch):
    """Any work counts as long, on two cores. Lists the size of each pool that is started."""
    started, start = [], workers._in_processes

    def counted(job, items, jobs):
        started.append(jobs)
        return start(job, items, jobs)

    monkeypatch.setattr(workers, "_WORTH_SHARING", -1)
    monkeypatch.setattr(workers, "_in_processes", counted)
    monkeypatch.setattr(machine, "room_for_workers", lambda: 2)
    return started


def test_only_the_command_line_without_jobs_shares_its_work(pools, fast, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_PAIRS", 4)
    alone = cli("align", SAMPLE, "--preset", "fast", "--jobs", 1).out
    assert len(list(fast.align_all([("a cat", "one cat")] * 24))) == 24 and not pools
    assert cli("align", SAMPLE, "--preset", "fast").out == alone and pools == [2]


def test_short_work_stays_here():
    assert set(Workers(AsNeeded(1)).map(lambda _: os.getpid(), range(1000))) == {os.getpid()}


def test_every_result_before_a_bad_row_comes_out_in_order(pools):
    def rows():
        yield from range(20)
        raise AligncomboError("a bad row")

    found = []
    with fails("a bad row"):
        for result in Workers(AsNeeded(1)).map(lambda n: (n, os.getpid()), rows()):
            found.append(result)
    assert [n for n, _ in found] == list(range(20))
    assert found[0][1] == os.getpid() != found[-1][1]


def test_work_that_cannot_be_sent_stays_here(pools):
    lock = threading.Lock()
    assert list(Workers(AsNeeded(1)).map(lambda n: lock and n, range(20))) == list(range(20))
    assert not pools


@pytest.mark.parametrize(
    ("free", "limit", "expected"), [(1000, "max", 16), (11, "max", 6), (1000, "6", 3), (1, "1", 1)]
)
def test_workers_fit_in_the_memory(free, limit, expected, monkeypatch, file):
    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=1))
    monkeypatch.setattr(machine.psutil, "Process", lambda: process)
    monkeypatch.setattr(machine.psutil, "virtual_memory", lambda: SimpleNamespace(available=free))
    monkeypatch.setattr(machine.loky, "cpu_count", lambda: 16)
    monkeypatch.setattr(machine, "_CONTAINER_LIMITS", [file("memory.max", limit), "absent"])
    assert machine.room_for_workers() == expected

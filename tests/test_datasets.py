import dataclasses
import functools
import hashlib
import http.server
import threading
from pathlib import Path

import pytest

from aligncombo.evaluation.datasets import Dataset, datasets
from aligncombo.evaluation.gold import gold_records
from conftest import cli, fails

CONTENT = b"cats sleep\tfelines doze\t0-0 1-1\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A set named `toy`, on a loopback server, with an empty cache."""
    (tmp_path / "toy.tsv").write_bytes(CONTENT)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/toy.tsv"
        toy = Dataset(
            "en", 1, "model-labelled", "CC0", "toy.tsv", url, hashlib.sha256(CONTENT).hexdigest()
        )
        monkeypatch.setitem(datasets(), "toy", toy)
        monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path / "cache"))
        yield toy
        server.shutdown()


def test_fetching_once(served, tmp_path):
    assert cli("data", "list").out.split("toy")[1].split()[-1] == "no"
    assert Path(cli("data", "fetch", "toy").out.strip()).read_bytes() == CONTENT
    (tmp_path / "toy.tsv").unlink()
    assert gold_records("toy")[0].links == {(0, 0), (1, 1)}


def test_a_mirror(served, monkeypatch):
    monkeypatch.setitem(datasets(), "toy", dataclasses.replace(served, url=served.url + ".gone"))
    with fails("cannot fetch toy.*ALIGNCOMBO_DATA"):
        cli("data", "fetch", "toy")
    monkeypatch.setenv("ALIGNCOMBO_MIRROR", served.url.removesuffix("toy.tsv"))
    assert len(gold_records("toy")) == 1


def test_a_wrong_checksum_leaves_nothing(served, tmp_path):
    (tmp_path / "toy.tsv").write_bytes(b"changed")
    with fails("checksum"):
        cli("data", "fetch", "toy")
    assert served.local() is None


@pytest.mark.parametrize("name", datasets())
def test_the_registry_describes_its_files(name, request):
    entry = datasets()[name]
    if entry.url:
        path = request.getfixturevalue("data") / entry.path
        assert hashlib.sha256(path.read_bytes()).hexdigest() == entry.sha256
    assert len(gold_records(name)) == entry.pairs

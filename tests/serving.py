"""Runs `annotate` for a test: in this process with no socket, or as a program of its own."""

import json
import re
import subprocess
from contextlib import contextmanager

import pytest

from aligncombo.editor import server
from conftest import cli, command

HOME = "http://127.0.0.1:8000"


class Tab:
    """Speaks to the server's application as the page does, through no socket."""

    def __init__(self, annotation):
        self.client = server.application(annotation, "token", "secret", "run").test_client()

    def ask(self, path, method="GET", **more):
        return self.client.open(path, method=method, base_url=HOME, **more)

    def edit(self, pair, marks, **more):
        edits = [{"pair": pair, "marks": marks, **more}]
        return self.ask("/token/edits", "POST", json={"edits": edits, "seen": 0})

    @property
    def pairs(self):
        return json.loads(re.search('json">(.*?)</script>', self.ask("/token/").text)[1])["pairs"]


@pytest.fixture(name="annotate")
def annotate_here(file, monkeypatch):
    def run(*arguments):
        tabs = []
        monkeypatch.setattr(
            server.Server, "run", lambda _, annotation: tabs.append(Tab(annotation))
        )
        address = cli("annotate", *arguments, "-o", "gold.jsonl").out
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/\n", address)
        return tabs[0]

    return run


@contextmanager
def annotating(*arguments):
    """Gives the address, and in the end kills the program with no warning."""
    with subprocess.Popen(
        command("annotate", *arguments), stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run.stdout.readline().strip()
        finally:
            run.kill()


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    """Keeps the addresses that `annotate` remembers out of the home folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

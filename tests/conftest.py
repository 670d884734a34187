import contextlib
import functools
import io
import json
import os
import subprocess
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import pytest

import aligncombo
from aligncombo.cli.main import app
from browsers import browser, launch, visit  # noqa: F401

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("ALIGNCOMBO_DATA") or ROOT.parent / "shared" / "data")
if DATA.is_dir():
    os.environ["ALIGNCOMBO_DATA"] = str(DATA)

loaded = functools.cache(aligncombo.load)

SLOW_FILES = "conformance every_command accuracy recognition docs network_recipes editor recipes"


def pytest_collection_modifyitems(items):
    """Slow files go first, so that the workers end together."""
    slow = {f"test_{name}" for name in SLOW_FILES.split()}
    items.sort(key=lambda item: (item.path.stem not in slow, item.path))


def need(present, reason):
    """Skip for want of something, except in CI, where no test may skip."""
    if not present:
        (pytest.fail if os.environ.get("CI") and DATA.is_dir() else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    need(DATA.is_dir(), "needs the public corpora: set ALIGNCOMBO_DATA")
    return DATA


@pytest.fixture(scope="session")
def fast():
    return loaded("fast")


@dataclass
class Run:
    out: str
    warnings: list

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def cli(*arguments):
    """Run a command in this process. A user's mistake is raised."""
    out = io.StringIO()
    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(out):
        warnings.simplefilter("always")
        app(list(map(str, arguments)), standalone_mode=False)
    ours = [str(w.message) for w in caught if w.category is aligncombo.AligncomboWarning]
    return Run(out.getvalue(), ours)


def command(*arguments):
    return [sys.executable, "-m", "aligncombo", *map(str, arguments)]


def program(*arguments, env=None, **more):
    """Run the real program, in a process of its own."""
    env = os.environ | (env or {})
    return subprocess.run(command(*arguments), capture_output=True, text=True, env=env, **more)


def fails(pattern):
    return pytest.raises(aligncombo.AligncomboError, match=pattern)


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Writes a file in a fresh working folder, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


def texts(result):
    return {(phrase.source_text, phrase.target_text) for phrase in result.phrases}


def alone(name, lang="en", **options):
    settings = {f"{name}.{key}": value for key, value in options.items()}
    return aligncombo.load(lang=lang, aligners=[name], validate=False, options=settings)

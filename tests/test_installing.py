"""It runs where it says it does, and keeps to its cache. `make lowest` runs these tests too."""

import functools
import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler
from importlib import import_module
from pathlib import Path

import huggingface_hub as hub
import huggingface_hub.constants  # noqa: F401
import pytest

from aligncombo.language import tagger_models
from aligncombo.language.stems import stemmer
from aligncombo.sdk import Encoder
from aligncombo_neural import ENCODER as MULTILINGUAL
from aligncombo_neural import REVISION
from conftest import ROOT, alone, cli, command, fails, program, texts

DEMO = ROOT / "gold/aligncombo_gold/demo.tsv"
ENCODER = {"config.json": b'{"size": 3}', "tokenizer.json": b"{}", "model.safetensors": b"0"}
NETWORK = """
import numpy as np
from aligncombo.sdk import Network
double = Network("double", [], lambda graph: graph.Mul(graph.input("x", [1]), np.float32([2])))
print(double(x=np.float32([21]))[0])
"""
PLOT = """
from aligncombo.report.plots import learning_curve
print("<svg" in learning_curve({"pairs": [1], "held_out_error": [2], "train_error": [1]}))
"""
KERNELS = {
    "numbers_used.py": "import numpy as np\nSTEP = 1\nTABLE = np.array([100])\n",
    "callee.py": """
import numbers_used
from aligncombo.sdk import kernel
from numbers_used import STEP

@kernel(fastmath=True)
def step(x):
    return x + STEP + numbers_used.TABLE[0]
""",
    "caller.py": """
import numba
from aligncombo.sdk import kernel
from callee import step

@kernel
def twice(x):
    return 2 * step(x)

print(twice(1), "cached" if twice.compiled.stats.cache_hits else "compiled", numba.config.CACHE_DIR)
""",
}
# Python reports each of its own connections, in workers too.
NO_CONNECTIONS = """
import os, socket, sys

def watch(event, arguments):
    connects = event == "socket.connect" and arguments[0].family != getattr(socket, "AF_UNIX", None)
    if connects or event == "socket.getaddrinfo":
        os.write(2, b"a connection was opened")
        raise OSError

sys.addaudithook(watch)
"""


def python(code, env, cwd=None):
    done = subprocess.run(
        [sys.executable, "-B", "-c", code],
        env=os.environ | env,
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def home_at(path):
    """Variables that put the home, and every cache, at the path."""
    names = ["HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"]
    names += ["ALIGNCOMBO_CACHE", "HF_HOME", "HF_HUB_CACHE"]
    return dict.fromkeys(names, str(path))


@pytest.fixture
def homeless(tmp_path):
    """Not even root can make a folder inside a file."""
    (tmp_path / "file").touch()
    (tmp_path / "tmp").mkdir()
    return home_at(tmp_path / "file" / "home") | {"TMPDIR": str(tmp_path / "tmp")}


@pytest.fixture
def kernels(tmp_path):
    for name, code in KERNELS.items():
        (tmp_path / name).write_text(code)
    return lambda env: python("import caller", env | {"NUMBA_CACHE_DIR": ""}, tmp_path)


def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_changes(kernels, tmp_path):
    env = {"ALIGNCOMBO_CACHE": str(tmp_path / "cache")}

    def after(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        return kernels(env)

    assert kernels(env) == ["204", "compiled"]
    assert after("numbers_used.py", "STEP", "UNUSED = 0\nSTEP") == ["204", "cached"]
    assert after("numbers_used.py", "STEP = 1", "STEP = 2") == ["206", "compiled"]
    assert after("numbers_used.py", "100", "200") == ["406", "compiled"]
    assert after("callee.py", "x + STEP", "x - STEP") == ["398", "compiled"]
    assert not list(tmp_path.glob("__pycache__/*.nbi"))


def test_kernels_networks_and_plots_need_no_writable_home(kernels, homeless):
    assert kernels(homeless) == ["204", "compiled"]
    assert python(NETWORK + PLOT, homeless) == ["42.0", "True"]
    assert not list(Path(homeless["TMPDIR"]).glob("aligncombo*"))


@pytest.fixture
def busy_hub():
    """A model hub that answers the first request for each file with a 503."""
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = ENCODER.get(self.path.rpartition("/")[2])
            self.send_response(404 if body is None else 200 if self.path in asked else 503)
            asked.append(self.path)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            return body or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_OFFLINE": "0"}
        server.shutdown()


def test_an_encoder_is_fetched_from_a_busy_hub_without_a_home(busy_hub, homeless):
    code = "from aligncombo.sdk import *; print(Encoder('some/model', 'a' * 40).config['size'])"
    assert python(code, busy_hub | homeless) == ["3"]


def test_the_hubs_own_time_limit_is_obeyed(monkeypatch, tmp_path):
    def metadata(url, token, timeout):
        limits.append(timeout)
        raise TimeoutError

    limits = []
    monkeypatch.setattr(hub.constants, "HF_HUB_ETAG_TIMEOUT", 77)
    monkeypatch.setattr(hub, "get_hf_file_metadata", metadata)
    with fails("cannot be fetched"):
        Encoder("some/model", "main")
    assert limits == [77]


def test_another_encoder_is_not_asked_for_at_the_default_ones_revision(tmp_path, monkeypatch):
    default = Encoder(MULTILINGUAL, REVISION).folder
    fork = tmp_path / "models--me--fork"
    (fork / "snapshots").mkdir(parents=True)
    (fork / "snapshots" / ("b" * 40)).symlink_to(default)
    (fork / "refs").mkdir()
    (fork / "refs" / "main").write_text("b" * 40)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    pipeline = alone("neural", encoder="me/fork")
    assert texts(pipeline.align("a big car", "a large car")) == {("big", "large")}
    assert f"neural.revision:{'b' * 40}" in pipeline.signature


def test_a_tagger_model_is_checked_unpacked_and_fetched_only_once(tmp_path, monkeypatch):
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    (tmp_path / "meta.json").write_text("{}")
    files, package = io.BytesIO(), tmp_path / "spacy-model-zz-3.8.0-pyhd8ed1ab_0.conda"
    with tarfile.open(fileobj=files, mode="w") as archive:
        archive.add(tmp_path / "meta.json", "site-packages/zz/zz-3.8.0/meta.json")
    with zipfile.ZipFile(package, "w") as outer:
        outer.writestr("pkg-zz.tar.zst", zstd.compress(files.getvalue()))
    monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path / "cache"))
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(tagger_models, "CHANNEL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setitem(tagger_models.PACKAGES, "zz", (1, "0" * 64))
        with fails("checksum is wrong.*spacy download zz"):
            tagger_models.downloaded("zz")
        tagger_models.PACKAGES["zz"] = 1, hashlib.sha256(package.read_bytes()).hexdigest()
        tagger_models.downloaded("zz")
        server.shutdown()
    assert (tagger_models.downloaded("zz") / "meta.json").read_text() == "{}"
    assert [path.name for path in (tmp_path / "cache/spacy").iterdir()] == ["zz-3.8.0"]


def test_a_run_with_its_files_cached_writes_nothing_else_and_opens_no_connection(tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    from aligncombo.storage.cache import cache_folder

    arguments = ["align", DEMO, "--preset", "best"]
    expected = cli(*arguments).rows
    (tmp_path / "sitecustomize.py").write_text(NO_CONNECTIONS)
    outside = tmp_path / "outside"
    outside.mkdir()
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    env |= home_at(outside) | {"TMPDIR": str(outside), "PYTHONPATH": str(tmp_path)}
    env |= {"ALIGNCOMBO_CACHE": str(cache_folder()), "HF_HUB_CACHE": HF_HUB_CACHE}
    done = subprocess.run(
        command(*arguments, "--jobs", 2), env=env, cwd=outside, capture_output=True, text=True
    )
    assert "a connection was opened" not in done.stderr
    assert [json.loads(line) for line in done.stdout.splitlines()] == expected, done.stderr
    assert not list(outside.rglob("*"))


def test_stems_are_those_of_the_shipped_indexes():
    # Snowball 3.0 gives "intern".
    assert stemmer("en")("international") == "internat"
    assert stemmer("fr")("continuellement") == "continuel"
    assert stemmer("zz")("international") == "inter"


def test_a_table_is_built_from_end_to_end(file):
    pairs = file("pairs.tsv", "He bought a car.\tHe purchased a car.\n" * 3)
    done = program("table", pairs, "-o", "table.parquet", "--preset", "fast")
    assert done.returncode == 0, done.stderr
    assert "purchased" in cli("lookup", "table.parquet", "bought").out


def test_the_libraries_that_are_imported_late_can_be_imported():
    late = "chardet filelock jellyfish openpyxl pooch psutil rapidfuzz sacrebleu sklearn spacy"
    late += " py3langid nltk gensim"
    assert python(f"import {', '.join(late.split())}; print('imported')", {}) == ["imported"]

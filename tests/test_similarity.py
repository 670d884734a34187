"""The aligner `similarity`, on small encoders; and fetching an encoder's first layers."""

import json
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save
from scipy.special import softmax

import aligncombo
from aligncombo.sdk import Encoder
from conftest import alone, fails, texts

ENGLISH, FRENCH = "The red car is unbelievable .", "La voiture rouge est incroyable ."
SMALL = {"similarity.encoder": "shipped", "similarity.layer": 2}


def test_the_links_are_those_of_a_plain_twin():
    encoder = Encoder("shipped").using(taps=(6,))
    split = [encoder.tokenizer.encode(s.split(), is_pretokenized=True) for s in (ENGLISH, FRENCH)]
    a, b = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in encoder([s.ids for s in split]))
    scaled = 50 * a[1:-1] @ b[1:-1].T
    picked = np.argwhere((softmax(scaled, 0) > 0.2) & (softmax(scaled, 1) > 0.2)) + 1
    wanted = {(split[0].word_ids[i], split[1].word_ids[j]) for i, j in picked}
    found = alone("similarity", "en,fr", encoder="shipped").align(ENGLISH.split(), FRENCH.split())
    assert set(found.links) == wanted
    assert {("red", "rouge"), ("car", "voiture")} <= texts(found)


def test_a_long_pair_goes_through_in_windows_to_its_end():
    words = [f"{k}" for k in range(1000, 1400)]
    pipeline = alone("similarity", "en,fr", encoder="shipped", layer=2)
    found = pipeline.align([*words, "\x07", "red"], [*words, "rouge"])
    assert (401, 400) in found.links
    assert sum((k, k) in found.links for k in range(400)) > 380


def test_it_conforms(monkeypatch):
    monkeypatch.setattr(
        "aligncombo.runtime.workers._in_processes",
        lambda job, work, _: map(pickle.loads(job), work),
    )
    aligncombo.check_aligner("similarity", options=SMALL)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 13}, "has layers 0 to 12"),
        ({"layer": -1}, "from 0 up"),
        ({"threshold": 0}, "above"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with fails(message):
        alone("similarity", encoder="shipped", **options)


@pytest.fixture
def small_hub(tmp_path, monkeypatch):
    """Serves three layers of the shipped encoder, and lists the sizes of the weights it sent."""
    shipped, sent = Encoder("shipped"), []
    names = [
        n
        for n in shipped.weights
        if n.startswith(("emb", *(f"encoder.layer.{k}." for k in range(3))))
    ]
    files = {
        "config.json": json.dumps(shipped.config | {"num_hidden_layers": 3}).encode(),
        "tokenizer.json": (shipped.folder / "tokenizer.json").read_bytes(),
        "model.safetensors": save({n: shipped.weights[n] for n in names if "range" not in n}),
    }

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = memoryview(files[self.path.rpartition("/")[2]])
            if part := self.headers["Range"]:
                first, last = map(int, part.removeprefix("bytes=").split("-"))
                body = body[first : last + 1]
                sent.append(len(body))
            self.send_response(206 if part else 200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path))
        yield len(files["model.safetensors"]), sent
        server.shutdown()


def test_only_the_layers_in_use_are_fetched_and_only_once(small_hub, tmp_path, capsys):
    whole, sent = small_hub
    ours = Encoder("some/model", layers=2)
    layer = 4 * (4 * 384 * 384 + 2 * 384 * 1536)
    assert whole - sum(sent) == pytest.approx(layer, rel=0.01)
    kept = sum(path.stat().st_size for path in ours.folder.glob("[mp]*"))
    said = f"({sum(sent) / 1e6:.0f} MB, of which {kept / 1e6:.0f} MB are kept)"
    assert said in capsys.readouterr().err and kept < whole / 3

    ids = [ours.tokenizer.encode(FRENCH).ids]
    (found,), (wanted,) = (e.using(taps=(2,), int8=False)(ids) for e in (ours, Encoder("shipped")))
    assert np.linalg.norm(found - wanted) < 0.1 * np.linalg.norm(wanted)  # six bits

    sent.clear()
    assert Encoder("some/model", "a" * 40, layers=2).folder == ours.folder
    assert Encoder("some/model", layers=2).commit == "a" * 40 and not sent

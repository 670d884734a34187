import functools
import hashlib
import http.server
import importlib.util
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import aligncombo
from aligncombo.core.alignments import Alignment
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.annotator import Annotator
from aligncombo.sdk import Encoder
from aligncombo_neural import SHIPPED, STUDENT, Neural
from aligncombo_neural.encoding import WordVectors
from aligncombo_neural.heads import Heads
from aligncombo_neural.pieces import Pieces
from aligncombo_neural.state import State
from aligncombo_neural.surface import CHANNELS, surface
from conftest import alone, fails, loaded, need, program, texts


@pytest.fixture(scope="module")
def files():
    return Encoder(Neural.options["encoder"], Neural.options["revision"])


@pytest.fixture
def torch():
    need(importlib.util.find_spec("torch"), "needs the finetune extra")
    return importlib.import_module("torch")


@pytest.mark.parametrize("path", [SHIPPED, STUDENT], ids=lambda path: path.stem)
def test_onnx_agrees_with_the_training_code(path, files, torch):
    from aligncombo_neural.fitting import Grids, Reader, arrays_of
    from aligncombo_neural.network import Head
    from aligncombo_neural.torch_encoder import AdaptedEncoder

    state = State.load(path)
    torch.manual_seed(0)
    encoder, head = AdaptedEncoder(files, state), Head(384, state.shape)
    for matrix in encoder.adapters.up:
        torch.nn.init.normal_(matrix, std=0.005)
    head.start_from(state.heads[0])
    state = replace(state, adapters=arrays_of(encoder.adapters))
    pairs, _ = Annotator("en", ["stems"]).annotate(gold_records("sample-en")[:6])
    with torch.no_grad():
        expected = Reader(encoder, Pieces(files), head).eval()(Grids.of(pairs, "en")).sigmoid()
    for quantised, tolerance in ((False, 0.005), (True, 0.2)):
        encode, heads = WordVectors(files, state, quantised), Heads(state, quantised)
        for pair, padded in zip(pairs, expected.numpy(), strict=True):
            sides = pair.source.words, pair.target.words
            logits = heads(*map(encode(sides).get, sides), functools.partial(surface, pair, "en"))
            own = padded[: len(pair.source), : len(pair.target)]
            assert 1 / (1 + np.exp(-logits)) == pytest.approx(own, abs=tolerance)


def test_a_second_head_reads_the_pair_the_other_way_round():
    state, rng = State.load(SHIPPED), np.random.default_rng(0)
    source, target = (rng.normal(size=(n, 5, 384)).astype("f") for n in (4, 6))
    cells = rng.random((CHANNELS, 4, 6), "f")
    one, two = Heads(state), Heads(replace(state, heads=state.heads * 2))
    back = one.whole(target, source, cells.transpose(0, 2, 1).copy()).transpose(1, 0, 2)
    expected = (one.whole(source, target, cells) + back) / 2
    assert two.whole(source, target, cells) == pytest.approx(expected, abs=1e-4)


def test_a_token_that_the_encoder_drops_keeps_its_place():
    result = alone("neural").align(
        ["the", "\u200b", "", "shop", "closed"], ["the", "store", "shut"]
    )
    assert {(3, 1), (4, 2)} <= set(result.links)


def test_windows_follow_a_half_that_has_moved():
    records = gold_records("sample-en")
    source = [token for r in records for token in r.source]
    target = [token for r in records[12:] + records[:12] for token in r.target]
    assert len(source) * len(target) > 160 * 160
    found = texts(loaded("best").align(source, target))
    assert {
        ("attempt", "try"),
        ("bought", "purchased"),
        ("show", "indicate"),
        ("help", "assistance"),
    } <= found


def test_rivals_overlap_and_only_the_option_asks_for_them():
    def overlaps(pipeline):
        results = pipeline.align_all(gold_records("sample-en"))
        return sum(len(r.phrases) - len({p.source_span.end for p in r.phrases}) for r in results)

    assert overlaps(alone("neural", rivals=True)) > overlaps(alone("neural")) + 5


def test_french_and_another_language():
    assert ("tout de suite", "immédiatement") in texts(
        loaded("best", "fr").align("Il part tout de suite.", "Il part immédiatement.")
    )
    with pytest.warns(aligncombo.AligncomboWarning, match="unmeasured"):
        german = aligncombo.load("best", "de")
    assert ("Auto", "Fahrzeug") in texts(german.align("Das Auto ist neu.", "Neu ist das Fahrzeug."))


def test_aligning_and_adapting_need_no_torch(file):
    Path("blocked").mkdir()
    file("blocked/torch.py", "raise ImportError")
    run = program("train", "sample-en", "-o", "model", env={"PYTHONPATH": "blocked"})
    assert "Against best" in run.stdout, run.stderr
    assert texts(aligncombo.load("model").align("she gave up", "she quit")) == {("gave up", "quit")}


@pytest.mark.parametrize("part", ["head", "encoder"])
def test_refitting_learns_a_new_habit_and_is_saved(part, torch, tmp_path):
    gold = [
        replace(r, alignment=Alignment(r.links - {max(r.links)})) for r in gold_records("sample-en")
    ]
    options = {"neural.refit": part, "neural.epochs": 15 if part == "head" else 8}
    pipeline = aligncombo.train(
        gold, ["neural"], features=["SRC"], options=options, from_scratch=True
    )
    pipeline.save(tmp_path)
    pair = "The shop closed early.", "The store shut early."
    assert aligncombo.load(tmp_path).align(*pair) == pipeline.align(*pair)
    raw = aligncombo.load(tmp_path, validate=False, options={"neural.rivals": False})
    assert (4, 4) in alone("neural").align(*pair).links and (4, 4) not in raw.align(*pair).links


def test_a_local_folder(files, tmp_path):
    assert texts(alone("neural", encoder=str(files.folder)).align("a big dog", "a large dog")) == {
        ("big", "large")
    }
    with fails("has no config.json"):
        alone("neural", encoder=str(tmp_path))


def test_another_language_offline_with_an_empty_cache(file, tmp_path):
    env = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    run = program("align", file("a.tsv", "a\tb\n"), "--lang", "de", env=env)
    assert run.returncode == 2 and "--preset fast" in run.stderr and "neural.encoder=" in run.stderr


def test_a_download_says_its_size_and_one_cut_short_leaves_no_broken_cache(file, tmp_path):
    content, cut = b"x" * 2_000_000, [True]

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200)
            self.send_header("X-Repo-Commit", Neural.options["revision"])
            self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
            self.send_header("Content-Length", len(content))
            self.end_headers()

        def do_GET(self):
            if cut[0] and "safetensors" in self.path and len(cut) > 1:
                self.send_error(404)
                return
            cut.extend(["asked"] * ("safetensors" in self.path))
            self.do_HEAD()
            self.wfile.write(content[: 1000 if cut[0] and "safetensors" in self.path else None])

    code = "from aligncombo.sdk import Encoder\n"
    code += f"print(Encoder('a/b', {Neural.options['revision']!r}).folder)"
    with http.server.HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        }

        def download():
            return subprocess.run(
                [sys.executable, "-c", code], env=os.environ | env, capture_output=True, text=True
            )

        first = download()
        assert "(2 MB)" in first.stderr and "cannot be fetched" in first.stderr
        assert not list(tmp_path.rglob("model.safetensors"))
        cut[0] = False
        assert Path(download().stdout.strip(), "model.safetensors").read_bytes() == content
        server.shutdown()

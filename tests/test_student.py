"""The student that `best` runs: batches change no result, and neither does the device."""

import os
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.runtime import devices
from aligncombo.sdk import Encoder
from aligncombo_neural import STUDENT
from aligncombo_neural.encoding import WordVectors
from aligncombo_neural.state import State
from conftest import cli, fails, loaded


def test_a_sentence_has_the_same_vectors_in_any_batch():
    encode = WordVectors(Encoder("shipped", ""), State.load(STUDENT), int8=True)
    rng = np.random.default_rng(0)
    words = sorted({word.lower() for r in gold_records("sample-en") for word in r.source})
    words += ["zqxwvbnm", "anticonstitutionnellement"] * 20
    sizes = [*rng.integers(1, 9, 200), 60, 60, 250]
    sentences = [tuple(rng.choice(words, size).tolist()) for size in sizes]
    together = encode(sentences)
    for sentence in sentences:
        np.testing.assert_array_equal(together[sentence], encode([sentence])[sentence], strict=True)


def test_a_pair_has_the_same_result_alone():
    records = gold_records("sample-en")
    for record, result in zip(records, loaded("best").align_all(records), strict=True):
        alone = loaded("best").align(record.source, record.target)
        assert replace(alone, id=result.id) == result


@pytest.mark.parametrize("text", ["Yes", "the cat and the dog and the cat", "Привет , 世界 !"])
def test_identical_sides_are_linked_word_for_word(text):
    result = loaded("best").align(text.split(), text.upper().split())
    assert result.links == [(k, k) for k in range(len(text.split()))]
    assert not result.phrases and result.score > 0.9


@pytest.fixture
def pairs(file, monkeypatch):
    monkeypatch.setenv(devices.VARIABLE, "cpu")  # so that the choice ends with the test
    return file("a.tsv", "He bought a car.\tHe purchased a car.\n")


def test_a_missing_gpu_and_an_unknown_device_are_refused(pairs, monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with fails("install onnxruntime-gpu.*--device cpu"):
        cli("align", pairs, "--device", "cuda")
    with fails("device.*tpu"):
        cli("align", pairs, "--device", "tpu")
    assert cli("align", pairs, "--device", "CPU").rows == cli("align", pairs).rows


def test_a_gpu_gets_the_float_graphs(pairs, monkeypatch):
    """The processor stands in for the GPU, so this says nothing of CUDA's own kernels."""
    expected = cli("align", pairs, "--set", "neural.int8=false").rows
    cuda, operators, preloaded = devices.PROVIDERS["cuda"], set(), []

    class Session(onnxruntime.InferenceSession):
        def __init__(self, path, options, providers, **more):
            assert providers == [cuda] and preloaded
            print("*** EP Error ***")  # as onnxruntime does when it falls back
            operators.update(node.op_type for node in onnx.load(path).graph.node)
            super().__init__(path, options, ["CPUExecutionProvider"], **more)

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [cuda])
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: preloaded.append(True))
    with fails("cannot use a GPU"):  # as when CUDA's libraries are missing
        cli("align", pairs, "--device", "cuda")
    monkeypatch.setattr(Session, "get_providers", lambda self: [cuda])
    assert cli("align", pairs, "--device", "cuda").rows == expected
    assert "MatMul" in operators and not [name for name in operators if "Quantize" in name]
    assert os.environ[devices.VARIABLE] == "cuda"
    with fails("set ALIGNCOMBO_DEVICE for its workers"):
        list(aligncombo.load("fast").align_all([("a", "b")], scheduler="tcp://127.0.0.1:1"))

"""A language is one file, and what is particular to it reaches the outputs."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from aligncombo.language.languages import language
from aligncombo.sdk import AligncomboError, Encoder
from conftest import ROOT, cli


def test_the_manuals_one_file_adds_a_language(tmp_path):
    copy = tmp_path / "aligncombo"
    shutil.copytree(ROOT / "aligncombo", copy, ignore=shutil.ignore_patterns("*.npz", "*.nb?"))
    manual = (ROOT / "docs/languages.md").read_text("utf-8")
    (copy / "language/it.py").write_text(
        re.findall("```python\n(.*?)```", manual, re.S)[0], "utf-8"
    )
    code = """
import json
from aligncombo import sdk
from aligncombo.language.annotator import Annotator
from aligncombo.language.tokens import as_typed
from aligncombo_fusion import Fusion

(sentence,) = Annotator("Italian").sentences(["L'uomo non dorme."])
content = [word for word in sentence.words if word not in sdk.function_words("it-CH")]
print(json.dumps([content, as_typed("dell' uomo", "it"), Fusion.languages]))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert json.loads(printed) == [["uomo", "dorme", "."], "dell'uomo", ["en", "fr", "it"]]


@pytest.mark.parametrize(
    ("given", "code"), [("French", "fr"), ("fr_CA", "fr"), (" ENG ", "en"), ("de-AT", "de")]
)
def test_a_language_goes_by_its_names(given, code):
    assert language(given).code == code


@pytest.mark.parametrize(
    ("lang", "tokens", "typed"),
    [
        ("fr", "y a -t- il", "y a-t-il"),
        ("fr", "est - ce qu' il", "est-ce qu'il"),
        ("fr", "donne - m' en", "donne-m'en"),
        ("fr", "l' homme", "l'homme"),
        ("en", "people 's", "people's"),
        ("en", "does n't", "doesn't"),
    ],
)
def test_solr_gets_phrases_as_they_are_typed(tmp_path, lang, tokens, typed):
    table, synonyms = tmp_path / "table.tsv", tmp_path / "synonyms.txt"
    table.write_text(f"source\ttarget\tscore\n{tokens}\tzzz\t0.9\n", "utf-8")
    cli("convert", table, synonyms, "--format", "solr", "--lang", lang, "--keep", "all")
    assert synonyms.read_text("utf-8") == f"{typed} => {typed}, zzz\n"


def _encoder(folder, kind, arrays):
    (folder / "config.json").write_text(json.dumps({"model_type": kind}))
    (folder / "tokenizer.json").write_text("{}")
    save_file(arrays, folder / "model.safetensors")
    return Encoder(str(folder), "")


@pytest.mark.parametrize(
    ("kind", "prefix"),
    [
        ("xlm-roberta", "roberta."),
        ("camembert", "roberta."),
        ("deberta-v2", "deberta."),
        ("bert", ""),
    ],
)
def test_an_encoders_weights_are_found_among_other_types(tmp_path, kind, prefix):
    random = np.random.default_rng(0)
    wanted = {"embeddings.weight": random.random((5, 3), "f4"), "bias": random.random(7, "f4")}
    others = {name: np.ones(3, name) for name in ("int64", "float16", "bool", "uint8")}
    arrays = {prefix + name: array for name, array in wanted.items()}
    weights = _encoder(tmp_path, kind, arrays | others).weights
    assert {k: v.tolist() for k, v in weights.items()} == {k: v.tolist() for k, v in wanted.items()}


@pytest.mark.parametrize("kept", [0, 20, -1])
def test_a_cut_encoder_is_named(tmp_path, kept):
    files = _encoder(tmp_path, "bert", {"bias": np.ones(7, "f4")})
    path = tmp_path / "model.safetensors"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(AligncomboError, match="cut short or damaged"):
        files.checksum("bias")

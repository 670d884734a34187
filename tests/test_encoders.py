"""The SDK's `Encoder`, against `transformers` and on bad settings."""

import importlib.util
import shutil

import numpy as np
import pytest

from aligncombo.encoders.entailment import SMALL
from aligncombo.sdk import Encoder
from conftest import fails, need

IDS = [[0, 5, 9, 2], [0, 7, 2], [0, 8, 8, 2], [0, *range(5, 45), 2]]
DEBERTA = {
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "position_buckets": 16,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm",
}


def saved(folder, kind, seed=0):
    """A small model with random weights."""
    need(importlib.util.find_spec("transformers"), "needs transformers")
    import torch
    import transformers

    sizes = {"hidden_size": 8, "intermediate_size": 16, "num_attention_heads": 2}
    sizes |= {"vocab_size": 50, "num_hidden_layers": 4, "initializer_range": 0.5}
    own = DEBERTA if kind == "deberta-v2" else {"layer_norm_eps": 1e-5}
    torch.manual_seed(seed)
    model = transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(kind, **sizes, **own)
    )
    model.save_pretrained(folder)
    shutil.copy(Encoder("shipped").folder / "tokenizer.json", folder)
    return model.eval().requires_grad_(False)


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert", "deberta-v2"])
def test_tapped_layers_with_an_adapter_are_those_of_transformers(kind, tmp_path):
    model, rng = saved(tmp_path, kind), np.random.default_rng(0)
    import torch

    name, up, down = (
        "encoder.layer.1.output.dense",
        rng.random((8, 2), "f"),
        rng.random((2, 16), "f"),
    )
    model.get_submodule(name).weight += torch.tensor(up @ down)
    adapters = {f"{name}.up": up, f"{name}.down": down}
    encoder = Encoder(str(tmp_path)).using(taps=(0, 3), int8=False, adapters=adapters)
    for ids, found in zip(IDS, encoder(IDS), strict=True):
        layers = model(torch.tensor([ids]), output_hidden_states=True).hidden_states
        assert found == pytest.approx(np.hstack([layers[0][0], layers[3][0]]), abs=1e-3)


def test_a_folder_whose_weights_change_is_read_again(tmp_path):
    found = []
    for seed in range(2):
        saved(tmp_path, "bert", seed)
        found.append(Encoder(str(tmp_path))([[0, 2]])[0])
    shutil.copytree(tmp_path, tmp_path / "copy", ignore=shutil.ignore_patterns("copy"))
    assert np.array_equal(found[1], Encoder(str(tmp_path / "copy"))([[0, 2]])[0])
    assert not np.allclose(*found)


def test_a_pairs_logits_do_not_depend_on_its_batch():
    judge = Encoder(SMALL.name, SMALL.revision).using(classify=True)
    claims = "A man rests.", "A man runs.", "A dog runs.", "Somebody is not awake."
    pairs = [judge.tokenizer.encode("A man sleeps.", claim).ids for claim in claims]
    together = judge(pairs)
    assert np.array_equal(together, [judge([ids])[0] for ids in pairs])
    assert judge.config["id2label"][str(together[1].argmax())] == "contradiction"


def test_what_cannot_be_run_is_named(tmp_path):
    encoder = Encoder("shipped")
    with fails("has layers 0 to 12"):
        encoder.using(taps=(13,))
    with fails("no DeBERTa with a classifier"):
        encoder.using(classify=True)
    with fails("adapter query.up fits no linear map"):
        encoder.using(adapters={"query.up": np.zeros((384, 2), "f")})
    with fails("at most 512 pieces at once, not 513"):
        encoder([[5] * 513])
    saved(tmp_path, "mpnet")
    with fails("is no BERT"):
        Encoder(str(tmp_path))(IDS)

"""Vectors of texts, and the likeness of phrases with no corpus."""

import importlib.util
import json
import sys
from functools import partial

import numpy as np
import pytest
from scipy.stats import spearmanr

from aligncombo.encoders import vectors
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.vectors import encoder
from aligncombo.lexicon import likeness
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.likeness import Likeness
from aligncombo.lexicon.relations import relations
from conftest import ROOT, need

sys.path.append(str(ROOT))  # training/ is not installed
from training import lexicons, vocabulary  # noqa: E402
from training import likeness as recipe  # noqa: E402

TEXTS = ["car", "red car", "Elle a acheté une voiture.", "Das ist ein Auto.", "汽车", "van", ""]
VARIANTS = [(True, True), (True, False), (False, True), (False, False)]


def pairs(text):
    return [tuple(pair.strip().split(" = ")) for pair in text.split(",")]


def files():
    return Checkpoint(vectors.MULTILINGUAL, vectors.REVISION)


def test_vectors_are_those_of_transformers():
    need(importlib.util.find_spec("transformers"), "needs transformers")
    import torch
    import transformers

    model = transformers.AutoModel.from_pretrained(files().folder)
    english_and_french = [text for text in TEXTS if text not in ("Das ist ein Auto.", "汽车")]
    rows = [*encoder("de")(TEXTS), *encoder("fr")(english_and_french)]
    for text, row in zip(TEXTS + english_and_french, rows, strict=True):
        with torch.no_grad():
            states = model(torch.tensor([files().tokenizer.encode(text).ids])).last_hidden_state
        expected = states[0].mean(0).numpy()
        assert row @ expected / np.linalg.norm(expected) > 0.99


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.filterwarnings("ignore:text in this script")
def test_a_vector_does_not_depend_on_the_other_texts(lang):
    texts = [*TEXTS, "The dog barked at the cat. " * 200, "car"]
    together = encoder(lang)(texts)
    assert together.dtype == np.float32 and np.allclose(np.linalg.norm(together, axis=1), 1)
    assert np.allclose(together, [encoder(lang)([text])[0] for text in texts], atol=1e-6)
    assert encoder(lang)([]).shape == (0, encoder(lang).width)


def test_the_end_of_a_long_text_counts():
    dogs, taxes = "The dog barked at the cat. " * 80, "Parliament raised the income tax. " * 80
    both, start, end = encoder()([dogs + taxes, dogs, taxes])
    assert both @ end > start @ end + 0.3


def test_checkpoints_share_a_tokenizer():
    assert files().tokenizer is files().tokenizer


@pytest.mark.parametrize("lang", ["en", "fr", "de"])
@pytest.mark.parametrize(("use_encoder", "use_lists"), VARIANTS)
def test_any_pair_is_judged_alike_in_either_order_and_alone(lang, use_encoder, use_lists):
    judge = Likeness(lang, use_encoder, use_lists)
    mixed = pairs(
        "dogs = animal, chaud = froid, red car = blue car, xqz = the, ( ) = - -, 汽车 = 42,"
        "to start = to begin, buckler = shield, type ( mec ) = ami, of the = of"
    )
    found, turned = judge(mixed), judge([pair[::-1] for pair in mixed])
    alone = map(np.concatenate, zip(*(judge([pair]) for pair in mixed), strict=True))
    for name, there, back, own in zip(found._fields, found, turned, alone, strict=True):
        assert np.allclose(there, own, atol=1e-5, equal_nan=True), name
        assert np.allclose(there, -back if name == "broader" else back, atol=1e-5, equal_nan=True)
        assert name in ("cosine", "broader") or ((there >= 0) & (there <= 1)).all(), name
    assert np.isnan(found.cosine).all() != use_encoder
    assert found.known.any() == (use_lists and lang != "de")
    assert all(len(column) == 0 for column in judge([]))


@pytest.mark.parametrize("use_encoder", [True, False])
@pytest.mark.parametrize(
    ("lang", "synonyms", "opposites", "siblings", "members"),
    [
        (
            "en",
            "couch = sofa, bought = purchased, take part = participate, to start = to begin",
            "huge = tiny, increases = decreases, hot tea = cold tea",
            "red = blue, two = three, kyoto = tokyo",
            "dog = animal, oaks = trees",
        ),
        (
            "fr",
            "vélo = bicyclette, commencé = débuté",
            "chaud = froid, achètent = vendent",
            "rouge = bleu, père = mère",
            "chien = animal",
        ),
    ],
)
def test_relations_are_told_apart(lang, synonyms, opposites, siblings, members, use_encoder):
    judge = Likeness(lang, use_encoder)
    alike = judge(pairs(synonyms))
    assert alike.likeness.min() > 0.5 and alike.listed.min() > 0.5
    assert max(alike.opposite.max(), alike.sibling.max(), abs(alike.broader).max()) < 0.2
    for listed, field in ((opposites, "opposite"), (siblings, "sibling"), (members, "broader")):
        assert getattr(judge(pairs(listed)), field).min() > 0.5, field
    assert judge(pairs(f"{opposites}, {siblings}")).likeness.max() < 0.5


def test_the_lists_silence_on_unknown_words_does_not_count():
    unknown = pairs("blk = black, wlan = wifi-netz, xqz = wvk")
    found = Likeness("en")(unknown)
    assert not found.known.any() and not found.listed.any()
    assert np.allclose(found.likeness, Likeness("en", use_lists=False)(unknown).likeness)


def test_a_language_without_lists_is_judged_by_the_encoder():
    same, other = Likeness("de")(pairs("kaufen = erwerben, haus = banane")).likeness
    assert same > 0.4 and other < 0.1


@pytest.mark.parametrize(("lang", "least"), [("en", 0.75), ("fr", 0.7)])
def test_the_shipped_files_fit_each_other(data, lang, least):
    """On pairs that the weights learned from, so this only guards against a mismatch."""
    rated, ratings = recipe.multi_simlex(lang)
    assert spearmanr(Likeness(lang, use_encoder=False)(rated).likeness, ratings)[0] > least


def test_the_recipe_of_the_weights(data, tmp_path, monkeypatch):
    def few(whole, lang):
        return tuple(column[::12] for column in whole(lang))

    monkeypatch.setattr(recipe, "multi_simlex", partial(few, recipe.multi_simlex))
    monkeypatch.setattr(recipe, "SWORDS_PAIRS", 40)
    recipe.main(tmp_path)
    built, shipped = (json.loads((at / likeness.WEIGHTS).read_text()) for at in (tmp_path, DATA))
    assert built != shipped
    assert built["with encoder"]["fr"].keys() == shipped["with encoder"]["fr"].keys()
    same, other = Likeness("de", folder=tmp_path)(pairs("auto = wagen, haus = banane")).likeness
    assert same > other


@pytest.fixture
def small_lists(tmp_path, monkeypatch):
    # A synset's name is its place in the file, so each line is padded to 100 bytes.
    nouns = [
        "00000000 18 n 02 person 0 individual 0 000 | a human being",
        "00000100 18 n 01 man 0 002 @ 00000000 n 0000 ! 00000200 n 0101 | a male adult",
        "00000200 18 n 01 woman 0 002 @ 00000000 n 0000 ! 00000100 n 0101 | a female adult",
        "00000300 18 n 01 noblewomanhood 0 001 @ 00000200 n 0000 | a rank",
    ]
    senses = {"individual": 0, "man": 100, "noblewomanhood": 300, "person": 0, "woman": 200}
    texts = {
        "data.noun": "".join(f"{line:99}\n" for line in nouns),
        "index.noun": "".join(f"{word} n 1 0 1 0 {at}\n" for word, at in senses.items()),
        "cntlist.rev": "man%1:18:00:: 1 9\n",
        "thesaurus": "UTF-8\nhomme|1\n(Nom)|monsieur\nfemme|1\n(Nom)|dame\n",
    }
    for part in ("noun", "verb", "adj", "adv"):
        texts = dict.fromkeys([f"data.{part}", f"index.{part}", f"{part}.exc"], "") | texts
    for name, content in texts.items():
        (tmp_path / name).write_bytes(content.encode())
    monkeypatch.setattr(lexicons, "WORDNET", tmp_path)
    monkeypatch.setattr(lexicons, "THESAURUS", tmp_path / "thesaurus")


def test_the_recipe_of_the_vocabularies(data, small_lists, tmp_path, monkeypatch):
    for name, value in (("DIMENSIONS", 16), ("FREQUENT", 800), ("PAIRS", 4000)):
        monkeypatch.setattr(vocabulary, name, value)
    vocabulary.main(tmp_path)
    asked = "person = individual, man = woman, man = person, noblewomanhood = woman"
    found = relations(pairs(asked), "en", tmp_path)
    assert found.covered.all()
    assert found.same_sense.round().tolist() == [1, 0, 0, 0]
    assert found.antonyms.round().tolist() == [0, 1, 0, 0]
    assert found.upward.round().tolist() == [0, 0, 1, 1]
    assert relations(pairs("homme = monsieur"), "fr", tmp_path).vectors[0] > 0.5

"""The shipped encoder: English and French need no download."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import aligncombo
from aligncombo.encoders import compact
from aligncombo.encoders.vectors import MULTILINGUAL, REVISION, TextVectors, encoder
from aligncombo.evaluation.gold import gold_records
from aligncombo.sdk import Encoder
from aligncombo_neural.shape import CHECKSUM_ARRAY
from conftest import alone, loaded, texts

COMMANDS = """
import sys
from aligncombo.cli.main import app

for command in sys.argv[1:]:
    assert not app(command.split(), standalone_mode=False)
"""


def test_commands_run_offline_with_an_empty_cache(file, tmp_path):
    file("en.tsv", "He bought a car.\tHe purchased a car.\n")
    file("fr.tsv", "Il part tout de suite.\tIl part immédiatement.\n")
    file("old.txt", "He bought a car.\nMany stores had to shut.\n")
    file("new.txt", "He purchased a car.\nA lot of shops had to close.\n")
    file("pile.txt", "How do I fix a phone?\nIt is raining.\nHow can I repair a phone?\n")
    wanted = {
        "align en.tsv": "purchased",
        "align fr.tsv --lang fr": "immédiatement",
        "table en.tsv": "purchased",
        "pair old.txt new.txt": "shops",
        "pair pile.txt": "repair",
        "diff old.txt new.txt --preset fast": "changed",
        "paraphrase old.txt": "purchased",
    }
    commands = [f"{command} -o {k}.jsonl" for k, command in enumerate(wanted)]
    env = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    done = subprocess.run(
        [sys.executable, "-c", COMMANDS, *commands], env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for k, word in enumerate(wanted.values()):
        rows = list(map(json.loads, Path(f"{k}.jsonl").read_text("utf-8").splitlines()))
        assert word in str(rows), commands[k]


def test_the_copy_is_close_to_its_original():
    copy, original = Encoder("shipped", ""), Encoder(MULTILINGUAL, REVISION)
    assert copy.checksum(CHECKSUM_ARRAY) == original.checksum(CHECKSUM_ARRAY)
    text = "L'œuvre d'Åsa coûte 12,50 € ± 3 µg; the α-helix isn't on Spotify™."
    ours, theirs = copy.tokenizer.encode(text), original.tokenizer.encode(text)
    assert ours.tokens == theirs.tokens
    matrix = "encoder.layer.11.output.dense.weight"
    for found, expected in (
        (copy.piece_vectors(ours.ids), original.piece_vectors(theirs.ids)),
        (copy.weights[matrix], original.weights[matrix]),
    ):
        assert np.linalg.norm(found - expected) < 0.06 * np.linalg.norm(expected)


def test_packing_loses_at_most_half_a_step():
    vectors = np.random.default_rng(0).normal(size=(50, 16)).astype(np.float32)
    vectors[0] = 0
    errors = np.abs(compact.unpacked(compact.packed(vectors)) - vectors)
    assert (errors.max(1) <= np.abs(vectors).max(1) / 62 + 1e-6).all()


def test_the_copy_and_its_original_link_alike():
    records = gold_records("sample-en")
    ours, theirs = (
        {(k, link) for k, result in enumerate(pipeline.align_all(records)) for link in result.links}
        for pipeline in (alone("neural", encoder="shipped"), alone("neural"))
    )
    assert len(ours & theirs) > 0.97 * len(ours | theirs)


@pytest.mark.parametrize(
    "words",
    [
        "собака лает кошка спит налог дом",
        "σκύλος γαβγίζει γάτα κοιμάται φόρος σπίτι",
        "狗 叫 猫 睡觉 税 房子",
    ],
)
def test_in_another_script_only_identical_words_are_linked(words):
    a, b, c, d, e, f = words.split()
    result = loaded("best").align([a, b, c, d, e], [c, d, a, b, f])
    assert set(result.links) == {(0, 2), (1, 3), (2, 0), (3, 1)}


def test_a_foreign_word_leaves_the_others_their_links():
    found = loaded("best").align("We bought a car in Москва.", "In Москва we purchased a car.")
    assert ("bought", "purchased") in texts(found) and (5, 1) in found.links


def test_texts_in_another_script_are_alike_only_by_their_spelling():
    dog, tax = "Собака лает на кошку.", "Парламент повысил налог."
    others = [tax, "汽车很贵", "今天下雨", "Ο σκύλος γαβγίζει", "Η βουλή ψήφισε νόμο"]
    with pytest.warns(aligncombo.AligncomboWarning, match="give its --lang"):
        rows = TextVectors("shipped")([dog, *others, "Собака лает на кошек!"])
    cosines = rows @ rows.T
    assert cosines[0, -1] > 0.7 and np.triu(cosines[:-1, :-1], 1).max() < 0.25
    russian, english = encoder("ru")([dog, "The dog barks at the cat."])
    assert russian @ english > 0.8

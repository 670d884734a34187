"""Without --lang, a text gets the result of its own language."""

import csv
import random

import pytest

import aligncombo
from aligncombo.language.telling import language_of
from conftest import cli, fails

MUST, MAY = "Le locataire doit payer le loyer.", "Le locataire peut payer le loyer."
FRENCH = f"{MUST} ||| {MAY}\nL'enfant a cassé l'assiette. ||| L'enfant a brisé l'assiette.\n"


def is_announced(run, lang):
    return any(f"--lang {lang} is taken" in warning for warning in run.warnings)


@pytest.mark.parametrize(
    "command",
    [
        "align --preset fast",
        "stats --json",
        "recognize --method base1",
        "rank",
        "table --preset fast -o -",
    ],
)
def test_french_pairs_get_the_result_of_french(file, command):
    pairs = file("pairs.txt", FRENCH)
    told, named = cli(*command.split(), pairs), cli(*command.split(), pairs, "--lang", "fr")
    assert told.out == named.out and is_announced(told, "fr") and not is_announced(named, "fr")


@pytest.mark.parametrize("command", ["pair --preset fast", "paraphrase"])
def test_french_lines_get_the_result_of_french(file, command):
    lines = file("lines.txt", "Comment puis-je changer d'adresse ?\nComment changer d'adresse ?\n")
    told = cli(*command.split(), lines)
    assert told.rows and told.out == cli(*command.split(), lines, "--lang", "fr").out
    assert is_announced(told, "fr")


def test_a_french_duty_that_becomes_a_right_is_a_change():
    with pytest.warns(aligncombo.AligncomboWarning, match="--lang fr is taken"):
        (found,) = aligncombo.diff(MUST, MAY, preset="fast")
    assert found.status == "changed"


def test_each_file_of_a_folder_has_its_own_language(tmp_path):
    versions = {"old": (MUST, "The tenant must pay."), "new": (MAY, "The tenant may pay.")}
    for name, (french, english) in versions.items():
        (tmp_path / name).mkdir()
        for file, text in ("a.txt", english), ("b.txt", french), ("c.txt", french):
            (tmp_path / name / file).write_text(text)
    run = cli("diff", tmp_path / "old", tmp_path / "new", "--preset", "fast")
    assert [row["status"] for row in run.rows] == ["changed"] * 3 and len(run.warnings) == 1


def test_translations_are_aligned_as_such_or_refused(file):
    pairs = file("pairs.txt", "The red car is new. ||| El coche rojo es nuevo.\n")
    told = cli("align", pairs)
    assert told.out == cli("align", pairs, "--lang", "en,es").out and is_announced(told, "en,es")
    with fails("one side is in 'en' and the other in 'es'.*--lang en"):
        cli("recognize", pairs)


def test_gold_is_trained_on_and_counted_in_its_own_language():
    with pytest.warns(aligncombo.AligncomboWarning, match="--lang fr is taken"):
        assert aligncombo.train("sample-fr", model="fast", folds=2).lang == "fr"
        assert aligncombo.build_table("sample-fr").lang == "fr"


def test_a_named_language_stands(file):
    assert not cli("align", file("p.txt", FRENCH), "--preset", "fast", "--lang", "en").warnings


def test_english_titles_and_fragments_are_never_taken_for_another_language(data):
    with open(data / "products" / "amazon-google.tsv", newline="") as titles:
        rows = list(csv.reader(titles, delimiter="\t", quoting=csv.QUOTE_NONE))
    pairs = [row[-2:] for row in random.Random(0).sample(rows, 300)]
    pairs += [("go go go", "run run run"), ("zorp blick", "quux"), ("Take 10mg", "Take 10g")]
    assert {str(language_of([source], [target])) for source, target in pairs} == {"en"}

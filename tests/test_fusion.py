import pytest

from aligncombo.core.records import Record
from aligncombo.language import tagger
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import Language
from aligncombo.sdk import Parse
from aligncombo_fusion.trees import project
from conftest import alone, fails, texts


def clause(subject, verb, thing):
    return f"(ROOT (S (NP (NN {subject}))\n  (VP (VBD {verb}) (NP (NNS {thing})))))\n"


@pytest.mark.parametrize(
    ("lang", "source", "target", "phrase"),
    [
        (
            "en",
            "The old zorper sold the house.",
            "The blicker sold the house.",
            ("The old zorper", "The blicker"),
        ),
        (
            "fr",
            "Le boulanger a vendu la maison.",
            "Le voisin a vendu la maison.",
            ("boulanger", "voisin"),
        ),
    ],
)
def test_what_stands_in_the_same_place_is_paired(lang, source, target, phrase):
    assert texts(alone("fusion", lang).align(source, target)) == {phrase}


def test_lexical_blocking_keeps_exchanged_roles_apart():
    result = alone("fusion").align(
        "The big dog chased the small cat.", "The small cat fled the big dog."
    )
    assert not result.phrases


def test_the_most_compact_of_a_users_k_best_trees_wins(file):
    flat = "(S (NN she) (VBD sold) (NNS hats))\n"
    trees = file("trees.txt", flat + clause("she", "sold", "hats") + clause("she", "sold", "caps"))
    pair = "She sold hats", "she sold caps"
    assert texts(alone("fusion", trees=trees).align(*pair)) == {("hats", "caps")}
    assert texts(alone("fusion", trees=trees, parses=1).align(*pair)) == {pair}
    with fails("pair 1.*trees.txt has no tree whose leaves are 'he left'"):
        alone("fusion", trees=trees).align("he left", "she sold caps")


def test_a_bad_tree_is_named(file):
    with fails("trees.txt, line 3: a bad tree.*balance"):
        alone("fusion", trees=file("trees.txt", clause("a", "b", "c") + "(S (NP a)\n(S (NP b))\n"))


@pytest.mark.parametrize(
    "text", ["(S a", "(S a))", "a (S b)", "(S a)(S b)", "(S " * 2000 + "a" + ")" * 2000]
)
def test_a_line_must_be_one_tree(file, text):
    with fails("trees.txt, line 1: a bad tree"):
        alone("fusion", trees=file("trees.txt", text))


def test_crossing_arcs_still_give_each_word_one_leaf():
    def leaves(node):
        return [k for child in node.children for k in leaves(child)] or [node.start]

    parse = Parse((2, 3, 2, 2, 0), ("dep",) * 5)
    assert leaves(project(parse, ["NOUN"] * 5, "abcde")) == [0, 1, 2, 3, 4]


def test_an_ambiguous_sentence_has_several_parses_over_its_own_tokens():
    tokens = ("I", "saw", "the", "man", "with", "the", "telescope", "", "U.S.-made")
    (pair,), _ = Annotator("en", ["parses"]).annotate([Record("", tokens, ("Hi",))])
    assert len(pair.source.parses) > 1 and {len(parse.heads) for parse in pair.source.parses} == {9}
    assert pair.source.parses[0].heads[:4] == (1, 1, 3, 1)


def test_a_missing_language_model_names_the_fix(monkeypatch, tmp_path):
    monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path))
    with fails("zz_core is not installed.*spacy download zz_core.*--preset fast"):
        tagger.Tagger(Language("zz", spacy_model="zz_core"))
    with fails("serves en, fr, not 'de'"):
        alone("fusion", "de")

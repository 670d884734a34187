"""Expressions keep their small words, and phrases that plainly differ are marked."""

import json
from itertools import pairwise

import pytest

import aligncombo
from aligncombo.alignment.outcome import results_of
from aligncombo.alignment.phrasing import rephrase
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.union import unite
from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.drawing import equation
from aligncombo.core.sentences import Pair
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.annotator import Annotator
from conftest import cli, loaded

DIFFERING = "The firm hired three people to buy cars.\tThe firm fired five people to buy autos.\n"


def written(lang, source, target):
    """The phrases for two sentences whose parts, between bars, are linked one by one.

    A word in brackets has no link.
    """
    links, sides = [], ([], [])
    for parts in zip(source.split("|"), target.split("|"), strict=True):
        places = [], []
        for part, tokens, own in zip(parts, sides, places, strict=True):
            for word in part.split():
                own += [] if word[0] == "(" else [len(tokens)]
                tokens.append(word.strip("()"))
        links += [(i, j) for i in places[0] for j in places[1]]
    pairs = [Pair(*Annotator(lang).sentences([tuple(side) for side in sides]))]
    batch = unite(pairs, {"given": [as_arrays(candidates_from_links(links))]})
    results = results_of(batch, lang, probabilities=batch.scores.max(1))
    rephrase(pairs, results, lang)
    return "; ".join(equation(p.source_text, p.target_text, p.differs) for p in results[0].phrases)


@pytest.mark.parametrize(
    ("lang", "source", "target", "wanted"),
    [
        ("en", "had|to|go", "were forced|to|go", "had to = were forced to"),
        ("en", "because|of|it", "due|to|it", "because of = due to"),
        ("en", "capable|of|it", "able|to|it", "capable of = able to"),
        ("en", "prior (to)|lunch", "before|lunch", "prior to = before"),
        ("en", "for|example", "for|instance", "for example = for instance"),
        ("en", "the|price|of|oil", "the|cost|of|oil", "price = cost"),
        (
            "en",
            "bought|a|car|in|Rome",
            "purchased|a|car|in|Roma",
            "bought = purchased; Rome = Roma",
        ),
        ("en", "tried|to|go", "tries|to|go", "tried = tries"),
        ("en", "he|went (to) (town)|.", "he|departed|.", "went = departed"),
        ("fr", "à|cause|de|lui", "en|raison|de|lui", "à cause de = en raison de"),
        ("fr", "au|lieu|de|lui", "à la|place|de|lui", "au lieu de = à la place de"),
        ("fr", "en dépit|du|froid", "malgré|le|froid", "en dépit du = malgré le"),
        ("fr", "afin (de)|gagner", "pour|gagner", "afin de = pour"),
        ("fr", "la|maison|de|Luc", "la|demeure|de|Luc", "maison = demeure"),
        ("de", "wegen|des|Regens", "aufgrund|des|Regens", "wegen = aufgrund"),
    ],
)
def test_an_expression_keeps_its_own_small_words(lang, source, target, wanted):
    assert written(lang, source, target) == wanted


@pytest.mark.parametrize(
    ("lang", "source", "target", "wanted"),
    [
        ("en", "prices|increased", "prices|have decreased", "increased ≠ have decreased"),
        ("en", "(not) easy", "difficult", "easy = difficult"),
        ("en", "turn|on|it", "switch|off|it", "turn = switch; on ≠ off"),
        ("en", "twenty-one|days", "21|days", "twenty-one = 21"),
        ("en", "twenty-one|days", "22|days", "twenty-one ≠ 22"),
        ("en", "2|hours", "120|minutes", "2 = 120; hours = minutes"),
        ("en", "three|days", "3|weeks", "three = 3; days ≠ weeks"),
        ("en", "10|mg", "10|g", "mg ≠ g"),
        ("en", "5|March", "6|Mar", "5 ≠ 6; March = Mar"),
        ("en", "three|days", "several|days", "three = several"),
        ("en", "the|90s", "the|1990s", "90s = 1990s"),
        ("en", "one|room", "two|rooms", "one ≠ two; room = rooms"),
        ("fr", "il|a|gagné", "il|a|perdu", "gagné ≠ perdu"),
        ("fr", "quatre-vingts|ans", "80|ans", "quatre-vingts = 80"),
        ("fr", "trois|ans", "cinq|ans", "trois ≠ cinq"),
        ("fr", "(au) (moins) cinq|ans", "5|ans", "cinq = 5"),
        ("fr", "au moins cinq|ans", "5 ou plus|ans", "au moins cinq = 5 ou plus"),
        ("fr", "(au) (moins) cinq|ans", "6|ans", "cinq ≠ 6"),
        ("fr", "au moins cinq|ans", "(au) (minimum) 5|ans", "au moins cinq = 5"),
        ("de", "3|Tage", "5|Tage", "3 ≠ 5"),
    ],
)
def test_opposites_and_unequal_values_are_marked(lang, source, target, wanted):
    assert written(lang, source, target) == wanted


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_links_and_scores_stay_and_no_word_is_lost_or_taken_twice(lang):
    model = loaded("fast", lang)._model
    pairs, _ = model.annotator.annotate(gold_records(f"sample-{lang}"), False)
    before, after = model.decide(pairs).results, model.decide(pairs).results
    rephrase(pairs, after, lang)
    assert any(old.phrases != new.phrases for old, new in zip(before, after, strict=True))
    for pair, old, new in zip(pairs, before, after, strict=True):
        assert (old.links, old.score) == (new.links, new.score)
        for side in (0, 1):
            were, are = ([k for p in r.phrases for k in range(*p[side])] for r in (old, new))
            assert set(were) <= set(are)
            assert len(are) - len(set(are)) == len(were) - len(set(were))
        assert all(pair.source.text[slice(*p.source_chars)] == p.source_text for p in new.phrases)
        assert all(a.source_span.start <= b.source_span.start for a, b in pairwise(new.phrases))


def test_the_mark_is_in_every_output_and_keeps_its_links(file):
    aligned = cli("align", file("pairs.tsv", DIFFERING))
    (row,) = aligned.rows
    marks = {phrase["source_text"]: phrase["differs"] for phrase in row["phrases"]}
    assert marks == {"hired": "opposite", "three": "value", "cars": None}
    assert [2, 2] in row["links"] and [3, 3] in row["links"]
    sheet = cli("align", "pairs.tsv", "--format", "csv").out
    assert "hired ≠ fired; three ≠ five; cars = autos" in sheet
    assert "hired ≠ fired" in loaded("best").align(*DIFFERING.split("\t"))._repr_html_()
    for given in ("pairs.tsv", file("aligned.jsonl", json.dumps(row))):
        assert {entry.source for entry in aligncombo.build_table(given)} == {"cars", "autos"}


def test_a_glossary_overrules_the_mark(file):
    glossary = file("terms.tsv", "hired\tfired\n")
    (row,) = cli("align", file("pairs.tsv", DIFFERING), "--glossary", glossary).rows
    assert [phrase["differs"] for phrase in row["phrases"]] == [None, "value", None]

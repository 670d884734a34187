"""The choice of links, and their probabilities."""

from itertools import combinations

import numpy as np
import pytest

import aligncombo
from aligncombo.alignment.proposing import as_arrays
from aligncombo.alignment.union import unite
from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.annotator import Annotator
from aligncombo.sdk import Candidate, Span
from aligncombo.validation.linking import links_of
from aligncombo.validation.selection import _contest, select
from conftest import cli, loaded, texts

WORD, OTHER, WHOLE = (0, 1, 0, 1), (1, 2, 1, 2), (0, 2, 0, 2)


def decided(proposals, grid=None, threshold=0.35):
    """The phrases and links of `a b` = `c d`, given probabilities and perhaps a grid."""
    (pair,), _ = Annotator("en").annotate([Record("", "a b", "c d")])
    if grid:
        pair.grids["x"], pair.reliable = np.array(grid), {"x"}
    found = as_arrays(Candidate(Span(*box[:2]), Span(*box[2:])) for box in proposals)
    batch = unite([pair], {"x": [found]})
    boxes = list(map(tuple, batch.boxes.tolist()))
    chances = np.array([proposals[box] for box in boxes])
    kept = select(batch, chances, threshold)
    (links,) = links_of(batch, kept, chances, threshold).links
    return {box for box, is_kept in zip(boxes, kept, strict=True) if is_kept}, links


def test_sure_links_stay_where_the_phrases_are_in_doubt():
    doubtful = {WORD: 0.3, OTHER: 0.3, WHOLE: 0.2}
    assert decided(doubtful, [[0.99, 0.1], [0.1, 0.99]]) == (set(), [(0, 0), (1, 1)])
    assert decided(doubtful) == (set(), [])


def test_the_validator_can_overrule_a_network_both_ways():
    assert decided({WORD: 0.02}, [[0.99, 0], [0, 0]]) == (set(), [])
    phrases, links = decided({WORD: 0.4, OTHER: 0.4, WHOLE: 0.6}, [[0.99, 0], [0, 0.99]])
    assert phrases == {WHOLE} and len(links) == 4


def test_among_nested_proposals_the_set_that_is_worth_most_is_chosen():
    spans = [(k, k + size) for size in (1, 2, 4) for k in range(0, 4, size)]
    tokens = np.array([(k, 4 + k) for span in spans for k in range(*span)])
    bounds = np.cumsum([0, *(end - start for start, end in spans)])
    rows = range(len(spans))
    apart = [
        list(own)
        for size in range(1, 5)
        for own in combinations(rows, size)
        if all(
            spans[a][1] <= spans[b][0] or spans[b][1] <= spans[a][0]
            for a, b in combinations(own, 2)
        )
    ]
    for worth in np.random.default_rng(0).random((50, len(spans))) * np.diff(bounds):
        chosen = _contest(np.array(rows), worth, bounds, tokens, 8)
        assert worth[chosen].sum() == pytest.approx(max(worth[own].sum() for own in apart))


@pytest.mark.parametrize("preset", ["best", "fast"])
def test_a_link_is_right_as_often_as_its_probability_says(preset, data):
    gold = gold_records("edinburgh-test")[::4] + gold_records("mtref-test")[::8]
    said, right = np.array(
        [
            (chance, link in record.links)
            for record, result in zip(gold, loaded(preset).align_all(gold), strict=True)
            for link, chance in zip(result.links, result.link_probabilities, strict=True)
        ]
    ).T
    for rows in (said < 0.8, said >= 0.8):
        assert said[rows].mean() == pytest.approx(right[rows].mean(), abs=0.1)


def test_a_higher_threshold_gives_fewer_and_surer_links_and_phrases():
    gold = gold_records("sample-en")
    usual, strict = (list(aligncombo.load(threshold=t).align_all(gold)) for t in (None, 0.8))
    assert sum(len(r.links) for r in strict) < sum(len(r.links) for r in usual)
    assert min(phrase.probability for r in strict for phrase in r.phrases) >= 0.8


def test_a_repetitive_passage_gets_the_links_of_its_sentences():
    source, target = "The shop had to close .".split(), "The store was forced to shut .".split()
    alone, whole = (loaded("best").align(source * n, target * n) for n in (1, 8))
    assert whole.link_probabilities == alone.link_probabilities * 8


def test_a_table_of_ones_own_joins_a_preset_that_has_no_pivot(file):
    pair = "Give the patient a zorb before the scan.", "Before the scan, use one quil flen."
    assert ("zorb", "quil flen") not in texts(loaded("best").align(*pair))
    table = file("own.tsv", "source\ttarget\nzorb\tquil flen\n")
    (row,) = cli("align", file("a.tsv", "\t".join(pair)), f"--set=pivot.table={table}").rows
    assert [p["target_text"] for p in row["phrases"] if "pivot" in p["aligners"]] == ["quil flen"]

"""A floor for the default synonyms file, on product titles that its score was not fitted on.

The terms and the verdicts are model-labelled; `benchmarks/synonyms/measures.py` explains them.
"""

import pytest

import aligncombo
from aligncombo.formats.tables.reading import read_table
from benchmarks.synonyms import measures

CORPUS = "walmart-amazon"


@pytest.fixture(scope="module")
def rules(data, tmp_path_factory):
    path = tmp_path_factory.mktemp("quality") / "synonyms.txt"
    aligncombo.build_table(data / f"products/{CORPUS}.tsv").save(path)
    return {entry[:2] for entry in read_table(path)}


def directions(label, rules):
    pairs = measures.listed(CORPUS, label, True) + measures.listed(CORPUS, label, False)
    return measures.directions(pairs, rules)


def test_the_domains_terms_are_found(rules):
    found = [count > 0 for count in directions("term", rules)]
    assert sum(found) >= 5  # of 16


def test_harmful_pairs_are_not_two_way(rules):
    assert directions("harmful", rules).count(2) <= 3  # of 43


def test_most_new_entries_can_be_deployed(rules):
    """An entry that nobody has judged counts as wrong."""
    verdicts = measures.judged_sample(CORPUS, measures.new_entries(rules)).values()
    right = sum(map(bool, verdicts))
    assert right >= 12 and right / len(verdicts) >= 0.75

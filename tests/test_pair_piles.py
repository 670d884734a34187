"""`pair` on a pile of texts."""

import numpy as np
import pytest

import aligncombo
from aligncombo import AligncomboError
from aligncombo.piles.check import Scored
from aligncombo.piles.groups import leaders
from aligncombo.piles.neighbours import nearest

PILE = [
    "How can I lose weight quickly?",
    "What is the capital of Australia?",
    "How can I gain weight quickly?",
    "",
    "How do I lose weight quickly?",
    "Kingston DataTraveler 16 GB USB flash drive",
    "Kingston DataTraveler 32 GB USB flash drive",
    "Kingston 16GB DataTraveler flash drive, USB",
    "Why do cats like water?",
    "Why don't cats like water?",
    "Who wrote the Brandenburg concertos?",
]


def places(pairs):
    return [(*pair.source_places, *pair.target_places) for pair in pairs]


@pytest.mark.parametrize("preset", ["fast", "best"])
def test_paraphrases_are_listed_and_near_misses_are_not(preset):
    pairs = aligncombo.pair(PILE, preset=preset)
    assert sorted(places(pairs)) == [(0, 4), (5, 7)]
    assert pairs[0].score >= pairs[1].score
    assert pairs[0].group != pairs[1].group


@pytest.mark.parametrize(
    "both",
    [
        ("Freezer set to -18 degrees", "Freezer set to 18 degrees"),
        ("How do I convert a PDF to Word?", "How do I convert Word to a PDF?"),
        ("How do I read a file in C++?", "How do I read a file in C?"),
    ],
)
def test_near_copies_that_mean_something_else_are_not_paired(both):
    assert (0, 1) not in places(aligncombo.pair([*both, *PILE]))


def test_repeats_are_listed_once_each_and_share_a_group():
    pairs = aligncombo.pair([*PILE, "how can I lose weight quickly", PILE[0]], preset="fast")
    assert places(pairs[:2]) == [(0, 11), (0, 12)]
    own = [pair for pair in pairs if "lose" in pair.source]
    assert len(own) == 3
    assert len({pair.group for pair in own}) == 1


@pytest.mark.parametrize("both", [("Learn C", "Learn C++"), ("1.5 kg", "15 kg"), ("-5 °C", "5 °C")])
def test_signs_that_carry_meaning_make_no_repeat(both):
    assert all(pair.score < 1 for pair in aligncombo.pair(both, preset="fast"))


@pytest.mark.parametrize("pile", [[], ["one"], ["", " ", "?", "?"], ["a", "你好"]])
def test_a_pile_with_nothing_to_pair_gives_nothing(pile):
    assert aligncombo.pair(pile, preset="fast") == []


def test_a_language_with_no_word_lists_is_served():
    pile = [
        "Wie lerne ich schnell Deutsch?",
        "Der Zug fällt aus.",
        "Wie lerne ich Deutsch schnell?",
    ]
    assert places(aligncombo.pair(pile, lang="de", preset="fast")) == [(0, 2)]


def test_both_rows_keep_their_columns(tmp_path):
    path = tmp_path / "questions.csv"
    path.write_text(f"id,title,votes\nq7,{PILE[0]},3\nq8,,0\nq9,{PILE[4]},5\n")
    (pair,) = aligncombo.pair(path, column="title", preset="fast")
    cells = pair.as_object()
    assert (cells["id"], cells["source_votes"], cells["target_votes"]) == ("q7-q9", "3", "5")
    assert places([pair]) == [(0, 2)]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(AligncomboError, match="text 2: .* at most 10,000 characters"):
        aligncombo.pair(["short", "long " * 3000], preset="fast")


def test_the_jobs_leave_the_result_alone():
    assert aligncombo.pair(PILE, threshold=0, jobs=2) == aligncombo.pair(PILE, threshold=0)


def test_a_chain_of_pairs_makes_no_giant_group():
    chain = np.array([(k, k + 1) for k in range(999)])
    assert np.bincount(leaders(Scored(chain, np.full(999, 0.6)), 1000)).max() < 10
    clique = np.array([(a, b) for a in range(30) for b in range(a + 1, 30)])
    assert set(leaders(Scored(clique, np.full(len(clique), 0.6)), 30)) == {0}


def test_neighbours_agree_with_brute_force():
    vectors = np.random.default_rng(0).normal(size=(1001, 32)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = np.argsort(-vectors @ vectors.T)[:, 1:6]
    found = nearest(vectors, 5)
    assert (found[:, :, None] == expected[:, None]).any(2).mean() > 0.95
    assert (found == nearest(vectors, 5)).all()

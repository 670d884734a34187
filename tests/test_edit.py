import functools

import numpy as np
import pytest

import aligncombo
from aligncombo_edit.kernels import _move, align
from conftest import alone, texts


def random_problem(rng):
    n, m = rng.integers(1, 8, 2)
    corners = rng.integers(0, (n, m), (4, 2))
    boxes = np.array(sorted([i, min(n, i + 2), j, min(m, j + 2)] for i, j in corners))
    by_end = np.searchsorted(boxes[:, 1], np.arange(1, n + 2))
    return rng.random((n, m)) * 2, rng.random(n), rng.random(m), boxes, rng.random(4), by_end


def slow_distance(cost, deleting, inserting, boxes, prices, _):
    @functools.cache
    def best(i, j):
        ways = [
            best(a, c) + p
            for (a, b, c, d), p in zip(boxes, prices, strict=True)
            if (b, d) == (i, j)
        ]
        ways += [best(i - 1, j) + deleting[i - 1]] if i else []
        ways += [best(i, j - 1) + inserting[j - 1]] if j else []
        ways += [best(i - 1, j - 1) + cost[i - 1, j - 1]] if i and j else []
        return min(ways, default=0.0)

    return best(*cost.shape)


def price_of(edits, cost, deleting, inserting, boxes, prices, _):
    rows = [i for a, b, *_ in edits for i in range(a, b)]
    columns = [j for _, _, c, d, _ in edits for j in range(c, d)]
    assert len(set(rows)) == len(rows) and len(set(columns)) == len(columns)
    assert all(k < 0 or boxes[k].tolist() == box for *box, k in edits)
    linked = sum(cost[a, c] if k < 0 else prices[k] for a, _, c, _, k in edits)
    return linked + np.delete(deleting, rows).sum() + np.delete(inserting, columns).sum()


def test_the_kernel_agrees_with_its_brute_force_twin():
    rng, shifted = np.random.default_rng(0), 0
    for _ in range(300):
        problem = random_problem(rng)
        edits, distance = align(problem, problem[0] < 0.4, -1.0)
        assert distance == pytest.approx(slow_distance(*problem))
        assert distance == pytest.approx(price_of(edits.tolist(), *problem))
        edits, with_shifts = align(problem, problem[0] < 0.4, 0.125)
        shifts = (with_shifts - price_of(edits.tolist(), *problem)) / 0.125
        assert with_shifts <= distance + 1e-9 and shifts == pytest.approx(round(shifts), abs=1e-6)
        shifted += round(shifts) > 0
    assert shifted > 30


def test_moves_agree_with_list_slicing():
    order, out = list(range(7)), np.zeros(7, int)
    for place in (0, 1, 5, 7):
        _move(np.array(order), 2, 2, place, out)
        rest = [[k for k in part if k not in (2, 3)] for part in (order[:place], order[place:])]
        assert out.tolist() == [*rest[0], 2, 3, *rest[1]]


def test_a_shift_links_original_positions_once_each():
    result = alone("edit").align("tea 5 % milk 9 %", "milk 9 % tea 5 %")
    assert result.links == [(0, 3), (1, 4), (2, 5), (3, 0), (4, 1), (5, 2)]


@pytest.mark.parametrize(
    ("switch", "source", "target", "phrase"),
    [
        ("stems", "we zorbled blicks", "we frob quux zorbling", ("zorbled", "zorbling")),
        ("synonyms", "the sofa zorp", "the blick quux couch", ("sofa", "couch")),
        ("phrases", "zorps blick out", "zorps quux", ("blick out", "quux")),
    ],
)
def test_each_kind_of_edit_can_be_switched_off(switch, source, target, phrase, file):
    off = dict.fromkeys(("stems", "synonyms", "phrases"), False)
    off["table"] = file("table", "0.5 <p>blick out</p> <p>quux</p>\n")
    assert phrase in texts(alone("edit", **off | {switch: True}).align(source, target))
    assert phrase not in texts(alone("edit", **off).align(source, target))


def test_tuning_trades_precision_against_recall(data, tmp_path):
    from aligncombo.evaluation.gold import gold_records

    gold, scores = gold_records("edinburgh-train")[::12], {}
    for goal in "pr":
        options = {"edit.tune": goal, "edit.restarts": 0}
        aligncombo.train(
            gold, ["edit"], model="fast", folds=2, options=options, from_scratch=True
        ).save(tmp_path / goal)
        scores[goal] = aligncombo.evaluate(
            gold, aligncombo.load(tmp_path / goal, validate=False)
        ).phrase
    assert scores["p"].precision > scores["r"].precision
    assert scores["r"].recall > scores["p"].recall

"""`combine`: other programs' links in, better links out."""

import json
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import aligncombo
from aligncombo.combining.ballots import Ballot, Opinion
from aligncombo.combining.cells import Cells
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.common import format_links
from aligncombo.sdk import SYMMETRISATIONS, symmetrise
from conftest import cli, fails

PAIRS = "She gave up .\tShe quit .\nWe bought a big car\tWe got a car\n"
FIRST, SECOND = "0-0 1-1 3-2\n0-0 1-1 2-2 4-3\n", "0-0 1-1 2-1 3-2\n0-0 2-2 3-3 4-3\n"
GOLD = gold_records("sample-en")


def combine(*arguments):
    return cli("combine", "--lang", "en", *arguments)


def link_f(found, gold=GOLD):
    couples = list(zip(map(set, found), (record.links for record in gold), strict=True))
    return 200 * sum(len(a & b) for a, b in couples) / sum(len(a) + len(b) for a, b in couples)


def noisy(share, seed):
    """The gold, with a share of its links moved at random."""
    rng = random.Random(seed)
    return [
        {
            (i, rng.randrange(len(r.target)) if rng.random() < share else j)
            for i, j in sorted(r.links)
        }
        for r in GOLD
    ]


def lines(member):
    return "".join(format_links(links) + "\n" for links in member)


@pytest.fixture
def files(file):
    return file("pairs.tsv", PAIRS), file("a", FIRST), file("b", SECOND)


def swept(forward, reverse, method, n, m):
    """Koehn's pseudo-code on a whole grid, with the targets in the outer loop as in Moses."""
    links, grid = forward & reverse, [(i, j) for j in range(m) for i in range(n)]
    steps = [(0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]

    def free(i, j):
        return all(i != a for a, _ in links), all(j != b for _, b in links)

    size = None
    while size != len(links):
        size = len(links)
        for (i, j), (di, dj) in product(grid, steps[: 8 if "diag" in method else 4]):
            beside = i + di, j + dj
            if (i, j) in links and beside in forward | reverse and any(free(*beside)):
                links.add(beside)
    for direction, cell in product((forward, reverse) if "final" in method else (), grid):
        if cell in direction and (all if method.endswith("and") else any)(free(*cell)):
            links.add(cell)
    return links


@pytest.mark.parametrize("method", [name for name in SYMMETRISATIONS if "grow" in name])
def test_growing_equals_a_sweep_of_the_whole_grid(method):
    rng = random.Random(0)
    for _ in range(200):
        n, m = rng.randint(1, 8), rng.randint(1, 8)
        forward = {(rng.randrange(n), j) for j in range(m) if rng.random() < 0.9}
        reverse = {(i, rng.randrange(m)) for i in range(n) if rng.random() < 0.9}
        assert symmetrise(forward, reverse, method) == swept(forward, reverse, method, n, m)


def test_a_cell_sees_only_its_own_pair():
    shapes = [(9, 30), (1, 1), (0, 4), (3, 40), (2, 2)]
    ballots = [
        Ballot("s" * n, "t" * m, [Opinion(list(product(range(n), range(m))))]) for n, m in shapes
    ]
    cells = Cells(ballots)
    places = list(zip(cells.owners, cells.source.positions, cells.target.positions, strict=True))
    numbers = {place: number for number, place in enumerate(places, 1)}
    for down, right in product(range(-2, 3), repeat=2):
        wanted = [numbers.get((k, i + down, j + right), 0) for k, i, j in places]
        assert cells.beside(np.arange(1.0, len(cells) + 1), down, right).tolist() == wanted


@pytest.mark.parametrize(
    "method, wanted",
    [
        ("intersection", "0-0 1-1 3-2\n0-0 2-2 4-3\n"),
        ("union", "0-0 1-1 2-1 3-2\n0-0 1-1 2-2 3-3 4-3\n"),
        ("grow-diag-final-and", "0-0 1-1 2-1 3-2\n0-0 1-1 2-2 3-3 4-3\n"),
    ],
)
def test_the_methods_that_learn_nothing(files, method, wanted):
    assert combine(*files, "--method", method, "--format", "pharaoh").out == wanted


def test_a_vote_needs_a_majority_and_writes_what_align_writes(files, file):
    first, second = combine(*files, file("c", "2-1\n\n"), "--method", "vote").rows
    assert list(first) == list(cli("align", "pairs.tsv", "--preset", "fast").rows[0])
    assert second["links"] == [[0, 0], [2, 2], [4, 3]]
    assert second["link_probabilities"] == [0.6667] * 3
    (phrase,) = first["phrases"]
    assert (phrase["source_text"], phrase["target_text"]) == ("gave up", "quit")
    assert phrase["aligners"] == ["a", "b", "c"]


def test_it_learns_whom_to_trust():
    members = {"poor": noisy(0.5, 0), "good": noisy(0.1, 1), "fair": noisy(0.25, 2)}
    found = aligncombo.combine(GOLD, members, lang="en")
    ranked = sorted(found.trust, key=lambda own: own.weight)
    assert [own.name for own in ranked] == ["poor", "fair", "good"]
    assert ranked == sorted(found.trust, key=lambda own: own.precision)
    assert link_f(result.links for result in found) > link_f(members["good"]) + 1
    turned = aligncombo.combine(GOLD, dict(reversed(members.items())), lang="en")
    assert [result.links for result in turned] == [result.links for result in found]


def test_copies_of_a_poor_member_do_not_outvote_the_rest():
    poor = noisy(0.6, 0)
    members = [noisy(0.1, 1), noisy(0.1, 2), poor, poor, poor]
    found = aligncombo.combine(GOLD, members, lang="en")
    assert link_f(result.links for result in found) > link_f(members[0])


def test_scores_settle_a_dispute():
    def member(seed):
        couples = zip(noisy(0.3, seed), GOLD, strict=True)
        return [{k: 0.95 if k in r.links else 0.3 for k in links} for links, r in couples]

    scored, bare = (
        link_f(result.links for result in aligncombo.combine(GOLD, members, lang="en"))
        for members in ([member(0), member(1)], [noisy(0.3, 0), noisy(0.3, 1)])
    )
    assert scored > bare


def test_real_programs_are_beaten(data):
    """The shipped networks learned from this gold, so this only guards against a break."""
    folder = data / "translations/xl-wa"
    paths = [folder / f"systems/hu.dev.{name}.pharaoh" for name in ("labse", "mbert", "eflomal")]
    gold = gold_records(folder / "hu.dev.tsv")
    found = aligncombo.combine(folder / "hu.dev.tsv", paths, lang="en,hu")
    alone = aligncombo.combine(gold, paths[:1] * 2, "union", lang="en,hu")
    assert link_f((r.links for r in found), gold) > link_f((r.links for r in alone), gold) + 0.5
    assert min(found.trust, key=lambda own: own.weight).name == str(paths[2])


def test_a_preset_is_one_more_member(file, capsys):
    poor = noisy(0.5, 0)
    rows = combine("sample-en", file("poor", lines(poor)), "--preset", "fast").rows
    assert link_f(map(tuple, row["links"]) for row in rows) > link_f(poor) + 20
    assert [line.split()[-1] for line in capsys.readouterr().err.splitlines()[-2:]] == [
        "poor",
        "fast",
    ]


def test_a_long_input_keeps_its_order():
    member = noisy(0.2, 0) * 40
    found = aligncombo.combine(GOLD * 40, [member, member], "union", lang="en")
    assert [set(result.links) for result in found] == member


def test_files_of_any_kind_give_the_same(files, file):
    clean = combine(*files, "--format", "pharaoh").out
    file("one", "1-1 2-2 3-2 4-3\r\n1-1 3-3 4-4 5-4\r\n".encode("utf-16"))
    file("turned", "0-0 1-1 1-2 2-3\n0-0 2-2 3-3 3-4\n")
    file("other.tsv", "She quit .\tShe gave up .\nWe got a car\tWe bought a big car\n")
    cli("convert", "turned", "a3", "--sentences", "other.tsv", "--format", "giza")
    for more in ["one", "--one-based-file", "one"], ["turned", "--swap-file", "turned"], ["a3"]:
        assert combine(*files[:2], *more, "--format", "pharaoh").out == clean


@pytest.mark.parametrize(
    "content, message",
    [
        ("0-0\n", "c has 1 lines of links for 2 pairs"),
        ("0--1\n0-0\n", "c, line 1: .*0--1"),
        ("0-0\n9-9\n", "c, line 2: link 9-9: index 9 is out of range"),
        ("1-1 4-3\n1-1\n", "c, line 1.*counts from 1, pass --one-based-file c"),
        ("0-0 2-3\n0-0\n", "c, line 1.*exchanged.*--swap-file c"),
        (PAIRS, "c, line 1: this has sentences and no links"),
        ("She gave up\tShe quit\t0-0\n", "c, line 1: the source differs .* at token 3"),
        (PAIRS.replace("\n", "\t0-0\n") * 2, "c has links for 4 pairs, and there are 2"),
    ],
)
def test_links_that_do_not_fit_lose_nothing(files, file, content, message):
    with fails(message):
        combine(*files, file("c", content), "-o", file("out", "earlier"))
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda links: {(j, i) for i, j in links}, "--swap-file c"),
        (lambda links: {(i + 1, j + 1) for i, j in links}, "--one-based-file c"),
        (lambda links: {(i, 7 - j) for i, j in links}, "c hardly agrees"),
        (lambda links: set(), "c has no links"),
    ],
)
def test_links_that_fit_by_chance_get_a_warning(file, change, message):
    member = [{(0, 1), (1, 2), (2, 0), (3, 5), (4, 3)}] * 10
    pairs = file("pairs.tsv", "a b c d e f g h\ts t u v w x y z\n" * 10)
    same = [file(name, lines(member)) for name in "ab"]
    run = combine(pairs, *same, file("c", lines(map(change, member))))
    assert [message in warning for warning in run.warnings] == [True]


@pytest.mark.parametrize(
    "more, message",
    [
        ([], "two files of links or more"),
        (["b", "--method", "best"], "unknown method"),
        (["b", "b", "--method", "grow-diag"], "merges two directions"),
        (["b", "--method", "vote", "--threshold", "0.2"], "no effect"),
        (["b", "--swap-file", "c"], "unknown file of links 'c'"),
    ],
)
def test_options_that_make_no_sense(files, more, message):
    with fails(message):
        combine(*files[:2], *more)


def test_empty_and_bad_rows_keep_their_places(file):
    rows = [{"source": "a b", "target": "", "mine": 1}, {"source": "a " * 2001, "target": "a"}]
    pairs = file("pairs.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    run = combine(pairs, file("a", "\n0-0\n"), file("b", "\n\n"), "--on-error", "skip")
    assert [row["links"] for row in run.rows] == [[], []] and run.rows[0]["mine"] == 1


@pytest.mark.parametrize(
    "member, message",
    [([], "links for 0 pairs"), ([[1]], "links must be like"), ([{(0, 0): 7}], "from 0 to 1")],
)
def test_bad_links_from_python(member, message):
    with fails(f"member 2.*{message}"):
        aligncombo.combine([("a", "b")], [["0-0"], member], lang="en")

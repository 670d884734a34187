import sys
from pathlib import Path

import pytest

import aligncombo
from aligncombo.sdk import Aligner, Candidate, FeatureGroup, Span
from conftest import cli, fails, program, texts

RHYME = """
from aligncombo.sdk import Aligner, Candidate, Span, hookimpl

class Rhyme(Aligner):
    name = "rhyme"

    def propose(self, pair):
        for i, a in enumerate(pair.source.tokens):
            for j, b in enumerate(pair.target.tokens):
                if a[-3:] == b[-3:]:
                    yield Candidate(Span(i, i + 1), Span(j, j + 1), score=1.0)

@hookimpl
def aligncombo_aligners():
    return [Rhyme]
"""


def aligner(name, propose, **more):
    return type(name, (Aligner,), {"name": name, "propose": lambda _, pair: propose(pair), **more})


def union(*aligners):
    return aligncombo.load(aligners=aligners, validate=False)


@pytest.fixture
def install(file, monkeypatch):
    """Installs a plugin distribution where only this test sees it."""

    def make(name, code):
        Path(f"{name}-1.dist-info").mkdir()
        file(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
        file(f"{name}-1.dist-info/entry_points.txt", f"[aligncombo]\n{name} = {name}\n")
        file(f"{name}.py", code)
        monkeypatch.syspath_prepend(Path.cwd())
        monkeypatch.delitem(sys.modules, name, raising=False)

    return make


def test_a_plugin_file_works_in_workers(file):
    pairs, plugin = file("p.txt", "a light ||| the night\n"), file("rhyme.py", RHYME)
    (row,) = cli(
        "align", pairs, "--plugin", plugin, "--aligners", "rhyme", "--no-validate", "--jobs", 2
    ).rows
    assert [(p["source_text"], p["probability"], p["aligners"]) for p in row["phrases"]] == [
        ("light", None, ["rhyme"])
    ]


def test_an_object_works_in_workers():
    first = aligner("first", lambda pair: [Candidate(Span(0, 1), Span(0, 1))])
    (result,) = union(first()).align_all([("a", "b")], jobs=2)
    assert texts(result) == {("a", "b")}


def test_a_broken_plugin_is_listed_and_the_others_go_on(install):
    install("cracked", "import no_such_library")
    install("rhymer", RHYME)
    assert "broken: cracked (cracked): ModuleNotFoundError" in cli("plugins").out
    assert union("rhyme").align("light", "night").links == [(0, 0)]
    with fails("(?s)unknown aligner 'crack'.*cracked.*is broken"):
        union("crack")


def test_a_duplicate_name_names_both_owners(install, file):
    install("rhymer", RHYME)
    with fails("'rhyme' is claimed by both rhymer .* and mine.py"):
        aligncombo.load("fast", plugins=[file("mine.py", RHYME)])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (RHYME.replace("aligncombo_aligners", "aligncombo_aligner"), "unknown hook"),
        (RHYME.replace("@hookimpl", ""), "offers nothing"),
        (RHYME.replace('name = "rhyme"', ""), "needs a name"),
        ("def (", "SyntaxError"),
    ],
)
def test_a_faulty_plugin_file(code, message, file):
    with fails(message):
        aligncombo.load("fast", plugins=[file("mine.py", code)])


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: [Candidate(Span(0, 1), Span(0, 9))], "out of range"),
        (lambda: [Candidate(Span(0, 0), Span(0, 1))], "empty"),
        (lambda: [Candidate(Span(0, 1), Span(0, 1), float("nan"))], "score"),
        (lambda: [Candidate(Span(0, 1), Span(0, 1), 1, [(0, 1)])], "outside its spans"),
        (lambda: [(0, 1)], "not a Candidate"),
    ],
)
def test_a_fault_names_the_plugin_and_the_pair(fault, message):
    pipeline = union(aligner("shaky", lambda pair: fault() if pair.id == "2" else []))
    with fails(f"'shaky'.*pair 2.*{message}"):
        list(pipeline.align_all([("a", "b")] * 3))


def test_ctrl_c_inside_a_kernel_is_no_fault_of_the_plugin():
    def kernel(pair):
        raise SystemError("returned a result with an exception set") from KeyboardInterrupt()

    with pytest.raises(KeyboardInterrupt):
        union(aligner("compiled", kernel)).align("a", "b")


def test_a_fault_in_a_worker_ends_without_a_traceback(file):
    plugin = file("rhyme.py", RHYME.replace("a[-3:]", "a[5]"))
    flags = "--plugin", plugin, "--aligners", "rhyme", "--no-validate", "--jobs", 2
    run = program("align", file("p.txt", "a ||| b\n"), *flags)
    assert run.returncode == 2 and "Traceback" not in run.stderr
    assert "'rhyme' failed on pair 1 (p.txt, line 1): IndexError" in run.stderr


def test_the_union_keeps_every_proposer_and_the_best_links():
    spans = Span(0, 2), Span(0, 2)
    block = aligner("block", lambda pair: [Candidate(*spans, 0.3)])
    crossed = aligner("crossed", lambda pair: [Candidate(*spans, 0.8, [(0, 1), (1, 0)])])
    result = union(block, crossed).align("a b", "c d")
    assert (result.links, result.phrases[0].aligners) == ([(0, 1), (1, 0)], ("block", "crossed"))
    assert len(union(block).align("a b", "c d").links) == 4
    assert union(block).align("a b", "A b").links == [(0, 0), (1, 1)]


def test_an_undeclared_layer_says_how_to_declare_it():
    with fails('layers = \\("stems",\\)'):
        union(aligner("stemless", lambda pair: pair.source.stems)).align("a", "b")


def test_a_feature_group_decides_between_rivals(tmp_path):
    class Initials(FeatureGroup):
        name = "initials"

        def features(self, pair, proposal):
            a, b = (
                pair.source.words[proposal.source.start],
                pair.target.words[proposal.target.start],
            )
            return {"same": a[0] == b[0]}

    cells = [(i, j) for i in (0, 1) for j in (0, 1)]
    every = aligner(
        "every", lambda pair: [Candidate(Span(i, i + 1), Span(j, j + 1)) for i, j in cells]
    )
    gold = [(f"a{k} b{k}", f"ax{k} bx{k}", [(0, 0), (1, 1)]) for k in range(30)]
    aligncombo.train(gold, [every], features=[Initials], from_scratch=True).save(tmp_path)
    pipeline = aligncombo.load(tmp_path, plugins=[every, Initials])
    assert pipeline.align("cat dog", "drum car").links == [(0, 1), (1, 0)]
    with fails("(?s)unknown aligner 'every'.*--plugin"):
        aligncombo.load(tmp_path)


def test_a_plugin_that_takes_no_parts_sees_the_whole_pair_and_spoils_no_passage():
    def propose(pair):
        lengths.append(len(pair.source))
        return [Candidate(Span(11, 12), Span(11, 12)), Candidate(Span(0, 1), Span(598, 599))]

    lengths = []
    source = " ".join(f"Worker {k} bought a big house in town {k % 7} ." for k in range(60))
    target = source.replace("bought", "purchased")
    plain = union("em").align(source, target)
    joined = union("em", aligner("whole", propose)).align(source, target)
    assert lengths == [600] and plain.links == [(k, k) for k in range(600)]
    assert set(joined.links) == {*plain.links, (0, 598)}


def test_an_offer_that_is_not_kept_fails_the_check():
    with pytest.raises(AssertionError, match="it offers grid, and left no array"):
        aligncombo.check_aligner(aligner("idle", lambda pair: [], offers=("grid",)))

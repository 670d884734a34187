import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import aligncombo
from aligncombo.alignment.proposing import propose
from aligncombo.alignment.union import unite
from aligncombo.evaluation.gold import gold_records
from aligncombo.language.annotator import Annotator
from aligncombo.sdk import Aligner, candidates_from_grid, candidates_from_links
from aligncombo.validation.linking import links_of
from aligncombo.validation.maxent import MaxEnt
from aligncombo.validation.measuring import Features
from aligncombo.validation.selection import select
from aligncombo.validation.validator import Validator
from benchmarks.narrow import DOMAINS, found
from conftest import cli, fails, program


def test_the_golds_own_atoms_pass_through_selection(data):
    class Oracle(Aligner):
        name = "oracle"

        def propose(self, pair):
            return candidates_from_links(pair.gold)

    gold = gold_records("edinburgh-train")
    pairs, _ = Annotator("en").annotate(gold)
    batch = unite(
        pairs,
        {
            "gold": propose(
                Oracle(), [replace(p, gold=r.links) for p, r in zip(pairs, gold, strict=True)]
            )
        },
    )
    kept = select(batch, np.random.default_rng(0).uniform(0.5, 1, len(batch)), 0.5)
    assert list(map(set, links_of(batch, kept, kept * 1.0).links)) == [
        record.links for record in gold
    ]


def test_the_grids_atoms_agree_with_the_plain_ones():
    rng = np.random.default_rng(0)
    for _ in range(200):
        grid, expected = rng.random(rng.integers(1, 10, 2), "f4") ** 12, {}
        for threshold in (0.5, 0.2, 0.8):
            links = {(i, j): grid[i, j] for i, j in np.argwhere(grid >= threshold).tolist()}
            expected = {
                c[:2]: (pytest.approx(c.score), c.links) for c in candidates_from_links(links)
            } | expected
        assert {c[:2]: c[2:] for c in candidates_from_grid(grid, (0.5, 0.2, 0.8))} == expected


@pytest.mark.parametrize("discretise", [False, True])
def test_the_stored_tables_give_scikit_learns_probabilities(discretise, monkeypatch):
    rng, theirs, fit = np.random.default_rng(0), [], LogisticRegression.fit

    def spy(self, x, y, weights=None):
        theirs.append(fit(self, x, y, weights).predict_proba(x)[:-2, 1])

    monkeypatch.setattr(LogisticRegression, "fit", spy)
    x, colour = rng.normal(size=900), rng.choice(["red", "blue", "grey"], 900).astype(object)
    features = Features(np.repeat([0, 1, 2], 300), {"G.x": x, "G.colour": colour})
    labels = x**2 + (colour == "red") > rng.uniform(0, 2, 900)
    first = MaxEnt(discretise).fit(features, labels)
    adapted = MaxEnt(discretise, prior=first).fit(features, labels ^ (x > 1))
    ours = [Validator.from_arrays(v.arrays()).probabilities(features) for v in (first, adapted)]
    assert np.concatenate(ours) == pytest.approx(np.concatenate(theirs))


def test_a_supervised_aligner_never_proposes_for_its_own_training_pairs():
    asked = []

    class Memory(Aligner):
        name, supervised = "memory", True

        def fit(self, pairs):
            self.known = {pair.source.text: pair.gold for pair in pairs}

        def propose(self, pair):
            asked.append((pair.source.text in self.known, pair.gold))
            return candidates_from_links(self.known.get(pair.source.text, ()))

    with pytest.warns(aligncombo.AligncomboWarning, match="proposed nothing"):
        pipeline = aligncombo.train("sample-en", ["em", Memory()], model="fast", from_scratch=True)
    assert asked[:24] == [(False, None)] * 24 and set(asked) == {(False, None)}
    with fails("has fit.. but no save"):
        pipeline.save("never-written")


def test_a_saved_model_gives_the_same_output_in_a_new_process(file):
    text = [("the zorp sang loudly", "the blick sang loudly")] * 20
    pipeline = aligncombo.train("sample-en", model="fast", text=text)
    pipeline.save("model")
    pairs = [*text[:1], ("She gave up.", "She quit.")]
    run = program("align", "-", "--model", "model", input="".join(f"{a}\t{b}\n" for a, b in pairs))
    before = [json.loads(json.dumps(result.to_dict())) for result in pipeline.align_all(pairs)]
    assert list(map(json.loads, run.stdout.splitlines())) == before
    assert {path.suffix for path in Path("model").rglob("*.*")} == {".json", ".npz"}


def test_training_with_an_empty_side_and_every_option(file):
    rows = "".join(
        f"{a}\t{b}\t0-0 1-1\n"
        for a, b in [("cats sleep", "felines doze"), ("dogs bark", "hounds bay")]
    )
    gold = file("gold.tsv", rows + "birds sing\t\t\n")
    flags = (
        "--folds",
        2,
        "--seed",
        3,
        "--features",
        "car,SRC",
        "--balance",
        "--discretise",
        "--dev",
        "sample-en",
    )
    run = cli("train", gold, "-o", "m", "--preset", "fast", "--text", gold, "--adapt", *flags)
    empty, forgotten = run.warnings
    assert "line 3" in empty and "on general text" in forgotten and "On dev, 24 pairs" in run.out
    assert all(0 <= row["score"] <= 1 for row in cli("align", gold, "--model", "m").rows)
    manifest = json.loads(Path("m/manifest.json").read_text())
    assert {name.split(".")[0] for name in manifest["features"]} <= {"CAR", "SRC"}


def test_adapting_to_other_habits_is_reported_as_a_gain(data):
    # These annotators link identical words only where the words are long.
    gold = [
        (
            r.source,
            r.target,
            [(i, j) for i, j in r.links if r.source[i] != r.target[j] or len(r.source[i]) > 3],
        )
        for r in gold_records("wiki-dev")[:200]
    ]
    report = aligncombo.train(gold, model="fast").training["against_start"]
    assert report["after"]["link_macro"] > report["before"]["link_macro"] + 5


def narrow_gold(domain):
    return [example for example, _ in DOMAINS[domain].pairs(50, seed=0)]


def terms_found(pipeline, domain):
    """In sentences of other shapes than the gold's."""
    examples, terms = zip(*DOMAINS[domain].pairs(40, seed=1, new=True), strict=True)
    return found(pipeline.align_all(example[:2] for example in examples), terms)


@pytest.fixture(scope="module")
def medical(tmp_path_factory):
    folder = tmp_path_factory.mktemp("medical")
    aligncombo.train(narrow_gold("medicine"), model="fast", folds=2).save(folder)
    return folder


def test_narrow_gold_teaches_its_terms_and_a_second_training_keeps_them(medical, fast):
    assert terms_found(fast, "medicine") < 85 and terms_found(fast, "motoring") < 85
    both = aligncombo.train(narrow_gold("motoring"), model=medical, folds=2)
    assert terms_found(both, "medicine") >= 95 and terms_found(both, "motoring") >= 95


def test_narrow_gold_costs_little_on_peoples_gold(medical, fast, data):
    gold = gold_records("mtref-dev")[:200]
    before, after = (aligncombo.evaluate(gold, p) for p in (fast, aligncombo.load(medical)))
    assert after.phrase.f1 > before.phrase.f1 - 1.5


def test_forgetting_is_reported(file):
    rows = (
        f"{' '.join(a)}\t{' '.join(b)}\t{' '.join(f'{i}-{j}' for i, j in links)}\n"
        for a, b, links in narrow_gold("medicine")
    )
    flags = "--preset", "fast", "--aligners", "edit", "--folds", 2, "--rehearse", 0
    run = cli("train", file("gold.tsv", "".join(rows)), "-o", "m", *flags)
    assert "On general text, 155 pairs" in run.out
    assert any("on general text, phrase F falls" in warning for warning in run.warnings)
    with fails("--rehearse takes"):
        aligncombo.train("sample-en", rehearse=-1)


def test_a_plugin_that_is_silent_on_the_gold_is_named_and_still_heard(tmp_path):
    plugins = [DOMAINS["motoring"].plugin()]
    with pytest.warns(aligncombo.AligncomboWarning, match="'terms' proposed nothing"):
        aligncombo.train("sample-en", model="fast", folds=2, plugins=plugins).save(tmp_path)
    assert terms_found(aligncombo.load(tmp_path, plugins=plugins), "motoring") >= 85


def test_stored_links_are_trusted_as_far_as_the_gold_bears_them_out(file, fast):
    gold = gold_records("sample-en")
    right = file(
        "right.txt", "".join(" ".join(f"{i}-{j}" for i, j in r.links) + "\n" for r in gold)
    )
    wrong = [(r.source, r.target, [(k, 3 - k) for k in range(4)]) for r in gold]
    external = {"right": right, "wrong": wrong}
    trained = aligncombo.train(gold, model="fast", folds=2, external=external)
    assert trained.training["scores"]["phrase"] > 95 > aligncombo.evaluate(gold, fast).phrase.f1
    assert "right has no links" in trained.training["general"]["unmeasured"]
    trained.save("model")
    loaded = aligncombo.load("model", external={"right": gold, "wrong": wrong})
    assert "link-vote" in loaded.aligners
    assert [r.links for r in loaded.align_all(gold)] == [r.links for r in trained.align_all(gold)]


def test_other_aligners_than_the_validators_are_refused():
    with fails("train.*--no-validate"):
        aligncombo.load("fast", aligners=["em"])


def test_a_newer_or_damaged_model_is_a_clear_error(fast, tmp_path):
    fast.save(tmp_path)
    (tmp_path / "validator.npz").write_bytes(b"PK")
    with fails("damaged"):
        aligncombo.load(tmp_path)
    (tmp_path / "manifest.json").write_text('{"format_version": 99}')
    with fails("version 99.*upgrade"):
        aligncombo.load(tmp_path)


def test_saving_never_loses_a_users_files(fast, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with fails("not a model"):
        fast.save(tmp_path)
    fast.save(tmp_path / "m")
    (tmp_path / "m/notes.txt").write_text("mine")
    fast.save(tmp_path / "m")
    assert (tmp_path / "m/notes.txt").read_text() == "mine"

"""A score says, wherever it is shown, what would make a reader trust it less."""

import json
import re
import warnings
from pathlib import Path

import openpyxl
import pytest

import aligncombo
from aligncombo.evaluation.gold import gold_records
from aligncombo.evaluation.labelled import accuracy
from aligncombo.report.scores import describe_accuracies
from conftest import cli, fails

SMALL = "--preset", "fast", "--features", "SRC,LEN"
PLUGIN = """
from aligncombo.sdk import Aligner, Candidate, Span, hookimpl

class Knowing(Aligner):
    name = "knowing"
    def propose(self, pair):
        return [Candidate(Span(1, 2), Span(1, 2))]
    def was_fitted_on(self, pair):
        return pair.source.words[0] == "a0"

@hookimpl
def aligncombo_aligners():
    return [Knowing]
"""


def rows(numbers):
    return "".join(f"a{k} big house\ta{k} large home\t0-0 1-1 2-2\n" for k in numbers)


def shown(path):
    body = Path(path).read_text("utf-8").partition("</style>")[2].partition("<script")[0]
    return " ".join(re.sub("<[^>]*>", "", body).split())


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Trained on the first 20 of the sample's 24 pairs."""
    folder, gold = tmp_path_factory.mktemp("trained") / "mine", gold_records("sample-en")[:20]
    aligncombo.train([(r.source, r.target, r.links) for r in gold], model="fast").save(folder)
    return folder


def test_a_score_on_training_pairs_says_so_in_every_output(model, file):
    said = "mine: the model was trained on 20 of these 24 pairs, so its score is too high"
    run = cli("evaluate", "sample-en", "--model", model, "--report", "r.html")
    assert [said in warning for warning in run.warnings] == [True]
    assert "24 pairs (20 seen in training)" in run.out and said in shown("r.html")
    (found,) = json.loads(cli("evaluate", "sample-en", "--model", model, "--json").out)
    assert found["seen"] == 20 and said in found["warnings"][0]
    cli("evaluate", "sample-en", "--model", model, "-o", "scores.xlsx")
    assert said in openpyxl.load_workbook("scores.xlsx").active[2][-1].value
    with pytest.warns(aligncombo.AligncomboWarning, match=said):
        assert aligncombo.evaluate("sample-en", aligncombo.load(model)).seen == 20


def test_only_the_pairs_that_are_scored_count_as_seen(model):
    last = "|".join(f"^{re.escape(record.id)}$" for record in gold_records("sample-en")[20:])
    with warnings.catch_warnings(action="error"):
        (score,) = aligncombo.compare("sample-en", [aligncombo.load(model)], ids=last)
    assert (score.pairs, score.seen) == (4, 0)


def test_what_an_aligner_has_seen_counts_without_a_validator(file):
    gold, alone = file("gold.tsv", rows(range(20))), ["--no-validate", "--json"]
    run = cli("evaluate", gold, "--plugin", file("p.py", PLUGIN), "--aligners", "knowing", *alone)
    assert json.loads(run.out)[0]["seen"] == 1
    tuned = "--aligners", "edit", "--set", "edit.tune=f", "--set", "edit.restarts=0"
    cli("train", gold, "-o", "m", *SMALL, *tuned)
    assert json.loads(cli("evaluate", gold, "--model", "m", *alone).out)[0]["seen"] == 20


def test_training_says_when_it_measures_on_pairs_that_were_learned(model, file):
    again = cli("train", "sample-en", "-o", "again", "--model", model)
    assert "24 pairs (20 seen in training)" in again.out and "20 of these 24" in again.warnings[0]
    gold, dev = file("gold.tsv", rows(range(20))), file("dev.tsv", rows(range(15, 45)))
    run = cli("train", gold, "--dev", dev, "-o", "m", *SMALL)
    assert "30 pairs (5 seen in training)" in run.out and "on the 25 pairs new" in run.out
    assert "30 of these 30" in cli("evaluate", dev, "--model", "m").warnings[0]


def test_an_experiment_carries_its_warning_and_its_filter(file):
    train, test = file("train.tsv", rows(range(20))), file("test.tsv", rows(range(10, 50)))
    run = cli("experiment", train, test, "-o", "out", *SMALL, "--ids", "..")
    said = "the model was trained on 1 of these 31 pairs, so its score is too high"
    assert run.warnings == [said] and "31 pairs (1 seen in training), those whose id" in run.out
    found = json.loads(Path("out/results.json").read_text())
    assert (found["ids"], found["warnings"]) == ("..", [said])
    learned = {"validation", "edit →P", "edit →R", "edit →F"}
    assert {s["name"] for s in found["systems"] if s["seen"]} == learned
    for text in (shown("out/report.html"), Path("out/table2.tex").read_text()):
        assert said in text and "whose id matches .." in text


@pytest.mark.parametrize(
    "pairs, few, judged", [(5, True, False), (6, True, True), (20, False, True)]
)
def test_too_few_pairs_are_called_so(pairs, few, judged, file):
    gold = file("gold.tsv", rows(range(pairs)))
    good, bad = file("good", "0-0 1-1 2-2\n" * pairs), file("bad", "0-0\n" * pairs)
    evaluate = "evaluate", gold, "--system", good, "--system", bad
    out, found = cli(*evaluate, "--report", "r.html").out, json.loads(cli(*evaluate, "--json").out)
    page = shown("r.html")
    for text in (out, page, str(found[0]["warnings"]), str(aligncombo.evaluate(gold, good))):
        assert (f"{pairs} pairs are too few" in text) == few
    assert (found[0]["p_values"]["bad"]["phrase"] < 0.05) == judged
    assert ("good is better than bad" in page) == judged and "is not significant" not in page


def test_a_recognisers_score_on_few_pairs_is_called_so():
    score = accuracy("mine", "", [1, 0], [1, 0], 1)
    assert "2 pairs are too few" in score.warnings[0] and "too few" in describe_accuracies([score])


def test_training_claims_no_gain_that_it_cannot_show(file):
    gold = file("gold.tsv", rows(range(20)))
    out = cli("train", gold, "--dev", file("one.tsv", rows([99])), "-o", "m", *SMALL).out
    assert "1 pair is too few" in out and not re.search(r"\b(gain|loss)\b", out)
    out = cli("train", "sample-en", "-o", "m", "--preset", "fast").out
    assert "no significant change" in out and not re.search(r"\b(gain|loss)\b", out)


def test_trying_a_plugin_on_few_pairs_gives_no_verdict(file):
    links = "--external", "x=" + file("x.txt", "0-0 1-1 2-2\n" * 4)
    out = cli("plugins", "try", "x", file("gold.tsv", rows(range(4))), *links, *SMALL).out
    assert "x cannot be judged" in out and "4 pairs are too few" in out


@pytest.mark.parametrize(
    "command",
    [
        "align gold.tsv --no-validate",
        "evaluate gold.tsv --no-validate",
        "train gold.tsv -o m --features SRC",
        "experiment gold.tsv gold.tsv -o out --features SRC",
        "plugins try edit gold.tsv --features SRC",
    ],
)
def test_links_or_a_plugin_that_the_aligners_omit_are_not_passed_over(command, file):
    file("gold.tsv", rows(range(6)))
    command = [*command.split(), "--preset", "fast", "--aligners", "em"]
    links = file("x.txt", "0-0\n" * (12 if command[0] == "experiment" else 6))
    with fails("--external x is not among.*--aligners .*em,x"):
        cli(*command, "--external", f"x={links}")
    run = cli(*command, "--plugin", file("p.py", PLUGIN))
    assert sum("p.py is not used" in warning for warning in run.warnings) == 1


def test_a_model_trained_with_stored_links_asks_for_them(file):
    gold, links = file("gold.tsv", rows(range(6))), file("x.txt", "0-0 1-1\n" * 6)
    cli("train", gold, "-o", "m", *SMALL, "--external", f"x={links}")
    with fails("--external x=LINKS") as caught:
        cli("align", gold, "--model", "m")
    assert "--plugin" not in str(caught.value)
    # Earlier releases did not record which aligners were stored links.
    manifest = json.loads(Path("m/manifest.json").read_text())
    del manifest["aligners"][-1]["external"]
    file("m/manifest.json", json.dumps(manifest))
    with fails("--external x=LINKS"):
        cli("align", gold, "--model", "m")

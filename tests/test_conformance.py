import json
import os
import pickle
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import aligncombo
from aligncombo.sdk import Aligner, Candidate, Span
from conftest import ROOT, cli, fails, program

HOME = os.getpid()
FIRST = [Candidate(Span(0, 1), Span(0, 1))]


def faulty(propose, **more):
    return type("Faulty", (Aligner,), {"name": "faulty", "propose": propose, **more})


def remembers(self, pair):
    self.calls = getattr(self, "calls", 0) + 1
    return FIRST if self.calls < 10 else []


FORGETFUL = {
    "supervised": True,
    "learned": False,
    "fit": lambda self, pairs: setattr(self, "learned", True),
}
FAULTS = {
    "spans and scores in range: .*out of range": faulty(
        lambda _, p: [Candidate(Span(0, 1), Span(0, len(p.target) + 1))]
    ),
    "spans and scores in range: .*score is not": faulty(lambda _, p: [FIRST[0]._replace(score=7)]),
    "determinism: .*second instance": faulty(
        lambda _, p: [FIRST[0]._replace(score=random.random())]
    ),
    "determinism: .*another order": faulty(remembers),
    "empty input: .*IndexError": faulty(lambda _, p: p.source.words[0][0] and FIRST),
    "long input: .*IndexError": faulty(lambda _, p: ([FIRST] * 512)[len(p.source)]),
    "non-Latin input: .*UnicodeEncodeError": faulty(
        lambda _, p: p.source.text.encode("ascii") and FIRST
    ),
    "save and load: .*no save": faulty(lambda self, p: FIRST * self.learned, **FORGETFUL),
    "save and load: .*after save": faulty(
        lambda self, p: FIRST * self.learned, save=lambda *_: None, **FORGETFUL
    ),
    "running in workers: .*worker process": faulty(lambda _, p: FIRST * (os.getpid() == HOME)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named(fault, monkeypatch):
    if "workers" not in fault:  # starting them is most of the suite's time
        monkeypatch.setattr(
            "aligncombo.runtime.workers._in_processes",
            lambda job, work, _: map(pickle.loads(job), work),
        )
    with pytest.raises(AssertionError, match=fault):
        aligncombo.check_aligner(FAULTS[fault])


@pytest.mark.parametrize(
    "name", ["em", "pivot", "variant", "fusion", "edit", "neural", "abbreviation"]
)
def test_our_own_aligners_conform(name):
    assert cli("plugins", "check", name).out.count("ok ") == 8


def installed(package):
    """The environment of a user who has installed the package."""
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", "site"
    subprocess.run([*pip, package], check=True, capture_output=True)
    return {"PYTHONPATH": str(Path("site").resolve())}


def test_from_nothing_to_a_validated_score(file):
    cli("plugins", "new", "my-idea")
    env = installed("./aligncombo-my-idea")
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "aligncombo-my-idea"],
        env=os.environ | env,
        check=True,
    )
    tried = program("plugins", "try", "my-idea", "sample-en", "--preset", "fast", env=env)
    assert "Validated phrase F" in tried.stdout
    with fails("exists already"):
        cli("plugins", "new", "my-idea")


def test_the_tutorial_builds_the_example_and_its_commands_work(file):
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    code = "\n\n".join(re.findall(r"```python\n(.*?)```", tutorial, re.S))
    assert code == (ROOT / "plugins/example/aligncombo_acronym.py").read_text("utf-8")
    first, *others = (line.split() for line in re.findall(r"^    aligncombo (.*)", tutorial, re.M))
    cli(*first)
    file("aligncombo-acronym/aligncombo_acronym.py", code)
    env = installed("./aligncombo-acronym")
    assert [program(*arguments, env=env).returncode for arguments in others] == [0] * 3
    assert "CAPS.upper" in json.loads(Path("model/manifest.json").read_text())["features"]
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q", ROOT / "plugins/example/tests"],
        env=os.environ | env,
        check=True,
    )


def test_simaligns_stored_links_score_the_same_as_an_aligner(data):
    external = f"simalign={data}/alignment/edinburgh/systems/simalign.pharaoh"
    flags = "--external", external, "--aligners", "simalign", "--no-validate", "--json"
    assert json.loads(cli("evaluate", "edinburgh-test", *flags).out)[0]["phrase"][
        "f1"
    ] == pytest.approx(55.80, abs=0.005)


def test_an_external_oracle_helps_in_every_command(file):
    cli("convert", "sample-en", "oracle.pharaoh")
    cli("convert", "sample-en", "pairs.txt", "--format", "bars")
    oracle, small = (
        ("--external", "oracle=oracle.pharaoh"),
        ("--preset", "fast", "--features", "SRC,LEN"),
    )
    found = json.loads(
        cli(
            "plugins", "try", "oracle", "sample-en", *oracle, *small, "--aligners", "em", "--json"
        ).out
    )
    assert found["alone"]["phrase"]["f1"] == 100 and found["gain"] > 20 and found["p_value"] < 0.01
    cli("train", "sample-en", "-o", "model", *oracle, *small)
    rows = cli("align", "pairs.txt", "--model", "model", *oracle, "--jobs", 2).rows
    assert "oracle" in rows[0]["phrases"][0]["aligners"]
    cli(
        "experiment",
        "sample-en",
        "sample-en",
        "-o",
        "out",
        *oracle,
        *oracle,
        *small,
        "--aligners",
        "em,oracle",
    )
    assert "oracle,100.00" in Path("out/table2.csv").read_text()
    rows = cli("align", "pairs.txt", "--preset", "fast", *oracle).rows
    assert any("oracle" in phrase["aligners"] for phrase in rows[0]["phrases"])
    with fails("24 lines of links for 1 pairs"):
        cli("align", file("one.txt", "a ||| b"), "--model", "model", *oracle)

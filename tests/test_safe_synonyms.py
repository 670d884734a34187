"""The default synonyms file harms no query, and says what it left out."""

import json
import os
from pathlib import Path

import pytest

import aligncombo
from aligncombo.tables.features import Evidence
from aligncombo.tables.interchange import Interchange
from aligncombo.tables.trials import Trial, try_out
from conftest import cli, need
from test_consumers import java
from test_terms import linked, synonyms

pytestmark = pytest.mark.usefixtures("file")  # for its temporary working folder
SHORT_FORMS = [
    ("information technology", "IT"),
    ("odds ratio", "OR"),
    ("inch", "in"),
    ("computed axial tomography", "CAT"),
    ("magnetic resonance imaging", "MRI"),
]
SYMBOLS = [("c#", "c sharp"), (".net", "dotnet"), ('12"', "12 inch")]


def sure(pairs, kind="synonym"):
    """A table that is sure of each pair, as one from an earlier release may be."""
    rows = [
        {"source": a, "target": b, "kind": kind, "score": 0.95, "groups": 5}
        for pair in pairs
        for a, b in (pair, pair[::-1])
    ]
    Path(f"{kind}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return f"{kind}.jsonl"


def test_lucene_expands_the_terms_and_no_common_word(file, capsys):
    aligncombo.build_table(linked(SHORT_FORMS * 8)).save("terms.parquet")
    cli("convert", "terms.parquet", sure(SYMBOLS), "synonyms.txt")
    report = capsys.readouterr().err
    assert "rewrite a common word, such as 'cat' = 'computed axial tomography'" in report
    assert "cannot hold the phrase, such as '.net' = 'dotnet'" in report
    left_alone = (
        "fix it|cats or dogs|made in Spain|my cat|vitamin C|fishing net|iPhone 12|odds ratio"
    )
    queries = file("queries", f"{left_alone}|MRI".replace("|", "\n"))
    jars = [str(jar) for jar in Path("/usr/share/java").glob("lucene-core-8*.jar")]
    need(jars, "needs Debian's liblucene8-java")
    jars += map(str, Path("/usr/share/java").glob("lucene-analyzers-common-8*.jar"))
    program = Path(__file__).parent / "java/ExpandQueries.java"
    done = java("-Dstandard=true", "-cp", os.pathsep.join(jars), program, queries, "synonyms.txt")
    unchanged = [" ".join(sorted(query.split())) for query in left_alone.lower().split("|")]
    assert done.stdout.split(";")[:-1] == [*unchanged, "imaging magnetic mri resonance"]


@pytest.mark.parametrize("name", ["elasticsearch", "meilisearch", "typesense"])
def test_no_engine_gets_a_phrase_whose_symbol_it_drops(name):
    cli("convert", sure([*SYMBOLS, ("at&t", "att inc.")]), f"x.{name}.json")
    assert {entry.source for entry in aligncombo.load_table(f"x.{name}.json")} == {
        "at&t",
        "att inc.",
    }


def test_typesense_rules_have_the_tables_locale():
    cli("convert", sure([("vélo", "bicyclette")]), "x.typesense.json", "--lang", "fr")
    (rule,) = json.loads(Path("x.typesense.json").read_text("utf-8"))["items"]
    assert rule["locale"] == "fr"


def test_letters_that_fit_once_give_nothing():
    pairs = [
        ("Can I use my card on vacation in Spain?", "Can I use my card at any VISA machine?"),
        ("My investment is failing", "My transfer isnt working"),
        ("Can I send money to EUR?", "Can I send money to Europe?"),
    ]
    entries, lines = synonyms(pairs)
    assert lines == []
    assert ("eur", "europe") in entries


def test_no_opposite_fragment_or_repeat(capsys):
    wordings = [("correct", "incorrect"), ("blocked card", "unblocked card"), ("fee", "charge")]
    wordings += [("fees", "charges"), ("extra fee", "extra charge")]
    long_forms = "stone-free", "stone-free rate", "stone free rate", "stone-free rates"
    short_forms = [("sfr", own) for own in long_forms]
    short_forms += [("pe", "pulmonary embolism"), ("pe", "physical education")]
    tables = sure(wordings), sure(short_forms, "abbreviation")
    cli("convert", *tables, "synonyms.txt")
    assert Path("synonyms.txt").read_text().splitlines() == [
        "charge, fee",
        "physical education => physical education, pe",
        "pulmonary embolism => pulmonary embolism, pe",
        "sfr, stone free rate",
    ]
    assert "4  entries that are opposites, such as 'blocked card'" in capsys.readouterr().err
    cli("convert", *tables, "all.solr", "--keep", "all")
    assert "correct, incorrect" in Path("all.solr").read_text()


def test_a_defined_short_form_that_is_an_everyday_word_is_not_expanded(fast):
    texts = ["Write it in reStructuredText (reST).", "Take an electroencephalogram (EEG)."]
    assert synonyms(texts, fast)[1] == [
        "eeg, electroencephalogram",
        "restructuredtext => restructuredtext, rest",
    ]


def test_a_persons_word_overrules_safety(file):
    cli("convert", file("mine.solr", "it, information technology\n"), "synonyms.txt")
    assert Path("synonyms.txt").read_text() == "it, information technology\n"


SENTENCES = [
    "does the shop accept my card ?",
    "do you accept cheques ?",
    "how long does the delivery take ?",
    "someone wants to take my money",
    "my parcel was lost",
    "my parcel was stolen",
]


def test_trials_tell_the_way_in_which_an_exchange_holds():
    pairs = [("accept", "take"), ("lost", "stolen"), ("parcel", "package"), ("kettle", "pot")]
    accept, lost, parcel, unseen = try_out(pairs, SENTENCES, "en")
    assert min(accept.forward) > 0.5 > min(accept.backward) and "take" in accept.worst[0]
    assert max(lost.forward + lost.backward) < 0.5 < min(parcel.forward)
    assert not parcel.backward and unseen == Trial()


def test_the_score_follows_the_trials():
    facts = {"corpus": 500, "confidence": 0.9, "variety": 1, "likeness": 0.5, "trials": 4}
    facts |= {"trade": 0.8, "trades": 1, "first_senses": 1, "second_senses": 2, "examined": 1}
    for side in ("first", "second"):
        facts |= {f"{side}_stands": 0.8, f"{side}_seen": 10, f"{side}_rarity": 0.5}
    outcomes = [(0.97, 0.97), (0.97, 0.05), (0.05, 0.05)]
    entries = [
        Evidence("accept", "take", 4, facts | {"first_holds": there, "second_holds": back})
        for there, back in outcomes
    ]
    both, one, neither = Interchange("en").judge(entries)
    assert both.kind == both.turned_kind == "synonym" and neither.score < both.score
    assert (one.kind, one.turned_kind) == ("one way", "ambiguous")


def test_trials_stop_at_their_cap_and_need_a_language_that_the_judge_reads():
    pairs = [("accept", "take"), ("lost", "stolen")]
    first, second = try_out(pairs, SENTENCES, "en", most=4)
    assert first.forward and second == Trial()
    assert try_out(pairs, SENTENCES, "nl") == [Trial()] * 2

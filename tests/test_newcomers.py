"""Plugins and glossaries that join a model with no training."""

import json
import pickle
import re
from itertools import combinations
from pathlib import Path

import pytest

import aligncombo
from aligncombo.alignment.external import External
from aligncombo.evaluation.gold import gold_records
from benchmarks import newcomers as benchmark
from conftest import cli, fails, loaded

TERMS = {"pyrexia": "fever", "emesis": "being sick", "dyspnoea": "shortness of breath"}
SHEET = "".join(f"{a},{b}\n" for a, b in TERMS.items())
PAIR = (
    "She has dyspnoea, pyrexia and emesis.",
    "She has being sick, shortness of breath and fever.",
)
PLUGIN = """
from aligncombo.sdk import Aligner, Candidate, Span, hookimpl

class Codes(Aligner):
    name = "codes"

    def propose(self, pair):
        for i, a in enumerate(pair.source.words):
            for j, b in enumerate(pair.target.words):
                if (a, b) in {("ams", "schiphol"), ("lhr", "heathrow")}:
                    yield Candidate(Span(i, i + 1), Span(j, j + 1))

@hookimpl
def aligncombo_aligners():
    return [Codes]
"""
FLIGHT = "Fly via AMS or LHR today.\tFly via Heathrow or Schiphol today.\n"
RHYME = benchmark.CARELESS[0]


def texts(result):
    return {(phrase.source_text, phrase.target_text) for phrase in result.phrases}


@pytest.fixture(scope="module")
def medical():
    return aligncombo.load("fast", glossary=TERMS)


@pytest.mark.parametrize("preset", ["best", "fast"])
def test_a_domains_terms_are_found_with_no_gold(preset):
    written = benchmark.written()
    entries = benchmark.entries_of(written)
    plugin = aligncombo.load(preset, plugins=[benchmark.Lookup(entries)])
    glossary = aligncombo.load(preset, glossary=[(" ".join(a), " ".join(b)) for a, b in entries])
    assert benchmark.share_found(loaded(preset), written) < 50
    assert benchmark.share_found(plugin, written) >= 92
    assert benchmark.share_found(glossary, written) >= 97


def test_a_careless_plugin_does_no_harm_unless_the_user_insists():
    gold = gold_records("sample-en")
    doubted = aligncombo.load(plugins=[RHYME])
    trusted = aligncombo.load(plugins=[RHYME], trust={"rhyme": 1})
    alone, heard, obeyed = (
        aligncombo.evaluate(gold, pipeline).phrase.f1
        for pipeline in (loaded("best"), doubted, trusted)
    )
    assert doubted.trust["rhyme"] < 0.5
    assert heard >= alone - 1 and obeyed < heard


def test_a_pair_without_its_terms_is_aligned_as_before(medical, fast):
    gold = gold_records("sample-en")
    assert list(medical.align_all(gold)) == list(fast.align_all(gold))


@pytest.mark.parametrize(
    ("source", "target", "wanted"),
    [
        ("Fevers are rare.", "It is rare to see PYREXIA.", {("Fevers", "PYREXIA")}),
        ("Pyrexia, or fever, is rare.", "Pyrexia, or fever, is rare.", set()),
        ("He has emesis and a rash.", "He has a rash.", set()),
    ],
)
def test_entries_hold_both_ways_in_any_form_but_only_where_reworded(
    medical, source, target, wanted
):
    phrases = medical.align(source, target).phrases
    assert {(p.source_text, p.target_text) for p in phrases if "glossary" in p.aligners} == wanted


def test_the_copies_of_a_term_go_by_their_places(medical):
    result = medical.align(
        "Ann had pyrexia on Monday, and Bob had pyrexia on Friday.",
        "Bob had fever on Friday, and Ann had fever on Monday.",
    )
    assert {(2, 9), (9, 2)} <= set(result.links)


def test_a_glossary_works_on_translations():
    pipeline = aligncombo.load(lang="en,fr", glossary={"cleat": "taquet", "sheet": "écoute"})
    result = pipeline.align("Check the cleats and the sheets.", "Vérifiez écoutes et taquets.")
    assert {("cleats", "taquets"), ("sheets", "écoutes")} <= texts(result)


def test_a_saved_or_pickled_pipeline_keeps_its_glossary(medical, tmp_path):
    assert texts(medical.align(*PAIR)) == set(TERMS.items())
    medical.save(tmp_path / "m")
    for copy in (aligncombo.load(tmp_path / "m"), pickle.loads(pickle.dumps(medical))):
        assert copy.align(*PAIR) == medical.align(*PAIR) and copy.trust == medical.trust
    extended = aligncombo.load(tmp_path / "m", glossary=[("the", "of"), ("in", "a")])
    assert extended.trust["glossary"] < medical.trust["glossary"]
    assert texts(extended.align(*PAIR)) == set(TERMS.items())


def test_a_glossary_that_is_mostly_wrong_is_doubted_aloud():
    with pytest.warns(aligncombo.AligncomboWarning, match="trust is only.*--trust glossary="):
        aligncombo.load("fast", glossary=combinations("the of in a and to is was".split(), 2))


def test_an_option_brings_in_an_aligner_that_the_model_lacks(file):
    model = aligncombo.train("sample-en", ["edit"], features=["SRC", "LEN"])
    model.save("m")
    table = file("t.tsv", "ams\tschiphol\nlhr\theathrow\n")
    pipeline = aligncombo.load("m", options={"pivot.table": str(table)})
    assert texts(pipeline.align(*FLIGHT.split("\t"))) == {("AMS", "Schiphol"), ("LHR", "Heathrow")}


def test_a_newcomer_joins_a_model_that_was_trained_with_stored_links(tmp_path):
    gold = gold_records("sample-en")
    stored = External("stored", gold)
    aligncombo.train(gold, [stored], features=["SRC"]).save(tmp_path)
    pipeline = aligncombo.load(tmp_path, external={"stored": gold}, plugins=[RHYME])
    assert pipeline.trust["rhyme"] < 0.5


def test_recognition_leaves_no_term_of_the_glossary_unaligned():
    pair = "Emesis was seen in two dogs.", "Two dogs were noticed being sick."
    verdict = aligncombo.load_recognizer(glossary=TERMS).recognize(*pair).to_dict()
    assert not {"Emesis", "sick"} & set(re.findall(r"\w+", str(verdict["unaligned"])))


def test_a_plugin_that_fails_on_the_general_pairs_is_named():
    frail = benchmark.Alike("frail", lambda a, b: a[3] == b[3])
    with pytest.warns(aligncombo.AligncomboWarning, match="'frail' failed.*--trust frail=P"):
        assert aligncombo.load("fast", plugins=[frail]).trust["frail"] < 0.5


def test_trying_a_plugin_without_gold_says_what_it_changed(file):
    command = "plugins", "try", "codes", file("p.tsv", FLIGHT), "--plugin", file("c.py", PLUGIN)
    out = cli(*command, "--preset", "fast").out
    assert "+ AMS = Schiphol" in out and "- AMS = Heathrow" in out and "Trust: 0.95" in out
    ignored = json.loads(cli(*command, "--preset", "fast", "--trust", "codes=0", "--json").out)
    assert (ignored["untrained"]["proposed"], ignored["untrained"]["changed_pairs"]) == (2, 0)


@pytest.mark.parametrize("command", ["align", "table -o out.tsv", "view -o out.html"])
def test_commands_hear_a_plugin(command, file):
    flags = "--preset", "fast", "--plugin", file("c.py", PLUGIN)
    name, *output = command.split()
    out = cli(name, file("p.tsv", FLIGHT), *output, *flags).out
    if output:
        out = Path(output[1]).read_text("utf-8")
    assert ("ams\tschiphol" if name == "table" else "codes") in out


def test_a_glossary_pairs_sentences_that_share_no_other_word(file):
    old = file("a.txt", "The ward opens at nine. Dyspnoea, pyrexia, emesis. Parking is free.")
    new = file(
        "b.txt", "Shortness of breath, fever, being sick. The ward opens at nine. Parking is free."
    )
    for command in ("pair", "diff"):
        rows = cli(command, old, new, "--preset", "fast", "--glossary", file("g.csv", SHEET)).rows
        assert ([1], [0]) in [(row["source_places"], row["target_places"]) for row in rows]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--glossary empty.csv", "empty.csv"),
        ("--glossary g.csv --trust glossary=2", "from 0 to 1"),
        ("--glossary g.csv --trust glosary=1", "glosary.*glossary"),
        ("--glossary g.csv --trust 0.5", "--trust rhyme=0.8"),
        ("--trust em=0.5", "the validator weighs the model's own"),
        ("--glossary g.csv --trust glossary=1 --no-validate", "without the validator"),
    ],
)
def test_a_mistake_is_named(flags, message, file):
    file("empty.csv", "")
    file("g.csv", SHEET)
    with fails(message):
        cli("align", file("p.tsv", FLIGHT), "--preset", "fast", *flags.split())

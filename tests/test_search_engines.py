import contextlib
import io
import json
import random
import re
from pathlib import Path

import pytest

import aligncombo
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.reading import read_table
from conftest import cli, fails

pytestmark = pytest.mark.usefixtures("file")  # for its temporary working folder
TABLE = [("tv", "television"), ("television", "tv"), ("laptop", "people 's ultrabook")]


def write(name, rows):
    """Rows are a source, a target and, optionally, a score and a kind."""
    fields = "source", "target", "score", "kind"
    entries = ({"score": 0.9, "kind": "synonym"} | dict(zip(fields, r, strict=False)) for r in rows)
    Path("in.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    with contextlib.redirect_stderr(io.StringIO()) as report:
        cli("convert", "in.jsonl", f"x.{name}.json")
    return json.loads(Path(f"x.{name}.json").read_text("utf-8")), report.getvalue()


def pairs(path, name=None):
    return sorted(entry[:2] for entry in read_table(path, name))


def without_ids(rules):
    ids = [rule.pop("id") for rule in rules]
    assert len(set(ids)) == len(ids)
    assert all(re.fullmatch("[a-z0-9-]{1,64}", own) for own in ids)  # each is part of a URL
    return rules


def test_elasticsearch_gets_the_body_of_put_synonyms():
    body, _ = write("elasticsearch-api", TABLE)
    assert without_ids(body.pop("synonyms_set")) == [
        {"synonyms": "laptop => laptop, people's ultrabook"},
        {"synonyms": "television, tv"},
    ]
    assert not body


def test_meilisearch_gets_each_direction():
    body, _ = write("meilisearch", TABLE)
    assert body == {"laptop": ["people's ultrabook"], "television": ["tv"], "tv": ["television"]}


def test_typesense_gets_a_synonym_set():
    body, _ = write("typesense", TABLE)
    assert without_ids(body.pop("items")) == [
        {"root": "laptop", "synonyms": ["people's ultrabook"]},
        {"synonyms": ["television", "tv"]},
    ]
    assert not body


def test_the_name_elasticsearch_means_the_solr_file_unless_the_file_is_json():
    assert "synonyms_set" in write("elasticsearch", TABLE)[0]
    cli("convert", "in.jsonl", "out.json", "--format", "elasticsearch")
    assert Path("out.json").read_text().endswith("\ntelevision, tv\n")


@pytest.mark.parametrize("name", ENGINES)
def test_the_same_entries_are_kept_as_for_solr(name):
    rng = random.Random(0)
    words = [f"w{k}" for k in range(12)]
    sides = sorted({tuple(rng.sample(words, 2)) for _ in range(90)})
    kinds = "synonym", "spelling", "pronoun"
    write(name, [(*both, rng.uniform(0.6, 1), rng.choice(kinds)) for both in sides])
    cli("convert", "in.jsonl", "synonyms.txt")
    assert pairs(f"x.{name}.json") == pairs("synonyms.txt")
    assert 10 < len(pairs("synonyms.txt")) < len(sides) / 2


@pytest.mark.parametrize(
    ("name", "field"), [("elasticsearch-api", "synonyms_set"), ("typesense", "items")]
)
def test_an_id_depends_on_the_two_phrases_alone(name, field):
    (alone,) = write(name, [("tv", "television")])[0][field]
    assert write(name, TABLE)[0][field][1]["id"] == alone["id"]


@pytest.mark.parametrize("name", ENGINES)
def test_entries_that_are_typed_alike_are_written_once(name):
    _, report = write(name, [("it 's", "it is"), ("it's", "it is"), ("it is", "it 's")])
    assert pairs(f"x.{name}.json") == [("it is", "it's"), ("it's", "it is")]
    assert "1  entries that are typed like another" in report


@pytest.mark.parametrize("name", ENGINES)
def test_an_empty_table_is_valid_json(name):
    write(name, [("a", "b", 0.1)])
    assert pairs(Path(f"x.{name}.json").rename("out")) == []


@pytest.mark.parametrize(
    ("name", "kept"),
    [("elasticsearch-api", "wifi"), ("meilisearch", "wifi"), ("typesense", "wi fi")],
)
def test_a_pair_that_the_engine_reads_as_one_phrase_is_left_out(name, kept):
    _, report = write(name, [("wi-fi", "wifi"), ("wi-fi", "wi fi")])
    assert pairs(f"x.{name}.json") == [("wi-fi", kept)]
    assert f"1  {name} cannot hold" in report


def test_elasticsearch_gets_the_best_10000_rules():
    rows = [(f"b{k}", f"c{k}", 0.95) for k in range(10_000)]
    body, report = write("elasticsearch-api", [("x1", "z1"), ("z1", "x1"), ("x1", "y1"), *rows])
    assert len(body["synonyms_set"]) == 10_000
    assert all(rule["synonyms"].startswith("b") for rule in body["synonyms_set"])
    assert "Wrote 10,000 entries" in report
    assert "3  entries past the 10,000 rules" in report


def test_meilisearch_gets_what_it_uses():
    rows = [("car", f"w{k:02}", 0.9 + k / 1000) for k in range(53)]
    rows += [("bus", f"a b w{k:02}", 0.9 + k / 1000) for k in range(35)]
    rows += [("state-of-the-art", "modern"), ("modern", "state-of-the-art")]
    body, report = write("meilisearch", rows)
    assert body == {
        "bus": [f"a b w{k:02}" for k in range(2, 35)],
        "car": [f"w{k:02}" for k in range(3, 53)],
        "modern": ["state-of-the-art"],
    }
    assert "5  entries past the 50 synonyms" in report
    assert "1  entries from over 3 words" in report


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "body",
    [
        {"count": 2, "synonyms_set": [{"id": "1", "synonyms": "a, b"}, {"synonyms": "c => d"}]},
        {"a": ["b"], "b": ["a"], "c": ["d"]},
        {
            "items": [
                {"id": "1", "root": "", "synonyms": ["a", "b"]},
                {"id": "2", "root": "c", "synonyms": ["d"], "locale": "en"},
            ],
            "name": "products",
        },
    ],
)
def test_what_an_engine_gives_back_is_a_table(body, indent, file):
    cli("convert", file("fetched.json", json.dumps(body, indent=indent)), "out.parquet")
    assert pairs("out.parquet") == [("a", "b"), ("b", "a"), ("c", "d")]


@pytest.mark.parametrize("term", ["items", "synonyms_set", "source", "count"])
def test_any_word_can_be_the_first_term(term):
    write("meilisearch", [(term, "zzz")])
    assert pairs(Path("x.meilisearch.json").rename("out")) == [(term, "zzz")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("meilisearch", '{\n"a": ["b"],\n}', "line [23]: not valid JSON"),
        ("meilisearch", '{"a": "b"}', "expected a list of synonyms in rule 1"),
        ("meilisearch", '{"a": ["b"], "a": ["c"]}', "the key 'a' stands 2 times"),
        ("typesense", '{"items": [{"synonyms": ["a", 1]}]}', "expected text in quotes in rule 1"),
        ("typesense", "[]", "expected an object; typesense synonyms look like"),
        ("elasticsearch", '{"count": 11, "synonyms_set": [{"synonyms": "a, b"}]}', "size=11"),
    ],
)
def test_a_bad_file_is_named(name, text, message, file):
    with fails(message):
        list(read_table(file(f"x.{name}.json", text)))


@pytest.mark.parametrize("name", ENGINES)
def test_merging_into_a_file_of_our_own(name, file):
    write(name, TABLE)
    path = f"x.{name}.json"
    cli("convert", path, file("more.solr", "sofa, couch\n"), path)
    assert len(pairs(path)) == 5


def test_merging_loses_no_id(file):
    text = '{"items": [{"id": "mine", "synonyms": ["a", "b"]}]}'
    path = file("x.typesense.json", text)
    with fails("would lose its rules' own ids"):
        cli("convert", path, file("more.solr", "sofa, couch\n"), path, "--format", "solr")
    assert Path(path).read_text() == text


def test_one_table_is_saved_for_each_engine_in_turn():
    write("typesense", TABLE)
    table = aligncombo.load_table("in.jsonl")
    for name in ENGINES:
        table.save(f"y.{name}.json")
        assert len(pairs(f"y.{name}.json")) == 3

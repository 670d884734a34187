"""`pair OLD NEW`: reading documents, and finding which of their sentences go together."""

import csv
import json
import random
import textwrap
from pathlib import Path

import docx
import pytest

import aligncombo
from aligncombo.documents.comparing import Settings, compare_versions
from aligncombo.formats.documents import read_prose
from conftest import cli, fails, program

FAST = "--preset", "fast"
OLD = [
    "The café on Mill Street opened in 1994, and Dr. Amsel has run it ever since.",
    "Its kitchen bakes forty loaves every morning, and whatever is left goes to the night shelter.",
    "Parking behind the building is reserved for residents.",
    "Customers may borrow a bicycle if they leave a small deposit at the counter.",
    "The roof terrace stays closed from November until March.",
    "Dogs are welcome in the garden as long as they remain on a lead.",
]
NEW = [
    "Dogs are welcome in the garden if they stay on a lead.",
    "Dr. Amsel has run the café on Mill Street since it opened in 1994.",
    "Its kitchen bakes forty loaves every morning.",
    "Whatever is left goes to the night shelter.",
    "Customers can borrow a bike if they leave a small deposit at the counter.",
    "The roof terrace stays closed from November until March.",
    "Jazz quartets play upstairs each Friday.",
]
PLACES = [([0], [1]), ([1], [2, 3]), ([3], [4]), ([4], [5]), ([5], [0])]
STRANGER = (
    "Glaciers carve valleys over thousands of years. The ice carries boulders far from their "
    "origin. When it melts, lakes fill the hollows that are left behind."
)
FLOWING = " ".join(OLD)
SAVED = {
    "bom.txt": "\r\n".join(OLD).encode("utf-8-sig"),
    "wide.txt": FLOWING.encode("utf-16"),
    "windows.txt": FLOWING.encode("cp1252"),
    "wrapped.txt": textwrap.fill(FLOWING, 40),
    "a.md": "---\ntitle: x\n---\n"
    + textwrap.fill(FLOWING, 50).replace("bicycle", "[**bicycle**](http://x.example)"),
    "a.html": "<title>x</title><script>a = '<p>'</script><!-- x --><ul><li>"
    + "<li>".join(OLD).replace("é", "&eacute;").replace("bicycle", "<b>bi</b>cycle\n"),
    "deep.html": "<div>" * 300 + FLOWING,
}


def places(rows):
    return [(row["source_places"], row["target_places"]) for row in rows]


@pytest.fixture
def both(file):
    return file("old.txt", FLOWING), file("new.txt", " ".join(NEW))


@pytest.mark.parametrize("preset", ["fast", "best"])
def test_rewordings_splits_moves_and_strangers(preset, both):
    ((name, found),) = compare_versions(*both, Settings(preset=preset))
    assert [(list(m.source), list(m.target)) for m in found.matches] == PLACES
    assert [match.moved for match in found.matches] == [False] * 4 + [True]
    assert (name, found.removed, found.added) == ("old.txt", [2], [6])
    with pytest.warns(aligncombo.AligncomboWarning, match="no sentence has a partner"):
        assert aligncombo.pair(FLOWING, STRANGER, preset=preset) == []


@pytest.mark.parametrize("name", [*SAVED, "a.docx"])
@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_a_document_as_people_save_it(name, both, file):
    if name in SAVED:
        file(name, SAVED[name])
    else:
        document = docx.Document()
        document.add_paragraph(" ".join(OLD[:5]))
        document.add_table(1, 1).cell(0, 0).text = OLD[5]
        document.save(name)
    rows = cli("pair", name, both[1], *FAST).rows
    assert places(rows) == PLACES
    assert [row["source"] for row in rows] == OLD[:2] + OLD[3:]
    text = read_prose(name, wording_only=True).text
    for row in rows:
        assert text[slice(*row["source_chars"])].split() == row["source"].split()


def test_lines_keep_their_numbers(file):
    old, new = file("a", "\n\n".join(OLD)), file("b", "\n".join(NEW))
    rows = cli("pair", old, new, "--split", "lines", *FAST).rows
    assert places(rows) == [([2 * ours[0]], theirs) for ours, theirs in PLACES]


def test_folders(file):
    for name in ("old/sub", "new/sub"):
        Path(name).mkdir(parents=True)
    for name in ("old/sub/a.txt", "old/b.txt", "old/lonely.txt", "old/empty.txt", "old/.hidden"):
        file(name, FLOWING)
    for name in ("new/sub/a.txt", "new/b.md"):
        file(name, " ".join(NEW))
    file("new/empty.txt", "")
    found = cli("pair", "old", "new", *FAST)
    assert [row["document"] for row in found.rows] == ["b.txt"] * 5 + ["sub/a.txt"] * 5
    assert len({row["id"] for row in found.rows}) == 10
    said = " ".join(found.warnings)
    assert "lonely.txt has no partner" in said and "empty.txt has no text" in said
    assert "hidden" not in said
    file("new/lonely.txt", b"%PDF-1.7")
    with fails("lonely.txt: not a PDF.*--on-error skip"):
        cli("pair", "old", "new", *FAST)
    assert cli("pair", "old", "new", *FAST, "--on-error", "skip").rows == found.rows


def test_long_documents_with_a_block_that_moved_far():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(3000)]
    old = [rng.sample(words, 12) for _ in range(700)]
    order = [*range(680, 700), *range(10, 680), 3]
    new = [" ".join([*old[i][:9], *rng.sample(words, 2)]) for i in order]
    found = aligncombo.pair([" ".join(own) for own in old], new, preset="fast")
    wanted = {((i,), (j,)) for j, i in enumerate(order)}
    assert {(own.source_places, own.target_places) for own in found} == wanted


def test_a_document_of_repeats_pairs_with_itself():
    found = aligncombo.pair(["Yes.", "No."] * 30, ["Yes.", "No."] * 30, preset="fast")
    assert [own.target_places for own in found] == [(k,) for k in range(60)]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "xlsx", "parquet"])
def test_other_commands_read_the_output(suffix, both):
    cli("pair", *both, *FAST, "-o", f"pairs.{suffix}")
    rows = cli("align", f"pairs.{suffix}", *FAST).rows
    assert [row["source"][0] for row in rows] == ["The", "Its", "Customers", "The", "Dogs"]
    assert {row["document"] for row in rows} == {"old.txt"}


def test_a_pipe_and_python(both, fast):
    piped = program("convert", "-", "-", "--format", "csv", input=cli("pair", *both, *FAST).out)
    assert [row["target"] for row in csv.DictReader(piped.stdout.splitlines())][-1] == NEW[0]
    found = aligncombo.pair(*both, preset="fast")
    assert [own.to_dict() for own in found] == cli("pair", *both, *FAST).rows
    assert [result.id for result in fast.align_all(found)] == [own.id for own in found]
    assert ("bicycle", "bike") in {entry[:2] for entry in aligncombo.build_table(found, fast)}


def test_a_piles_groups_and_columns_reach_other_commands(file):
    titles = ["How can I learn Python quickly?", "How do I learn Python quickly?", STRANGER]
    file("q.csv", "votes,title\n" + "".join(f'{k},"{own}"\n' for k, own in enumerate(titles)))
    cli("pair", "q.csv", "--columns", "title", *FAST, "-o", "pairs.csv")
    cli("convert", "pairs.csv", "pairs.jsonl")
    (row,) = map(json.loads, Path("pairs.jsonl").read_text().splitlines())
    (found,) = aligncombo.pair(titles, preset="fast")
    assert [row[key] for key in ("source", "target", "group")] == [*titles[:2], found.group]
    assert row["target_votes"] == "1"


def test_align_names_pair_when_the_lines_do_not_match(file):
    old = file("a", "\n".join(OLD))
    (warning,) = cli("align", old, file("b", "\n".join(NEW[:6])), *FAST).warnings
    assert "aligncombo pair a b" in warning
    matching = [NEW[1], NEW[2], OLD[2], NEW[4], NEW[5], NEW[0]]
    assert not cli("align", old, file("b", "\n".join(matching)), *FAST).warnings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("old.txt missing.txt", "missing.txt: cannot be read"),
        ("old.txt .", "two folders or two documents"),
        ("old.txt cut.docx", "cut.docx: not a Word document"),
        ("old.txt long.txt", "long.txt, line 2.*limit of 100,000"),
        ("old.txt new.txt --threshold 2", "from 0 to 1"),
        ("old.txt new.txt --columns a", "no effect on two documents"),
        ("old.txt --split lines", "no effect on a pile"),
    ],
)
def test_mistakes(arguments, message, both, file):
    file("cut.docx", b"PK\x03\x04")
    file("long.txt", "Fine.\n" + "word " * 30_000)
    with fails(message):
        cli("pair", *arguments.split(), *FAST)

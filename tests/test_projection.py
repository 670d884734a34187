"""`project`, inline markup in `align`, and the formats that bring such pairs."""

import csv
import json
import random
import re
import warnings
from pathlib import Path

import pytest
from lxml import etree

import aligncombo
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.markup import find_markup
from aligncombo.projection import bio
from aligncombo.sdk import Aligner, Candidate, Span
from conftest import cli, fails, loaded

FAST = "--preset", "fast"


@pytest.fixture(scope="module")
def french():
    return loaded("best", "en,fr")


def projected(pairs, pipeline, **how):
    with warnings.catch_warnings(action="ignore", category=aligncombo.AligncomboWarning):
        return list(aligncombo.project(pairs, pipeline, **how))


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ('Press <g id="1">Start</g> now.', 'Appuyez sur <g id="1">Démarrer</g> maintenant.'),
        ("The <b>red <i>car</i></b> is new.", "La <b><i>voiture</i> rouge</b> est neuve."),
        ("Open <a href='a?b=1&amp;c'>the door</a>.", "Ouvrez <a href='a?b=1&amp;c'>la porte</a>."),
        ("Drink the **water** and the `milk`.", "Buvez l'**eau** et le `lait`."),
        ("Read [the guide](https://a.b/c_(d)).", "Lisez [le guide](https://a.b/c_(d))."),
        ('<x id="1"/>I eat.<br>You drink.', '<x id="1"/>Je mange.<br> Tu bois.'),
        ("<b>{name}</b> has %d black cats.", "<b>{name}</b> a %d chats noirs."),
        ("If a < b and c > d, <u>stop</u>.", "Si a < b et c > d, <u>arrêtez</u>."),
        ("Buy <b>salt &amp; pepper</b>.", "Achetez du <b>sel &amp; poivre</b>."),
    ],
)
def test_markup_goes_to_its_words(french, source, wanted):
    target = re.sub(r"</?\w[^<>]*>|\*\*|`|\[|\]\(\S*\)", "", wanted)
    (found,) = projected([(source, target)], french)
    assert (found.target_tagged, found.unplaced) == (wanted, [])


def test_a_tag_may_take_part_of_a_compound():
    pair = "Restart the <b>Linux</b> server.", "Starten Sie den Linux-Server neu."
    (found,) = projected([pair], None, lang="en,de")
    assert found.target_tagged == "Starten Sie den <b>Linux</b>-Server neu."


def test_what_the_target_has_is_not_doubled(french):
    pairs = [
        ("The <b>cat</b> saw a <b>dog</b>.", "Le chat a vu un <b>chien</b>."),
        ("You have %d new messages.", "Vous avez  nouveaux messages."),
        ("Hello %s, welcome.", "Bonjour %1$s, bienvenue."),
        ("Press <b>Start.", "Appuyez sur Démarrer."),
    ]
    found = projected(pairs, french)
    assert [(own.target_tagged, [u["text"] for u in own.unplaced]) for own in found] == [
        ("Le <b>chat</b> a vu un <b>chien</b>.", []),
        ("Vous avez %d nouveaux messages.", []),
        ("Bonjour %1$s, bienvenue.", ["%s"]),
        ("Appuyez sur Démarrer.", ["<b>"]),
    ]


def test_spans_for_a_paraphrase_keep_their_keys_or_are_listed():
    source, target = "She bought a big automobile in Toronto.", "She purchased a large car."
    spans = [{"start": 13, "end": 27, "label": "THING", "id": 7}, [31, 38, "CITY"]]
    row = {"source": source, "target": target, "source_spans": spans}
    with pytest.warns(aligncombo.AligncomboWarning, match="pair 1: .*`unplaced`"):
        (found,) = aligncombo.project([row], loaded("best"))
    (span,) = found.target_spans
    assert span.pop("probability") > 0.5
    assert span == {"start": 16, "end": 25, "label": "THING", "id": 7, "text": "large car"}
    assert found.unplaced == [{"start": 31, "end": 38, "label": "CITY", "text": "Toronto"}]


class Chance(Aligner):
    """Links at random, so that every order of the marks is met."""

    name = "chance"

    def propose(self, pair):
        rng = random.Random(" ".join(pair.source.words))
        for i in range(len(pair.source)):
            j = rng.randrange(len(pair.target))
            yield Candidate(Span(i, i + 1), Span(j, j + 1), rng.uniform(0.3, 1))


def _marked_up(rng, names, depth=0):
    pieces = []
    for _ in range(rng.randrange(4 if depth else 7)):
        kind = rng.random()
        if kind < 0.3 and depth < 3:
            name = next(names)
            pieces.append(f'<g id="{name}">{_marked_up(rng, names, depth + 1)}</g>')
        elif kind < 0.4:
            pieces.append(f'<x id="{next(names)}"/>')
        else:
            pieces.append(rng.choice("cat Dog e-mail l'eau &amp; , . 12 猫が 😀 so\xadft".split()))
        pieces.append(rng.choice(["", " ", " ", " ", "  "]))
    return "".join(pieces)


def test_any_links_leave_the_text_whole_and_the_tags_nested():
    def parents(text):
        root = etree.fromstring(f"<r>{text}</r>")
        return {
            e.get("id"): [a.get("id") for a in e.iterancestors("g")] for e in root.iter("g", "x")
        }

    rng = random.Random(0)
    ours, theirs = (f"s{k}" for k in range(10**6)), (f"t{k}" for k in range(10**6))
    pairs = [(_marked_up(rng, ours), _marked_up(rng, theirs)) for _ in range(300)]
    pairs = [(a, b if k % 2 else re.sub("<.*?>", "", b)) for k, (a, b) in enumerate(pairs)]
    pipeline, placed_in_all = aligncombo.load(aligners=[Chance], validate=False), 0
    for (source, target), found in zip(pairs, projected(pairs, pipeline), strict=True):
        before, after = parents(source), parents(found.target_tagged)
        placed = [name for name in after if name in before]
        unplaced = [re.search('"(.*?)"', own["label"])[1] for own in found.unplaced]
        assert sorted(placed + unplaced) == sorted(before)
        for name in placed:
            assert [a for a in after[name] if a in before] == [
                a for a in before[name] if a in after
            ]
        root = etree.fromstring(f"<r>{found.target_tagged}</r>")
        for element in root.iter("g", "x"):
            element.tag = "ours" if element.get("id") in before else element.tag
        etree.strip_tags(root, "ours")
        assert etree.tostring(root, method="c14n") == etree.tostring(
            etree.fromstring(f"<r>{target}</r>"), method="c14n"
        )
        placed_in_all += len(placed)
    assert placed_in_all > 200


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a<b and c>d",
        "List<String> and <your name>",
        "2*3*4 and 5 * 6 * 7, *.txt or *.*",
        "snake_case_name and a[i](x) [sic]",
        "50% done, 20%sure, 100%% and https://a.b/_c_/%20d",
        'the set {1, 2} or {"a": 1}',
    ],
)
def test_ordinary_text_is_no_markup(text):
    assert find_markup(text) == []


def test_align_sees_through_markup(french):
    source = 'Press <g id="1">Start</g> or **Stop**, {0}'
    target = 'Appuyez sur <g id="1">Démarrer</g> ou **Arrêter**, {0}'
    found = french.align(source, target)
    assert (
        found.links
        == french.align("Press Start or Stop, {0}", re.sub(r"<.*?>|\*", "", target)).links
    )
    assert [source[a:b] for a, b in found.source_offsets] == [
        "Press",
        "Start",
        "or",
        "Stop",
        ",",
        "{0}",
    ]
    assert ("Start", "Démarrer") in {(found.source[i], found.target[j]) for i, j in found.links}


def test_align_shows_the_words_without_their_tags(file):
    path = file("in", "A <span class=red>red</span> **car**.\tA red car.")
    assert "\nA red car.\nA red car.\n" in cli("align", path, "--format", "text", *FAST).out


def test_a_changed_tag_is_still_an_edit(fast):
    assert fast.align("Go <a href='/a'>home</a>", "Go <a href='/b'>home</a>", edits=True).edits


@pytest.mark.parametrize("tags", ["B-X I-X O B-Y B-Y", "B-X E-X O S-Y S-Y", "B-X L-X O U-Y U-Y"])
def test_a_scheme_of_tags_comes_back_as_it_was(tags):
    spans = bio.spans_of(tags.split())
    assert spans == [((0, 2), "X"), ((3, 4), "Y"), ((4, 5), "Y")]
    assert bio.tags_of(spans, 5, tags.split()) == tags.split()


CONLL = """-DOCSTART- -X- O O

Anna NNP B-NP B-PER
visited VBD B-VP O
the DT B-NP O
United NNP I-NP I-LOC
States NNP I-NP I-LOC
. . O O

# SYM O O
Hello UH O O
"""


def test_conll_beside_its_translations(file):
    inputs = file("a.conll", CONLL), file("b.txt", "Anna a visité les États-Unis.\n# Bonjour\n\n")
    cli("project", *inputs, "--lang", "en,fr", "-o", "out.conll")
    assert Path("out.conll").read_text("utf-8").split("\n\n") == [
        "Anna\tB-PER\na\tO\nvisité\tO\nles\tO\nÉtats-Unis\tB-LOC\n.\tO",
        "#\tO\nBonjour\tO",
        "",
    ]
    with fails("a.conll, line 10: this is sentence 2, and b.txt has no more"):
        cli("project", "a.conll", file("b.txt", "Anna\n"), *FAST)
    with fails("a CoNLL file holds no pairs"):
        cli("project", "a.conll")


def test_a_sheet_keeps_its_columns(file):
    rows = "ref,source,target,source_tags\n007,Anna lives here,Here lives Anna,B-PER O O\n"
    cli("project", file("in.csv", rows), "-o", "out.csv", "--lang", "en", *FAST)
    (row,) = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert (row["ref"], row["target_tags"], row["unplaced"]) == ("007", "O O B-PER", "[]")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"source_tags": ["O"]}, "1 tags for 2 tokens"),
        ({"source_tags": [0, 1]}, "must be names"),
        ({"source_tags": ["PER", "O"]}, "'PER' is no BIO tag"),
        ({"source_spans": [{"start": 2, "end": 99}]}, "does not fit the source"),
        ({"source_spans": [{"from": 0}]}, "is no span"),
        ({"source": "<b>" * 301}, "301 tags, past the limit"),
        ({"target": "a " * 2001}, "limit of 2,000"),
    ],
)
def test_a_bad_row_is_named_or_skipped(file, keys, message):
    rows = {"source": "Anna left", "target": "Anna went"} | keys, {"source": "*a*", "target": "a"}
    path = file("in.jsonl", "\n".join(map(json.dumps, rows)))
    with fails(f"in.jsonl, line 1: .*{message}"):
        cli("project", path, "--lang", "en", *FAST)
    found = cli("project", path, "--lang", "en", "--on-error", "skip", *FAST)
    assert [row.get("target_tagged") for row in found.rows] == [None, "*a*"]


def test_rows_with_nothing_to_carry_get_a_warning(fast):
    with pytest.warns(aligncombo.AligncomboWarning, match="no row has anything to carry"):
        list(aligncombo.project([{"source": "a", "target": "a", "ner_tags": ["B-X"]}], fast))


TMX = """
<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="en-US"/><body>
<tu tuid="a"><tuv xml:lang="fr-FR"><seg>Sel &amp; poivre</seg></tuv>
  <tuv xml:lang="en-US"><note>no</note><seg>Salt &amp; pepper</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>Alone</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>A <bpt i="1">&lt;b&gt;</bpt>red<ept i="1">&lt;/b&gt;</ept> car</seg></tuv>
  <tuv xml:lang="fr-FR"><seg>Une voiture rouge</seg></tuv>{}</tu>
</body></tmx>"""  # noqa: E501


def read(path, **how):
    return [(r.id, r.source, r.target, r.languages) for r in read_records([path], Reading(**how))]


def test_tmx(file):
    found = cli("project", file("a.tmx", TMX.format("").encode("utf-16")))
    assert found.warnings == ["a.tmx, line 6: units with no translation are left out (1 in all)"]
    assert [(row["id"], row["target_tagged"]) for row in found.rows] == [
        ("a", "Sel & poivre"),
        ("2", 'Une voiture <bpt i="1">&lt;b&gt;</bpt>rouge<ept i="1">&lt;/b&gt;</ept>'),
    ]
    path = file("b.tmx", TMX.format('<tuv xml:lang="de"><seg>Ein rotes Auto</seg></tuv>'))
    with fails("line 7: .*en-us, fr-fr, de; choose two"):
        read(path)
    with pytest.warns(aligncombo.AligncomboWarning, match="2 in all"):
        assert read(path, columns="de,fr") == [
            ("1", "Ein rotes Auto", "Une voiture rouge", "de,fr")
        ]
    with fails("c.tmx, line 4: broken XML"):
        read(file("c.tmx", TMX.replace("&amp;", "&")))


def test_xliff(file):
    old = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
    <file source-language="en" target-language="de-DE"><body><group>
    <trans-unit id="a"><source>Go <g id="1">on</g><x id="2"/></source><target>Los &amp; weiter</target>
      <alt-trans><source>no</source><target>nein</target></alt-trans></trans-unit>
    <trans-unit id="b"><source>A. B.</source>
      <seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>
      <target><mrk mtype="seg" mid="2">D.</mrk> <mrk mtype="seg" mid="1">C.</mrk></target>
    </trans-unit></group></body></file></xliff>"""  # noqa: E501
    assert read(file("a.xlf", old)) == [
        ("a", 'Go <g id="1">on</g><x id="2"/>', "Los &amp; weiter", "en,de"),
        ("b:1", "A.", "C.", "en,de"),
        ("b:2", "B.", "D.", "en,de"),
    ]
    new = """<?xml version="1.0"?><xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"
    trgLang="fr"><file id="f"><unit id="u"><segment><source><pc id="1">Yes</pc></source>
    <target>Oui</target></segment></unit></file></xliff>"""
    assert read(file("b.xlf", new)) == [("u", '<pc id="1">Yes</pc>', "Oui", "en,fr")]

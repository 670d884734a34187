"""A table learns a domain's own terms from the corpus, with no list to go by."""

import itertools
import random
from pathlib import Path

import pytest

import aligncombo
from conftest import alone, cli, texts

UNIVERSITY = "Московском государственном университете"
FILLERS = (
    "amber basket candle donkey engine forest garden hammer island jacket kettle ladder".split()
)


def linked(rows):
    """Each phrase pair between two shared words of its own, as tuples with links."""
    neighbours = itertools.cycle(
        random.Random(0).sample([*itertools.permutations(FILLERS, 2)], 131)
    )
    for k, (first, second) in enumerate(rows):
        (left, right), a, b = next(neighbours), first.split(), second.split()
        inner = zip(range(len(a)), range(len(b)), strict=True) if len(a) == len(b) else None
        inner = inner or itertools.product(range(len(a)), range(len(b)))
        links = [(0, 0), (1, 1), *((i + 2, j + 2) for i, j in inner), (len(a) + 2, len(b) + 2)]
        yield [f"n{k}", left, *a, right], [f"n{k}", left, *b, right], links


def synonyms(pairs, *model, **how):
    table = aligncombo.build_table(pairs, *model, **how)
    table.save("synonyms.txt")
    return {entry[:2]: entry for entry in table}, Path("synonyms.txt").read_text().splitlines()


@pytest.mark.parametrize(
    ("lang", "source", "target", "found"),
    [
        ("en", "a usb cable", "a universal serial bus cable", ("usb", "universal serial bus")),
        ("en", "shirt blk xl", "black shirt xl", ("blk", "black")),
        ("en", "ask professor Lee", "ask prof Lee", ("professor", "prof")),
        ("en", "27 in monitor", "monitor 27 inch", ("in", "inch")),
        ("en", "27in monitor", "monitor 27-inch", ("27in", "27-inch")),
        ("en", "hi-res audio", "high resolution audio", ("hi-res", "high resolution")),
        ("en", "the US left", "the United States left", ("US", "United States")),
        ("en", "take an electrocardiogram (ECG)", "take an ECG", ("electrocardiogram", "ECG")),
        ("fr", "le TGV part", "le train à grande vitesse part", ("TGV", "train à grande vitesse")),
        ("de", "ein Lkw kam", "ein Lastkraftwagen kam", ("Lkw", "Lastkraftwagen")),
        ("ru", "он в МГУ", f"он в {UNIVERSITY}", ("МГУ", UNIVERSITY)),
        ("en", "they told us", "they told the unhappy staff", ()),
        ("en", "a back pack", "a backpack", ()),
        ("en", "he works", "he worked", ()),
    ],
)
def test_abbreviations_are_proposed(lang, source, target, found):
    assert texts(alone("abbreviation", lang).align(source, target)) == ({found} if found else set())


def test_abbreviations_reach_the_default_file_from_titles(file):
    titles = [
        ("acme 27in monitor blk", "acme black monitor 27 inch"),
        ("zeta blk kettle 2l", "kettle by zeta , black , 2l"),
        ("orbit 32in tv kx-200", "orbit tv 32 inch kx200"),
        ("lyra 14in laptop sleeve", "lyra sleeve for laptop 14 inch"),
        ("pax 10 in frying pan", "pax frying pan 10 inch"),
        ("nova ssd 500gb", "500gb nova solid state drive"),
        ("vela ssd 1tb internal", "vela internal solid state drive 1tb"),
    ]
    entries, lines = synonyms(titles, "fast")
    assert {"black, blk", "inch => inch, in", "solid state drive, ssd"} <= set(lines)
    assert entries["blk", "black"].kind == "abbreviation"
    assert entries["kx-200", "kx200"].kind == "model number" and "kx" not in "".join(lines)
    kept = aligncombo.build_table(titles, "fast").filter(keep="spelling")
    assert [entry.source for entry in kept] == ["kx-200", "kx200"]


def test_a_pair_that_shares_only_a_part_gives_what_is_sure(file):
    pair = "which usb plug fits", "universal serial bus adapters sold in shops near you this week"
    assert aligncombo.load("fast").align(*pair).score < 0.3
    assert ("usb", "universal serial bus") in synonyms([pair], "fast")[0]
    assert not list(aligncombo.build_table([pair], "fast", min_pair_score=0.3))


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_enough_evidence_outweighs_the_silence_of_lists(lang, file):
    exchanged = [("flangewort", "zimmerplate")] * 6
    # These two are exchanged as often, but stay as they are far more often.
    siblings = [("quorblex", "dravmoney")] * 6 + [(w, w) for w in ("quorblex", "dravmoney")] * 60
    rows = linked([*exchanged, *siblings, ("tolvering", "maskerade")])
    entries, lines = synonyms(rows, lang=lang)
    assert lines == ["flangewort, zimmerplate"]
    facts = entries["quorblex", "dravmoney"].evidence
    assert (facts["exchanged"], facts["first_stays"], facts["first_seen"]) == (6, 60, 66)


def test_a_fragment_grows_to_its_term(file):
    others = [("credit", "credit"), ("bank", "bank")] * 20
    entries, lines = synonyms(linked([("credit card", "bank card")] * 6 + others))
    assert entries["credit", "bank"].kind == "fragment"
    assert entries["credit card", "bank card"].groups == 6
    assert entries["credit card", "bank card"].score > 0.5 > entries["credit", "bank"].score
    assert "bank, credit" not in lines


def test_opposites_stay_out_and_a_class_goes_one_way(file):
    rows = [("increase", "decrease"), ("thunderstorm", "storm"), ("left", "right")] * 5
    entries, lines = synonyms(linked(rows))
    assert lines == ["storm => storm, thunderstorm"]
    assert entries["increase", "decrease"].kind == "opposite"
    assert entries["thunderstorm", "storm"].kind == "broader"


def test_capitals_are_read_as_the_text_uses_them(file):
    german = [
        ("Er kauft ein neues Auto", "Er kauft ein neues Fahrzeug", [(k, k) for k in range(5)])
    ]
    assert synonyms(german, lang="de")[0]["auto", "fahrzeug"].kind != "name"
    english = [("so the US left", "so the Americans left", [(k, k) for k in range(4)])]
    assert synonyms(english)[0]["us", "americans"].kind != "pronoun"


def test_words_alone_rank_as_people_do(data, file):
    """The likeness was fitted on these pairs, so this only shows that `convert` keeps its order."""
    from scipy.stats import spearmanr

    rows = (data / "similarity/multi-simlex.en.tsv").read_text().splitlines()[1:300]
    rated = {(a, b): float(rating) for a, b, rating in (row.split("\t") for row in rows)}
    name = file("t.tsv", "source\ttarget\n" + "".join(f"{a}\t{b}\n" for a, b in rated))
    cli("convert", name, "t.parquet", "--keep", "all", "--min-score", 0)
    scores = {entry[:2]: entry.score for entry in aligncombo.load_table("t.parquet")}
    assert spearmanr([scores[key] for key in rated], list(rated.values()))[0] > 0.7

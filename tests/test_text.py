"""Text as people write it: passages, invisible characters, French inversion, signs in terms."""

import random
import re

import pytest

import aligncombo
from aligncombo.core.records import Spaced, fingerprint
from aligncombo.language.annotator import Annotator
from aligncombo.language.languages import language
from aligncombo.language.tokens import tokenize
from conftest import cli, fails, loaded, texts

PRESETS = ("best", "fast", "paper")
TEMPLATES = {
    "en": ("Worker {} bought a big house in town {} .", "bought", "purchased"),
    "fr": ("Le client {} a acheté une grande maison dans la ville {} .", "acheté", "acquis"),
}
INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff\u200e\u200f\u202a\u202c\u2066\u2069\ufe0f"


def tokens(text, lang="en"):
    return " ".join(tokenize(text, language(lang)).tokens)


def passage_links(preset, lang, source_order, target_order, end="."):
    """The links found, and those between the same places of sentences with the same number."""
    template, old, new = TEMPLATES[lang]
    template = template.replace(".", end)
    source, target = (
        " ".join(template.format(k + 1, k % 7 + 1) for k in order)
        for order in (source_order, target_order)
    )
    size = len(template.split())
    expected = {
        (size * i + place, size * target_order.index(k) + place)
        for i, k in enumerate(source_order)
        if k in target_order
        for place in range(size)
    }
    result = loaded(preset, lang).align(source, target.replace(old, new))
    assert texts(result) == {(old, new)}
    return set(result.links), expected


@pytest.mark.parametrize(("preset", "lang"), [("best", "fr"), ("fast", "en"), ("paper", "en")])
def test_a_repetitive_passage_links_sentence_by_sentence(preset, lang):
    every = list(range(12))
    lacking, moved = every[:5] + every[6:], every[:2] + every[3:9] + [2] + every[9:]
    for orders in ((every, every), (every, lacking), (lacking, every), (every, moved)):
        found, expected = passage_links(preset, lang, *orders)
        assert found == expected


@pytest.mark.parametrize(("count", "end"), [(200, "."), (20, ";"), (20, "")])
def test_passages_at_the_limit_and_without_full_stops(count, end):
    every = list(range(count))
    found, expected = passage_links("best", "en", every, every[:9] + every[10:], end)
    assert found == expected


def test_copies_of_one_sentence_keep_their_order():
    result = loaded("best").align("The cat sat on the mat. " * 9, "The cat rested on the mat. " * 9)
    assert result.links == [(k, k) for k in range(63)]


def test_a_sentence_that_was_split_in_a_passage_keeps_both_halves(fast):
    lines = [f"Worker {k} bought a big house in town {k + 20}." for k in range(8)]
    source = " ".join([*lines[:4], "Prices rose and the mayor resigned.", *lines[4:]])
    result = fast.align(source, source.replace(" and the", ". The"))
    assert {result.source[i] for i, _ in result.links} >= {"Prices", "rose", "mayor", "resigned"}


def test_a_passage_does_not_move_its_neighbours_results(fast):
    plain = "She gave up.", "She quit."
    passage = "We bought a big house. " * 8, "We purchased a big house. " * 8
    first, middle, last = fast.align_all([plain, passage, plain])
    assert first.phrases == last.phrases == fast.align(*plain).phrases
    assert [p.source_chars for p in middle.phrases] == [(3 + 23 * k, 9 + 23 * k) for k in range(8)]


def littered(text, seed=0):
    rng = random.Random(seed)
    return "".join(rng.choice(INVISIBLE) * (rng.random() < 0.3) + char for char in text)


def cleaned(text):
    return re.sub(f"[{INVISIBLE}]", "", text)


@pytest.mark.parametrize("preset", PRESETS)
def test_invisible_characters_change_no_link(preset):
    pair = "The committee didn't buy Mr. Lee's car.", "The panel did not purchase Mr. Lee's auto."
    clean = loaded(preset).align(*pair)
    for seed in range(5):
        source, target = (littered(text, seed) for text in pair)
        found = loaded(preset).align(source, target)
        assert (found.source, found.links, found.score) == (clean.source, clean.links, clean.score)
        assert {(cleaned(a), cleaned(b)) for a, b in texts(found)} == texts(clean)
        assert all(source[slice(*p.source_chars)] == p.source_text for p in found.phrases)
        assert fingerprint(source, target) == fingerprint(*pair)


@pytest.mark.parametrize(
    "arguments",
    [["recognize"], ["recognize", "--method", "init+wn+dep"], ["rank"], ["stats"]],
    ids=" ".join,
)
def test_invisible_characters_change_no_command(arguments, file):
    pair = "The committee rejected the big plan.", "The committee turned down the large plan."
    clean = cli(*arguments, file("a.tsv", "\t".join(pair))).out
    found = cli(*arguments, file("a.tsv", "\t".join(map(littered, pair)))).out
    assert clean and cleaned(found) == clean


def test_invisible_characters_change_no_paraphrase():
    paraphraser, text = aligncombo.load_paraphraser(), "We found an easy route to the big house."
    assert paraphraser.paraphrase(littered(text)) == paraphraser.paraphrase(text) != []


def test_given_tokens_keep_their_place_and_are_tagged_as_if_clean():
    given = ["\ufeffThe", "Com\xadmit\xadtee", "met", "\u200b"]
    found, clean = Annotator("en", ["lemmas"]).sentences([given, ["The", "Committee", *given[2:]]])
    assert found.tokens == tuple(given) and found.words == ("the", "committee", "met", "\u200b")
    assert (found.tags, found.lemmas) == (clean.tags, clean.lemmas)


@pytest.mark.parametrize(
    "word",
    [
        "👨\u200d👩\u200d👧",
        "🏳\ufe0f\u200d🌈",
        "👩🏽\u200d💻",
        "❤\ufe0f",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "1\ufe0f\u20e3",
        "می\u200cخواهم",
        "क्\u200dष",
    ],
)
def test_emoji_and_scripts_keep_the_characters_that_they_need(word):
    assert tokens(f"a {word} b") == f"a {word} b"


def test_a_zero_width_space_still_parts_thai_words():
    assert tokens("ไป\u200bมา") == "ไป มา"


@pytest.mark.parametrize(
    "parted",
    "achètes - tu|A -t- il|donne - le - moi|qu’ est - ce|va - t' en|allons - y|prend - on|"
    "puis - je|sous-entend - elle|VOULEZ - VOUS|rendez-vous|peut-être|celui-ci|lui-même|add-on|"
    "cessez-le-feu|chez-moi|Aix-en-Provence|garde-à-vous".split("|"),
)
def test_french_verbs_part_from_their_pronouns(parted):
    typed = parted.replace(" ", "")
    assert tokens(typed, "fr") == parted
    assert tokenize(Spaced(typed), language("fr")).tokens == (typed,)


@pytest.mark.parametrize("preset", PRESETS)
def test_an_inverted_verb_and_its_pronoun_are_both_linked(preset):
    pair = "Où achètes-tu ton pain ?", "Où est-ce que tu achètes ton pain ?"
    result = loaded(preset, "fr").align(*pair)
    linked = {(result.source[i], result.target[j]) for i, j in result.links}
    assert {("achètes", "achètes"), ("tu", "tu")} <= linked


@pytest.mark.parametrize(
    ("rule", "sentence", "expected"),
    [
        ("dit => déclare", "Oui, dit-il.", []),
        ("dit-il => déclare-t-il", "Oui, dit-il.", ["Oui, déclare-t-il."]),
        ("dit - il => déclare -t- il", "Oui, dit-il.", ["Oui, déclare-t-il."]),
        ("partir => aller", "Où puis-je partir ?", ["Où puis-je aller ?"]),
        ("vite => rapidement", "Donne-le vite.", ["Donne-le rapidement."]),
        ("vrai => exact", "Est-ce vrai ?", ["Est-ce exact ?"]),
    ],
)
def test_french_generation_keeps_a_verb_and_its_pronouns_right(rule, sentence, expected, file):
    paraphraser = aligncombo.load_paraphraser("fr", table=file("synonyms.txt", rule + "\n"))
    assert [p.text for p in paraphraser.paraphrase(sentence)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++, C#, F# or .NET.", "C++ , C# , F# or .NET ."),
        ("an A+ in C/C++ (C++11)", "an A+ in C / C++ ( C++11 )"),
        ("ASP.NET, Node.js and C++'s", "ASP.NET , Node.js and C++ 's"),
        ("1+1 a+b #1 x+=2 a+(b) item#", "1 + 1 a + b # 1 x + = 2 a + ( b ) item #"),
        ("It fell.Net income rose", "It fell . Net income rose"),
    ],
)
def test_signs_stay_in_terms_only(text, expected):
    assert tokens(text) == expected


def test_a_table_has_whole_and_clean_terms(file):
    rows = "She writes C++ at work.\tShe writes cpp at work.\n"
    rows += "We bou\xadght a house.\tWe pur\u200bchased a house.\n"
    cli("table", file("a.tsv", rows), "--keep", "all", "-o", "table.parquet")
    table = aligncombo.load_table("table.parquet")
    assert [entry.target for entry in table.lookup("cpp")] == ["c++"]
    assert [entry.target for entry in table.lookup("bought")] == ["purchased"]


@pytest.mark.parametrize(
    ("bad", "cause"), [("a \ud800", "surrogate U.D800"), (["\udc80"], "surrogate"), (None, "None")]
)
def test_what_is_no_text_is_refused_or_skipped(bad, cause, fast):
    recognizer = aligncombo.load_recognizer(method="base1")
    paraphraser = aligncombo.load_paraphraser()
    for call in (
        lambda: fast.align("a", bad),
        lambda: fast.adapt([(bad, "a")]),
        lambda: recognizer.recognize(bad, "a"),
        lambda: recognizer.evaluate([(bad, "a", 1)]),
        lambda: paraphraser.paraphrase(bad),
        lambda: paraphraser.rank("a", [bad]),
        lambda: paraphraser.rank(bad, ["a"]),
        lambda: aligncombo.train([(bad, "a", [(0, 0)])], model="fast"),
        lambda: aligncombo.train_recognizer([(bad, "a", 1)]),
    ):
        with fails(cause):
            call()
    with pytest.warns(aligncombo.AligncomboWarning, match="skipped"):
        results = fast.align_all([(bad, "a"), ("a", "a")], on_error="skip")
        assert [result.links for result in results] == [[], [(0, 0)]]
        (found,) = paraphraser.paraphrase_all([bad], on_error="skip")
        assert found.paraphrases == []


def test_none_is_no_list_of_pairs(fast):
    with fails("expected a list of pairs, found None"):
        list(fast.align_all(None))

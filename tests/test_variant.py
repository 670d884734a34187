import pytest

from conftest import alone, fails, texts


@pytest.mark.parametrize(
    ("lang", "source", "target", "phrase"),
    [
        (
            "en",
            "We need a new policy.",
            "We need a new economic policy.",
            ("new policy", "new economic policy"),
        ),
        (
            "en",
            "It has economic effects.",
            "It has economic and social effects.",
            ("economic effects", "economic and social effects"),
        ),
        (
            "en",
            "They cut the oil price.",
            "They cut the price of oil.",
            ("oil price", "price of oil"),
        ),
        (
            "en",
            "They want to destroy the bridge.",
            "They want the destruction of the bridge.",
            ("destroy the bridge", "destruction of the bridge"),
        ),
        ("en", "The sofa was here.", "Here we saw a couch.", ("sofa", "couch")),
        (
            "fr",
            "Voici une crise économique.",
            "Voici une crise politique et économique.",
            ("crise économique", "crise politique et économique"),
        ),
        (
            "fr",
            "C'est une énorme maison.",
            "C'est une maison énorme.",
            ("énorme maison", "maison énorme"),
        ),
        (
            "fr",
            "Il aime la politique régionale.",
            "Il aime la politique de la région.",
            ("politique régionale", "politique de la région"),
        ),
        ("fr", "La voiture est là.", "Il voit une automobile.", ("voiture", "automobile")),
    ],
)
def test_each_kind_of_variation_from_either_side(lang, source, target, phrase):
    assert phrase in texts(alone("variant", lang).align(source, target))
    assert phrase[::-1] in texts(alone("variant", lang).align(target, source))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("They cut the oil price.", "They cut the price of bread."),
        ("I read a book.", "I reserve a room."),
    ],
)
def test_what_no_rule_covers_is_left(source, target):
    assert not alone("variant").align(source, target).phrases


def test_a_users_rule_must_be_found_from_both_sentences(file):
    pair = "They sell red cars.", "They sell cars in red."
    rule = 'colour: adj:1 NOUN:2 {} NOUN:2 "in" ADJ|NOUN:1\n'
    both = alone("variant", rules=file("both.txt", rule.format("<->"))).align(*pair)
    assert (texts(both), both.links) == ({("red cars", "cars in red")}, [(2, 4), (3, 2)])
    assert not alone("variant", rules=file("one.txt", rule.format("->"))).align(*pair).phrases


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("a: NOUN:1 NOUN:1", "two patterns"),
        ("a: NN:1 <-> NOUN:1", "'NN' is not one of the tags"),
        ("a: NOUN:1 <-> NOUN:2", "same numbered words"),
        ("a: NOUN:1 ADJ* <-> NOUN:1", r"'ADJ\*' is not a tag"),
        ("a: NOUN:1 ADJ{3,1} <-> NOUN:1", "check its counts"),
    ],
)
def test_a_bad_rule_is_named(rule, cause, file):
    with fails(f"rules.txt, line 2: .*{cause}.*a rule looks like"):
        alone("variant", rules=file("rules.txt", f"# mine\n{rule}\n"))

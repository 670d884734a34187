"""The shipped terms of trades, and how a table weighs them against the user's own text."""

import random
import re
from pathlib import Path

import pytest

import aligncombo
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.trades import Trades, trades
from aligncombo.meaning.terms import stands_for
from aligncombo.tables.listing import Listing
from aligncombo.tables.usage import usage_facts
from test_terms import linked, synonyms

SMALL = """# banking
= fee, charge
= atm, cash machine
= buy, purchase
! deposit, withdrawal
# phones
= charge, top-up, refill
= battery, cell
> phone: smartphone
"""


@pytest.mark.parametrize("path", sorted((DATA / "terms").iterdir()), ids=lambda path: path.name)
def test_each_line_of_the_lists_is_well_formed(path):
    lines = filter(None, path.read_text("utf-8").splitlines())
    term = r"[^\s,A-Z](?:[^,A-Z]*[^\s,A-Z])?"
    form = re.compile(rf"# .+|[=!] {term}(?:, {term})+|> {term}: {term}(?:, {term})*")
    assert [line for line in lines if not form.fullmatch(line)] == []


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ("which cash machines work", "which atms work", [("cash machines", "atms")]),
        ("i bought it", "i purchased it", [("bought", "purchased")]),
        ("a top up", "a refill", [("top up", "refill")]),
        ("the fees", "the charge", []),
        ("a fee or a charge", "a charge", []),
        ("a deposit", "a withdrawal", []),
    ],
)
def test_synonyms_are_exchanged_in_one_form(first, second, found):
    a, b = first.split(), second.split()
    spans = Trades(SMALL, "en").exchanges(a, b)
    assert [(" ".join(a[slice(*s)]), " ".join(b[slice(*t)])) for s, t in spans] == found


def test_a_trade_counts_as_far_as_the_text_fits_it():
    money = "my overdraft fee|an atm kept my debit card|a standing order|my bank statement"
    cars = "new brake pads|the gearbox leaks|my windscreen wipers|a flat tyre and the bonnet"
    at_bank, at_garage = (Listing(map(str.split, t.split("|")), "en") for t in (money, cars))
    assert at_garage("bonnet", "hood")["trade"] > 0.5 > at_bank("bonnet", "hood")["trade"]
    assert at_bank("credit card", "debit card")["trade_rivals"] > 0


def test_a_language_with_no_lists_has_no_terms():
    assert not list(trades("nl").exchanges(["fee"], ["charge"]))
    assert not any(Listing([["fee"]], "nl")("charge", "fee").values())


def test_listed_terms_are_found_where_the_aligner_leaves_them_apart(file):
    queries = [
        "the atm kept my debit card",
        "my debit card was kept by the cash machine",
        "where is the nearest atm for my debit card",
        "which cash machine is nearest for my debit card",
        "is there a fee for an atm withdrawal",
        "is there a fee for an atm deposit",
    ]
    assert synonyms(queries, "fast")[1] == ["atm, cash machine"]


def test_given_links_are_counted_as_they_are(file):
    rows = [(["a", "fee", "now"], ["a", "charge", "today"], [(0, 0), (2, 2)])]
    assert [entry.source for entry in aligncombo.build_table(rows)] == ["now", "today"]


def test_a_word_with_a_second_sense_has_places_that_its_partner_lacks():
    costs = [f"is there a {word} for {what}" for word in ("fee", "charge") for what in "xyz"]
    batteries = ["i cannot charge my phone", "please charge the battery", "charge it overnight"]
    facts, unseen = usage_facts([("charge", "fee"), ("fee", "toll")], costs + batteries)
    assert (facts["first_matched"], facts["second_matched"]) == pytest.approx((0.5, 1))
    assert (facts["first_neighbours"], facts["second_neighbours"]) == (0.5, 1)
    assert unseen == {}


def test_the_judge_of_terms_ranks_words_as_people_do(data):
    """Multi-SimLex taught it nothing."""
    from scipy.stats import spearmanr

    rows = (data / "similarity/multi-simlex.en.tsv").read_text().splitlines()[1:]
    a, b, ratings = zip(
        *(row.split("\t") for row in random.Random(0).sample(rows, 200)), strict=True
    )
    assert spearmanr(stands_for([*zip(a, b, strict=True)]), [*map(float, ratings)])[0] > 0.55


def test_pieces_of_sentences_stay_out_and_do_not_hide_their_terms(file):
    rows = [("close my account", "terminate my account"), ("buy", "purchase")] * 6
    entries, lines = synonyms(linked(rows))
    assert ("close my account", "terminate my account") in entries
    assert "buy, purchase" in lines and "my" not in Path("synonyms.txt").read_text()

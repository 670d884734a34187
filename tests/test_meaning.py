"""The judge of meaning: what it settles exactly, what its network reads, and who asks it."""

from functools import cache

import numpy as np
import pytest

import aligncombo
from aligncombo.meaning.judge import Judge
from aligncombo.report.lines import show_verdict
from benchmarks.meaning import minimal_pairs

aligner, recognizer = cache(aligncombo.load), cache(aligncombo.load_recognizer)


def edits(pair, lang="en", preset="best"):
    return aligner(preset, lang).align(*pair.split(" // "), edits=True).edits


def changed(*arguments):
    return {edit.kind for edit in edits(*arguments) if edit.same_meaning < 0.5}


@pytest.mark.parametrize(
    ("lang", "pair", "change"),
    [
        ("en", "Take 10mg // Take 10g", "number"),
        ("fr", "le solde est de -450 euros // le solde est de 450 euros", "number"),
        ("fr", "3 000 euros // 3 000 000 euros", "number"),
        ("en", "The job requires C++ // The job requires C#", "symbol"),
        ("en", "The build is done ✅ // The build is done ❌", "symbol"),
        ("fr", "Il ne mange que du riz. // Il ne mange pas de riz.", "negation"),
        ("en", "The dog bit the man. // The dog was bitten by the man.", "order"),
    ],
)
def test_the_recogniser_notices_and_says_why(lang, pair, change):
    verdict = recognizer(lang=lang).recognize(*pair.split(" // "))
    assert verdict.probability < 0.5
    assert change in verdict.changes


@pytest.mark.parametrize(
    ("lang", "pair"),
    [("en", "3 pm // 15:00"), ("fr", "Je sais pas où il dort. // Je ne sais pas où il dort.")],
)
def test_the_recogniser_accepts_equal_values(lang, pair):
    verdict = recognizer(lang=lang).recognize(*pair.split(" // "))
    assert (verdict.label, verdict.changes) == ("paraphrase", ())


@pytest.mark.parametrize("method", ["best", "init", "init+wn", "init+wn+dep", "base1", "base2"])
def test_a_text_is_a_paraphrase_of_itself(method):
    assert (
        recognizer(method=method, lang="fr").recognize("Bonjour", "Bonjour").label == "paraphrase"
    )


def test_a_soft_hyphen_changes_nothing():
    clean, typed = "The committee rejected it.", "The com\xadmit\xadtee rejected it."
    verdict = recognizer(lang="en").recognize
    assert verdict(typed, clean).to_dict() == verdict(clean, clean).to_dict()
    assert not changed(f"{typed} // {clean}")
    (edit,) = edits(f"{typed} // The board rejected it.")
    assert typed[slice(*edit.source_chars)] == "com\xadmit\xadtee"


@pytest.mark.parametrize(
    ("lang", "pair", "kind"),
    [
        ("en", "It costs $40. // It costs €40.", "number"),
        ("en", "6. Pay 40 euros. // 7. Pay 50 euros.", "number"),
        ("en", "Pay by 3 May. // Pay by 3 June.", "date"),
        ("en", "Use at least two screws. // Use at most two screws.", "bound"),
        ("en", "Stop if x < y. // Stop if x > y.", "bound"),
        ("en", "The buyer shall pay. // The buyer may pay.", "modality"),
        ("en", "It causes pain. // It may cause pain.", "modality"),
        ("en", "Turn on the pump. // Turn off the pump.", "opposite"),
        ("en", "Ann lent Bob a pen. // Ann borrowed a pen from Bob.", "opposite"),
        ("en", "The buyer pays the seller. // The seller pays the buyer.", "roles"),
        ("en", "We flew to Madrid. // We flew to Oslo.", "name"),
        ("fr", "Le client doit signer. // Le client peut signer.", "modality"),
        ("fr", "Ouvrez la vanne. // Fermez la vanne.", "opposite"),
        ("fr", "Le loup poursuit le chien. // Le loup est poursuivi par le chien.", "roles"),
    ],
)
def test_a_change_of_meaning_has_its_kind(lang, pair, kind):
    assert changed(pair, lang) - {"added detail", "removed detail"} == {kind}


@pytest.mark.parametrize(
    ("lang", "pair"),
    [
        ("en", "Add 0.5 kg of flour. // Add 500 grams of flour."),
        ("en", "Use no more than two screws. // Use at most 2 screws."),
        ("en", "The buyer shall pay. // The buyer must pay."),
        ("en", "The dog bit the man. // The man was bitten by the dog."),
        ("en", "6. The buyer pays. // 10. The buyer pays."),
        ("fr", "Il a vingt et un ans. // Il a 21 ans."),
        ("fr", "Il faut un minimum de cinq élèves. // Il faut au moins cinq élèves."),
    ],
)
def test_the_same_thing_in_other_words_is_no_change(lang, pair):
    assert edits(pair, lang)
    assert not changed(pair, lang)


@pytest.mark.parametrize(
    ("pair", "kinds"),
    [
        (
            "We can date a Swede without fuss. // We can date one from Sweden without fuss.",
            {"modality", "negation"},
        ),
        ("“All-out effort is needed.” // “Full effort is needed.”", {"name"}),
        ("Read the terms. // Read the terms at <https://example.org/terms>.", {"bound"}),
        (
            "It is free. // It is free, although large firms may not resell printed copies.",
            {"modality", "negation"},
        ),
    ],
)
def test_a_stray_word_does_not_name_an_edit(pair, kinds):
    found = {edit.kind for edit in edits(pair)}
    assert found
    assert not found & kinds


def test_a_word_that_only_fills_the_same_place_is_a_change():
    assert changed(
        "The tenant pays the rent today. // The tenant pays the deposit today.", "en", "best"
    )
    assert not changed("They argue that it is unfair. // They say that it is unfair.", "en", "best")


@pytest.mark.parametrize(
    ("lang", "same", "floor"), [("en", 0, 0.88), ("en", 1, 0.8), ("fr", 0, 0.8), ("fr", 1, 0.7)]
)
def test_the_judge_is_right_on_hard_cases_that_it_never_saw(lang, same, floor):
    pairs = [own[:2] for own in minimal_pairs()["hard cases", lang] if own.same == same]
    assert np.mean((Judge(lang).of_texts(pairs) >= 0.5) == same) >= floor


def test_a_negation_that_moves_is_a_change():
    assert changed("She did not try to win. // She tried not to win.")


def test_a_change_is_not_drowned_by_rewordings_far_from_it():
    clause = "and the parties agree that this applies to each of the rooms that are listed "
    clause += "in the plan at the end of it,"
    old, new = (
        f"The agent will {verb} the roof, {clause} the tenant feeds the {pet}, "
        f"{clause} the owner {buys} paint."
        for verb, pet, buys in (("fix", "cat", "buys"), ("repair", "dog", "purchases"))
    )
    assert [e.target_text for e in edits(f"{old} // {new}") if e.same_meaning < 0.5] == ["dog"]


def test_the_judge_has_no_direction():
    pair = "Guests must show a passport and a visa.", "Guests have to show a passport or a visa."
    there, back = Judge("en").of_texts([pair, pair[::-1]])
    assert there == pytest.approx(back, abs=0.01)


def test_the_blame_falls_on_the_edit_that_changes_the_meaning():
    found = edits(
        "The landlord will fix the roof and send the bill to the agent. // "
        "The landlord will repair the roof and send the bill to the bank."
    )
    assert {edit.target_text: edit.same_meaning < 0.5 for edit in found} == {
        "repair": False,
        "bank": True,
    }


@pytest.mark.parametrize(
    "pair",
    [
        "See Schedule A. // See Schedule B.",
        "See 4.2(a) now. // See 4.2(b) now.",
        "Write to a@example.com. // Write to a@example.net.",
        "2.5 Tablets are taken. // 7.5 Tablets are taken.",
        "Set it to -18 degrees. // Set it to 18 degrees.",
        "It is written in C++. // It is written in C.",
        "Take 5 mg at noon and 10 mg at night. // Take 10 mg at noon and 5 mg at night.",
        "Send it to <manager>. // Send it to <director>.",
        "See https://example.org/aBc now. // See https://example.org/abc now.",
        "It holds 10⁵ cells. // It holds 10⁶ cells.",
        "It is due on 03/04/2025. // It is due on 04/03/2025.",
    ],
)
def test_values_that_differ_clash_with_no_network(pair):
    assert min(edit.same_meaning for edit in edits(pair, "en", "fast")) == 0.01


@pytest.mark.parametrize(
    ("pair", "is_certain"),
    [
        ("It burned twice.[2] // It burned twice.[3]", True),
        ("We don't like the “colour”. // We do not like the color", True),
        ("It is a five-year plan from March 1st. // It is a 5-year plan from 1 March.", True),
        ("It costs USD500. // It costs $500.", True),
        ("They fix the roof. // They repair the roof.", False),
        ("It is paid to the Tenant. // It is paid by the Tenant.", False),
        ("No, refunds are given. // No refunds are given.", False),
        ("He will re-sign. // He will resign.", False),
        ("Take it every week. // Take it 7 days.", False),
        ("Take 50 mg. // Take 50.", False),
        ("Use a 5' pipe. // Use a 5\" pipe.", False),
        ("Go to 'Room 5' now. // Go to \"Room 5\" now.", True),
    ],
)
def test_offline_only_what_is_certain_is_harmless(pair, is_certain):
    assert bool(changed(pair, "en", "fast")) != is_certain


@pytest.mark.parametrize("preset", ["fast", "best"])
def test_a_glossary_counts_as_the_same_and_hides_nothing_else(preset):
    pipeline = aligncombo.load(preset, glossary={"the Widget": "our blue box"})
    old = "You may return the Widget to us."
    same, other = (
        min(edit.same_meaning for edit in pipeline.align(old, new, edits=True).edits)
        for new in ("You may return our blue box to us.", "You may not return our blue box to us.")
    )
    assert other < 0.5 and same == 1


def test_a_summary_is_marked_where_its_source_does_not_support_it():
    others = " ".join(
        f"Ward {k} of the hospital has {k + 10} beds for patients." for k in range(30)
    )
    source = f"{others}\n\nThe clinic in Leeds opened in March. It treats children.\n\n{others}"
    summary = "The Leeds clinic opened in March. It treats horses."
    verdict = recognizer("entailment").recognize(source, summary)
    assert verdict.label == "not_entailment"
    assert [summary[start:end] for start, end in verdict.unsupported] == ["horses"]
    assert recognizer("entailment").recognize(source, summary.split(" It")[0]).unsupported == ()


def test_true_claims_do_not_outweigh_a_false_one():
    true = "The pool was built in 1962. Residents can reply online or at the library."
    source = f"{true} It closed two years ago, after inspectors found cracks in its roof."
    verdict = recognizer("entailment").recognize(source, f"{true} It closed after a fire.")
    assert verdict.label == "not_entailment" and "fire" in verdict.unsupported_text[0]
    assert not any("inspectors" in line for line in show_verdict(verdict))


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is free.", "(Other software is not.)", "You can use it."],
        ["It is free (see below.)", "You can use it."],
        ["(See part (a) now.)", "(Really, do it.)", "Then go."],
        ["Remove ./build and .env now.", "You can use it."],
        ["(d) It is free.", "You can use it."],
        ["The seller (Acme Inc.) Europe office pays."],
    ],
)
def test_a_sentence_may_end_in_a_bracket(sentences):
    text = " ".join(sentences) + "\n"
    assert [own.source for own in aligncombo.diff(text, text, preset="fast")] == sentences

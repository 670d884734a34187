"""What training on 50 narrow pairs gains and forgets: `python -m benchmarks.narrow [DOMAIN...]`.

A domain is a few templates around twenty terms, all model-written. Training was tuned on medicine
and motoring only. Terms are counted in sentences of other templates than the gold's.

`|` parts a template into pieces, and those with the same number, as in `1:was given`, are linked.
`X` and `Y` are terms, and `N` is a number.
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import aligncombo
from aligncombo.core.results import Result
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Box, Candidate, Link, Span
from aligncombo.evaluation.gold import gold_records
from aligncombo.sdk import Aligner

Example = tuple[list[str], list[str], list[Link]]


@dataclass(frozen=True)
class Domain:
    terms: str
    templates: list[tuple[str, str]]

    @property
    def entries(self) -> list[list[str]]:
        return [entry.strip().split("=") for entry in self.terms.split(",")]

    def pairs(self, count: int, seed: int, new: bool = False) -> list[tuple[Example, list[Box]]]:
        """Each pair with its terms' places. The last two templates are only for `new` pairs."""
        rng = random.Random(seed)
        templates = self.templates[-2:] if new else self.templates[:-2]
        return [self._fill(rng.choice(templates), rng) for _ in range(count)]

    def _fill(self, template: tuple[str, str], rng: random.Random) -> tuple[Example, list[Box]]:
        fillers = dict(zip("XY", rng.sample(self.entries, 2), strict=True))
        fillers["N"] = [str(rng.randrange(2, 90))] * 2
        sides: list[list[str]] = [[], []]
        places: list[dict[str, range]] = [{}, {}]
        for side, text in enumerate(template):
            for piece in text.split("|"):
                key, _, words = piece.rpartition(":")
                if words in fillers:
                    key, words = words, fillers[words][side]
                start = len(sides[side])
                sides[side] += words.split()
                places[side][key] = range(start, len(sides[side]))
        links, boxes = list[Link](), list[Box]()
        for key in sorted(places[0].keys() & places[1].keys() - {""}):
            ours, theirs = places[0][key], places[1][key]
            if [sides[0][i] for i in ours] == [sides[1][j] for j in theirs]:
                links += zip(ours, theirs, strict=True)
            else:
                links += [(i, j) for i in ours for j in theirs]
            if key in "XY":
                boxes.append((ours.start, ours.stop, theirs.start, theirs.stop))
        return (sides[0], sides[1], links), boxes

    def plugin(self) -> Aligner:
        return Terms(self.entries)


class Terms(Aligner):
    name = "terms"

    def __init__(self, entries: list[list[str]]) -> None:
        self._entries = entries

    def propose(self, pair: Pair) -> Iterator[Candidate]:
        for first, second in self._entries:
            for ours in _places(pair.source.words, first):
                for theirs in _places(pair.target.words, second):
                    yield Candidate(ours, theirs)


def _places(words: tuple[str, ...], term: str) -> list[Span]:
    wanted = tuple(term.lower().split())
    spans = [Span(k, k + len(wanted)) for k in range(len(words))]
    return [span for span in spans if words[span.start : span.end] == wanted]


def found(results: Iterable[Result], terms: Iterable[list[Box]]) -> float:
    """The percentage of terms that are exactly a phrase pair of their result."""
    hits = [
        box in {(*phrase.source_span, *phrase.target_span) for phrase in result.phrases}
        for result, boxes in zip(results, terms, strict=True)
        for box in boxes
    ]
    return 100 * sum(hits) / len(hits)


DOMAINS = {
    "medicine": Domain(
        "myocardial infarction=heart attack, hypertension=high blood pressure, dyspnea=shortness of"
        " breath, edema=swelling, pruritus=itching, syncope=fainting, epistaxis=nosebleed, renal"
        " calculi=kidney stones, cephalalgia=headache, pyrexia=fever, emesis=vomiting,"
        " cerebrovascular accident=stroke, alopecia=hair loss, tachycardia=a racing pulse,"
        " varicella=chickenpox, hematuria=blood in the urine, insomnia=trouble sleeping,"
        " otitis=an ear infection, contusion=bruising, dysphagia=difficulty swallowing",
        [
            (
                "1:The patient|2:presented|3:with|X|4:and|Y|5:.",
                "1:The patient|2:came in|3:with|X|4:and|Y|5:.",
            ),
            ("1:She|2:has|a history of|X|3:and|Y|4:.", "1:She|2:has|had|Y|3:and|X|before|4:."),
            ("X|1:was|2:noted|3:after|N|4:days|5:.", "3:After|N|4:days|,|X|1:was|2:seen|5:."),
            ("1:He|2:denies|X|3:but|4:reports|Y|5:.", "1:He|2:has no|X|3:but|4:has|Y|5:."),
            (
                "1:This|2:drug|3:may|4:cause|X|5:or|Y|6:.",
                "1:This|2:medicine|3:can|4:cause|X|5:or|Y|6:.",
            ),
            ("1:Seek help|2:if|X|3:follows|Y|4:.", "2:If|X|3:comes after|Y|,|1:seek help|4:."),
        ],
    ),
    "motoring": Domain(
        "bonnet=hood, boot=trunk, windscreen=windshield, silencer=muffler, wing=fender, gear"
        " lever=stick shift, number plate=license tag, indicator=turn signal, dynamo=generator,"
        " sump=oil pan, handbrake=parking brake, accelerator=gas pedal, gearbox=transmission,"
        " propshaft=drive line, gudgeon pin=wrist pin, anti-roll bar=sway bar, rev counter=tach,"
        " damper=shock absorber, cubby=glove compartment, track rod=steering link",
        [
            ("1:Check|2:the|X|3:and|4:the|Y|5:.", "1:Inspect|2:the|X|3:and|4:the|Y|5:."),
            (
                "1:Replace|2:the|X|3:every|N|4:months|5:.",
                "3:Every|N|4:months|,|1:change|2:the|X|5:.",
            ),
            ("1:The|X|2:is|3:faulty|4:.", "1:The|X|2:is|3:broken|4:."),
            (
                "1:Remove|2:the|X|3:before|4:the|Y|5:.",
                "1:Take off|2:the|X|first ,|3:then|4:the|Y|5:.",
            ),
            ("1:We|2:found|3:rust|4:on|5:your|X|6:.", "5:Your|X|has|3:rust|6:."),
            (
                "1:A new|X|2:costs|3:more than|4:a used|Y|5:.",
                "1:A new|X|2:is|3:more than|4:a used|Y|5:.",
            ),
        ],
    ),
    "law": Domain(
        "lessee=tenant, lessor=landlord, force majeure=events beyond control, indemnity="
        "compensation, chattels=belongings, encumbrance=debt, covenant=promise, arrears=late"
        " payments, affidavit=sworn statement, tort=civil wrong, easement=right of way,"
        " conveyance=transfer of ownership, lien=legal claim, testator=will maker, subpoena=court"
        " order, plaintiff=person suing, remuneration=pay, domicile=home address, codicil=change to"
        " a will, surety=guarantor",
        [
            ("1:Clause|N|2:governs|3:the|X|4:.", "1:Section|N|2:covers|3:the|X|4:."),
            (
                "1:The|X|2:shall|3:be|4:disclosed|5:with|6:the|Y|7:.",
                "1:The|X|2:must|3:be|4:shown|5:with|6:the|Y|7:.",
            ),
            ("1:Any|X|2:is|3:subject to|4:the|Y|5:.", "4:The|Y|3:applies to|1:any|X|5:."),
            (
                "1:Notify|2:us|3:of|4:the|X|5:forthwith|6:.",
                "1:Tell|2:us|3:about|4:the|X|5:at once|6:.",
            ),
            (
                "1:No|X|2:was|3:mentioned|4:in|5:the|6:deed|7:.",
                "5:The|6:document|3:mentions|1:no|X|7:.",
            ),
            (
                "1:See|2:the|3:schedule|4:for|5:each|X|6:and|Y|7:.",
                "4:For|5:each|X|6:and|Y|,|1:see|2:the|3:list|7:.",
            ),
        ],
    ),
    "shop": Domain(
        "SKU=item code, RMA=return slip, COD=payment at the door, ETA=arrival date, PO=order form,"
        " backorder=delayed item, chargeback=disputed payment, MSRP=list price, BOGO=two-for-one"
        " deal, waybill=shipping paper, SLA=service promise, voucher=gift card, VAT=sales tax,"
        " dropship=direct delivery, OTP=login code, CVV=security digits, MOQ=smallest order,"
        " remittance=payment notice, pallet=bulk load, POD=signed receipt",
        [
            ("1:Where|2:is|3:my|X|4:?", "1:Where|can I find|3:my|X|4:?"),
            ("1:I|2:need|3:the|X|4:for|5:order|N", "3:the|X|4:for|5:order|N|please"),
            ("1:the|X|2:and|3:the|Y|4:are|5:wrong", "1:the|X|2:and|3:the|Y|4:are|5:incorrect"),
            ("1:Can you|2:resend|3:the|X|4:?", "1:Can you|2:send me|3:the|X|again|4:?"),
            (
                "1:Nobody|2:told|3:me|4:about|5:the|X|6:.",
                "1:No one|2:informed|3:me|4:of|5:the|X|6:.",
            ),
            (
                "1:Why|2:does|3:the|X|4:differ|5:from|6:the|Y|7:?",
                "1:Why|2:is|3:the|X|4:different|5:from|6:the|Y|7:?",
            ),
        ],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("domains", nargs="*", default=list(DOMAINS))
    parser.add_argument("--general", default="mtref-test")
    parser.add_argument("--general-pairs", type=int)
    parser.add_argument("--pairs", type=int, default=50)
    parser.add_argument("--preset", default="best")
    parser.add_argument("--rehearse", type=float, default=1.0)
    given = parser.parse_args()
    general = gold_records(given.general)[: given.general_pairs]
    start = aligncombo.load(given.preset)
    before = aligncombo.evaluate(general, start).phrase.f1
    print(f"{given.preset}: phrase F {before:.1f} on {given.general}")
    for name in given.domains:
        domain = DOMAINS[name]
        gold = [example for example, _ in domain.pairs(given.pairs, seed=0)]
        examples, terms = zip(*domain.pairs(100, seed=1, new=True), strict=True)
        new = [example[:2] for example in examples]
        print(f"{name}, untrained: {found(start.align_all(new), terms):.0f}% of terms")
        for label, plugins in ("gold alone", []), ("with a plugin", [domain.plugin()]):
            model = aligncombo.train(
                gold, model=given.preset, plugins=plugins, rehearse=given.rehearse
            )
            change = aligncombo.evaluate(general, model).phrase.f1 - before
            own = model.training["general"]
            reported = own["after"]["phrase"] - own["before"]["phrase"]
            print(
                f"{name}, {label}: {found(model.align_all(new), terms):.0f}% of terms, phrase F "
                f"{change:+.1f}; train reported {reported:+.1f}"
            )


if __name__ == "__main__":
    main()

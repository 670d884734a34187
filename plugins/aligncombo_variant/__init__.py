"""`variant`: term variants by metarules, as in Fastr (Bouamor, Max & Vilnat 2012, 4.3)."""

from collections import defaultdict
from pathlib import Path

from aligncombo.sdk import Aligner, Candidate, OwnLexicons, Pair, Span, hookimpl, read_lines
from aligncombo_variant.matching import Matcher, Related
from aligncombo_variant.rules import DERIVED, SAME, SYNONYM, parse_rules

RULES = Path(__file__).with_name("metarules")
_REACH = 60


class Variant(OwnLexicons, Aligner):
    """Insertion, coordination, permutation, derivation and synonymy, found from both sides."""

    name = "variant"
    takes_parts = True
    languages = tuple(sorted(path.stem for path in RULES.glob("*.txt")))
    layers = ("stems", "tags", "lemmas")
    options = {"rules": "", "thesaurus": "", "derivations": ""}
    _kept: Path | None = None

    def prepare(self) -> None:
        given = self.options["rules"]
        path = given or RULES / f"{self.lang}.txt"
        self._lines = list(read_lines(path if Path(path).exists() else self._kept or path))
        self._matcher = Matcher(parse_rules(self._lines, str(path)))
        self._families = {
            DERIVED: self.lexicon("derivations", "derivations"),
            SYNONYM: self.lexicon("synonyms", "thesaurus"),
        }

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.options["rules"]:
            (folder / "rules.txt").write_text("".join(f"{x}\n" for _, x in self._lines), "utf-8")

    def load(self, folder: Path, state_version: int) -> None:
        super().load(folder, state_version)
        self._kept = folder / "rules.txt" if (folder / "rules.txt").exists() else None

    def propose(self, pair: Pair) -> list[Candidate]:
        source, target = self._matcher.places(pair.source), self._matcher.places(pair.target)
        there, back = self._related(pair)
        reverse = {(b, a) for a, b, _ in self._matcher.variants(target, source, back)}
        # More tied words are more evidence.
        return [
            Candidate(Span(*a), Span(*b), 1 - 0.5 ** len(links), links)
            for a, b, links in sorted(self._matcher.variants(source, target, there))
            if (a, b) in reverse and pair.source.words[slice(*a)] != pair.target.words[slice(*b)]
        ]

    def _related(self, pair: Pair) -> tuple[Related, Related]:
        there, back = (
            {r: defaultdict[int, list[int]](list) for r in (SAME, DERIVED, SYNONYM)} for _ in "tb"
        )
        source, target = pair.source, pair.target
        ratio = len(target) / len(source)
        theirs = list(enumerate(zip(target.lemmas, target.words, target.stems, strict=True)))
        for i, (lemma, word, stem) in enumerate(
            zip(source.lemmas, source.words, source.stems, strict=True)
        ):
            for j, other in theirs[max(0, int(i * ratio) - _REACH) : int(i * ratio) + _REACH]:
                same = lemma == other[0] or word == other[1]
                for relation in [SAME] * same + [DERIVED] * (stem == other[2]):
                    there[relation][i].append(j)
                    back[relation][j].append(i)
        for relation, index in self._families.items():
            for i, i_end, j, j_end in index.matches(pair)[0].tolist():
                if i_end - i == j_end - j == 1:
                    there[relation][i].append(j)
                    back[relation][j].append(i)
        return there, back


@hookimpl
def aligncombo_aligners() -> list[type[Aligner]]:
    return [Variant]

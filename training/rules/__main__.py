"""Inflects the written rules into the shipped tables."""

import gzip
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from aligncombo.lexicon.lexicons import DATA, shipped_rules
from training.rules import inflection

SAFE, LESS_SAFE = 0.95, 0.8
Rule = tuple[str, str, float]
_TAGS = {"verbs": "VB", "nouns": "NN", "adjectives": "JJ", "adverbs": "RB"}
_FORMS: dict[tuple[str, str], Callable[[str], list[str]]] = {
    ("en", "verbs"): inflection.english_verb,
    ("en", "nouns"): inflection.english_noun,
    ("fr", "verbs"): inflection.french_verb,
    ("fr", "nouns"): inflection.french_noun,
    ("fr", "adjectives"): inflection.french_adjective,
}


def written(lang: str) -> Iterator[Rule]:
    section = ""
    for line in Path(__file__).with_name(f"{lang}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            source, arrow, targets = re.split(" (->|=) ", line)
            for target in re.split(r"(?<=\S), (?=\w)", targets):
                score, target = LESS_SAFE if target.endswith("?") else SAFE, target.rstrip("?")
                for a, b in [(source, target), (target, source)][: 1 + (arrow == "=")]:
                    yield from ((*both, score) for both in _inflected(a, b, lang, section))


def _inflected(source: str, target: str, lang: str, section: str) -> Iterator[tuple[str, str]]:
    def forms(phrase: str, tag: str) -> list[str]:
        words = phrase.split()
        head = 0
        if section == "nouns":
            head = next((k for k, word in enumerate(words) if word in ("of", "de")), len(words)) - 1
        made = _FORMS.get((lang, section), lambda word: [word])(words[head])
        return [form and " ".join([*words[:head], form + tag, *words[head + 1 :]]) for form in made]

    options = defaultdict(set)
    tag = f"/{_TAGS[section]}" if section in _TAGS else ""
    for ours, theirs in zip(forms(source, tag), forms(target, ""), strict=True):
        options[ours].add(theirs)
    # `started` may be `began` or `begun`, so it gives neither.
    yield from ((a, b) for a, (b, *others) in options.items() if a and b and not others)


def main(out: Path = DATA) -> None:
    for lang in ("en", "fr"):
        rules = {(a, b): score for a, b, score in sorted(written(lang), key=lambda r: r[2])}
        lines = (f"{a} -> {b}\t{score:.2f}\n" for (a, b), score in sorted(rules.items()))
        path = out / shipped_rules(lang).name
        path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
        print(f"{lang}: {len(rules):,} rules")


if __name__ == "__main__":
    main()

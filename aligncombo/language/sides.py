"""The languages of a pair's two sides: one for paraphrases, two for translations."""

from typing import NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.language.languages import NEUTRAL, language

COMMANDS = (
    "align",
    "project",
    "combine",
    "pair",
    "table",
    "evaluate",
    "train",
    "view",
    "annotate",
    "stats",
    "plugins try",
)
"""Those that take two languages."""
ADVICE = f"for translations, use {', '.join(COMMANDS[:-1])} or {COMMANDS[-1]}"


class Sides(NamedTuple):
    """`target_lang` is None where the target is in the source's language."""

    lang: str
    target_lang: str | None = None

    def __str__(self) -> str:
        return ",".join(filter(None, self))

    @property
    def shared(self) -> str:
        """The language whose lexicons hold for both sides. Translations have none."""
        return NEUTRAL if self.target_lang else self.lang


def sides(given: str) -> Sides:
    """From `fr`, or from `en,fr` with the source's language first."""
    names = given.split(",")
    if len(names) > 2 or (len(names) == 2 and not all(map(str.strip, names))):
        raise AligncomboError(
            f"{given!r} is not one language or two; give the source's and the target's, as in en,fr"
        )
    source, target = language(names[0]).code, language(names[-1]).code
    return Sides(source, None if target == source else target)


def refuse_translations(job: str, given: str) -> None:
    if "," in given:
        raise AligncomboError(f"{job} takes one language, not {given}; {ADVICE}")

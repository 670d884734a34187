"""What people call the columns of their sheets."""

import re
from collections.abc import Sequence

_TEXT = "(?:sentence|sent|s|text|texte|phrase|question|string|ref|reference|wording|version)"
NUMBERED = re.compile(f"{_TEXT}[12ab]|[12]string")
_ROLES = {
    "id": "id|pairid|idx|index|key|group|groupid|groupe|cluster|identifiant",
    "source": f"(?:source|src|original|left|premise|complex){_TEXT}?|{_TEXT}[1a]|1string",
    "target": (
        f"(?:target|tgt|trg|cible|paraphrase|right|hypothesis|candidate|simple|rewrite){_TEXT}?"
        f"|{_TEXT}[2b]|2string"
    ),
    "text": f"{_TEXT}|verse",
    "links": "links|liens|alignments?|sure|surealign|surelinks|gold",
    "label": "label|labeltext|goldlabel|quality|class|entailment|isduplicate|isparaphrase",
    "possible": "possible|possiblealign|possiblelinks",
}
# These are matched against a name's `words`.
TERM = (
    "term|word|phrase|keyword|query|source|original|abbreviation|abbrev|abbr|acronym"
    "|misspelling|typo|terme|mot|abréviation|sigle|acronyme|begriff|wort|abkürzung|término|palabra"
    "|abreviatura"
)
SYNONYMS = "synonyme?|sinónimo|variante?|alternative|aliase?|[eé]quivalent|paraphrase"
MEANING = (
    "meaning|definition|description|expansion|expanded|stands for|replacement"
    "|correction|preferred|canonical|target|cible|signification|sens|définition|bedeutung"
    "|significado"
)
WORDING = (
    f"{TERM}|{SYNONYMS}|{MEANING}|(?:short|long|full) ?(?:form|name)|expression|translation"
    "|sentence|text|question|utterance|rewrite|rewritten|reworded|revised|simplified|old|new"
    "|traduction|texte|reformulation|gauche|droite"
)
CLASS = (
    "(?:category|catégorie|intent|intention|label|étiquette|class|classe|topic|tag|sentiment)"
    "(?: ?(?:name|text|id))?"
)
_PAIRED = re.compile(
    r"input\|output|before\|after|avant\|après|entrée\|sortie|from\|to|old\|new|wrong\|right"
    r"|(?:find|search)\|replace|src\|tgt|english\|french|en\|fr|(\w+) (?:1\|\1 2|a\|\1 b)"
    r"|\w+ (term|text|texte|sentence|phrase|title|version|wording)\|\w+ \2"
    r"|(?:original|source)\|\w+(?:ed|en|ée?|ion)"
)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].lower())


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name[:100].lower()))


def role_of(name: str) -> str | None:
    plain = plain_name(name)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def is_one_of(usual: str, name: str) -> bool:
    return bool(re.fullmatch(f"(?:{usual})s?", words(name)))


def mentions(usual: str, name: str) -> bool:
    """As `Preferred term` mentions a term. A longer text is no name."""
    return words(name).count(" ") < 3 and bool(re.search(rf"\b(?:{usual})s?\b", words(name)))


def are_paired(names: Sequence[str]) -> bool:
    """As `Before` and `After` are, or `q1` and `q2`."""
    return bool(_PAIRED.fullmatch("|".join(map(words, names))))

"""Whether a row is a header, and which of its columns hold what."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from statistics import fmean, median

from aligncombo.core.labels import looks_like_label
from aligncombo.formats.common import looks_like_links

Texts = Sequence[str]

_TEXT = "(?:sentence|sent|s|text|texte|phrase|question|string|ref|reference|wording|version)"
_NUMBERED = re.compile(f"{_TEXT}[12ab]|[12]string")
_ROLES = {
    role: re.compile(pattern)
    for role, pattern in {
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
    }.items()
}
# Among pairs of single words, only such names can tell a header.
_USUAL_NAMES = re.compile(
    r"input ?output|before ?after|avant ?après|entrée ?sortie|from ?to|english ?french|en ?fr"
    r"|(?:word|term|phrase|mot|terme) ?(?:synonym|paraphrase)e?s?|(\w+) ?[1a] \1 ?[2b]"
    r"|\w+ (text|texte|sentence|phrase|title|version|wording) \w+ \2"
    r"|(?:original|source) \w+(?:ed|en|ée?|ion)"
)
# What people call the two columns of a list or a corpus.
_COLUMN_WORDS = re.compile(
    r"\b(?:abbreviation|abbr|abbrev|acronym|meaning|definition|expansion|term|word|phrase|keyword"
    r"|synonym|paraphrase|variant|alias|alternative|equivalent|replacement|canonical|preferred"
    r"|(?:short|long|full) ?(?:form|name)|stands for|expression|translation|sentence|text|query"
    r"|question|utterance|original|rewrite|rewritten|reworded|revised|simplified|old|new"
    r"|abréviation|sigle|acronyme|signification|définition|sens|terme|mot|synonyme|variante"
    r"|équivalent|traduction|texte|reformulation|gauche|droite)s?\b"
)
_CLASS_NAMES = re.compile(
    r"(?:category|catégorie|intent|intention|label|étiquette|class|classe|topic|tag|sentiment)"
    r"(?:s|name|text|id)?"
)
_NAME = re.compile(r"[\w#][\w#()/.'’ -]*(?<![.])")
_SPEECH = re.compile(r"(?i)\b(?:the|i|you|he|she|it|we|they|is|are|je|tu|il|elle|nous|vous|est)\b")


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100].lower())


def is_known_name(name: str) -> bool:
    return any(pattern.fullmatch(plain_name(name)) for pattern in _ROLES.values())


def names_wordings(name: str) -> bool:
    return bool(_COLUMN_WORDS.fullmatch(name.strip().lower().replace("_", " ")))


def is_code(cell: str) -> bool:
    return len(cell) < 100 and " " not in cell and any(map(str.isdigit, cell))


def named_roles(header: Texts, body: Sequence[Texts]) -> dict[str, int]:
    """The column of each role that the header names."""
    names = [plain_name(cell) for cell in header]
    columns = {
        role: [k for k, name in enumerate(names) if pattern.fullmatch(name)]
        for role, pattern in _ROLES.items()
    }
    roles = {role: found[0] for role, found in columns.items() if found}
    if "labeltext" in names:  # corpora number their classes in different ways
        roles["label"] = names.index("labeltext")
    if sides := _sentences(names, columns, body):
        roles["source"], roles["target"] = sides
    return roles


def _sentences(
    names: Texts, columns: dict[str, list[int]], body: Sequence[Texts]
) -> tuple[int, int] | None:
    """`source` and `target` may hold where a row came from and its class, beside the sentences."""

    def are_mates(sides: tuple[int, int]) -> bool:
        first, second = (bool(_NUMBERED.fullmatch(names[k])) for k in sides)
        return first == second and not set(sides) & set(columns["text"])

    def length(sides: tuple[int, int]) -> float:
        return min(mean_words(body, k) for k in sides)

    rivals = product(columns["source"] + columns["text"], columns["target"] + columns["text"])
    usable = [sides for sides in rivals if not set(sides) <= set(columns["text"])]
    chosen = None
    for sides in sorted(usable, key=are_mates, reverse=True):
        if chosen is None or (length(chosen) < 4 and length(sides) >= 2 * length(chosen) > 0):
            chosen = sides
    return chosen


def holds_results(header: Texts) -> bool:
    """Whether it is raw text with our results, whose links count tokens that it lacks."""
    return any(list(header[k : k + 3]) == ["links", "score", "phrases"] for k in range(len(header)))


def mean_words(body: Sequence[Texts], column: int) -> float:
    sizes = [len(row[column].split()) for row in body if column < len(row) and row[column].strip()]
    return fmean(sizes or [0])


def holds_labels(body: Sequence[Texts], column: int) -> bool:
    """Whether a column has classes or origins: a few single words, again and again."""
    cells = Counter(row[column].strip() for row in body if column < len(row))
    few = cells.total() > 3 and 2 * len(cells) <= cells.total()
    return mean_words(body, column) == 1 and (few or all(map(looks_like_label, cells)))


def classifies(header: Texts, body: Sequence[Texts], column: int, texts: int) -> bool:
    """Whether a column sorts the texts of another into classes, and does not reword them."""
    if header and _CLASS_NAMES.fullmatch(plain_name(header[column])):
        return True
    cells = [row[column].strip() for row in body]
    is_repeated = len(cells) > 3 and 2 * len(set(cells)) <= len(cells)
    are_codes = 2 * sum("_" in cell and " " not in cell for cell in cells) > len(cells)
    own, other = mean_words(body, column), mean_words(body, texts)
    return (is_repeated or are_codes) and 0 < own <= 3 <= other and 2 * own <= other


def looks_like_header(first: Texts, body: Sequence[Texts]) -> bool:
    """Whether a row of unknown names is a header: by its words, or by the rows below it.

    That it is shorter than they are is not enough, since `sofa,couch` may stand above phrases.
    """
    names = [cell.strip() for cell in first if cell.strip()]
    if len(set(names)) < max(2, len(names)) or not all(map(_is_name, names)):
        return False
    words = [name.lower().replace("_", " ") for name in names]
    usual = [bool(_COLUMN_WORDS.fullmatch(w) or _CLASS_NAMES.fullmatch(w)) for w in words]
    if all(usual) or _USUAL_NAMES.fullmatch(" ".join(words)):
        return True
    body = [row for row in body if len(row) == len(first) and list(row) != list(first)]
    columns = [[cell.strip() for cell in column] for column in zip(*body, strict=True)]
    if any(map(_names_values, first, columns)):
        return True
    is_titled = all(name[0].isupper() for name in names)
    has_usual_word = any(usual) or all(map(_COLUMN_WORDS.search, words))
    if has_usual_word and is_titled and any(_is_lower_case(column) for column in columns):
        return True
    if not stands_out(first, body):
        return False
    shared = set.intersection(*(set(name.split()) for name in words))
    is_styled = bool(is_titled or shared or any("_" in name for name in names))
    return any(usual) or (is_styled and any(map(_are_sentences, columns)))


def stands_out(first: Texts, body: Sequence[Texts]) -> bool:
    """Whether a row of short names is unlike all the longer rows below it."""
    if not body or not all(_is_name(cell.strip()) for cell in first if cell.strip()):
        return False
    if any(all(_is_like(cell, first) for cell in row) for row in body):
        return False
    columns = [[cell.strip() for cell in column] for column in zip(*body, strict=False)]
    return any(map(_names_sentences, first, columns))


def _is_lower_case(column: Texts) -> bool:
    return 2 * sum(cell[:1].islower() for cell in column) > len(column)


def _are_sentences(column: Texts) -> bool:
    ended = sum(cell.endswith((".", "?", "!")) for cell in column)
    return 2 * ended >= len(column) or median(len(cell.split()) for cell in column) >= 5


def _is_name(cell: str) -> bool:
    short = len(cell) <= 40 and len(cell.split()) <= 3
    return short and bool(_NAME.fullmatch(cell)) and not cell.isdigit() and not _SPEECH.search(cell)


def _is_like(cell: str, names: Texts) -> bool:
    """Whether the cell could as well stand among the names."""
    longest = max(len(name.split()) for name in names)
    return _is_name(cell.strip()) and len(cell.split()) <= longest


def _names_values(name: str, column: Texts) -> bool:
    """A word above numbers, ids, labels or links."""

    def is_value(cell: str) -> bool:
        return is_code(cell) or looks_like_label(cell) or looks_like_links(cell)

    return not is_value(name.strip()) and any(column) and all(map(is_value, column))


def _names_sentences(name: str, column: Texts) -> bool:
    longer = median(len(cell.split()) for cell in column) >= len(name.split()) + 2
    return longer or all(cell.endswith((".", "?", "!")) for cell in column)

"""The labels of paraphrase and entailment pairs, as corpora and people write them."""

import re

from aligncombo.core.errors import AligncomboError, excerpt, unknown

_NO = "0 no n false non faux negative"
_YES = "1 yes y true oui vrai positive"
_WORDS = {
    "paraphrase": {
        "paraphrase": f"{_YES} paraphrase equivalent duplicate",
        "not_paraphrase": f"{_NO} notparaphrase nonparaphrase noparaphrase notequivalent",
    },
    "entailment": {
        "entailment": f"{_YES} entailment entails",
        "not_entailment": f"{_NO} notentailment nonentailment noentailment",
        "neutral": "neutral unknown neutre",
        "contradiction": "contradiction",
    },
}
_MEANINGS = {
    task: {word: label for label, words in labels.items() for word in words.split()}
    for task, labels in _WORDS.items()
}


def _plain(text: str) -> str:
    return re.sub(r"[-_\s]+|(?<=\d)[.,]0+\s*$", "", text[:100].lower())


def looks_like_label(text: str) -> bool:
    return any(_plain(text) in meanings for meanings in _MEANINGS.values())


def labels_of(task: str, classes: int) -> tuple[str, ...]:
    """The first is the one that holds."""
    if task not in _WORDS:
        raise unknown("task", task, _WORDS)
    if classes != 2 and (task, classes) != ("entailment", 3):
        raise AligncomboError("--classes is 2, or for entailment 2 or 3")
    return (task, f"not_{task}") if classes == 2 else (task, "neutral", "contradiction")


def label_of(text: str, task: str, where: str) -> str:
    if (label := _MEANINGS[task].get(_plain(text))) is None:
        other = next(name for name in _WORDS if name != task)
        fix = f"; or pass --task {other}" if _plain(text) in _MEANINGS[other] else ""
        raise AligncomboError(
            f"{where}: unknown label {excerpt(text)}; write one of "
            f"{', '.join(_WORDS[task])}; or 1 where it holds, and 0 where not{fix}"
        )
    return label

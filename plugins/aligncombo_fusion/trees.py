"""Phrase-structure trees: projected from dependencies, or read from a file of brackets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from aligncombo.sdk import AligncomboError, Parse, is_punctuation, normal_form, read_lines

MAX_DEPTH = 60
_WORDS = {"PROPN": "NOUN", "PRON": "NOUN", "NUM": "NOUN", "AUX": "VERB", "SCONJ": "ADP"}
_PHRASES = {"NOUN": "NP", "VERB": "VP", "ADP": "PP", "ADJ": "ADJP", "ADV": "ADVP"}


class Node(NamedTuple):
    """A constituent over the tokens from `start` to `end`. Punctuation is left out of trees."""

    label: str
    start: int
    end: int
    children: tuple["Node", ...] = ()


def _phrase(label: str, children: Sequence[Node]) -> Node:
    return Node(label, children[0].start, children[-1].end, tuple(children))


def project(parse: Parse, tags: Sequence[str], words: Sequence[str]) -> Node | None:
    """Each head and its dependents form a phrase; a subject forms a clause with the rest."""

    def build(tokens: list[int], depth: int) -> Node:
        inside = set(tokens)
        head = next((k for k in tokens if parse.heads[k] not in inside - {k}), tokens[0])
        tag = _WORDS.get(tags[head], tags[head])
        label = _PHRASES.get(tag, tag)
        if depth == MAX_DEPTH:
            return Node(label, tokens[0], tokens[-1] + 1)
        children, subject = [], 0
        # A crossing arc gives two runs under one dependent; each becomes a phrase.
        for top, run in groupby(tokens, lambda k: _below(k, head, inside, parse.heads)):
            children.append(
                Node(tag, head, head + 1) if top == head else build(list(run), depth + 1)
            )
            if children[-1].end <= head and "subj" in parse.relations[top]:
                subject = len(children)
        if subject:
            return _phrase("S", [*children[:subject], _phrase("VP", children[subject:])])
        # French treebanks hang a preposition under its noun, and English ones the other way.
        if (
            len(children) > 1
            and children[0].label == "PP"
            and children[0].end <= head
            and tag == "NOUN"
        ):
            return _phrase("PP", [children[0], _phrase(label, children[1:])])
        return _phrase(label, children)

    tokens = [k for k, word in enumerate(words) if not is_punctuation(word)]
    return build(tokens, 0) if tokens else None


def _below(token: int, head: int, inside: set[int], heads: Sequence[int]) -> int:
    """The token's highest ancestor that is in the phrase and under its head."""
    for _ in inside:
        if token == head or heads[token] in (head, token) or heads[token] not in inside:
            break
        token = heads[token]
    return token


def read_trees(path: str) -> dict[tuple[str, ...], list[Node | None]]:
    """The trees of each sentence, by its words. Several for one sentence are its k best."""
    from nltk import Tree

    found = defaultdict(list)
    for number, text in _bracketed(path):
        try:
            words: list[str] = []
            node = _convert(Tree.fromstring(text), words)
        except (ValueError, RecursionError) as error:
            cause = "it is too deep" if isinstance(error, RecursionError) else _cause(error)
            raise AligncomboError(
                f"{path}, line {number}: a bad tree ({cause}); balance its brackets, "
                "as in (S (NP (PRP She)) (VP (VBD quit)))"
            ) from None
        found[tuple(words)].append(node)
    return dict(found)


def _cause(error: ValueError) -> str:
    """nltk's first line, which says what it expected."""
    return str(error).splitlines()[0].removeprefix("Tree.read(): ")[:100]


def _bracketed(path: str) -> Iterator[tuple[int, str]]:
    """Each tree with its first line. One may go on over indented lines."""
    first, text = 0, ""
    for number, line in read_lines(path):
        if text and line.strip() and (line[0] == "(" or text.count("(") <= text.count(")")):
            yield first, text
            text = ""
        if line.strip():
            first, text = first if text else number, f"{text} {line}"
    if text:
        yield first, text


def _convert(tree: Any, words: list[str]) -> Node | None:
    if isinstance(tree, str):
        words.append(normal_form(tree))
        return None if is_punctuation(words[-1]) else Node("", len(words) - 1, len(words))
    if tree.label() == "-NONE-":
        return None
    children = [node for child in tree if (node := _convert(child, words))]
    label = re.split("[-=]", tree.label())[0]
    if len(children) == 1 and (not children[0].label or label in ("", "ROOT", "TOP")):
        # A tag keeps two letters, so that NN fuses with NNS and VBD with VBZ.
        return children[0]._replace(label=children[0].label or label[:2])
    return _phrase(label, children) if children else None

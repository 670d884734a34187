"""CoNLL: a token and its BIO tag a line. Its translations come in a second file, one a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record, Text
from aligncombo.core.rows import Row
from aligncombo.formats.files import Input, Line
from aligncombo.storage.files import PathLike, open_output

SUFFIXES = (".conll", ".bio", ".iob", ".iob2")
_TAG = re.compile(r"O|[BI]|[BIELSU]-\S+")
_REMARK = re.compile(r"-DOCSTART-|#\s*[\w. ]+=\s|# (?:id|newdoc|newpar)\b")


def _cells(line: str) -> list[str]:
    return (
        line.strip().split("\t")
        if "\t" in line.strip()
        else [c for c in line.strip().split(" ") if c]
    )


def _columns(source: Input) -> tuple[int, int] | None:
    """Those of the token and of the tag: the first that is no number, and the last with tags."""
    rows = [_cells(line) for line in source.sample if not _REMARK.match(line)]
    width = max(map(len, rows), default=0)
    shares = [
        sum(k < len(row) and bool(_TAG.fullmatch(row[k])) for row in rows) for k in range(width)
    ]
    tagged = [k for k in range(1, width) if shares[k] > 0.8 * len(rows)]
    if not tagged:
        return None
    return int(tagged[-1] > 1 and all(row[0][:1].isdecimal() for row in rows)), tagged[-1]


def detect(source: Input) -> bool:
    """Most tokens are outside every span, so a column of letters alone is not enough."""
    return any("O" in _cells(line)[1:] for line in source.sample) and _columns(source) is not None


def _sentences(source: Input) -> Iterator[list[Line]]:
    for is_filled, lines in groupby(source, lambda line: bool(line[1].strip())):
        if is_filled and (own := [line for line in lines if not _REMARK.match(line[1])]):
            yield own


def read(inputs: Sequence[Input]) -> Iterator[Record]:
    if len(inputs) != 2:
        raise AligncomboError(
            "a CoNLL file holds no pairs; give it first, and then one file with a translation "
            "a line, as in `aligncombo project train.conll train.fr.txt`"
        )
    source, translations = inputs
    token, tag = _columns(source) or (0, 1)
    lines = (line for line in translations if not line[1].startswith("-DOCSTART-"))
    for number, (sentence, line) in enumerate(zip_longest(_sentences(source), lines), 1):
        if sentence is None and not line[1].strip():
            continue
        if sentence is None or line is None:
            longer, at = (source, sentence[0][0]) if sentence else (translations, line[0])
            shorter = translations if sentence else source
            raise longer.error(
                at,
                f"this is sentence {number:,}, and {shorter.name} has no more; give a line of "
                "translation for each sentence, and no blank lines between them",
            )
        rows = [(at, _cells(text)) for at, text in sentence]
        if bad := [
            (at, row) for at, row in rows if len(row) <= tag or not _TAG.fullmatch(row[tag])
        ]:
            problem = f"{excerpt(' '.join(bad[0][1]))} has no BIO tag in column {tag + 1}"
            yield Record("", "", line[1], Row(source.at(bad[0][0]), problem=problem))
            continue
        tokens, tags = (tuple(row[k] for _, row in rows) for k in (token, tag))
        columns = {"source": tokens, "source_tags": tags, "target": line[1]}
        yield Record("", tokens, line[1], Row(source.at(rows[0][0]), columns))


def write(
    sentences: Iterable[tuple[Row, Text, Sequence[str] | None]], path: PathLike | None
) -> None:
    """Each is a row, its target's tokens and their tags. A row that was skipped is left out."""
    with open_output(path) as out:
        for row, tokens, tags in sentences:
            if tags is None and not (row.problem or "source_tags" in row.columns):
                raise AligncomboError(f"{row.origin}: CoNLL needs source_tags; use --format jsonl")
            if tags and any(not token.strip() or re.search("[\t\r\n]", token) for token in tokens):
                raise AligncomboError(
                    f"{row.origin}: CoNLL cannot hold an empty token, or one with a tab or a line "
                    "break in it; use --format jsonl"
                )
            if tags:
                out.writelines(f"{token}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True))
                out.write("\n")

"""Line-aligned files: line n of each holds the same sentence."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.core.records import Record
from aligncombo.core.rows import Row
from aligncombo.formats.files import Input
from aligncombo.formats.groups import expand


def read(sources: Sequence[Input]) -> Iterator[Record]:
    if len(sources) == 1:
        raise AligncomboError(
            f"{sources[0].name}: found one column, as in "
            f"{excerpt(''.join(sources[0].sample[:1]))}; "
            "a line needs two sentences, as in 'She gave up. ||| She quit.', or split by a tab; "
            "or give two line-aligned files; to find paraphrases among the lines, "
            "run `aligncombo pair` first"
        )
    done = 0
    for number, lines in enumerate(zip_longest(*sources), 1):
        texts = [line[1] if line else "" for line in lines]
        # Blank lines keep their rows, unless nothing follows them.
        if not any(map(str.strip, texts)):
            continue
        if None in lines:
            longer = next(s for s, text in zip(sources, texts, strict=True) if text.strip())
            raise longer.error(
                number,
                f"{sources[lines.index(None)].name} has no such line; "
                "line-aligned files need the same number of lines; "
                "for two versions of a text, run `aligncombo pair` first",
            )
        for blank in range(done + 1, number):
            yield from _row(sources, blank, [""] * len(sources))
        yield from _row(sources, number, texts)
        done = number


def _row(sources: Sequence[Input], number: int, texts: list[str]) -> Iterator[Record]:
    if len(texts) == 2:
        where = f"{sources[0].name} and {sources[1].at(number)}"
        yield Record("", texts[0], texts[1], Row(where))
    else:
        places = [source.at(number) for source in sources]
        yield from expand(str(number), list(zip(texts, places, strict=True)))

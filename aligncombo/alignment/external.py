"""Another program's stored links, as an aligner."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from aligncombo.core.candidates import candidates_from_links
from aligncombo.core.errors import AligncomboError
from aligncombo.core.records import Record, split_tokens
from aligncombo.core.sentences import Pair
from aligncombo.core.spans import Candidate, Link
from aligncombo.evaluation.gold import Gold, gold_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.language.tokens import normal_form
from aligncombo.plugin.base import Aligner
from aligncombo.storage.files import PathLike


class External(Aligner):
    """Finds a pair's links by its words and, where the same words come twice, by its id."""

    offers = ("grid",)

    def __init__(self, name: str, records: Iterable[Record]) -> None:
        self.name = name
        self._links: dict[tuple[tuple[str, ...], ...], dict[str, frozenset[Link]]] = {}
        for record in records:
            record = record.checked(
                "--one-based to `aligncombo convert` first", "--swap to `aligncombo convert` first"
            )
            if record.alignment is None:
                raise AligncomboError(f"{record.place}: --external needs links, and this has none")
            words = (
                tuple(map(normal_form, split_tokens(t))) for t in (record.source, record.target)
            )
            self._links.setdefault(tuple(words), {})[record.id] = record.links

    def propose(self, pair: Pair) -> list[Candidate]:
        by_id = self._links.get((pair.source.words, pair.target.words))
        if by_id is None:
            raise AligncomboError(
                "its file lacks this pair; give links for the same sentences and tokens"
            )
        links = by_id.get(pair.id, next(iter(by_id.values())))
        grid = pair.grids[self.name] = np.zeros((len(pair.source), len(pair.target)), np.float32)
        for link in links:
            grid[link] = 1
        return candidates_from_links(links)


def named_aligners(given: Mapping[str, Gold], pairs: Sequence[Record]) -> list[External]:
    """Each from a file of links for the `pairs`, or from a list of (source, target, links)."""
    return [
        External(name, gold_records(links, Reading(sentences=pairs)))
        for name, links in given.items()
    ]


def external_aligners(
    given: Sequence[str], inputs: Sequence[Sequence[Record]], encoding: str | None
) -> list[External]:
    """From `NAME=FILE`. A name has one file for all the inputs in turn, or a file for each."""
    files: dict[str, list[PathLike]] = {}
    for item in given:
        name, _, path = item.partition("=")
        if not name or not path:
            raise AligncomboError(
                f"--external {item}: write it as in --external simalign=links.txt"
            )
        files.setdefault(name, []).append(path)
    found = []
    for name, paths in files.items():
        parts = inputs if len(paths) > 1 else [[record for part in inputs for record in part]]
        if len(paths) != len(parts):
            raise AligncomboError(
                f"--external {name} has {len(paths)} files for {len(parts)} inputs"
            )
        readings = (Reading(encoding=encoding, sentences=part) for part in parts)
        found.append(
            External(
                name,
                (r for p, how in zip(paths, readings, strict=True) for r in read_records([p], how)),
            )
        )
    return found

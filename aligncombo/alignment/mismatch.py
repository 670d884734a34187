"""Notices files that were given as line-aligned, and are not."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from aligncombo.core.errors import warn
from aligncombo.core.results import Result

_LOW = 0.35
_STRETCH = 20


def watch_lines(results: Iterable[Result], files: Sequence[str]) -> Iterator[Result]:
    """Passes results on, and warns once if half of a stretch of lines score as strangers do."""
    recent: deque[bool] = deque(maxlen=_STRETCH)
    # `parallel.read` gives a pair an origin that names both files.
    is_watching, origin = len(files) == 2, ""
    for result in results:
        has_text = bool(result.source or result.target)
        if (
            is_watching
            and has_text
            and " and " in result.row.origin
            and not result.row.header.is_named
        ):
            recent.append(result.score < _LOW)
            origin = result.row.origin
            if len(recent) == _STRETCH and 2 * sum(recent) > _STRETCH:
                is_watching = False
                _advise(origin, recent, files)
        yield result
    if is_watching and 0 < len(recent) < _STRETCH and 2 * sum(recent) >= len(recent):
        _advise(origin, recent, files)


def _advise(origin: str, recent: Sequence[bool], files: Sequence[str]) -> None:
    warn(
        f"{origin}: {sum(recent)} of the {len(recent)} lines up to here have little in common; "
        f"if the files are two versions of a text, run `aligncombo pair {' '.join(files)}` first"
    )

"""pandas and polars frames, in and out. Neither library is needed until one is passed."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.core.records import Text
from aligncombo.core.rows import beside
from aligncombo.formats.cells import cell_text, is_tokens


def _is_from(library: str, frame: Any) -> bool:
    return library in sys.modules and isinstance(frame, sys.modules[library].DataFrame)


def is_frame(value: Any) -> bool:
    return _is_from("pandas", value) or _is_from("polars", value)


def frame_rows(frame: Any) -> Iterator[dict[str, Any]]:
    if _is_from("polars", frame):
        return iter(frame.iter_rows(named=True))
    names = list(map(str, frame.columns))
    return (dict(zip(names, row, strict=True)) for row in frame.itertuples(False, None))


def frame_texts(frame: Any, column: Any) -> list[Text]:
    """A column's sentences. An empty cell is an empty sentence, and so keeps its row."""
    if not is_frame(frame):
        raise AligncomboError(f"expected a pandas or polars DataFrame, found {frame!r:.100}")
    if (count := list(frame.columns).count(column)) > 1:
        raise AligncomboError(f"{count} columns are named {column!r}; rename all but one")
    if not count:
        raise unknown("column", column, map(str, frame.columns))
    return list(map(as_text, frame[column].to_list()))


def as_text(value: Any) -> Text:
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(value) if is_tokens(value) else cell_text(value)


def with_results(frame: Any, results: Iterable[Any], keys: Sequence[str]) -> Any:
    """A copy of the frame, with a column for each of those keys of the results."""
    rows = [_listed(result.to_dict()) for result in results]
    names = {old: new for old, new in beside(list(frame.columns), keys).items() if old != new}
    if _is_from("polars", frame):
        import polars

        if not rows:
            return frame.rename(names).with_columns(polars.Series(key, []) for key in keys)
        ours = polars.from_dicts(rows, keys, infer_schema_length=None)
        return frame.rename(names).hstack(ours)
    import pandas

    added = {key: pandas.Series([row[key] for row in rows]).array for key in keys}
    return frame.rename(columns=names).assign(**added)


def _listed(value: Any) -> Any:
    """As JSON would give it back, since Arrow and polars take no tuples inside lists."""
    if isinstance(value, dict):
        return {key: _listed(inner) for key, inner in value.items()}
    return list(map(_listed, value)) if isinstance(value, list | tuple) else value

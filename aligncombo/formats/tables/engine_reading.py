"""Reads the JSON of Elasticsearch's, Meilisearch's and Typesense's synonyms, sent or fetched."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import Any

from aligncombo.core.entries import Entry
from aligncombo.core.errors import AligncomboError, excerpt
from aligncombo.formats.files import Input
from aligncombo.formats.jsonl import is_remark
from aligncombo.formats.tables import solr
from aligncombo.formats.tables.beside import Beside, Rule
from aligncombo.formats.tables.numbers import phrases, respaced
from aligncombo.storage.files import PathLike

ENGINES = ("elasticsearch-api", "meilisearch", "typesense")
_EXAMPLES = {
    "elasticsearch-api": '{"synonyms_set": [{"synonyms": "gave up, quit"}]}',
    "meilisearch": '{"gave up": ["quit"]}',
    "typesense": '{"items": [{"id": "1", "synonyms": ["gave up", "quit"]}]}',
}
_STRING = r'"(?:[^"\\]|\\.)*"'
_STARTS = {
    "elasticsearch-api": r'\{\s*("count"\s*:\s*\d+\s*,\s*)?"synonyms_set"\s*:\s*(\{|\[\s*[{\]])',
    "typesense": rf'\{{\s*("name"\s*:\s*{_STRING}\s*,\s*)?"items"\s*:\s*\[\s*'
    r'(\]\s*\}$|\{[^{}]*"synonyms")',
    # On one line, it could as well be a row of JSON Lines.
    "meilisearch": rf'\{{\s*\n\s*(\}}$|{_STRING}\s*:\s*\[\s*")',
}


def format_of_name(path: PathLike) -> str | None:
    *others, suffix = Path(path).name.lower().removesuffix(".gz").split(".")
    if suffix != "json" or not others:
        return None
    name = "elasticsearch-api" if others[-1] == "elasticsearch" else others[-1]
    return name if name in ENGINES else None


def detect(source: Input) -> str | None:
    text = "\n".join(filterfalse(is_remark, source.sample)).strip()
    found = (name for name, start in _STARTS.items() if re.match(start, text))
    return next(found, format_of_name(source.path))


def may_be_meilisearch(source: Input) -> bool:
    """For a table on one line, in which a row of JSON Lines would have a `source` as text."""
    first, *others = filterfalse(is_remark, source.sample)
    starts = re.match(rf'\s*\{{\s*{_STRING}\s*:\s*\[\s*"', first)
    return bool(starts) and not others and not re.search(r'"source"\s*:\s*"', first)


def read(source: Input, name: str, beside: Beside) -> Iterator[Entry]:
    for number, rule in enumerate(_rules(source, name), 1):
        try:
            if name == "elasticsearch-api":
                found = solr.rule_in(_text(rule.get("synonyms")))
            else:
                found = _rule(rule)
        except ValueError as error:
            shown = excerpt(json.dumps(rule, ensure_ascii=False))
            raise _error(source, name, f"{error} in rule {number}, {shown}") from None
        if found is None:
            beside.left_out["only one term"] += 1
            continue
        settings = {key: value for key, value in rule.items() if key not in ("root", "synonyms")}
        yield from beside.keep(found._replace(engine=name, settings=settings))


def _rules(source: Input, name: str) -> list[dict[str, Any]]:
    """Meilisearch's terms are given as Typesense's one-way rules."""
    text = "\n".join("" if is_remark(line) else line for _, line in source)
    try:
        body = json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise source.error(error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise _error(source, name, str(error)) from None
    if not isinstance(body, dict):
        raise _error(source, name, "expected an object")
    if name == "meilisearch":
        return [{"root": term, "synonyms": synonyms} for term, synonyms in body.items()]
    field = "items" if name == "typesense" else "synonyms_set"
    rules = [body[field]] if isinstance(body.get(field), dict) else body.get(field)
    if not isinstance(rules, list) or not all(isinstance(rule, dict) for rule in rules):
        raise _error(source, name, f"expected a list of objects in {field!r}")
    if isinstance(count := body.get("count"), int) and count > len(rules):
        raise AligncomboError(
            f"{source.name} holds only {len(rules):,} of its set's {count:,} rules; "
            f"fetch it again with ?size={count}"
        )
    return rules


def _object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep only the last of a key's values."""
    for key, count in Counter(key for key, _ in members).items():
        if count > 1:
            raise ValueError(f"the key {excerpt(key)} stands {count} times")
    return dict(members)


def _rule(rule: dict[str, Any]) -> Rule | None:
    """None if it has one term."""
    if not isinstance(rule.get("synonyms"), list):
        raise ValueError("expected a list of synonyms")
    root = [rule["root"]] if rule.get("root") else []
    texts = map(_text, [*root, *rule["synonyms"]])
    terms = tuple(dict.fromkeys(phrases(text, text)[0] for text in texts))
    return Rule(terms[:1] if root else terms, terms) if len(terms) > 1 else None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("expected text in quotes")
    return respaced(value)


def _error(source: Input, name: str, cause: str) -> AligncomboError:
    return AligncomboError(f"{source.name}: {cause}; {name} synonyms look like {_EXAMPLES[name]}")

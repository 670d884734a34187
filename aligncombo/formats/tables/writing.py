"""Chooses a table's format, and writes the rows of a query in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from aligncombo.core.entries import OWN_RULES, REPLACES, Entry, such_as
from aligncombo.core.errors import AligncomboError, excerpt, unknown, warn
from aligncombo.formats.database import Connection, load, stream
from aligncombo.formats.sheet_writing import SheetRow, write_sheet
from aligncombo.formats.tables import engine_writing, own_rules, parquet, plain, rules, solr
from aligncombo.formats.tables.beside import Rule
from aligncombo.formats.tables.engine_reading import ENGINES
from aligncombo.formats.tables.reading import ALIASES, LINE_FORMATS, TABLE_FORMATS, format_of_name
from aligncombo.storage.files import PathLike, open_output

Writer = Callable[[Entry, bool], str | None]
WITH_REPLACEMENTS = "solr", "elasticsearch-api"
WITH_COMMENTS = "solr", "rules"
_BREAK = re.compile("[\r\n]")


def is_for_tables(name: str | None, path: PathLike) -> bool:
    """Whether the output's format is one that only tables have."""
    name = (name or format_of_name(path) or "").lower()
    return name in ALIASES or name in set(TABLE_FORMATS) - {"tsv", "csv", "xlsx", "jsonl"}


def table_format(name: str | None, path: PathLike) -> str | None:
    """The format that was asked for, or else the one that the file's name stands for."""
    if name:
        name = ALIASES.get(name.lower(), name.lower())
        if name not in TABLE_FORMATS:
            raise unknown("table format", name, TABLE_FORMATS)
    else:
        name = format_of_name(path)
    if name in ("parquet", "meteor", "xlsx") and str(path) == "-":
        raise AligncomboError(f"a {name} table is binary; give a file to write it to")
    return name


def write_table(
    db: Connection,
    query: str,
    path: PathLike,
    name: str,
    lang: str,
    as_typed: Callable[[str, str], str],
    files: Sequence[Sequence[Rule]] = (),
) -> Counter[str]:
    """Write the query's entries. Gives the number that the format could not hold, by reason.

    The search engines' formats need `language.tokens.as_typed`, which lies in a higher layer.
    The rules of the users' `files` come first, and as they stood, where the format allows.
    """
    dropped: Counter[str] = Counter()
    _warn_of_changed_meaning(db, query, name, files)
    own: list[Rule] = []

    def typed(phrase: str) -> str:
        return as_typed(phrase, lang)

    if name in (*WITH_COMMENTS, "elasticsearch-api", "typesense"):
        own, query = own_rules.split_off(db, query, files, partial(_fits, name=name))
    if name in ENGINES:
        return engine_writing.write(db, query, path, name, lang, typed, own)
    if name == "parquet":
        parquet.write(db, query, path, lang)
        return dropped
    if name not in LINE_FORMATS:
        rows = stream(db, f"SELECT {parquet.FIELDS} FROM ({query}) ORDER BY source, target")
        cells = (plain.cells_of(parquet.entry_of(row)) for row in rows)
        write_sheet(map(SheetRow, cells), path, name, Entry._fields)
        return dropped
    write = LINE_FORMATS[name].text
    if name == "solr":
        write = partial(solr.text, typed=typed)
    texts = _texts(db, query, name, write, dropped)
    if name == "moses":  # its tools need the finished lines in the order of their bytes
        load(db, "lines", {"line": "VARCHAR"}, ((text,) for text in texts))
        texts = (line for (line,) in stream(db, "SELECT line FROM lines ORDER BY line"))
    with open_output(path, compress=name == "meteor") as out:
        for rule in own:
            out.write(solr.line_of(rule) + "\n" if name == "solr" else rules.lines(rule) or "")
        out.writelines(texts)
    return dropped


def _fits(rule: Rule, name: str) -> bool:
    if not rule.sources:
        return name in WITH_COMMENTS
    if _BREAK.search("".join((rule.text, *rule.sources, *rule.targets))):
        return False
    return name != "rules" or rules.lines(rule) is not None


def _warn_of_changed_meaning(
    db: Connection, query: str, name: str, files: Sequence[Sequence[Rule]]
) -> None:
    """Where an engine will not do with a user's rule what it says."""
    if name not in ("solr", *ENGINES):
        return
    own = f"SELECT source, target, rule FROM ({query}) WHERE rule IN {OWN_RULES} ORDER BY ALL"
    rows = list(stream(db, own))
    replaced = [source for source, _, rule in rows if rule == REPLACES]
    if replaced and name not in WITH_REPLACEMENTS:
        warn(
            f"{name} cannot replace a term, so a search for one such as {excerpt(replaced[0])} "
            "also finds that term itself"
        )
    # What stood in a Solr file suits its owner's analyser.
    tried = {t for rule in chain(*files) if rule.syntax == "solr" for t in chain(*rule[:2])}
    for term in (term for row in rows for term in row[:2]):
        is_tried = term in tried and name in WITH_REPLACEMENTS
        if not is_tried and not all(map(solr.is_searchable, term.split())):
            warn(
                f"your rule for {excerpt(term)} needs a tokeniser that keeps symbols; with "
                "Lucene's standard one, it fails the whole file"
                if name in WITH_REPLACEMENTS
                else f"your rule for {excerpt(term)} works only if {name} is set to keep symbols"
            )
            break


def _texts(
    db: Connection, query: str, name: str, write: Writer, dropped: Counter[str]
) -> Iterator[str]:
    mutual = "false"
    if name == "terp":
        mutual = f"(target, source) IN (SELECT (source, target) FROM ({query}))"
    elif name == "solr":  # a line stands for two entries only if they are written alike
        sort = f"if(rule IN {OWN_RULES}, rule, '')"
        reverse = f"(target, source, {sort}) IN (SELECT (source, target, {sort}) FROM ({query}))"
        mutual = f"rule IS DISTINCT FROM '{REPLACES}' AND {reverse}"
    read = parquet.FIELDS
    if name != "jsonl":  # these two take most of the time
        read = read.replace("examples, evidence", "NULL, NULL")
    rows = stream(db, f"SELECT {read}, {mutual} FROM ({query}) ORDER BY source, target")
    unfit = []
    for *fields, is_mutual in rows:
        entry = parquet.entry_of(fields)
        broken = name != "jsonl" and _BREAK.search(entry.source + entry.target)
        text = None if broken else write(entry, is_mutual)
        if text is None:
            unfit.append((entry.source, entry.target))
        elif text:
            yield text
    if unfit:
        dropped[f"{name} cannot hold the phrase{such_as(unfit)}"] = len(unfit)

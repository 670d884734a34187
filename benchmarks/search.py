"""Does a synonyms file help Lucene's BM25 to find a text with the query's label?

    python -m benchmarks.search INDEXED.csv QUERIES.csv synonyms.txt... --columns TEXT --label LABEL

Each draw indexes one text for each label. Needs Java, and Lucene 8: on CLASSPATH, or Debian's
`liblucene8-java`.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from aligncombo.core.arrays import Floats
from aligncombo.core.records import as_line
from aligncombo.formats.reading import Reading
from aligncombo.formats.sentences import read_sentences

Labelled = Sequence[tuple[str, str]]


def labelled(path: Path, column: str, label: str) -> Labelled:
    records = read_sentences([path], Reading(columns=column), label)
    rows = ((" ".join(as_line(own.source).split()), own.label or "") for own in records)
    return [row for row in rows if all(row)]


def top_one(
    indexed: Labelled, queries: Labelled, files: Sequence[Path], analyser: str, draws: int
) -> Floats:
    """Percentages, with a column for each draw: a row without synonyms, then one for each file."""
    texts = defaultdict(list)
    for text, label in indexed:
        texts[label].append(text)
    drawn = [map(random.Random(seed).choice, texts.values()) for seed in range(draws)]
    inputs = {
        "queries": [text for text, _ in queries],
        "indexes": map("\t".join, drawn),
        "none": [],
    }
    jars = map(str, Path("/usr/share/java").glob("lucene-*-8*.jar"))
    classes = os.environ.get("CLASSPATH") or os.pathsep.join(jars)
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in inputs.items():
            Path(folder, name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        program = Path(__file__).with_name("Search.java")
        arguments = program, analyser, *(Path(folder, name) for name in inputs), *files
        out = subprocess.check_output(["java", "-cp", classes, *map(str, arguments)])
    best = np.array(out.split(), int).reshape(1 + len(files), draws, len(queries))
    found = np.array([*texts, ""])[best]
    return np.asarray(100 * (found == np.array([label for _, label in queries])).mean(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexed", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--columns", default="text")
    parser.add_argument("--label", default="category")
    parser.add_argument("--draws", type=int, default=10)
    given = parser.parse_args()
    both = [labelled(path, given.columns, given.label) for path in (given.indexed, given.queries)]
    for analyser in ("standard", "stemmed"):
        without, *others = top_one(both[0], both[1], given.files, analyser, given.draws)
        print(f"{analyser}, no synonyms: top-1 {without.mean():.1f}")
        for file, own in zip(given.files, others, strict=True):
            gains = own - without
            print(
                f"{analyser}, {file.name}: top-1 {own.mean():.1f}, {gains.mean():+.2f} "
                f"({gains.min():+.1f} to {gains.max():+.1f} over {given.draws} draws)"
            )


if __name__ == "__main__":
    main()

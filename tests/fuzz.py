"""Fuzzes the readers: `python tests/fuzz.py TARGET -max_total_time=180`, with atheris installed.

A reader may refuse a file, with an AligncomboError. Anything else that it raises is a fault.
"""

import contextlib
import sys
import tempfile
import warnings
from pathlib import Path

PAIRS = [
    "id\tsource\ttarget\tlinks\tlabel\n1\ta b\tc d\t0-0 1?1\tyes\n",
    'Title;\nsource;target\n"a;""b""";c\n',
    "a b ||| c d ||| 0-0\n",
    '{"id": 1, "source": ["a", "b"], "target": "c d", "links": [[0, 0]], "possible": "1-1"}\n',
    '{"id": "g", "sentences": ["a", "b", ["c"]]}\n',
    '{"source": ["a"], "target": ["b"], "links": [[0, 0]], "score": 0.5, "label": 1, "phrases": '
    '[{"source_span": [0, 1], "target_span": [0, 1], "probability": 0.5, "aligners": ["em"]}]}\n',
    '{"aligncombo_gold": 1, "reviewed": true, "source": "a", "target": "b", "links": []}\n',
    '[{"id": "1", "source": "a b", "target": "c", "sureAlign": "0-0", "possibleAlign": "1-0"}]',
    "1\ta b\tN/A\tc d\tN/A\t1\t1\t0-0\t1-1\n",
    "# Sentence pair (1) source length 1 target length 1 alignment score : 1\n"
    "b\nNULL ({ }) a ({ 1 })\n",
    "1 1 1 S 0.5\n1 2 2 P\n",
    "1\t0-0 1p1\n",
    "g\ta b c\ng\td e f\n",
    '<?xml version="1.0"?>\n<c><pair id="1" entailment="YES"><t>a &amp; b</t><h>c</h></pair></c>',
]
SEEDS = {
    "pairs": PAIRS,
    "tables": [
        "a b ||| c ||| 0.25 0.1 0.5 0.2 ||| 0-0 1-0 ||| 8 4 2\n",
        "[X] ||| a ||| b ||| p(e|f)=0.6 p(f|e)=1.3 PPDB2.0Score=3 ||| 0-0 ||| Equivalence\n",
        "0.5 <p>a b</p> <p>c</p>\n",
        "0.5\na b\nc\n",
        "# note\na, b\\, c => d\n",
        "a lot of NN1 = plenty of NN1\t0.5\nplan/NN -> NNP1 's\n",
        "source;target;forward;count;kind;links\na;b;0,5;2;synonym;0-0\n",
        '{"source": "a", "target": "b", "forward": 0.5, "count": 2, "examples": [["a", "b"]]}\n',
    ],
    "others": [
        "source,candidate,grammaticality,meaning\na,b,1,0.5\n",
        "mark,source,target,key v1\naccept,a,b,k01\n",
        "(S (NP (DT the) (NN cat)) (VP (VBD sat)))\n",
        "1 0:0:unspec 1,2:1:unspec\n\x001\na b c\nd e\n",
    ],
    "metarules": [
        (Path(__file__).parents[1] / "plugins/aligncombo_variant/metarules/en.txt").read_text()[
            -500:
        ]
    ],
}


def readers(target):
    from aligncombo.core.records import Record
    from aligncombo.formats.judgements import read_judgements
    from aligncombo.formats.reading import Reading, read_records
    from aligncombo.formats.tables.reading import read_table
    from aligncombo.generation.rules import Rules
    from aligncombo.sdk import read_lines
    from aligncombo.tables.review import Review
    from aligncombo_fusion.trees import read_trees
    from aligncombo_variant.rules import parse_rules

    def pairs(path, how):
        for record in read_records([path], how):
            str(record.checked()).encode()

    def yawat(path):
        links, _, text = path.read_bytes().partition(b"\x00")
        path.with_suffix(".aln").write_bytes(links)
        path.with_suffix(".crp").write_bytes(text)
        pairs(path.with_suffix(".aln"), Reading())

    given = Reading(sentences=[Record("1", "a b", "c d")])
    return {
        "pairs": [lambda path: pairs(path, Reading()), lambda path: pairs(path, given)],
        "tables": [lambda path: Rules(read_table(path), "en")],
        "others": [lambda path: read_judgements([path]), Review, read_trees, yawat],
        "metarules": [lambda path: parse_rules(read_lines(path), "rules")],
    }[target]


def attempt(functions, content, folder):
    from aligncombo import AligncomboError

    (path := Path(folder, "input.csv")).write_bytes(content)
    for read in functions:
        with contextlib.suppress(AligncomboError), warnings.catch_warnings(action="ignore"):
            read(path)


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(
        include=["aligncombo", "aligncombo_fusion", "aligncombo_variant"]
    ):
        chosen = readers(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as corpus:
        for k, seed in enumerate(SEEDS[sys.argv[1]]):
            Path(corpus, str(k)).write_text(seed)
        flags = [sys.argv[0], corpus, "-max_len=600", "-timeout=5", *sys.argv[2:]]
        atheris.Setup(flags, lambda content: attempt(chosen, content, scratch))
        atheris.Fuzz()

import csv
import gzip
import json
import random
from pathlib import Path

import pytest

from aligncombo.core.alignments import Alignment
from aligncombo.core.records import Record
from aligncombo.evaluation.gold import gold_records
from aligncombo.formats.reading import Reading, read_records
from aligncombo.formats.writing import OUTPUT_FORMATS, write_records
from conftest import cli, fails, program

AWKWARD = (
    """a|b [sic] </p> => #1 1,000 & =1+1 <script> NULL nan None NA " "" ({ }) N/A é ; - 3-4 @x"""
    " 5\u00a0000 a\u2028b \\ 😀 word other"
).split(" ")


BINARY = "xlsx", "parquet"


def pairs(*paths, **how):
    return [(r.source, r.target) for r in read_records(paths, Reading(**how))]


@pytest.mark.filterwarnings("ignore::aligncombo.AligncomboWarning")
@pytest.mark.parametrize("name", [name for name in OUTPUT_FORMATS if name != "bars"])
@pytest.mark.parametrize("seed", range(8))
def test_round_trip(name, seed, tmp_path):
    rng, records = random.Random(seed), []
    for k in range(1, 25):
        source, target = (tuple(rng.choices(AWKWARD, k=rng.randrange(6))) for _ in "st")
        links = frozenset(
            (i, j) for i in range(len(source)) for j in range(len(target)) if rng.random() < 0.3
        )
        possible = frozenset(link for link in sorted(links) if rng.random() < 0.3)
        records.append(Record(str(k), source, target, alignment=Alignment(links, possible)))
    path = tmp_path / ("out.aln" if name == "yawat" else "out" if name in BINARY else "out.gz")
    write_records(records, path, name)
    bare = [Record(r.id, r.source, r.target) for r in records]
    back = gold_records(path, Reading(sentences=bare))
    assert [(r.id, r.source, r.target, r.links) for r in back] == [
        (r.id, r.source, r.target, r.links) for r in records
    ]
    if name not in ("giza", "yawat"):
        assert [r.possible for r in back] == [r.possible for r in records]


def test_bars_round_trip_and_refusal(tmp_path):
    records = [Record("1", " ".join(AWKWARD), "a | b"), Record("2", "", "x")]
    write_records(records, tmp_path / "out", "bars")
    assert pairs(tmp_path / "out") == [(r.source, r.target) for r in records]
    with fails("no escape"):
        write_records([Record("1", "a ||| b", "c")], tmp_path / "out", "bars")


CLEAN = [("Le café a fermé, hélas.", 'Il a dit "non" à l’été.'), ("She gave up.", "She quit.")]
TSV = "".join(f"{a}\t{b}\n" for a, b in CLEAN)
CSV = '"Le café a fermé, hélas.","Il a dit ""non"" à l’été."\r\nShe gave up.,She quit.\r\n'
SAVED_AS = {
    "bom": TSV.encode("utf-8-sig"),
    "utf-16": TSV.encode("utf-16"),
    "cp1252": TSV.encode("cp1252"),
    "gzip": gzip.compress(TSV.encode()),
    "lone cr": TSV.replace("\n", "\r"),
    "header": "Source\tTarget\n" + TSV,
    "other header": "Sentence 1\tSentence 2\n" + TSV,
    "columns exchanged": "TARGET\tSOURCE\n" + "".join(f"{b}\t{a}\n" for a, b in CLEAN),
    "title": "My pairs, 2026\t\n\t\nsource\ttarget\n" + TSV,
    "title and no header": "My pairs\n" + TSV,
    "blank rows": "\n" + TSV.replace("\n", "\n\n\t\n"),
    "empty last column": TSV.replace("\n", "\t\n"),
    "ids": "".join(f"p{k}\t{a}\t{b}\n" for k, (a, b) in enumerate(CLEAN)),
    "labels": TSV.replace("\n", "\t1\n"),
    "csv": CSV,
    "semicolons": CSV.replace('",', '";').replace(".,", ".;"),
    "sep line": "sep=;\nsource;target\n" + CSV.replace('",', '";').replace(".,", ".;"),
    "quoted tsv": CSV.replace('",', '"\t').replace(".,", ".\t"),
    "input and output": "input\toutput\n" + TSV,
    "before and after": "Before,After\r\n" + CSV,
    "longer names": "Original text,Rewritten text\r\n" + CSV,
    "names in no list": "Entwurf\tEndfassung\n" + TSV,
    "title above such names": "Our pairs\t\nDraft 2025\tFinal copy\n" + TSV,
    "ids under such names": "no\tgauche\tdroite\n"
    + "".join(f"{k}\t{a}\t{b}\n" for k, (a, b) in enumerate(CLEAN, 7)),
    "joined by cat": "".join(f"\ufeffsource\ttarget\n{a}\t{b}\n" for a, b in CLEAN),
    "joined by cat, unknown names": "".join(f"old\tnew\n{a}\t{b}\n" for a, b in CLEAN),
    "joined by cat, another order": "source\ttarget\n{0}\t{1}\ntarget\tsource\n{3}\t{2}\n".format(
        *CLEAN[0], *CLEAN[1]
    ),
    "padded title": "Title\t\n" + TSV,
    "source is a label": "source\tsentence1\tsentence2\n"
    + "".join(f"The New York Times\t{a}\t{b}\n" for a, b in CLEAN),
    "target is a label": "id\ttarget\ttext1\ttext2\n"
    + "".join(f"{k}\t1\t{a}\t{b}\n" for k, (a, b) in enumerate(CLEAN)),
    "both are labels": "source\ttarget\ttext1\ttext2\n"
    + "".join(f"wiki\tnews\t{a}\t{b}\n" for a, b in CLEAN),
    "both are labels in JSON": "".join(
        json.dumps({"source": "wiki", "target": 1, "text1": a, "text2": b}) + "\n" for a, b in CLEAN
    ),
    "backslashes": CSV.replace('""non""', '\\"non\\"'),
    "backslashes in tsv": "".join(
        f'"{a}"\t{json.dumps(b, ensure_ascii=False)}\n' for a, b in CLEAN
    ),
    "pasted CRLF files": "".join(f"{a}\r\t{b}\r\n" for a, b in CLEAN),
    "doubled CR": TSV.replace("\n", "\r\r\n"),
    "bars with a header": ("source\ttarget\n" + TSV).replace("\t", " ||| "),
    "bars": TSV.replace("\t", " ||| "),
    "bars without spaces": TSV.replace("\t", "|||"),
}


@pytest.mark.filterwarnings("ignore:.*(title|header|Windows-1252)")
@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(form, file):
    assert pairs(file("pairs.txt", SAVED_AS[form])) == CLEAN


def test_raw_quotes_never_join_rows(file):
    rows = [('"Go home', 'Leave"'), ('"Stay', "Remain"), ('now" he said', '"ok"')]
    assert pairs(file("a.tsv", "".join(f"{a}\t{b}\n" for a, b in rows))) == rows


@pytest.mark.parametrize("separator", ",\t")
def test_a_quoted_cell_may_hold_a_line_break(separator, file):
    name = file("a.csv", f'"one\ntwo"{separator}three\nfour{separator}five\n')
    assert pairs(name) == [("one\ntwo", "three"), ("four", "five")]


def test_a_character_across_the_end_of_the_encoding_sample(file):
    assert set(pairs(file("a.tsv", "x" + "ééé é\tééé é\n" * 70_000))[1:]) == {("ééé é", "ééé é")}


def test_a_late_byte_of_another_encoding_is_named(file):
    with fails("line 200001.*--encoding"):
        pairs(file("a.tsv", b"one\ttwo\n" * 200_000 + b"caf\xe9\tbar\n"))


def test_line_aligned_files(file):
    a, b = file("a", "Yes, one.\n\nNo, three.\n\n"), file("b", "Oui, un.\n\nNon, trois.\n")
    assert pairs(a, b) == [("Yes, one.", "Oui, un."), ("", ""), ("No, three.", "Non, trois.")]
    assert len(pairs(a, b, a)) == 9
    with fails("a, line 3: c has no such line"):
        pairs(a, file("c", "uno\ndos\n"))


def test_files_of_ids_and_sentences_join_on_the_id(file):
    a = file("a.tsv", "v1\tit was dark\nv2\the went home\nv3\tonly in here\n")
    b = file("b.tsv", "v2\the walked home\nv1\tit was night\n")
    with pytest.warns(match="1 ids have one wording.*a.tsv, line 3"):
        assert pairs(a, b) == [("it was dark", "it was night"), ("he went home", "he walked home")]
    with fails("no id comes twice"):
        pairs(a)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a b\tc d\ne f\tg h\ti j\nk\tl\n", "line 2: expected 2 cells"),
        ("a ||| b\nc ||| d ||| e\n", r"line 2: a second \|\|\|"),
        ("a b\tc d\te f\n", "line 1: 3 columns.*--columns"),
        ('{"source": "a", "target": "b"}\n{"source": "a"\n', "line 2: not valid JSON"),
        ('{"a": "x", "b": "y"}\n', "line 1: no two sentences"),
        ('{"source": 5, "target": "b"}\n', "line 1: '5' is neither"),
        ('{"source": "\\ud800", "target": "b"}\n', "line 1: .*surrogate"),
        ("source\ttarget\tlinks\na\tb\t0:0\n", "line 2: '0:0' is not a link"),
        ("# Sentence pair (1)\nb\nNULL ({ }) a ({ 1\n", "line 3: expected"),
        ("0-0 1-1\n", "--sentences"),
        ('"Go home,Leave\nup,down\nIt is 5",tall\n', "line 1: a quote .* closes on line 3"),
        ('a;b\n"Go;Leave\nup;down\ntall;5"\n', "line 2: a quote .* closes on line 4"),
        ('source,target\n"Go" he said,"a disk, new"\n', "line 2: expected 2 cells.*quote a cell"),
        ("a b\tc d\t0-0\ne f\tg h\t1-1\ni j\tk\n", "line 3: expected 3 cells"),
        ("source,target,draft,final\nwiki,1,he went home,he left\n", "'target'.*--columns"),
        ("thé\tcafé\ncafé\tthé".encode()[:-1], "line 2: not valid utf-8.*cut short"),
        ('{"source": ' + "[" * 200_000, "line 1: the JSON is nested too deeply"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_named(content, message, file):
    with fails(message):
        cli("convert", file("bad.txt", content), "out.jsonl")
    assert not Path("out.jsonl").exists()


def test_giza_parts_are_ordered_by_number_and_a_later_null_is_a_word(file):
    late = file(
        "part0", "# Sentence pair (2) x\nit is empty\nNULL ({ 1 }) is ({ 2 }) NULL ({ 3 }) \n"
    )
    early = file("part1", "# Sentence pair (1) x\nquit\nNULL ({ }) gave ({ 1 }) up ({ })\n")
    first, second = gold_records([late, early])
    assert (first.source, first.links) == (("gave", "up"), {(0, 0)})
    assert (second.source, second.links) == (("is", "NULL"), {(0, 1), (1, 2)})


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
def test_yawat_joins_by_id_and_reads_latin_1(file):
    file("c.crp", "7\nil a cédé\nil abandonne là\n8\nun\nune\n".encode("latin-1"))
    first, second = gold_records([file("c.aln", "8 0:0:x\n7 2,1:1:unspec :2:omitted\n"), "c.crp"])
    assert (first.source[2], first.links, second.links) == ("cédé", {(1, 1), (2, 1)}, {(0, 0)})


def test_yawat_in_capitals(file):
    file("C.CRP", "1\none\nun\n")
    assert gold_records(file("C.ALN", "1 0:0:x\n"))[0].links == {(0, 0)}


def test_the_two_hansards_files_hold_the_same_links(data):
    folder = data / "alignment/hansards"
    bars = list(read_records([folder / "enfr.src-tgt"], Reading()))
    lines = list(read_records([folder / "test.e", folder / "test.f"], Reading()))
    a = gold_records(folder / "enfr.gold", Reading(one_based=True, sentences=bars))
    b = gold_records(folder / "test.wa.nonullalign", Reading(sentences=lines))
    assert len(a) == 447
    assert [(r.source, r.links, r.possible) for r in a] == [
        (r.source, r.links, r.possible) for r in b
    ]


def test_msrp_keeps_its_raw_quotes(data):
    path = data / "recognition/msrp/msr_paraphrase_train.txt"
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")[1:-1]]
    assert pairs(path) == [(row[3].strip(), row[4].strip()) for row in rows]


def test_a_formula_stays_text_in_a_spreadsheet(file):
    cli("convert", file("a.txt", "=1+1 ||| @two\n"), "a.csv")
    assert Path("a.csv").read_text().splitlines()[1] == "1, =1+1, @two"
    assert pairs("a.csv") == [("=1+1", "@two")]


def test_standard_input_and_output():
    assert (
        program("convert", "-", "-", "--format", "bars", "--swap", input="a b\tc\n").stdout
        == "c ||| a b\n"
    )


def test_a_header_that_lacks_a_sentence_is_no_pair(file):
    with fails("line 1: the header has 'target, label', but not both"):
        cli("convert", file("a.tsv", "target\tlabel\nIt rained\t1\n"), "-")


@pytest.mark.filterwarnings("error::aligncombo.AligncomboWarning")
@pytest.mark.parametrize(
    "rows",
    [
        [("car", "auto"), ("big", "large")],
        [("hi", "hello"), ("bye", "goodbye"), ("see you on Monday", "until Monday, then")],
        [("she gave up", "she quit"), ("They had to close the shop.", "The store had to shut.")],
        [("cats sleep", "felines doze"), ("they had to close the shop", "the store had to shut")],
        [("Thanks!", "Cheers!"), ("They had to close the shop.", "The store had to shut.")],
        [("It rained.", ""), ("We left.", "We went.")],
        [("20°C", "68°F")],
    ],
)
def test_a_short_first_pair_is_no_header(rows, file):
    assert pairs(file("a.tsv", "".join(f"{a}\t{b}\n" for a, b in rows))) == rows


def test_a_guessed_header_is_announced_and_can_be_overruled(file):
    name = file("a.tsv", "Hello\tHi\nThey had to close the shop.\tThe store had to shut.\n")
    run = cli("convert", name, "-")
    assert len(run.rows) == 1 and "line 1" in run.warnings[0] and "--no-header" in run.warnings[0]
    assert len(cli("convert", name, "-", "--no-header").rows) == 2


def test_a_stray_quote_inside_a_cell_stays(file):
    rows = pairs(file("a.csv", 'source,target\n"Go" he said,a 5" disk\n"a 5"" disk, new" ,"b"\n'))
    assert rows == [('"Go" he said', 'a 5" disk'), ('a 5" disk, new', "b")]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("seed", range(5))
def test_what_the_csv_module_writes_comes_back(separator, quoting, seed, file):
    rng, pieces = random.Random(seed), ["word", '"', '"so"', ", ", ";", " ", "\\", "two\nlines"]
    rows = [
        tuple(f"a{''.join(rng.choices(pieces, k=3))}".strip(", ") for _ in "st") for _ in range(30)
    ]
    rows = [(source.replace("\n", " "), target.replace(";", "")) for source, target in rows]
    with open(file("a.csv", ""), "w", newline="") as out:
        csv.writer(out, delimiter=separator, quoting=quoting).writerows(
            [("source", "target"), *rows]
        )
    assert pairs("a.csv") == [(source, target.strip()) for source, target in rows]


def test_windows_1252_gets_a_notice(file):
    row = "L’Assemblée a voté\tElle a dit oui\n"
    (notice,) = cli("convert", file("a", row.encode() * 20 + row.encode("cp1252")), "-").warnings
    assert "Windows-1252" in notice and "--encoding" in notice


def test_utf_8_after_a_megabyte_of_ascii(file):
    assert pairs(file("a.tsv", "one\ttwo\n" * 200_000 + "thé\t20°C\n"))[-1] == ("thé", "20°C")


@pytest.mark.parametrize("first", [1, 101])
def test_the_naacl_tasks_tags_are_no_tokens(first, file):
    sides = [
        file(name, f"<s snum={first:04}> {text} </s>\n")
        for name, text in (("e", "the cat"), ("f", "le chat"))
    ]
    sentences = [flag for name in sides for flag in ("--sentences", name)]
    (row,) = cli("convert", file("a.wa", f"{first:04} 2 2 S\n"), "-", *sentences).rows
    assert (row["source"], row["target"], row["links"]) == (
        ["the", "cat"],
        ["le", "chat"],
        [[1, 1]],
    )

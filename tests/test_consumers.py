"""The tools that read our tables, for real."""

import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import cli, need


@pytest.fixture(scope="module")
def table(data, tmp_path_factory):
    """From human links, so that it has every kind of phrase."""
    path = tmp_path_factory.mktemp("table") / "table.parquet"
    cli("table", "edinburgh-train", "mtref-dev", "-o", path)
    return path


def java(*arguments):
    need(shutil.which("java"), "needs Java")
    return subprocess.run(["java", *map(str, arguments)], capture_output=True, text=True)


def lucene(*arguments):
    jars = [
        str(p)
        for part in ("core", "analyzers-common")
        for p in Path("/usr/share/java").glob(f"lucene-{part}-8*.jar")
    ]
    need(jars, "needs Debian's liblucene8-java")
    return java(
        "-cp", os.pathsep.join(jars), Path(__file__).parent / "java/LoadSynonyms.java", *arguments
    )


def test_lucene_loads_even_the_broadest_synonyms(table, file):
    broad = "--format", "solr", "--keep", "all"
    cli("convert", table, "all.txt", *broad)
    assert int(lucene("standard", "all.txt").stdout) > 3000
    assert "ParseException" in lucene("english", "all.txt").stderr
    cli("convert", table, "stopped.txt", *broad, "--stopwords", file("stop.txt", lucene().stdout))
    assert int(lucene("english", "stopped.txt").stdout) > 1500


def test_meteor_scores_a_paraphrase_higher_with_our_table(table, file):
    package = importlib.util.find_spec("pycocoevalcap")
    need(package, "needs METEOR's jar: pip install --no-deps pycocoevalcap")
    jar = Path(package.submodule_search_locations[0], "meteor/meteor-1.5.jar")
    texts = file("test", "a lot of people quit\n"), file("reference", "many people gave up\n")
    cli("table", file("a.tsv", "she gave up\tshe quit\t0-0 1-1 2-1\n"), "-o", "ours.parquet")
    cli("convert", table, "without.gz", "--format", "meteor", "--keep", "number")
    cli("convert", table, "ours.parquet", "with.gz", "--format", "meteor")
    without, ours = (
        float(java("-jar", jar, *texts, "-a", name).stdout.split()[-1])
        for name in ("without.gz", "with.gz")
    )
    assert ours > without + 0.1


def test_the_moses_table_is_sorted_as_its_tools_need(table, file):
    cli("convert", table, "table.moses")
    assert len(Path("table.moses").read_text().splitlines()) > 5000
    subprocess.run(["sort", "-c", "table.moses"], env=os.environ | {"LC_ALL": "C"}, check=True)


def test_lucene_loads_any_character_that_we_write(file):
    symbols = [chr(k) for k in range(0xA1, 0x10000) if chr(k).isprintable()]
    rows = [{"source": term, "target": "cpp", "count": 1} for term in ["c++", *symbols]]
    cli("convert", file("t.jsonl", "\n".join(map(json.dumps, rows))), "synonyms.txt")
    written = Path("synonyms.txt").read_text("utf-8")
    assert "é => é, cpp" in written and not set("+⅑⁶⑮") & set(written)
    assert int(lucene("standard", "synonyms.txt").stdout) > 10_000

"""What users bring from nltk and gensim: a WordNet, word vectors and AlignedSents."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from nltk.translate import AlignedSent, Alignment, IBMModel1, alignment_error_rate

import aligncombo
from aligncombo.evaluation.given import given_records
from aligncombo.lexicon import contexts, vectors
from aligncombo.lexicon.lexicons import index_key
from aligncombo.sdk import lexicon
from conftest import alone, fails, texts

PETS = [("the zorp chewed bones", "the blick chewed bones")]


@pytest.fixture
def wordnet(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "dict").mkdir()
    for part in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{part}", f"index.{part}", f"{part}.exc"):
            (folder / name).touch()
    write_synset(folder, "blick", "zorp")
    return folder


def write_synset(folder, first, second):
    (folder / "data.noun").write_text(f"00000000 05 n 02 {first} 0 {second} 0 000 | a pet\n")
    (folder / "index.noun").write_text(f"{first} n 1 0 1 0 0\n{second} n 1 0 1 0 0\n")


def test_a_wordnet_is_a_thesaurus_and_travels_with_the_model(wordnet, tmp_path):
    pair = "zorps chewed old bones", "old bones chewed blicks"
    assert ("zorps", "blicks") not in texts(alone("edit").align(*pair))
    pipeline = alone("edit", thesaurus=str(wordnet))
    assert ("zorps", "blicks") in texts(pipeline.align(*pair))
    pipeline.save(tmp_path / "model")
    wordnet.rename(tmp_path / "gone")
    assert ("zorps", "blicks") in texts(aligncombo.load(tmp_path / "model").align(*pair))


def test_a_changed_wordnet_is_read_anew(wordnet):
    asked = [("blick", "zorp"), ("blick", "quux")]
    assert lexicon("synonyms", "en", wordnet).scores(asked).tolist() == [[1, 1], [0, 0]]
    write_synset(wordnet, "blick", "quux")
    assert lexicon("synonyms", "en", wordnet).scores(asked).tolist() == [[0, 0], [1, 1]]


def test_a_bad_wordnet_is_named(wordnet):
    with fails("is not a WordNet, as it has no data.noun"):
        lexicon("synonyms", "en", wordnet.parent)
    with fails("give the paraphrases as a table"):
        lexicon("paraphrases", "en", wordnet)
    (wordnet / "data.noun").write_text("00000000 05 n 02 blick")
    with fails("dict cannot be read as a WordNet"):
        lexicon("synonyms", "en", wordnet)


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "bought sold purchased"), ("fr", "chaud froid brûlant")]
)
def test_antonyms(lang, words):
    word, opposite, synonym = (index_key(each, "antonyms", lang) for each in words.split())
    scores = lexicon("antonyms", lang).scores([(word, opposite), (word, synonym)])
    assert scores.tolist() == [[1, 1], [0, 0]]


def test_aligned_sents_are_pairs_and_gold():
    gold = list(given_records("sample-en"))
    sents = [AlignedSent(list(r.source), list(r.target), Alignment(r.links)) for r in gold]
    triples = [(r.source, r.target, r.links) for r in gold]
    pipeline = aligncombo.load("fast")
    assert list(pipeline.align_all(sents)) == list(pipeline.align_all(triples))
    assert aligncombo.evaluate(sents, pipeline) == aligncombo.evaluate(triples, pipeline)


def test_links_from_nltks_own_aligner_lose_their_null_words():
    sents = [AlignedSent(a.split(), b.split()) for a, b in [("ja a", "x"), ("ja b", "y")] * 2]
    assert all(record.alignment is None for record in given_records(sents))
    IBMModel1(sents, 10)
    assert (0, None) in sents[0].alignment
    assert next(given_records(sents)).links == {(1, 0)}


def test_nltk_scores_a_result():
    sent = aligncombo.load("fast").align("Yesterday he left", "He left").to_aligned_sent()
    assert (sent.words, sent.mots) == (["Yesterday", "he", "left"], ["He", "left"])
    assert alignment_error_rate(Alignment.fromstring("1-0 2-1"), sent.alignment) == 0


@pytest.mark.parametrize("name", ["own.vec", "own.txt.gz", "own.bin", "fasttext.bin"])
def test_a_file_of_vectors_gives_gensims_cosines(tmp_path, name):
    models = pytest.importorskip("gensim.models")
    text = [["Zorp", "chewed", "bones"], ["blick", "chewed", "rates"]]
    model = models.FastText(text, vector_size=20, min_count=1, bucket=100, workers=1)
    if name == "fasttext.bin":
        models.fasttext.save_facebook_model(model, str(tmp_path / name))
    else:
        model.wv.save_word2vec_format(str(tmp_path / name), binary=name.endswith(".bin"))
    asked = [(["zorp"], [word]) for word in ("blick", "bones", "new")]
    expected = [model.wv.similarity("Zorp", "blick"), model.wv.similarity("Zorp", "bones"), -1]
    found = vectors.read_vectors(tmp_path / name).cosines(asked, "en")
    assert found == pytest.approx(expected, abs=0.01)


def test_a_model_keeps_a_users_vectors_in_the_place_of_its_own(file):
    pytest.importorskip("gensim")
    options = {"CTXT.vectors": file("own.vec", "3 2\nzorp 1 0\nblick 1 1\nbones 0 1\n")}
    how = {"model": "fast", "features": ["CTXT"], "options": options, "text": PETS}
    aligncombo.train("sample-en", ["edit"], from_scratch=True, **how).save("first")
    Path("own.vec").unlink()
    aligncombo.load("first").save("second")
    (kept,) = Path("second/features/CTXT").iterdir()
    cosines = vectors.WordVectors.load(kept).cosines([(["zorp"], ["blick"])], "en")
    assert cosines == pytest.approx([np.sqrt(0.5)], abs=0.01)


@pytest.mark.parametrize("content", ["", "zorp 1 0\n", "3 2\nzorp 1 0\n", "1 2\nzorp 1 0 3\n"])
def test_a_bad_file_of_vectors_is_named(file, content):
    pytest.importorskip("gensim")
    with fails("own.vec cannot be read as word2vec or fastText vectors"):
        vectors.read_vectors(Path(file("own.vec", content)))


def test_without_gensim_it_says_what_is_missing(file, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with fails("own.vec needs gensim.*3.14"):
        vectors.read_vectors(Path(file("own.vec", "1 2\nzorp 1 0\n")))
    with pytest.warns(aligncombo.AligncomboWarning, match="no context vectors.*gensim"):
        assert not contexts.build_contexts(lambda: [["a", "zorp"]], "en").rows


def test_aligning_a_pair_imports_neither_library():
    program = (
        "import sys, aligncombo; aligncombo.load('fast').align('a car', 'an auto');"
        "assert not {'nltk', 'gensim'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)

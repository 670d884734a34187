"""Runs the recipes that train networks on a few rows of their corpora."""

# ruff: noqa: F401, F811 (the fixtures are imported)
import shutil
from dataclasses import replace

import numpy as np
import pytest

from aligncombo.core.records import Record, fingerprint
from aligncombo.encoders.entailment import SMALL
from aligncombo.sdk import Encoder
from aligncombo_neural.encoding import WordVectors
from aligncombo_neural.state import State
from conftest import ROOT
from test_recipes import few_lessons, recipe, shipped_files_stay, tiny, uncached
from training import labelled, unlabelled


@pytest.fixture
def random_encoder(tmp_path):
    """Saves a narrow encoder with random weights, and the kind and tokeniser of a real one."""
    recipe("pretrained", "torch", "transformers")
    import torch
    import transformers

    def save(files, kind="AutoModel", **sizes):
        sizes |= {"hidden_size": 12, "intermediate_size": 16}
        config = transformers.AutoConfig.from_pretrained(files.folder, **sizes)
        folder = tmp_path / config.model_type
        torch.manual_seed(0)
        getattr(transformers, kind).from_config(config).save_pretrained(folder)
        shutil.copy(files.folder / "tokenizer.json", folder)
        return str(folder)

    yield save
    torch.set_flush_denormal(False)  # the recipes set it, for the whole process


def deberta():
    return Encoder(SMALL.name, SMALL.revision)


def test_neural(tiny, uncached, random_encoder, tmp_path, monkeypatch):
    neural, text, unrelated = recipe("neural"), unlabelled.text, unlabelled.unrelated
    student = Encoder(random_encoder(neural.STUDENT), "")
    monkeypatch.setattr(neural, "cached_file", uncached)
    monkeypatch.setattr(neural, "STUDENT", student)
    monkeypatch.setattr(neural, "TEACHER", (random_encoder(deberta()), ""))
    monkeypatch.setattr(neural, "NEURONS", 8)
    monkeypatch.setattr(unlabelled, "text", lambda lang: text(lang)[:4])
    monkeypatch.setattr(unlabelled, "unrelated", lambda records, count: unrelated(records, 2))
    neural.main(tmp_path)
    state = State.load(tmp_path / "weights.npz")
    first = State.load(tmp_path / "first-head.npz")
    assert state.tuned["encoder.layer.7.intermediate.dense.weight"].shape == (8, 12)
    assert not np.array_equal(state.heads[0]["leave.weight"], first.heads[0]["leave.weight"])
    assert len(state.seen) == 16
    monkeypatch.setenv("ALIGNCOMBO_CACHE", str(tmp_path / "cache"))
    assert np.isfinite(WordVectors(student, state, int8=True)([("a", "car")])["a", "car"]).all()


def test_student(few_lessons, tmp_path, monkeypatch):
    student, unrelated = recipe("student", "torch", "transformers"), unlabelled.unrelated
    monkeypatch.setattr(student, "EPOCHS", 1)
    monkeypatch.setattr(student, "BATCH", 8)
    monkeypatch.setattr(student.cross, "plain_text", lambda t=student.cross.plain_text: t()[:6])
    monkeypatch.setattr(unlabelled, "unrelated", lambda own, _, seed=0: unrelated(own, 2, seed))
    student.main(tmp_path)
    student.torch.set_flush_denormal(False)
    built, shipped = (State.load(at) for at in (tmp_path / "student.npz", student.STUDENT))
    assert replace(built.shape, first_position=0) == shipped.shape  # which is where BERT starts
    for ours, theirs in ((built.tuned, shipped.tuned), (built.heads[0], shipped.heads[0])):
        assert {k: a.shape for k, a in ours.items()} == {k: a.shape for k, a in theirs.items()}
        assert all(np.isfinite(array).all() for array in ours.values())


def test_renaming_keeps_which_words_are_the_same(tiny):
    student = recipe("student", "torch", "transformers")
    student.torch.set_flush_denormal(False)
    source, target = ("the", "cat", "saw", "a", "cat"), ("the", "cat", "noticed", "one")
    batch = student.grids([Record("", source, target)] * 20, "en")
    (renamed,) = student.renamed([batch], seed=0)
    assert renamed.cells is batch.cells
    for ours, theirs in zip(renamed.sources, renamed.targets, strict=True):
        cat = ours[1]
        assert (ours, theirs) == (("the", cat, "saw", "a", cat), ("the", cat, "noticed", "one"))
    assert 1 < len({words[1] for words in renamed.sources}) < 20


def test_cross(tiny, random_encoder, tmp_path, monkeypatch):
    cross, unrelated = recipe("cross"), unlabelled.unrelated
    monkeypatch.setattr(cross, "ENCODER", (random_encoder(deberta()), ""))
    monkeypatch.setattr(cross, "EPOCHS", 1)
    monkeypatch.setattr(cross, "plain_text", lambda text=cross.plain_text: text()[:6])
    monkeypatch.setattr(unlabelled, "unrelated", lambda own, _, seed: unrelated(own, 2, seed))
    cross.main(tmp_path)
    built, shipped = (State.load(at / "cross.npz") for at in (tmp_path, cross.SHIPPED.parent))
    assert built.adapters.keys() == shipped.adapters.keys() and len(built.seen) == 20
    assert all(matrix.any() for matrix in built.adapters.values())


def test_adapters(tiny, random_encoder, tmp_path, monkeypatch):
    adapters = recipe("adapters")
    folder = random_encoder(deberta(), "AutoModelForSequenceClassification", pooler_hidden_size=12)
    monkeypatch.setattr(adapters, "paraphrases", lambda *a, **k: labelled.paraphrases(*a, **k)[:12])
    adapters.main(tmp_path, adapters.SMALL._replace(name=folder))
    built = np.load(tmp_path / "corrections.npz")
    assert built.files == np.load(ROOT / "aligncombo/models/paraphrase/corrections.npz").files
    assert built["classifier.up"].shape == (3, 8) and built["classifier.up"].any()
    first = labelled.paraphrases("en", for_encoder=True)[0]
    assert fingerprint(first.source, first.target) in built["seen"]


def test_the_shipped_encoders_ranges_are_about_what_its_recipe_measures():
    compact, shipped = recipe("compact", "torch"), Encoder("shipped")
    found = compact.input_ranges(shipped, ["The government raised the income tax.", "voiture"])
    assert len(found) == 12 * 6
    for name, (lowest, highest) in found.items():
        low, high = shipped.weights[f"{name}.range"]
        step = (high - low) / 255  # a stored range ends on a whole step of its 8 bits
        assert np.mean((low - step <= lowest) & (highest <= high + step)) > 0.98, name


def test_the_judge_runs_as_it_was_taught(tmp_path):
    """One step in torch, and then the same pair through the network that users run."""
    learning = recipe("judge.learner", "torch", "transformers")
    from aligncombo.meaning.network import Network
    from training.judge import __main__ as judge

    example = learning.Example("It is paid to the tenant.", "It is paid by the tenant.", 0)
    files, learner = deberta(), learning.Learner(deberta())
    (lesson,) = learning.lessons([example], "en", files.tokenizer)
    assert lesson.blame.tolist().count(1) == 2
    before = learner.loss([lesson]).item()
    learning.teach(learner, [lesson] * 4, tmp_path / "judge.npz")
    learning.torch.set_flush_denormal(False)
    assert learner.loss([lesson]).item() < before
    ((logit, _),) = judge.evidence(Network("en", weights=tmp_path / "judge.npz"), [example], "en")
    assert logit < 0


def test_terms(random_encoder, tmp_path, monkeypatch):
    terms = recipe("terms", "torch", "transformers")
    listed = "# boats\n= fee, charge\n= dinghy, skiff\n! bow, stern\n> sail: jib\n"
    monkeypatch.setattr(terms, "trades", lambda lang: terms.Trades(listed, lang))
    taught = terms.lessons("en")
    answers = {frozenset(pair): answer for pair, answer in taught.items()}
    assert (answers[frozenset({"dinghy", "skiff"})], answers[frozenset({"bow", "stern"})]) == (1, 0)
    assert taught["sail", "jib"] > taught["jib", "sail"]
    assert frozenset({"fee", "charge"}) not in answers  # a table's score is fitted on it
    folder = random_encoder(deberta(), "AutoModelForSequenceClassification", pooler_hidden_size=12)
    monkeypatch.setattr(terms, "SMALL", SMALL._replace(name=folder))
    terms.teach(taught, tmp_path / "terms.npz")
    assert np.load(tmp_path / "terms.npz").files == np.load(terms.ADAPTERS).files

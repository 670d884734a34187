"""The words of English and French, with vectors that are specialised on the lists.

English starts from the piece vectors of the entailment encoder, and French from those of spaCy's
model. A word is drawn to its synonyms, classes and definitions, and pushed from its antonyms.
French gets WordNet's senses, and so its antonyms, by translation. No rating is read here.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from aligncombo.core.arrays import Floats32
from aligncombo.encoders.checkpoints import Checkpoint
from aligncombo.encoders.entailment import SMALL
from aligncombo.language import tagger_models
from aligncombo.language.languages import function_words
from aligncombo.language.stems import stemmer
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.senses import Matrix, unit_rows
from aligncombo.lexicon.vectors import coded
from aligncombo.lexicon.vocabulary import Vocabulary
from training.corpora import bitext
from training.lexicons import french_synonyms
from training.overlap import without_test_text
from training.senses import Senses, matrix, read_wordnet

DIMENSIONS = 256
FREQUENT = 30_000
"""So many of the commonest words get a vector even if no list has them."""
PAIRS = 400_000


class Embedded(NamedTuple):
    """Words, the commonest first; their vectors; and words × senses."""

    words: list[str]
    vectors: Floats32
    senses: Matrix


def english(wordnet: Senses) -> Embedded:
    files = Checkpoint(SMALL.name, SMALL.revision)
    ids = files.tokenizer.get_vocab()
    pieces = [piece for piece in sorted(ids, key=ids.get) if piece[0] == "▁"]
    frequent = [piece[1:].lower() for piece in pieces if piece[1:].isalpha()]
    attested = [w for w, own in wordnet.senses.items() if w.isalpha() and sum(own.values()) > 3.5]
    words = _chosen([*frequent, *attested], wordnet.senses, "en")
    table = files.weights["embeddings.word_embeddings.weight"]
    split = (files.tokenizer.encode(word, add_special_tokens=False).ids for word in words)
    start = _centred(np.array([table[own].sum(0) for own in split]), 5)

    senses = sense_weights(words, wordnet)
    glosses = _occurrences(wordnet.glosses, words, "en")
    glosses.data *= 300 / (300 + np.bincount(glosses.indices)[glosses.indices])
    defined = _centred(senses @ (unit_rows(glosses) @ start), 1)
    synonyms = _linked(senses, senses)
    classes = _linked(senses @ wordnet.hierarchy.parents, senses)
    antonyms = _linked(senses @ wordnet.hierarchy.antonyms, senses)
    pulls = _mean(synonyms) + _mean(classes) / 2 - _mean(antonyms) / 2
    moved = normalize(start + 0.7 * defined + pulls @ start)
    return Embedded(words, _projected(moved, synonyms, antonyms), senses)


def french(wordnet: Senses, other: Embedded) -> tuple[Embedded, set[str]]:
    """Also gives the words of the thesaurus."""
    listed = list(french_synonyms())
    heads = {word for a, b, _ in listed for word in (a, b)}
    spacy_rows, table = spacy_vectors("fr_core_news_md")
    frequent = [word for word in spacy_rows if word.islower() and word.replace("-", "").isalpha()]
    words = _chosen(frequent, heads, "fr")
    start = _centred(table[[spacy_rows[word] for word in words]], 8)
    rows = {word: k for k, word in enumerate(words)}
    cells = ((rows[a], rows[b], s) for a, b, s in listed if a in rows and b in rows and a != b)
    synonyms = matrix(cells, (len(words), len(words)))
    synonyms += synonyms.T
    own = normalize(start + 2 * (_mean(synonyms) @ start))

    translations, guessed = _translations(words, own, other)
    borrowed = normalize(translations @ other.vectors + 0.5 * guessed)
    senses = _strongest(translations @ other.senses, 6)
    antonyms = _linked(senses @ wordnet.hierarchy.antonyms, senses)
    borrowed = normalize(borrowed + _mean(synonyms) @ borrowed)
    vectors = _projected(np.hstack([own, borrowed]), synonyms, antonyms)
    return Embedded(words, vectors, senses), heads


def sense_weights(words: Sequence[str], wordnet: Senses) -> Matrix:
    """The root of each sense's share. As function words, `in` and `us` are no abbreviations."""
    stem, small, is_noun = stemmer("en"), function_words("en"), wordnet.hierarchy.is_noun
    cells = []
    for row, word in enumerate(words):
        if word not in small:
            cells += [(row, sense, count) for sense, count in wordnet.senses.get(word, {}).items()]
        # WordNet lists `rings` and `running` apart, without the senses of `ring` and `run`.
        root = re.sub("(?:s|ed|ing)$", "", word)
        for base in {root, f"{root}e", root[:-1]} - {word} if root != word else ():
            if base in wordnet.senses and stem(base) == stem(word) and word not in small:
                own = wordnet.senses[base].items()
                cells += [(row, s, n / 3) for s, n in own if word[-1] == "s" or not is_noun[s]]
    return unit_rows(matrix(cells, (len(words), len(is_noun))).sqrt())


def _translations(words: list[str], vectors: Floats32, other: Embedded) -> tuple[Matrix, Floats32]:
    """French × English words, and the English vectors that a linear map of the French ones gives.

    Dice's coefficient also finds words that only go together, which that map tells apart.
    """
    pairs = list(without_test_text(islice(bitext(), PAIRS)))
    targets = _occurrences((str(pair.source) for pair in pairs), other.words, "en")
    sources = _occurrences((str(pair.target) for pair in pairs), words, "fr")
    dice = (sources.T @ targets).tocoo()
    dice.data = 2 * dice.data / (sources.sum(0)[dice.row] + targets.sum(0)[dice.col] + 4)
    dice = _strongest(dice.tocsr(), 8).tocoo()
    sure = dice.data > 0.3
    x, y = vectors[dice.row[sure]], other.vectors[dice.col[sure]]
    guessed = normalize(vectors @ np.linalg.solve(x.T @ x + np.eye(len(x.T), dtype="f4"), x.T @ y))
    agreement = (guessed[dice.row] * other.vectors[dice.col]).sum(1)
    dice.data = np.sqrt(dice.data) * (agreement - 0.15).clip(0)
    best = _strongest(dice.tocsr(), 3)
    # A word whose translations are all doubtful keeps them weak.
    return sparse.diags_array(1 / (best.sum(1) + 0.05)) @ best, guessed


def spacy_vectors(name: str) -> tuple[dict[str, int], Floats32]:
    """Each word's row, the commonest word first, and the rows."""
    import srsly
    from spacy.strings import StringStore

    folder = tagger_models.downloaded(name) / "vocab"
    words = StringStore().from_disk(folder / "strings.json")
    rows = srsly.read_msgpack(folder / "key2row").items()
    return {words[key]: row for key, row in rows if key in words}, np.load(folder / "vectors")


def _chosen(frequent: list[str], listed: Collection[str], lang: str) -> list[str]:
    """The listed words, and common ones that are no mere form of another."""
    stem, small, words = stemmer(lang), function_words(lang), list(dict.fromkeys(frequent))
    chosen = {word for word in words if word in listed or word in small}
    stems = set(map(stem, chosen))
    for word in words[:FREQUENT]:
        if stem(word) not in stems:
            stems.add(stem(word))
            chosen.add(word)
    return [word for word in words if word in chosen]


def _occurrences(texts: Iterable[str], words: list[str], lang: str) -> Matrix:
    """Texts × words. A form that is not among the words counts as the commonest with its stem."""
    stem, rows = stemmer(lang), {word: k for k, word in enumerate(words)}
    of_stem = {stem(word): rows[word] for word in reversed(words)}
    counter = CountVectorizer(binary=True, token_pattern=r"\w+", dtype=np.float32)
    counts = sparse.csr_array(counter.fit_transform(texts))
    found = ((k, rows.get(w, of_stem.get(stem(w), -1)), 1) for w, k in counter.vocabulary_.items())
    return counts @ matrix((cell for cell in found if cell[1] >= 0), (counts.shape[1], len(words)))


def _centred(vectors: Floats32, directions: int) -> Floats32:
    """Without the mean and the main directions, which tell frequency (Mu & Viswanath 2018)."""
    vectors = normalize(vectors)
    vectors -= vectors.mean(0)
    main = np.linalg.eigh(vectors.T @ vectors)[1][:, -directions:]
    return normalize(vectors - vectors @ main @ main.T)


def _projected(vectors: Floats32, synonyms: Matrix, antonyms: Matrix) -> Floats32:
    """Onto the directions in which synonyms agree and antonyms don't, turned to spread evenly."""
    vectors = vectors - vectors.mean(0)
    spread = vectors.T @ vectors / len(vectors)
    spread += np.eye(len(spread)) * np.trace(spread) / len(spread) / 2
    links = synonyms / synonyms.sum() - 0.45 * antonyms / max(1, antonyms.sum())
    agreement = vectors.T @ (links.astype("f4") @ vectors)
    sizes, directions = linalg.eigh((agreement + agreement.T) / 2, spread)
    kept = directions[:, -DIMENSIONS:] * np.sqrt(sizes[-DIMENSIONS:].clip(0))
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    return normalize(vectors @ (kept @ turn).astype("f4"))


def _linked(first: Matrix, second: Matrix) -> Matrix:
    """Words × other words, by the senses that they share."""
    links = first @ second.T
    return links - sparse.diags_array(links.diagonal())


def _mean(links: Matrix) -> Matrix:
    """Weights that give the mean of a word's neighbours, and less if the links are weak."""
    return sparse.diags_array(1 / (links.sum(1) + 0.5)) @ links


def _strongest(weights: Matrix, most: int) -> Matrix:
    """So many of each row, and none that is under a fifth of its first."""
    kept = sparse.csr_array(weights, copy=True)
    for start, end in zip(kept.indptr, kept.indptr[1:], strict=False):
        if len(row := kept.data[start:end]):
            row[row < max(np.sort(row)[-most:][0], row.max() / 5)] = 0
    kept.eliminate_zeros()
    return kept


def save(
    lang: str, own: Embedded, rest: Embedded | None, listed: Collection[str], out: Path
) -> None:
    """`rest` has senses only. In alphabetical order, the words take less room."""
    words = own.words + (rest.words if rest else [])
    senses = sparse.vstack([own.senses, rest.senses], "csr") if rest else own.senses
    order = np.array(sorted(range(len(words)), key=words.__getitem__))
    has_vector, words = order < len(own.words), [words[k] for k in order]
    in_lists = np.array([word in listed for word in words])
    codes = coded(own.vectors[order[has_vector]])
    Vocabulary(lang, words, in_lists, senses[order], has_vector, codes).save(out)


def main(out: Path = DATA) -> None:
    wordnet = read_wordnet()
    wordnet.hierarchy.save(out / "hierarchy.npz")
    en = english(wordnet)
    others = sorted(wordnet.senses.keys() - set(en.words))
    rest = Embedded(others, en.vectors[:0], sense_weights(others, wordnet))
    save("en", en, rest, wordnet.senses.keys() - function_words("en"), out)
    fr, listed = french(wordnet, en)
    save("fr", fr, None, listed, out)


if __name__ == "__main__":
    main()

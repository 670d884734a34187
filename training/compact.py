"""The shipped encoder, a compact copy of the multilingual one: `python -m training.compact`.

Nothing is trained. The vocabulary is cut to the pieces that English and French need, and the
weights are rounded.
"""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import regex

from aligncombo.core.arrays import Floats, Floats32
from aligncombo.core.records import Record
from aligncombo.encoders import compact, vectors
from aligncombo.encoders.encoder import Encoder
from aligncombo.encoders.entailment import SMALL
from aligncombo.encoders.networks import seven_bits
from aligncombo.lexicon.lexicons import DATA
from aligncombo.lexicon.vocabulary import vocabulary
from aligncombo_neural.shape import CHECKSUM_ARRAY, Shape
from aligncombo_neural.state import State
from training import corpora
from training.overlap import without_test_text
from training.vocabulary import spacy_vectors
from training.whole_encoder import WholeEncoder

PIECES = 50_000
COMMONEST = 800
"""The marks and the commonest pieces have outliers, which six bits would not do justice to."""
WEB = 20_000_000
"""The word lists of two models of web text each count as a text of so many words."""
FRENCH_WORDS = 150_000
PRIOR = 20_000
"""The tokeniser's own probabilities count as a text of so many pieces."""
Ranges = dict[str, Floats32]
"""For each linear map, the lowest and the highest value of each of its inputs."""


def text() -> Iterable[Record]:
    bibles = (islice(corpora.bibles(lang), 0, None, 7) for lang in compact.LANGUAGES)
    europarl = islice(corpora.europarl(), 0, None, 4)
    return without_test_text(chain(corpora.news(), corpora.tatoeba(), europarl, *bibles))


def read(records: Iterable[Record]) -> Counter[str]:
    words = Counter[str]()
    for record in records:
        words.update(f"{record.source} {record.target}".split())
    return words


def web_words() -> Iterator[tuple[str, float]]:
    """Words and their shares, for the names and new words that our corpora lack.

    English ones are DeBERTa's. French ones are spaCy's, which has only their ranks.
    """
    folder = Encoder(SMALL.name, SMALL.revision).folder
    english = json.loads((folder / "tokenizer.json").read_text("utf-8"))["model"]["vocab"]
    yield from ((piece[1:], np.exp(log)) for piece, log in english if piece.startswith("▁"))
    french = islice(spacy_vectors("fr_core_news_md")[0], FRENCH_WORDS)
    yield from ((word, 0.01 / rank) for rank, word in enumerate(french, 1))


def piece_counts(files: Encoder, written: Counter[str]) -> Floats:
    """Of the words as they are written, and in lower case, as the aligner reads them."""
    found = written.copy()
    for word, share in web_words():
        found[word] += round(WEB * share)
    words = found.copy()
    for word, count in found.items():
        for token in re.findall(r"\w+", word.lower()):
            words[token] += count
    for lang in compact.LANGUAGES:
        words.update(word for phrase in vocabulary(lang, DATA).words for word in phrase.split())
    counts = np.zeros(files.tokenizer.get_vocab_size())
    for word, count in words.items():
        counts[files.tokenizer.encode(word, add_special_tokens=False).ids] += count
    return counts


def chosen_pieces(tokenizer: dict[str, Any], counts: Floats) -> list[int]:
    """The marks, each character that is not foreign, and then the commonest pieces."""
    pieces, logs = zip(*tokenizer["model"]["vocab"], strict=True)
    worth = counts + PRIOR * np.exp(logs)
    for k, piece in enumerate(pieces):
        if compact.FOREIGN.search(piece) or regex.search(r"\p{Greek}.", piece):
            worth[k] = -1
        elif len(piece.removeprefix("▁")) <= 1:
            worth[k] = np.inf
    worth[[mark["id"] for mark in tokenizer["added_tokens"]]] = np.inf
    return sorted(np.argsort(-worth, kind="stable")[:PIECES].tolist())


def cut(tokenizer: dict[str, Any], kept: list[int]) -> dict[str, Any]:
    """The marks that the template names come first, so they keep their ids."""
    pieces = (tokenizer["model"]["vocab"][k] for k in kept)
    model = tokenizer["model"] | {"vocab": [(piece, round(log, 4)) for piece, log in pieces]}
    marks = [mark | {"id": kept.index(mark["id"])} for mark in tokenizer["added_tokens"]]
    return tokenizer | {"model": model, "added_tokens": marks}


def samples() -> list[str]:
    """Sentences, phrases and words, since each kind drives the layers in its own way."""
    records = chain(islice(corpora.news(), 0, None, 150), islice(corpora.tatoeba(), 0, 40_000, 400))
    sentences = [str(side) for r in without_test_text(records) for side in (r.source, r.target)]
    parts = [" ".join(s.lower().split()[1 : 2 + k % 3]) for k, s in enumerate(sentences[::2])]
    return sentences + parts


def input_ranges(files: Encoder, texts: Sequence[str]) -> Ranges:
    encoder = WholeEncoder(files, State(0, Shape(layers=files.config["num_hidden_layers"])))
    extremes = encoder.extremes(files.tokenizer.encode(text).ids[:128] for text in texts)
    return {
        name.removesuffix(".range"): np.stack([own[:, 0].min(0), own[:, 1].max(0)])
        for name, own in extremes.items()
    }


def rounded(weight: Floats32, lowest: Floats32, highest: Floats32) -> dict[str, Any]:
    """An input with outliers hands half of them to its weights (SmoothQuant, Xiao et al. 2023)."""
    sizes = np.maximum(-lowest, highest)
    smoothing = np.maximum(sizes, np.median(sizes)) ** -0.5
    low, high = (lowest * smoothing).min(), (highest * smoothing).max()
    step = (high - low) / 255
    gains = smoothing / step
    zero = np.asarray(np.rint(-low / step), np.uint8)
    codes, scales = seven_bits(weight / gains)
    return {"codes": codes, "scales": scales, "gains": gains, "zero": zero}


def layers(files: Encoder, ranges: Ranges) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, array in files.weights.items():
        if (linear := name.removesuffix(".weight")) in ranges:
            parts = rounded(array, *ranges[linear])
            arrays |= {f"{name}/{key}": part for key, part in parts.items()}
        elif name != compact.PIECE_VECTORS and not name.startswith("pooler"):
            arrays[name] = array.astype(np.float16) if array.ndim == 2 else array
    return arrays


def main(out: Path = compact.FOLDER) -> None:
    files = Encoder(vectors.MULTILINGUAL, vectors.REVISION)
    tokenizer = json.loads((files.folder / "tokenizer.json").read_text("utf-8"))
    kept = chosen_pieces(tokenizer, piece_counts(files, read(text())))
    out.mkdir(exist_ok=True)
    written = json.dumps(cut(tokenizer, kept), ensure_ascii=False, separators=(",", ":"))
    (out / "tokenizer.json").write_text(written, "utf-8")
    np.save(out / compact.PIECES, compact.packed(files.piece_vectors(kept)))
    np.save(out / compact.COMMONEST, files.piece_vectors(kept[:COMMONEST]).astype(np.float16))
    np.savez_compressed(out / compact.LAYERS, **layers(files, input_ranges(files, samples())))
    config = {key: value for key, value in files.config.items() if not key.startswith("_")} | {
        "vocab_size": len(kept),
        "checksums": {CHECKSUM_ARRAY: files.checksum(CHECKSUM_ARRAY)},
        # Graphs are cached by the config, so it changes with the layers.
        "layers_checksum": zlib.crc32((out / compact.LAYERS).read_bytes()),
    }
    (out / "config.json").write_text(json.dumps(config, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()

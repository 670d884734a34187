"""Two other ways to get synonyms. Each ranks pairs of phrases, the best first."""

from collections.abc import Iterable, Sequence

from aligncombo.core.records import Record
from aligncombo.encoders.vectors import encoder
from aligncombo.language.languages import function_words
from benchmarks.synonyms.measures import Rule, is_spelling, stems, words


def word2vec(records: Sequence[Record]) -> list[Rule]:
    """The nearest neighbours of the corpus's words and collocations, by cosine."""
    from gensim.models import Phrases, Word2Vec
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS

    texts = sorted({str(text) for record in records for text in (record.source, record.target)})
    sentences = [words(text) for text in texts]
    collocations = Phrases(sentences, 3, delimiter=" ", connector_words=ENGLISH_CONNECTOR_WORDS)
    # Both forms, so that a word keeps its own vector. Skip-gram and many passes suit a small text.
    sentences += [collocations[sentence] for sentence in sentences]
    twice_in_three_sentences = 6
    vectors = Word2Vec(
        sentences, sg=1, min_count=twice_in_three_sentences, epochs=20, seed=0, workers=1
    ).wv
    cosines = {
        (min(phrase, other), max(phrase, other)): cosine
        for phrase in vectors.index_to_key
        for other, cosine in vectors.most_similar(phrase, topn=10)
    }
    return sorted(_worth_a_line(cosines), key=lambda pair: -cosines[pair])


def bare_cosine(candidates: Iterable[Rule]) -> list[Rule]:
    """The table's candidate entries, by the encoder's cosine alone."""
    pairs = _worth_a_line({(min(pair), max(pair)) for pair in candidates})
    phrases = sorted({phrase for pair in pairs for phrase in pair})
    vector = dict(zip(phrases, encoder()(phrases), strict=True))
    return sorted(pairs, key=lambda pair: -float(vector[pair[0]] @ vector[pair[1]]))


def two_way(pairs: Iterable[Rule]) -> set[Rule]:
    return {rule for first, second in pairs for rule in ((first, second), (second, first))}


def _worth_a_line(pairs: Iterable[Rule]) -> list[Rule]:
    """Spellings, inflections and added words have the highest cosines, and would waste a budget."""
    small = function_words("en")

    def content(phrase: str) -> set[str]:
        return {stems(word) for word in words(phrase) if word not in small}

    def differ(first: str, second: str) -> bool:
        ours, theirs = content(first), content(second)
        # A lone function word may be an abbreviation.
        ours, theirs = ours or set(words(first)), theirs or set(words(second))
        has_content = bool(content(first) or content(second))
        return has_content and not (ours <= theirs or theirs <= ours or is_spelling(first, second))

    return sorted(pair for pair in pairs if differ(*pair))

"""A table of translations: a Moses phrase table, some of whose entries make a glossary."""

from aligncombo.formats.common import format_links
from aligncombo.formats.database import Connection
from aligncombo.language.languages import function_words
from aligncombo.meaning.phrase_kinds import TRANSLATED_PHRASE, TRANSLATION
from aligncombo.tables.pivoting import MAX_LENGTH, consistent_phrases
from aligncombo.tables.tally import Aligned, Tally

_WORD = r"[\pL\pM\pN'.&+#-]*\pL[\pL\pM\pN'.&+#-]*"


class TranslationTally(Tally):
    """Counts each phrase pair that no link leaves, the source first (Koehn, Och & Marcu 2003)."""

    def add(self, number: int, aligned: Aligned) -> None:
        self.summary["pairs"] += 1
        if (aligned.alignment.score or 0) < self._least_score:
            self.summary[f"pairs with a score under {self._least_score:g}"] += 1
            return
        source, target, links, blank = self._noted(number, aligned)
        sizes = len(source.words), len(target.words)
        for s0, s1, t0, t1 in consistent_phrases(links, *sizes, MAX_LENGTH):
            inner = [(i - s0, j - t0) for i, j in links if s0 <= i < s1]
            found = blank._replace(
                source=" ".join(source.words[s0:s1]),
                target=" ".join(target.words[t0:t1]),
                links=format_links(inner),
                turned_links=format_links((j, i) for i, j in inner),
            )
            self.phrases.append(found)


def mark_terms(db: Connection, lang: str, target_lang: str) -> None:
    """Give each entry its kind.

    A term is made of words, and neither begins nor ends with a function word. Unless one side is
    a single word, it must recur, since any run of words in a sentence has a translation.
    """
    db.execute(
        f"""UPDATE entries SET kind = if(
            {_is_whole("source")} AND {_is_whole("target")}
            AND (groups > 1 OR NOT contains(source, ' ') OR NOT contains(target, ' ')),
            $term, $phrase)""",
        {
            "words": f"{_WORD}( {_WORD})*",
            "source_small": sorted(function_words(lang)),
            "target_small": sorted(function_words(target_lang)),
            "term": TRANSLATION,
            "phrase": TRANSLATED_PHRASE,
        },
    )


def _is_whole(side: str) -> str:
    ends = f"[split({side}, ' ')[1], split({side}, ' ')[-1]]"
    return (
        f"regexp_full_match({side}, $words) AND NOT list_has_any({ends}, ${side}_small::VARCHAR[])"
    )

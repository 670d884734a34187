"""One entry a language."""

import re
from dataclasses import dataclass

from aligncombo.core.errors import AligncomboError

NEUTRAL = "xx"


@dataclass(frozen=True)
class Language:
    code: str
    # Alternatives that the tokeniser tries before an ordinary word.
    special_tokens: str = ""
    # What may not follow an apostrophe inside a word, since it is a token of its own.
    clitics: str = "(?!)"
    # A word that is a verb with pronouns hyphenated to it. Each capture of `token` is one.
    verb_with_pronouns: str = ""
    function_words: frozenset[str] = frozenset()
    spacy_model: str | None = None
    negations: frozenset[str] = frozenset()
    # Words that change before a vowel: their forms before others and before one; "" if unsure.
    liaisons: tuple[tuple[str, str], ...] = ()
    vowel: str = "(?!)"
    # The rest tells the kinds of a table's entries apart.
    pronouns: frozenset[str] = frozenset()
    number_words: frozenset[str] = frozenset()
    inflections: str = "(?!)"
    # Patterns, each with what it is replaced by so that spellings become equal.
    spellings: tuple[tuple[str, str], ...] = ()
    # A group for each form that an ending shows, which stands in for a tag out of context.
    forms: str = "(?!)"

    def form_of(self, word: str) -> str:
        match = word not in self.function_words and re.search(f"(?<=..)(?:{self.forms})$", word)
        return (match and match.lastgroup) or ""


_ENGLISH_CLITICS = r"(?i:s|re|ve|ll|d|m)\b"
ENGLISH = Language(
    "en",
    special_tokens=(
        r"(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Corp|Co|Ltd|Gen|Sen|Rep|Gov|vs)\.(?=\s+\S)"
        rf"|(?i:\p{{L}}{{1,6}}(?=n['’]t\b)|n['’]t\b)|(?<=[\w.+# ])['’]{_ENGLISH_CLITICS}"
    ),
    clitics=_ENGLISH_CLITICS,
    function_words=frozenset(
        """a an the this that these those some any each every all both either neither no such
        i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
        himself she her hers herself it its itself they them their theirs themselves one
        who whom whose which what where when why how there here
        be am is are was were been being have has had having do does did
        will would shall should can could may might must 's 're 've 'll 'd 'm n't not ca wo
        of in on at to for from by with without about as into onto over under between among through
        during before after against up down out off upon within than per
        and or but nor so yet if because while although though whether then also too very just
        """.split()
    ),
    spacy_model="en_core_web_sm",
    negations=frozenset("not n't no never none nobody nothing nowhere neither nor cannot".split()),
    liaisons=(("a", "an"),),
    vowel=(
        r"(?i:hour|hones|hono|heir|(?!eu|ewe|one\b|once|u[bcfgklrstv][aeiou]|uni[^dmn]|unani|ukr)"
        r"(?-i:(?!U[A-Z.]))[aeiou])|[AEFHILMNORSX](?:[.-]|[A-Z]{0,2}\b)|8|1[18](?!\d)"
    ),
    pronouns=frozenset(
        """i me my mine myself we us our ours ourselves you your yours yourself he him his himself
        she her hers herself it its itself they them their theirs themselves thou thee thy ye
        """.split()
    ),
    number_words=frozenset(
        """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
        hundred thousand million billion third fourth fifth sixth seventh eighth ninth tenth
        """.split()
    ),
    inflections="ies|ied|ier|iest|ing|est|ed|es|e|s|y",
    spellings=(
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|ation)", "z"),
        # By stem, since `timbre` is not `timber`.
        (r"(cent|met|lit|theat|lust|spect|fib|calib|sab|somb|meag)re(?=s?\b)", r"\1er"),
        (r"(?<=\w\w\w)ll(?=ed|ing|er)", "l"),
        (r"ence(?=s?\b)", "ense"),
        (r"(?:(?<=gram)me|(?<=log)ue)(?=s?\b)", ""),
    ),
    forms=(
        r"(?P<plural>[^sui]s)|(?P<gerund>ing)|(?P<adverb>ly)|(?P<past>[^e]ed|ught|aid|ade|ook|ave)"
    ),
)
# Each pronoun follows only the endings that its verb can have, which keeps `add-on` whole.
_FRENCH_PRONOUNS = (
    r"(?<=t-|[nreu]d-|nc-)(?:ils?|elles?|on)|(?<=t-)(?:ce|en)|(?<=[sx]-)tu|(?<=[eéèisx]-)je"
    r"|(?<=(?:[aeszx]|lui|leur|[mt]oi)-)(?:[nv]ous|[mt]oi|les?|la|lui|leur|y|en)"
).replace("-", "[-‐‑]")
_FRENCH_NOUNS = r"(?:.*\W)?(?:rendez.vous|dira.t.on)$|(?:chez|entre|celles?|ceux)\W(?!t\W)"
FRENCH = Language(
    "fr",
    special_tokens=(
        r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’]|(?:MM?|Mme|Dr)\.(?=\s+\S)|(?<= )-t-(?= )"
    ),
    verb_with_pronouns=(
        rf"(?!{_FRENCH_NOUNS})(?P<token>\p{{L}}[\p{{L}}\p{{M}}‐‑-]{{0,40}}?)"
        r"(?:(?P<token>[-‐‑](?:t[-‐‑])?)"
        rf"(?:(?P<token>{_FRENCH_PRONOUNS})|(?P<token>[mtl]['’])(?P<token>en|y))){{1,3}}"
    ),
    function_words=frozenset(
        """le la les l' un une des du de d' au aux ce cet cette ces c' ça cela ceci celui celle
        ceux celles mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs
        tout toute tous toutes chaque je j' me m' moi tu te t' toi il elle on nous vous ils elles
        se s' soi lui eux y en qui que qu' quoi dont où quel quelle quels quelles lequel laquelle
        être suis es est sommes êtes sont été était étaient étant sera seront serait soit fut
        avoir ai as a avons avez ont eu avait avaient ayant aura auront aurait ait
        à dans sur sous par pour avec sans chez vers entre contre depuis pendant avant après
        et ou mais donc or ni car si comme quand lorsque lorsqu' ne n' pas plus très aussi
        """.split()
    ),
    spacy_model="fr_core_news_md",
    negations=frozenset("ne n' pas jamais aucun aucune rien ni nul nulle".split()),
    liaisons=(
        *((word, f"{word[:-1]}'") for word in "de que ne se je me te le la lorsque".split()),
        *(("du", "de l'"), ("au", "à l'"), ("ce", "cet"), ("", "l'")),
        *((word, "") for word in "ma ta sa beau nouveau vieux".split()),
        *(("", word) for word in "bel nouvel vieil".split()),
    ),
    vowel="(?i:[aeiouàâéèêîôœ]|h(?!aut|auss|ors|aine|onte|asard|éros|all|ollan|uit))",
    pronouns=frozenset(
        """je j' me m' moi tu te t' toi il elle on nous vous ils elles lui eux se s' soi y cela ça
        celui-ci celle-ci ceux-ci celles-ci""".split()
    ),
    number_words=frozenset(
        """zéro deux trois quatre cinq six sept huit dix onze douze treize quatorze quinze seize
        vingt trente quarante cinquante soixante cent cents mille million millions milliard
        milliards""".split()
    ),
    inflections=(
        "(?:e|[ei]r)?(?:aient|ait|ais|ons|ez|ont|ai|as|a)"
        "|èrent|irent|issent|ent|ant|[ei]r|it|[éiu]?e?s?|x"
    ),
    spellings=(("œ", "oe"),),
    forms=(
        "(?P<adverb>[eém]ment)|(?P<infinitive>er|ir|re)|(?P<past>ée?s?)|(?P<imperfect>ait|aient)"
        "|(?P<plural>[sx])"
    ),
)
_KNOWN = {entry.code: entry for entry in (ENGLISH, FRENCH)}
_NAMES = {"english": "en", "eng": "en", "french": "fr", "fra": "fr", "fre": "fr"}


def language(code: str) -> Language:
    """The entry for a code such as `fr` or `fr-CA`. Any other language gets a plain one."""
    short = re.split("[-_]", code.strip().lower())[0]
    short = _NAMES.get(short, short)
    if not re.fullmatch("[a-z]{2,3}", short):
        raise AligncomboError(f"{code!r} is not a language code; give one such as en, fr or de")
    return _KNOWN.get(short) or Language(short)


def is_punctuation(word: str) -> bool:
    return not word.isalnum() and not any(map(str.isalnum, word))


def function_words(lang: str) -> frozenset[str]:
    """Articles, pronouns, auxiliaries, prepositions and conjunctions; empty for other languages."""
    return language(lang).function_words

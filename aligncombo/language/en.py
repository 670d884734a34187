"""All that is particular to English."""

from aligncombo.language.languages import Language

_CLITICS = r"(?i:s|re|ve|ll|d|m)\b"
ENGLISH = Language(
    "en",
    names=("english", "eng"),
    special_tokens=(
        r"(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Inc|Corp|Co|Ltd|Gen|Sen|Rep|Gov|vs)\.(?=\s+\S)"
        rf"|(?i:\p{{L}}{{1,6}}(?=n['’]t\b)|n['’]t\b)|(?<=[\w.+# ])['’]{_CLITICS}"
    ),
    clitics=_CLITICS,
    inner_space=r" (?=(?:'(?:s|re|ve|ll|d|m)|n't)(?: |$))",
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
    closers="""of to in on at for from by with about as into upon over against than
        up down out off away back""",
    openers="in on at for by with under",
    opposites="""before/after with/without on/off up/down over/under above/below for/against
        more/less more/fewer""",
    negating_prefixes="un in im il ir dis de non mis anti ab",
    spacy_model="en_core_web_sm",
    negations=frozenset("not n't no never none nobody nothing nowhere neither nor cannot".split()),
    suffix_words=frozenset({"n't"}),
    possessive=r"['’]s\b",
    letter_words=frozenset("AI"),
    capitalised=frozenset({"I"}),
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

"""All that is particular to French."""

from aligncombo.language.languages import Language

# Each pronoun follows only the endings that its verb can have, which keeps `add-on` whole.
_PRONOUNS = (
    r"(?<=t-|[nreu]d-|nc-)(?:ils?|elles?|on)|(?<=t-)(?:ce|en)|(?<=[sx]-)tu|(?<=[eéèisx]-)je"
    r"|(?<=(?:[aeszx]|lui|leur|[mt]oi)-)(?:[nv]ous|[mt]oi|les?|la|lui|leur|y|en)"
).replace("-", "[-‐‑]")
_NOUNS = r"(?:.*\W)?(?:rendez.vous|dira.t.on)$|(?:chez|entre|celles?|ceux)\W(?!t\W)"
FRENCH = Language(
    "fr",
    names=("french", "fra", "fre"),
    special_tokens=(
        r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’]|(?:MM?|Mme|Dr)\.(?=\s+\S)|(?<= )-t-(?= )"
    ),
    verb_with_pronouns=(
        rf"(?!{_NOUNS})(?P<token>\p{{L}}[\p{{L}}\p{{M}}‐‑-]{{0,40}}?)"
        r"(?:(?P<token>[-‐‑](?:t[-‐‑])?)"
        rf"(?:(?P<token>{_PRONOUNS})|(?P<token>[mtl]['’])(?P<token>en|y))){{1,3}}"
    ),
    pronoun_hyphens=("-", "-t-"),
    spaced_verb=r"[\w-]+(?: (?:-t-|-) (?:[mtl]' ?)?\w+)+",
    inner_space=r"(?:(?<=\b[cdjlmnst]')|(?<=qu')) (?=\w)",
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
    closers="de/d'/du/des à/au/aux que/qu' en sur par pour avec dans contre",
    openers="à au en par sous",
    opposites="avant/après avec/sans sur/sous pour/contre plus/moins",
    negating_prefixes="in im il ir dé dés dis non mal mé anti",
    spacy_model="fr_core_news_md",
    negations=frozenset("ne n' pas jamais aucun aucune rien ni nul nulle".split()),
    letter_words=frozenset("AI"),  # À as it is often typed, and the Roman numeral
    closing_marks=",.)",
    elides=True,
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

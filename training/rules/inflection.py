"""A lemma's forms, in a fixed order. An empty form is one that may not be told from another."""

import re

_IRREGULAR = {
    forms[0]: forms[1:]
    for forms in map(
        str.split,
        """arise arose arisen,bear bore borne,beat beat beaten,begin began begun,blow blew blown,
        break broke broken,bring brought,build built,buy bought,choose chose chosen,come came come,
        cut cut,deal dealt,do did done,draw drew drawn,eat ate eaten,fall fell fallen,fight fought,
        find found,flee fled,forbid forbade forbidden,forecast forecast,foresee foresaw foreseen,
        get got,give gave given,go went gone,grow grew grown,have had,hide hid hidden,hold held,
        hurt hurt,keep kept,lead led,leave left,make made,mean meant,mislead misled,
        overcome overcame overcome,oversee oversaw overseen,put put,quit quit,rebuild rebuilt,
        rise rose risen,run ran run,say said,see saw seen,seek sought,send sent,set set,
        show showed shown,shut shut,slay slew slain,speak spoke spoken,speed sped,split split,
        stand stood,take took taken,tear tore torn,think thought,throw threw thrown,
        undergo underwent undergone,understand understood,undertake undertook undertaken,weep wept,
        wind wound,withdraw withdrew withdrawn,withstand withstood""".split(","),
    )
}
_DOUBLING = re.compile(
    "[^aeiou]+[aeiou][bdgmnpt]|.*mit|begin|compel|expel|occur|deter|forbid|fulfil|kidnap|quit"
)
_PLURALS = {"child": "children", "person": "people", "crisis": "crises", "analysis": "analyses"}
_FRENCH_ENDINGS = {
    "er": "er e ent ons ez ait aient ant é ée és ées era eront erait eraient",
    "ir": "ir it issent issons issez issait issaient issant i ie is ies ira iront irait iraient",
}


def _with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return (
        "has"
        if word == "have"
        else word + ("es" if re.search("([sxz]|[cs]h|[dg]o)$", word) else "s")
    )


def english_verb(word: str) -> list[str]:
    stem = word + word[-1] if _DOUBLING.fullmatch(word) else word
    past = _IRREGULAR.get(word) or [re.sub("(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"]
    gerund = re.sub("(?<=[^e])e$", "", re.sub("ie$", "y", stem)) + "ing"
    return [word, _with_s(word), gerund, past[0], past[-1]]


def english_noun(word: str) -> list[str]:
    irregular = _PLURALS.get(word) or (word.endswith("man") and f"{word[:-2]}en")
    return [word, irregular or _with_s(word)]


def french_verb(word: str) -> list[str]:
    def form(stem: str, ending: str) -> str:
        if ending[0] in "ao":
            stem = re.sub("g$", "ge", re.sub("c$", "ç", stem))
        if ending in ("e", "ent") or (ending.startswith("er") and ending != "er"):
            stem = re.sub("(?<=[ou])y$", "i", re.sub("(?<=jet)$|(?<=pel)$", stem[-1], stem))
            vowels = "e" if ending.startswith("er") else "eé"
            stem = re.sub(f"[{vowels}](?=[^aeiouxé]$|br$|gl$)", "è", stem)
        return stem + ending

    if word == "envoyer":  # its future is irregular
        return [*(form("envoy", e) for e in _FRENCH_ENDINGS["er"].split()[:12]), *[""] * 4]
    return [form(word[:-2], ending) for ending in _FRENCH_ENDINGS[word[-2:]].split()]


def french_noun(word: str) -> list[str]:
    if word.endswith(("s", "x")):
        return [word, word]
    return [
        word,
        f"{word[:-1]}ux" if word.endswith("al") else word + "sx"[word[-2:] in ("au", "eu")],
    ]


def french_adjective(word: str) -> list[str]:
    feminine = word
    for ending, own in (("eux", "eus"), ("el", "ell"), ("if", "iv"), ("ier", "ièr"), ("et", "èt")):
        feminine = re.sub(f"{ending}$", own, feminine)
    return french_noun(word) + french_noun(feminine.removesuffix("e") + "e")

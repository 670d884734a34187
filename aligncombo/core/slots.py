"""Tag slots in rules: `NN1` stands for any noun, and `plan/NN` for that word as a noun."""

import re

_PENN = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "NUM": "CD",
    "PRON": "PRP",
    "DET": "DT",
    "ADP": "IN",
}
UNIVERSAL = {name: tag for tag, names in _PENN.items() for name in (tag, *names.split())}
PENN = {tag: names.split()[0] for tag, names in _PENN.items()}
_TAGS = "|".join(UNIVERSAL)
SLOT = re.compile(rf"(?<!\S)({_TAGS})[1-9](?![^\s'’])")
TAGGED = re.compile(rf"(\S+)/({_TAGS})(?!\S)")

"""Whether two words are opposites, and of which sort."""

from aligncombo.meaning.vocabulary import Vocabulary

_SHORTEST_ROOT = 4


def opposition(a: str, b: str, own: Vocabulary) -> set[str]:
    """Which of `complements`, `converses` and `opposites` they are; none, for most words."""
    # In `au-dessus` and `full-time`, one part is what differs.
    ours, theirs = set(a.split("-")), set(b.split("-"))
    if len(ours - theirs) == len(theirs - ours) == 1:
        (a,), (b,) = ours - theirs, theirs - ours
    first, second = (own.poles.get(own.stem(word), set()) for word in (a, b))
    found = {pole.family for pole in first if pole._replace(side=1 - pole.side) in second}
    if found or first & second:
        return found
    a, b = a.replace("-", ""), b.replace("-", "")
    if _negates(a, b, own) or _negates(b, a, own):
        return {"complements"}
    return {"opposites"} if _affixes_oppose(a, b, own) or _affixes_oppose(b, a, own) else set()


def _negates(long: str, short: str, own: Vocabulary) -> bool:
    if len(short) < _SHORTEST_ROOT - 1 or short in own.language.function_words:
        return False
    roots = [long[len(p) :] for p in own.words("negative_prefixes") if long.startswith(p)]
    if not any(own.stem(root) == own.stem(short) for root in roots):
        return False
    return own.stem(long) not in map(own.stem, own.words("not_negated"))


def _affixes_oppose(a: str, b: str, own: Vocabulary) -> bool:
    starts, ends = own.groups("opposed_starts"), own.groups("opposed_ends")
    roots = [(a[len(x) :], b[len(y) :]) for x, y in starts if a.startswith(x) and b.startswith(y)]
    roots += [(a[: -len(x)], b[: -len(y)]) for x, y in ends if a.endswith(x) and b.endswith(y)]
    return any(len(x) >= _SHORTEST_ROOT and own.stem(x) == own.stem(y) for x, y in roots)

"""One list of pairs from the inputs and the gold, with each pair once and each id once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from rapidfuzz.distance import Levenshtein

from aligncombo.core.errors import warn
from aligncombo.core.records import Record, as_line
from aligncombo.evaluation.matching import characters, matches
from aligncombo.formats.editor_rows import file_of, is_from_editor, replaced, revision
from aligncombo.formats.ids import first_id, with_own_ids

# A correction changes up to this many characters of a pair, and up to this share of them.
MOST_CORRECTED, SHARE_CORRECTED = 16, 0.25


@dataclass
class Listed:
    """`kept` is the row of work that the pair starts from. `brought` are the inputs' such rows."""

    given: Record
    kept: Record | None = None
    brought: list[Record] = field(default_factory=list)


def gathered(inputs: Sequence[Record], saved: Sequence[Record]) -> list[Listed]:
    """In the order of the inputs, and then what only the gold has."""
    worked = [Listed(record, record) for record in saved]
    by_file, fresh = defaultdict[str, list[int]](list), list[int]()
    for k, record in enumerate(inputs):
        (by_file[file_of(record)] if is_from_editor(record) else fresh).append(k)

    places: dict[int, int] = {}  # of an input's pair in `worked`
    for own in by_file.values():
        found = same_pairs([inputs[k] for k in own], [pair.given for pair in worked])
        for n, k in enumerate(own):
            if n not in found or not _can_merge(inputs[k], worked[found[n]].given):
                found[n] = len(worked)
                worked.append(Listed(inputs[k], inputs[k]))
            places[k] = found[n]
            worked[places[k]].brought.append(inputs[k])
    found = same_pairs([inputs[k] for k in fresh], [pair.given for pair in worked])
    places |= {fresh[n]: place for n, place in found.items()}
    _tell_corrections((inputs[k], worked[place].given) for k, place in places.items())

    listed, unlisted = [], dict(enumerate(worked))
    for k, record in enumerate(inputs):
        if k not in places:
            listed.append(Listed(record))
        elif pair := unlisted.pop(places[k], None):
            pair.given = record
            listed.append(pair)
    listed += unlisted.values()
    _part_ids(worked[len(saved) :] + [pair for pair in listed if not pair.kept], saved)
    return listed


def same_pairs(first: Sequence[Record], second: Sequence[Record]) -> dict[int, int]:
    """As `matches`, however the tokens were cut, and even where a word has been corrected.

    Such a pair keeps its id. So may another batch's pair, but then few or none of the rest match.
    """
    found = matches(first, second, characters)
    taken, free = set(found.values()), defaultdict[str, list[int]](list)
    for place, record in enumerate(second):
        if place not in taken:
            free[first_id(record)].append(place)
    corrected, strangers = {}, 0
    for k, record in enumerate(first):
        if k in found or not (namesakes := free[first_id(record)]):
            continue
        if close := [place for place in namesakes if _is_corrected(record, second[place])]:
            corrected[k] = close[0]
            namesakes.remove(close[0])
        else:
            strangers += 1
    is_same_batch = len(corrected) <= len(found) or (len(corrected) == 1 and not strangers)
    return found | corrected if is_same_batch else found


def _part_ids(unsaved: Sequence[Listed], saved: Sequence[Record]) -> None:
    records = with_own_ids((pair.given for pair in unsaved), (record.id for record in saved))
    for pair, record in zip(unsaved, records, strict=True):
        pair.given = record
        pair.kept = pair.kept and replace(pair.kept, id=record.id)


def _is_corrected(one: Record, other: Record) -> bool:
    first, second = _letters(one), _letters(other)
    most = min(MOST_CORRECTED, int(SHARE_CORRECTED * max(len(first), len(second))))
    return Levenshtein.distance(first, second, score_cutoff=most) <= most


def _letters(record: Record) -> str:
    return f"{as_line(record.source)}\t{as_line(record.target)}".replace(" ", "")


def _can_merge(row: Record, saved: Record) -> bool:
    """Links name tokens by their places, so they carry over only between as many tokens."""
    fits = (len(row.source), len(row.target)) == (len(saved.source), len(saved.target))
    return fits or revision(row) in (revision(saved), *replaced(saved))


def _tell_corrections(couples: Iterable[tuple[Record, Record]]) -> None:
    differing = [(given, kept) for given, kept in couples if characters(given) != characters(kept)]
    if differing:
        given, kept = differing[0]
        warn(
            f"{given.place} is taken for the pair in {kept.place}, whose wording stays "
            f"({len(differing):,} in all); if it is another pair, give it another id"
        )

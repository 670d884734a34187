"""Reads quantities, dates and times as values that can be compared."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from aligncombo.meaning.numerals import numeral, word_at
from aligncombo.meaning.vocabulary import Piece, Vocabulary, layers_of

_ROUNDING = 0.02
"""How far apart `5 miles` and `8 km` may be."""
_HOUR, _NOON = 3600, 720
_CLOCK = re.compile(r"([01]?\d|2[0-4])([:.])([0-5]\d)(?::00)?")
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)")
_DATE = re.compile(r"(\d\d?)[/.](\d\d?)[/.](\d{4}|\d\d)")


class Value(NamedTuple):
    """A time is in minutes from midnight, and a date is YYYYMMDD with zeros for what is unsaid."""

    dimension: str
    amount: float = 0
    rough: bool = False

    def agrees(self, other: "Value") -> bool:
        slack = _ROUNDING if self.rough != other.rough else 1e-13
        return self.dimension == other.dimension and math.isclose(
            self.amount, other.amount, rel_tol=slack
        )


class Reading(NamedTuple):
    """`values` holds each thing that the words may mean; `number` is the one before a unit."""

    end: int
    kind: str
    values: tuple[Value, ...]
    number: float | None = None


class Quantities:
    def __init__(self, pieces: Sequence[Piece], own: Vocabulary) -> None:
        self._pieces, self._layers, self._own = pieces, layers_of(pieces), own
        self._months = {w: k for k, names in enumerate(own.groups("months"), 1) for w in names}

    def at(self, start: int) -> Reading | None:
        found = self._date(start) or self._time(start) or self._quantity(start)
        if not found and (word := self._word(start))[:1].isdecimal():
            return Reading(start + 1, "number", (Value(word),))
        return found

    def _word(self, k: int) -> str:
        return word_at(self._pieces, k)

    def _after(self, key: str, start: int) -> int:
        """Where the phrase of that list ends, or `start` if there is none."""
        return self._named(key, start)[0]

    def _named(self, key: str, start: int) -> tuple[int, list[str]]:
        return self._own.wordings(key).longest(start, *self._layers)

    def _date(self, start: int) -> Reading | None:
        def reading(end: int, *dates: tuple[float, float, float]) -> Reading:
            return Reading(
                end, "date", tuple(Value("date", y * 1e4 + m * 100 + d) for y, m, d in dates)
            )

        if match := _ISO_DATE.fullmatch(self._word(start)):
            return reading(start + 1, (int(match[1]), int(match[2]), int(match[3])))
        if (match := _DATE.fullmatch(self._word(start))) and (
            "/" in match[0] or len(match[3]) == 4
        ):
            first, second, year = map(int, match.groups())
            year += 2000 * (year < 100)
            turned = [(year, first, second)] if self._own.setting("month_first") else []
            dates = [(year, second, first), *turned]
            # Only another date in digits is taken to be in the same order.
            values = reading(start + 1, *dates).values
            return Reading(start + 1, "date", values, year * 1e4 + first * 100 + second)
        end, day = self._day(start)
        end = self._after("fillers", end) if day else end
        if not (month := self._months.get(self._word(end))):
            return None
        name, end = self._pieces[end], end + 1
        has_point = self._word(end) == "." and self._word(end + 1)[:1].isdecimal()
        end += has_point and len(name.word) <= 4
        if not day and self._own.setting("month_first"):
            after, day = self._day(self._after("fillers", end))
            end = after if day else end
        at_year = end + (self._word(end) == ",")
        year = int(self._word(at_year)) if re.fullmatch(r"[12]\d{3}", self._word(at_year)) else 0
        is_named = name.typed.istitle() and (day or year or start)
        if name.word in self._own.words("capital_months") and not (is_named or day and year):
            return None
        return reading(at_year + 1 if year else end, (year, month, day))

    def _day(self, start: int) -> tuple[int, float]:
        found = numeral(self._pieces, start, self._own)
        return (found.end, found.value) if found and found.value in range(1, 32) else (start, 0)

    def _time(self, start: int) -> Reading | None:
        if match := _CLOCK.fullmatch(self._word(start)):
            minutes = int(match[1]) * 60 + int(match[3])
            found = self._clock(start + 1, minutes, is_sure=self._word(start)[0] == "0")
            return found if match[2] == ":" or found.end > start + 1 else None
        if not (first := self._number(start)):
            return None
        end, number = first
        for key, sign in (("past", 1), ("before_hour", -1)):
            after = self._after(key, end)
            hour = numeral(self._pieces, after, self._own) if after > end else None
            if hour and hour.value <= 12 and (sign > 0 or number == 0.25):
                offset = number * 60 if number < 1 else number
                return self._clock(self._after("oclock", hour.end), hour.value * 60 + sign * offset)
        if number not in range(1, 13):
            return None
        rest = numeral(self._pieces, end, self._own)
        after, extra = (rest.end, rest.value) if rest and rest.value < 60 else (end, 0)
        found = self._clock(self._after("oclock", after), number * 60 + extra)
        return found if found.end > after else None

    def _clock(self, end: int, minutes: float, is_sure: bool = False) -> Reading:
        for key, offset in (("am", 0), ("pm", _NOON)):
            if (after := self._after(key, end)) > end:
                return Reading(after, "date", (Value("time", minutes % _NOON + offset),))
        times = [minutes] if is_sure or minutes >= _NOON else [minutes, minutes + _NOON]
        return Reading(end, "date", tuple(Value("time", time % (2 * _NOON)) for time in times))

    def _number(self, start: int) -> tuple[int, float] | None:
        """With its fraction and its scale: `two thirds`, `2 and a half`, `1.5 million`."""
        if found := numeral(self._pieces, start, self._own):
            end, value = found.end, found.value
            if found.ordinal:
                return end, value
        else:
            is_one = self._word(start) in self._own.words("one") & self._own.words("fillers")
            end, names = self._named("amounts", start)
            if is_one and self._named("parts", start + 1)[1]:
                end, value = start + 1, 1
            elif names and " " not in names[0]:
                value = float(names[0])
            else:
                return None
        after, parts = self._named("parts", end)
        if parts and value < int(parts[0]):
            end, value = after, value / int(parts[0])
        elif (after := self._after("out_of", end)) > end:
            whole = numeral(self._pieces, after, self._own)
            if whole and value < whole.value <= 1000 and not whole.ordinal:
                return whole.end, value / whole.value
        end, extra = self._and_a_part(end)
        value += extra
        after, scales = self._named("scales", self._after("fillers", end) if value < 1 else end)
        if scales:
            end, extra = self._and_a_part(after)
            value = (value + extra) * float(scales[0])
        return end, value

    def _and_a_part(self, start: int) -> tuple[int, float]:
        if re.fullmatch("[½¼¾]|[1-3]/[2-4]", self._word(start)) and (part := self._number(start)):
            return part
        if (after := self._after("and", start)) > start:
            end, parts = self._named("parts", self._after("fillers", after))
            if parts:
                return end, 1 / int(parts[0])
        return start, 0

    def _sign(self, start: int) -> int:
        """1 for a minus sign; a dash in `10-20` or between spaces is none."""
        word, before = self._word(start), self._word(start - 1)
        if word not in self._own.words("minus") or start + 1 >= len(self._pieces):
            return 0
        if word.isalpha():
            return int(not before[:1].isdecimal())
        joins = self._pieces[start].glued and (before[-1:].isalnum() or before == "%")
        return int(self._pieces[start + 1].glued and not joins)

    def _quantity(self, start: int) -> Reading | None:
        end, names = self._named("amounts", start)
        if names and " " in names[0]:
            amount, dimension = names[0].split()
            kind = "date" if dimension == "time" else "number"
            return Reading(end, kind, (Value(dimension, float(amount)),))
        signs = self._sign(start)
        end, units = self._named("currencies", start + signs)
        inner = self._sign(end) if units else 0
        if not (found := self._number(end + inner)):
            return None if units or signs else self._one_unit(start)
        end, number = found
        number *= -1 if signs or inner else 1
        after, scales = self._named("money_scales", end)
        if scales and (units or self._named("currencies", after)[1]):
            end, number = after, number * float(scales[0])
        if (plain := numeral(self._pieces, start, self._own)) and plain.ordinal:
            return Reading(end, "number", (Value("rank", number),), number)
        if not units:
            end, units = self._unit(end, loosely=abs(number) < 1 or number >= 1e6)
        if not units:
            share = [Value("share", number)] if 0 < number < 1 else []
            return Reading(end, "number", (Value("", number), *share), number)
        return self._with_smaller_units(end, number, units)

    def _one_unit(self, start: int) -> Reading | None:
        """`an hour`, `per day`."""
        after = self._after("one", start)
        end, units = self._unit(after)
        if after == start or not units or units[0].startswith("count"):
            return None
        is_word = len(self._word(after)) > 2 or self._word(start) == "/"
        return self._with_smaller_units(end, 1, units) if is_word else None

    def _unit(self, start: int, loosely: bool = False) -> tuple[int, list[str]]:
        """`loosely`, as in `a quarter of an hour`."""
        at = self._after("fillers", self._after("fillers", start)) if loosely else start
        for k in (start, at):
            found = [self._named(key, k) for key in ("units", "currencies")]
            if (end := max(end for end, _ in found)) > k:
                return end, [name for own, names in found if own == end for name in names]
        return start, []

    def _with_smaller_units(self, end: int, number: float, units: list[str]) -> Reading:
        """`an hour and a half`, `1 h 30`, `5 feet 2 inches`."""
        end, extra = self._and_a_part(end)
        values = [_in_unit(number + extra, unit) for unit in units]
        unit = _in_unit(1, units[0])
        is_hours = unit == Value("duration", _HOUR)
        short = self._after("short_of", end) if is_hours else end
        at = self._after("fillers", short) if short > end else self._after("and", end)
        if rest := self._number(at):
            after, smaller = self._unit(rest[0])
            more = _in_unit(rest[1], smaller[0]) if smaller else None
            if not smaller and is_hours and rest[1] < 60 and (at == end or short > end):
                seconds = rest[1] * (_HOUR if rest[1] < 1 else 60)
                more = Value("duration", -seconds if short > end else seconds)
            if more and more.dimension == unit.dimension and more.amount < unit.amount:
                end, values = after, [values[0]._replace(amount=values[0].amount + more.amount)]
        if is_hours and self._own.setting("hours_tell_time") and 0 <= number <= 24:
            clock = self._clock(end, values[0].amount / 60, is_sure=True)
            if clock.end > end:
                return clock
            values += clock.values
        return Reading(end, "number", tuple(values), number)


def _in_unit(number: float, unit: str) -> Value:
    dimension, size, *rough = unit.split()
    return Value(dimension, number * float(size), bool(rough))

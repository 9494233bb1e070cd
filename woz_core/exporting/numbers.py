"""Telling a phone number from the dates, amounts and entities' numbers of a dialogue.

Libraries such as libphonenumber cannot. Given no country, they take `2015-2018` for a valid
number somewhere, and given one, they miss those of the others.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

FEWEST_DIGITS, MOST_DIGITS = 7, 15  # of a phone number
_DASH = r"\-\u2010-\u2015\u2212\uff0d\u30fc"
_SPACE = r"[\s\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069]*+"
_GAP = rf"{_SPACE}(?:[()\[\]./_\u00b7\u2022{_DASH}]{_SPACE}){{0,3}}+"
# Commas part the items of a list, unless it begins as only a phone number does.
_RUN = re.compile(rf"(?:\+ ?\(?\d|0)\d*+(?:,?{_GAP}\d++)*+|\d++(?:{_GAP}\d++)*+")
_GROUP, _TO_COMMA = re.compile(r"\d+"), re.compile(r"[^,]+")
_DAY = r"(?:[0-2]?\d|3[01])"
_NO_PHONE = re.compile(
    r"(?<!\d)(?<!\d[.,/])(?:"
    rf"{_DAY}(?P<mark>[./]){_DAY}(?P=mark)(?:20)?\d\d(?!(?P=mark)\d)"  # dates of this century
    rf"|(?:{_DAY}-{_DAY}-20\d\d|20\d\d(?P<iso>[./\-]){_DAY}(?P=iso){_DAY})(?![./\-]\d\d?\b)"
    r"|[0-2]?\d:[0-5]\d"  # a time
    rf"|[0-2]\d[03]0 ?[{_DASH}] ?[12]\d[03]0"  # opening hours
    rf"|\d{{1,6}}[.,/]\d\d? ?[{_DASH}] ?\d{{1,6}}[.,/]\d\d?(?![./]\d)"  # 9.99-12.50
    r"|[1-9]\d{0,2}(?:,\d{3})++"  # thousands
    r")(?!\d)"
)
_THOUSANDS = re.compile(r"(?<=\d)[.\s](?=\d{3}(?!\d))")
_DECIMAL = r"(?:0|[1-9]\d{0,5})\.\d\d?"
# These count only as a whole run of digits: 12345.67, sizes such as 1.4 1.6 2.0, and 1.234.567.
_FIGURES = re.compile(rf"{_DECIMAL}(?:[\s/]++{_DECIMAL})*|[1-9]\d?(?:\.\d{{3}}){{2}}")
_PRICE = r"[1-9]\d{2,4}[059]"
_PRICE_RANGE = re.compile(rf"({_PRICE})\s*+[{_DASH}]\s*+({_PRICE})")
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {word: str(n) for n, word in enumerate(_WORDS)} | {"oh": "0", "o": "0", "nought": "0"}
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_WORD = rf"(?:{'|'.join([*_DIGITS, *_TIMES])})\b"
_SPELT = re.compile(rf"\b(?=[defnostz]){_WORD}(?:[\s,\-]++{_WORD}){{4,}}+", re.IGNORECASE)


class Number(NamedTuple):
    start: int
    end: int
    digits: str


class Numbers:
    """The numbers in `own` texts, such as a table's cells, are nobody's secret."""

    def __init__(self, own: Iterable[str]) -> None:
        self._own: set[str] = set()
        amounts = set()
        for text in own:
            for run in (text[start:end] for start, end in _runs(text)):
                parts = (run, *run.split("/"), *_GROUP.findall(run))
                self._own.update(_digits(part).lstrip("0") for part in parts)
                if run[0] != "0" and 4 <= len(digits := _digits(run)) < FEWEST_DIGITS:
                    amounts.add(int(digits))
        self._span = range(min(amounts, default=1), max(amounts, default=0) + 1)

    def find(self, text: str) -> Iterator[Number]:
        """Each run of digits that is not known to be harmless, however short."""
        if _GROUP.search(text):
            text = _NO_PHONE.sub(lambda match: "x" * len(match[0]), text)
            for span in _runs(text):
                for groups in self._between_own([*_GROUP.finditer(text, *span)]):
                    start, end = _with_prefix(text, groups[0].start(), groups[-1].end())
                    if not self._are_amounts(text[start:end]):
                        yield Number(start, end, _digits(text[start:end]))
        for match in _SPELT.finditer(text):
            if (digits := _spelt_digits(match[0])).lstrip("0") not in self._own:
                yield Number(*match.span(), digits)

    def _between_own(self, groups: Sequence[re.Match[str]]) -> Iterator[Sequence[re.Match[str]]]:
        """An entity's number may run on into another, as in "01632 960236 2 miles"."""
        digits, first, place = [_digits(group[0]) for group in groups], 0, 0
        if "".join(digits).lstrip("0") in self._own:
            return
        while place < len(groups):
            ends = range(min(len(groups), place + MOST_DIGITS), place, -1)
            end = next((n for n in ends if self._is_own_phone("".join(digits[place:n]))), None)
            if end is None:
                place += 1
                continue
            if first < place:
                yield groups[first:place]
            first = place = end
        if first < place:
            yield groups[first:]

    def _is_own_phone(self, digits: str) -> bool:
        return len(digits) >= FEWEST_DIGITS and digits.lstrip("0") in self._own

    def _are_amounts(self, run: str) -> bool:
        """Such as `2015-2018` or `9 000 - 12 000`. Two more digits may be cents, or a count."""

        def unexplained(reading: str) -> int:
            groups = map(_digits, _GROUP.findall(reading))
            return sum(len(group) for group in groups if not self._is_amount(group))

        readings = (run, _THOUSANDS.sub("", run))
        if _FIGURES.fullmatch(run) or any(map(self._is_price_range, readings)):
            return True
        return run[0] != "+" and min(map(unexplained, readings)) <= 2

    def _is_price_range(self, run: str) -> bool:
        """Such as `8995 - 10495`, if the study has amounts of that size."""
        if not (match := _PRICE_RANGE.fullmatch(run)):
            return False
        low, high = map(int, match.groups())
        return low < high <= 3 * low and (low in self._span or high in self._span)

    def _is_amount(self, digits: str) -> bool:
        """A year, a round number or one of the study's own."""
        if len(digits) < 3 or digits[0] == "0":
            return False
        if len(digits) > 3 and digits in self._own:
            return True
        if len(digits) >= FEWEST_DIGITS - 1:
            return len(digits.rstrip("0")) <= 3
        return digits.endswith(("00", "50", "99")) or 1900 <= int(digits) < 2100


def _runs(text: str) -> Iterator[tuple[int, int]]:
    """A comma ends a run that is a whole number without what is beyond it."""
    for run in _RUN.finditer(text):
        parts = [*_TO_COMMA.finditer(text, *run.span())]
        whole = any(len(_digits(part[0])) >= FEWEST_DIGITS for part in parts)
        yield from (part.span() for part in (parts if whole else [run]))


def _with_prefix(text: str, start: int, end: int) -> tuple[int, int]:
    """A number's span, with the plus and the bracket that belong to it."""
    opening = r"(?:\(?\+ ?\(?|\()$" if ")" in text[start:end] else r"\+ ?$"
    prefix = re.search(opening, text[max(0, start - 4) : start])
    return start - len(prefix[0] if prefix else ""), end


def _digits(text: str) -> str:
    """As ASCII, whatever their script."""
    digits = "".join(_GROUP.findall(text))
    return digits if digits.isascii() else "".join(str(int(digit)) for digit in digits)


def _spelt_digits(words: str) -> str:
    digits, times = "", 1
    for word in re.findall(r"\w+", words.casefold()):
        digits += _DIGITS.get(word, "") * times
        times = _TIMES.get(word, 1)
    return digits

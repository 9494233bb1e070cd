"""A column of times, as milliseconds since 1970."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from woz_core.errors import WozlabError

_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./\-])(\d{1,2})\2\d{2,4}\b")
_NUMBER = re.compile(r"\d{1,14}([.,]\d+)?")
_SERIAL = re.compile(r"[34]\d{4}[.,]\d+|4\d{4}")  # a spreadsheet's count of days, from 1982 to 2036
_DAY = 86_400_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_times(source: str, cells: Sequence[tuple[int, str]]) -> list[int | None]:
    """Cells come with their lines. The zone is UTC and the date the last one, if not given."""
    if all(_SERIAL.fullmatch(cell) for _, cell in cells if cell):
        days = (float(cell.replace(",", ".")) - 25569 if cell else None for _, cell in cells)
        return [None if day is None else 1000 * round(86_400 * day) for day in days]
    day_first = _is_day_first(source, cells)
    times: list[int | None] = []
    latest = 0
    for line, cell in cells:
        if not latest // _DAY and re.fullmatch(r"\d+:\d\d", cell):
            raise WozlabError(
                f"{source}, line {line}: {cell} could be hours and minutes, or minutes and "
                "seconds. Write all three, as in 00:01:05."
            )
        if cell:
            latest = _read(source, line, cell, day_first, _EPOCH + timedelta(latest // _DAY))
        times.append(latest if cell else None)
    return times


def _is_day_first(source: str, cells: Sequence[tuple[int, str]]) -> bool:
    dates = [(line, date) for line, cell in cells if (date := _DAY_AND_MONTH.match(cell))]
    day_first = any(int(date[1]) > 12 or date[2] == "." for _, date in dates)
    month_first = any(int(date[3]) > 12 for _, date in dates)
    unclear = [(line, date) for line, date in dates if int(date[1]) != int(date[3])]
    if unclear and day_first == month_first:
        raise WozlabError(
            f"{source}, line {unclear[0][0]}: the dates, such as {unclear[0][1][0]}, do not show "
            "whether the day or the month comes first. Write them as 2027-01-31."
        )
    return day_first


def _read(source: str, line: int, cell: str, day_first: bool, day: datetime) -> int:
    if _NUMBER.fullmatch(cell):  # seconds, or if vast, milliseconds
        number = float(cell.replace(",", "."))
        return round(number if number > 1e11 else 1000 * number)
    with suppress(ValueError, OverflowError):
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            first = day_first and _DAY_AND_MONTH.match(cell) is not None
            moment = parser.parse(cell[:100], default=day, dayfirst=first)
        if (at := round(1000 * moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())) >= 0:
            return at
    raise WozlabError(
        f"{source}, line {line}: '{cell[:40]}' is no time. Write 2027-01-31 14:30:19."
    )

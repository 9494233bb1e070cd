"""Numbers in cells, which stay text, but in one spelling."""

import re
from collections.abc import Sequence
from functools import cache

_POINT = re.compile(r"[+\-]?(0|[1-9]\d*)(\.\d+)?")
_COMMA = re.compile(r"[+\-]?(\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,(\d+))?")


def is_number(cell: str) -> bool:
    """A leading zero makes it a code."""
    return _POINT.fullmatch(cell) is not None


def with_points(cells: Sequence[str]) -> Sequence[str]:
    """A column with decimal commas, respelt. One where all could be thousands stays as it is."""
    decimal = False
    for cell in cells:
        if match := _COMMA.fullmatch(cell):
            whole, fraction = match.groups()
            decimal |= bool(fraction) and (len(fraction) != 3 or whole == "0" or len(whole) > 3)
        elif any(map(str.isdigit, cell)):
            return cells
    if not decimal:
        return cells
    plain = str.maketrans({".": None, " ": None, ",": "."})
    return [cell.translate(plain) if _COMMA.fullmatch(cell) else cell for cell in cells]


def magnitudes(cells: Sequence[str]) -> list[float | None]:
    """Amounts, without their currency and with marks for thousands left out."""
    bare = [cell.strip("$€£¥% ") for cell in cells]
    dotted = [cell for cell in bare if "." in cell and cell[0].isdigit()]
    # 1.200 is a thousand and more only if the column shows that it counts in hundreds.
    hundreds = any(cell.count(".") > 1 or re.fullmatch(r"\d{3}", cell) for cell in bare)
    mark = "." if hundreds and dotted and all(map(_grouped(".").fullmatch, dotted)) else ","
    plain = (cell.replace(mark, "") if _grouped(mark).fullmatch(cell) else cell for cell in bare)
    return [float(cell) if is_number(cell) else None for cell in with_points([*plain])]


@cache
def _grouped(mark: str) -> re.Pattern[str]:
    decimals = r"(\.\d+)?" if mark == "," else ""
    return re.compile(rf"[1-9]\d{{0,2}}({re.escape(mark)}\d{{3}})+{decimals}")

"""Numbers in cells, which stay text, but in one spelling."""

import re
from collections.abc import Sequence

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

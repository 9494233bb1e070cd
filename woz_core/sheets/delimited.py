"""Delimited text: finding its separator and its header, and reading the rows below."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from woz_core.errors import WozlabError
from woz_core.words import fold

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows of titles and notes that may stand above the header
_SAMPLE = 250  # rows from which a table's shape is judged
_NUMERIC = re.compile(r"[\d\s.,:/+\-]+")
Row = tuple[int, list[str]]  # the line that it starts on, and its cells


class Sheet(NamedTuple):
    source: str
    text: str
    separator: str
    position: int  # of the header, among the rows that hold anything
    header: list[str]

    def rows(self) -> Iterator[Row]:
        """Those below the header, each as wide as it."""
        names, full = [fold(cell) for cell in self.header], len(self.header)
        width = max(n for n, cell in enumerate(names, 1) if cell)
        found = _rows(self.source, self.text, self.separator, strict=True)
        for line, row in islice(found, self.position + 1, None):
            if len(row) > full and "".join(row[width:]).strip():
                raise WozlabError(
                    f"{self.source}, line {line}: {len(row)} cells under {width} columns. "
                    f"Put a cell that holds {self.separator!r} in double quotes."
                )
            if len(row) == 1 < width:
                raise WozlabError(
                    f"{self.source}, line {line}: one cell under {width} columns. Remove the line "
                    f"if it is a note, or separate its cells with {self.separator!r}."
                )
            # The header comes again where two sheets were pasted together.
            if fold(row[0]) != names[0] or [*map(fold, row)] != names:
                yield line, row[:full] + [""] * (full - len(row))


def find_sheet(
    source: str, text: str, columns: Iterable[str], key: Callable[[str], str] = fold
) -> Sheet:
    """The header is the row that names most of `columns`."""
    wanted = set(map(key, columns))
    candidates = [
        Sheet(source, text, separator, position, row)
        for separator in SEPARATORS
        for position, row in enumerate(_start(source, text, separator)[:HEADER_WITHIN])
    ]
    return max(
        candidates, key=lambda s: (len(wanted & {*map(key, s.header)}), -s.position, len(s.header))
    )


def guess_sheet(source: str, text: str) -> Sheet:
    """With no column known, the header is the first row that is about as full as the table."""
    starts = {separator: _start(source, text, separator) for separator in SEPARATORS}
    shapes = [_shape(Sheet(source, text, sep, 0, []), rows) for sep, rows in starts.items()]
    _, sheet = max(shapes, key=lambda shape: shape[0])
    below = starts[sheet.separator][sheet.position + 1 :]
    names = [fold(cell) for cell in sheet.header]
    data = [cells for row in below if (cells := [*map(fold, row)]) != names]
    recurring = {a for row in data for a, b in zip(names, row, strict=False) if a and a == b}
    numbers = [name for name in names if _NUMERIC.fullmatch(name)]
    if clue := (len(recurring) + len(numbers) >= len(names) / 3) and [*recurring, *numbers]:
        raise WozlabError(
            f"{source}: the first full row holds '{min(clue)}', which looks like data. Put a row "
            "of column names above the data, or if that is the header, give --name-column."
        )
    return sheet


def _shape(sheet: Sheet, rows: Sequence[list[str]]) -> tuple[tuple[int, ...], Sheet]:
    """How well a separator fits: by the rows that it splits like the header, then by width."""
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    typical = sorted(filled)[len(filled) * 9 // 10]
    position = next(
        n
        for n, count in enumerate(filled)
        if count + (count > 1 and not rows[n][0].strip()) >= max(0.75 * typical, min(typical, 3))
    )
    width = len(rows[position])
    fit = sum(1 if 1 < len(row) <= width else -3 for row in rows[position:])
    score = (filled[position] > 1, fit, width)
    return score, sheet._replace(position=position, header=rows[position])


def to_text(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _start(source: str, text: str, separator: str) -> list[list[str]]:
    rows = [row for _, row in islice(_rows(source, text, separator, strict=False), _SAMPLE)]
    if not text.strip(SEPARATORS + ' \r\n"'):
        raise WozlabError(f"{source}: the table is empty. Add a header and rows.")
    return rows or [["?"]]


def _rows(source: str, text: str, separator: str, strict: bool) -> Iterator[Row]:
    """The rows that hold anything."""
    lines = io.StringIO(text if strict else text[:2_000_000], newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise WozlabError(f"{source}, line {line}: {error}. Check its quotes.") from None

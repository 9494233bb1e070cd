"""The entity table, as spreadsheets save it."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

from woz_core.errors import WozlabError, suggest
from woz_core.limits import MAX_ENTITIES

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows of titles and notes that may stand above the header


def tidy(text: str) -> str:
    return " ".join(text.split())


def fold(text: str) -> str:
    """What two spellings of one column name or value have in common."""
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def find_header(source: str, text: str, columns: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, position and cells of the row that names most of `columns`."""
    wanted = set(map(fold, columns))
    candidates = (
        (separator, position, [fold(cell) for cell in row])
        for separator in SEPARATORS
        for position, (_, row) in enumerate(
            islice(_rows(source, text, separator, strict=False), HEADER_WITHIN)
        )
    )
    best = max(candidates, key=lambda c: (len(wanted & set(c[2])), -c[1], len(c[2])), default=None)
    if best is None:
        raise WozlabError(f"{source}: the table is empty. Add a header and one row per entity.")
    return best


def read_table(source: str, text: str, columns: Sequence[str]) -> list[list[str]]:
    """Each row's cells for `columns`, of which the first names the entity."""
    separator, position, header = find_header(source, text, columns)
    for column in columns:
        if fold(column) not in header:
            raise WozlabError(f"{source}: no column '{column}'. {suggest(column, header)}")
        if header.count(fold(column)) > 1:
            raise WozlabError(f"{source}: two columns are called '{column}'. Rename one.")
    picks = [header.index(fold(column)) for column in columns]
    width = max(n for n, cell in enumerate(header, 1) if cell)
    rows: list[list[str]] = []
    for line, row in islice(_rows(source, text, separator, strict=True), position + 1, None):
        if len(row) > len(header) and "".join(row[width:]).strip():
            raise WozlabError(
                f"{source}, line {line}: {len(row)} cells under {width} columns. "
                f"Put a cell that holds {separator!r} in double quotes."
            )
        cells = [tidy(row[pick]) if pick < len(row) else "" for pick in picks]
        if fold(cells[0]) == header[picks[0]] and list(map(fold, row)) == header:
            continue  # the header again, where two sheets were pasted together
        if not cells[0]:
            raise WozlabError(f"{source}, line {line}: no '{columns[0]}'. Fill it in.")
        if len(row) == 1 < width:
            raise WozlabError(
                f"{source}, line {line}: one cell under {width} columns. "
                f"Remove the line if it is a note, or separate its cells with {separator!r}."
            )
        rows.append(cells)
        if len(rows) > MAX_ENTITIES:
            raise WozlabError(f"{source}: over {MAX_ENTITIES:,} rows. Keep fewer entities.")
    if not rows:
        raise WozlabError(f"{source}: no rows under the header. Add one row per entity.")
    return rows


def write_table(columns: Sequence[str], rows: Sequence[dict[str, str]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _rows(source: str, text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line that it starts on."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in reader:
            if "".join(row).strip():
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise WozlabError(f"{source}, line {line}: {error}. Check its quotes.") from None

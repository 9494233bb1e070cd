"""Any kind of table file as delimited text, so that one reader serves them all."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any, cast

from woz_core.archives import unpacking
from woz_core.errors import WozlabError
from woz_core.files import read_text
from woz_core.limits import MAX_CELLS, MAX_TABLE_BYTES, MAX_TABLE_DEPTH
from woz_core.sheets.delimited import to_text

LIST_SEPARATOR = "|"


def table_text(path: Path, sheet: str | None = None) -> str:
    """Of a workbook, the `sheet` if it has one of that name, or else the one with most cells."""
    kind = path.suffix.lower()
    if kind in (".xls", ".ods", ".numbers"):
        raise WozlabError(
            f"{path}: this kind of spreadsheet cannot be read. Save it as xlsx or CSV."
        )
    if kind in (".xlsx", ".xlsm"):
        return to_text(_workbook_rows(path, sheet))
    text = read_text(path, MAX_TABLE_BYTES)
    return json_table(str(path), text) if kind in (".json", ".jsonl", ".ndjson") else text


def _workbook_rows(path: Path, preferred: str | None) -> list[list[str]]:
    from openpyxl import load_workbook

    with unpacking(path, MAX_TABLE_BYTES) as archive, warnings.catch_warnings(action="ignore"):
        try:
            with closing(load_workbook(path, read_only=True, data_only=True)) as book:
                shown = [s for s in book.worksheets if s.sheet_state == "visible"]
                chosen = [s for s in shown if s.title == preferred] or shown
                tables = {sheet: list(_sheet_rows(path, sheet)) for sheet in chosen}
                fullest = max(tables, key=lambda sheet: sum(map(len, tables[sheet])))
                rows = tables[fullest]
                # In its quick, read-only mode, openpyxl does not report merged cells.
                _fill_merged(rows, archive.read(cast(Any, fullest)._worksheet_path))
        except KeyError, ValueError, TypeError, SyntaxError, IndexError, OSError, RecursionError:
            raise WozlabError(f"{path}: not a readable workbook. Save it again as xlsx.") from None
    width = max(map(len, rows), default=0)
    _require_size(path, width * sum(map(bool, rows)))
    return [row and row + [""] * (width - len(row)) for row in rows]


def _fill_merged(rows: list[list[str]], sheet: bytes) -> None:
    """A cell that spans several rows holds for each of them."""
    from openpyxl.utils import column_index_from_string

    reached: dict[bytes, int] = {}  # so that ranges which overlap cost nothing more
    spans = re.findall(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})"', sheet)
    for top, bottom, letters in sorted((int(a), int(b), letters) for letters, a, b in spans):
        column = column_index_from_string(letters.decode()) - 1
        if reached.get(letters, 0) < top <= len(rows) and column < len(rows[top - 1]):
            reached[letters] = bottom
            for row in filter(None, rows[top:bottom]):
                row += [""] * (column + 1 - len(row))
                row[column] = rows[top - 1][column]


def _sheet_rows(path: Path, sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the declared ones may be wrong, or span the whole grid
    cells = 0
    for row in sheet.iter_rows():
        _require_size(path, cells := cells + len(row) + 1)
        texts = ["" if cell.value is None else _as_shown(cell) for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        yield texts


def _require_size(source: object, cells: int) -> None:
    if cells > MAX_CELLS:
        raise WozlabError(f"{source}: over {MAX_CELLS:,} cells, empty ones included. Trim it.")


def _as_shown(cell: Any) -> str:
    """Excel keeps a postcode's leading zeros, and a price's last one, in the cell's format."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if not isinstance(value, int | float):
        return str(value)
    pattern = re.sub(r'["\\]', "", cell.number_format or "")
    if pattern.endswith("%"):
        return f"{100 * value:.12g}%"
    if re.fullmatch(r"0\.0+", pattern):
        return f"{value:.{len(pattern) - 2}f}"
    if re.fullmatch(r"[0 \-()+]+", pattern) and value >= 0 and value == int(value):
        digits = [*f"{int(value):0{pattern.count('0')}}"]
        if len(digits) == pattern.count("0"):
            return re.sub("0", lambda _: digits.pop(0), pattern)
    return f"{value:.15g}"


def json_table(source: str, text: str) -> str:
    """A list of objects, alone or under one key; objects by name; or one object a line."""
    try:
        records = [dict(_flat(source, record, 0)) for record in _records(source, _parse(text))]
    except json.JSONDecodeError as error:
        raise WozlabError(
            f"{source}, line {error.lineno}: {error.msg}. Correct the JSON."
        ) from None
    except RecursionError:
        raise _too_deep(source) from None
    columns = [*dict.fromkeys(key for record in records for key in record)]
    _require_size(source, len(columns) * len(records))
    table = to_text([columns, *([record.get(key, "") for key in columns] for record in records)])
    return table.encode(errors="replace").decode()  # JSON can hold half an emoji


def _parse(text: str) -> Any:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    values, end, blank = [], 0, re.compile(r"\S")
    while start := blank.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        values.append(value)
    return values[0] if len(values) == 1 else values


def _records(source: str, data: Any) -> list[dict[str, Any]]:
    if isinstance(data, dict):
        lists = [v for v in data.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists) == 1:
            data = lists[0]
        elif all(isinstance(value, dict) for value in data.values()):
            data = [{"name": name} | record for name, record in data.items()]
    if not (isinstance(data, list) and all(isinstance(record, dict) for record in data)):
        raise WozlabError(f"{source}: not a table. Make it one list, with an object for each row.")
    return data


def _flat(source: str, record: dict[str, Any], depth: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if depth >= MAX_TABLE_DEPTH:
            raise _too_deep(source)
        if isinstance(value, dict):
            yield from ((f"{key} {inner}", cell) for inner, cell in _flat(source, value, depth + 1))
        elif isinstance(value, list):
            parts = (cell for item in value for _, cell in _flat(source, {key: item}, depth + 1))
            yield key, LIST_SEPARATOR.join(filter(None, parts))
        else:
            yield (
                key,
                value if isinstance(value, str) else "" if value is None else json.dumps(value),
            )


def _too_deep(source: str) -> WozlabError:
    return WozlabError(f"{source}: nested more than {MAX_TABLE_DEPTH} levels deep. Flatten it.")

"""Tables as CSV, xlsx and Parquet. In none of them can a cell become a formula."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice
from operator import call
from pathlib import Path
from typing import IO, Any, BinaryIO

from woz_core.errors import WozlabError
from woz_core.exporting.tables import Cell, Table
from woz_core.files import scratch

_EPOCH = datetime(1970, 1, 1)
_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_WIDE = ("text", "task", "acts", "meaning", "values")


def _guarded(text: str) -> str:
    text = text.replace("\0", "\ufffd")  # at which R and pandas would cut the cell short
    return f"'{text}" if text.lstrip().startswith(_FORMULA) or text[0] in "\t\r" else text


def _truth(value: bool) -> str:
    return "TRUE" if value else "FALSE"


def _iso(milliseconds: int) -> str:
    return (_EPOCH + timedelta(milliseconds=milliseconds)).isoformat(timespec="milliseconds") + "Z"


def _remembering(spell: Callable[[Any], object]) -> Callable[[Cell], object]:
    return lru_cache(4096, typed=True)(lambda cell: None if cell in (None, "") else spell(cell))


def write_csv(file: IO[bytes], table: Table) -> None:
    """With a byte order mark, without which Excel misreads UTF-8."""
    as_text: dict[str, Callable[[Any], object]] = {
        "text": _guarded,
        "time": _iso,
        "boolean": _truth,
    }
    # Most columns repeat a few values, so each remembers how it has spelt them.
    spell = [_remembering(as_text.get(column.kind, str)) for column in table.columns]
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(_guarded(column.name) for column in table.columns)
    writer.writerows(map(call, spell, row, strict=True) for row in table.rows())
    text.detach()


def write_xlsx(file: BinaryIO, tables: Sequence[Table], large: bool) -> None:
    """Keeping the cells in memory is a third faster, where they fit."""
    from xlsxwriter import Workbook

    memory = {"constant_memory" if large else "in_memory": True}
    with (
        scratch(Path(file.name)) as spare,
        Workbook(file, {**memory, "tmpdir": str(spare)}) as book,
    ):
        bold, moment = map(book.add_format, ({"bold": True}, {"num_format": "yyyy-mm-dd hh:mm:ss"}))
        for table in tables:
            sheet = book.add_worksheet(table.name)
            sheet.freeze_panes(1, 0)
            for n, column in enumerate(table.columns):
                sheet.set_column(n, n, 50 if column.name in _WIDE else 18)
                sheet.write_string(0, n, column.name, bold)
            _fill(sheet, table, moment)


def _fill(sheet: Any, table: Table, moment: object) -> None:
    def write_time(row: int, column: int, at: int) -> Any:
        return sheet.write_datetime(row, column, _EPOCH + timedelta(milliseconds=at), moment)

    ways = {"text": sheet.write_string, "boolean": sheet.write_boolean, "time": write_time}
    writers = [ways.get(column.kind, sheet.write_number) for column in table.columns]
    for number, row in enumerate(table.rows(), 1):
        for n, cell in enumerate(row):
            if cell is not None and cell != "" and writers[n](number, n, cell):
                raise WozlabError(
                    f"Row {number:,} of the {table.name} does not fit in Excel, which holds "
                    "1,048,576 rows and 32,767 characters a cell. Export as csv or parquet."
                )


def write_parquet(file: BinaryIO, table: Table) -> None:
    try:
        import pyarrow as pa
        from pyarrow import parquet
    except ImportError:
        raise WozlabError(
            'Parquet needs the parquet extra. In a clone: pip install ".[parquet]"'
        ) from None
    types = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64()}
    types |= {"boolean": pa.bool_(), "time": pa.timestamp("ms", "UTC")}
    schema = pa.schema([(column.name, types[column.kind]) for column in table.columns])
    with parquet.ParquetWriter(file, schema) as writer:
        for batch in _batches(table):
            columns: list[Any] = [*zip(*batch, strict=True)]
            for n, column in enumerate(table.columns):
                if column.kind == "number":  # an integer beyond 2 ** 53 is refused otherwise
                    columns[n] = [cell and float(cell) for cell in columns[n]]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _batches(table: Table) -> Iterator[list[Sequence[Cell]]]:
    rows = iter(table.rows())
    while batch := list(islice(rows, 50_000)):
        yield batch

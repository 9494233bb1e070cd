"""A table that describes itself, so that it can be written in any format, with its codebook."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

Cell = str | int | float | bool | None
Kind = Literal["text", "integer", "number", "boolean", "time"]  # a time is in milliseconds


class Column(NamedTuple):
    name: str
    kind: Kind
    meaning: str
    values: str = ""


class Table(NamedTuple):
    name: str
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Sequence[Cell]]]


def codebook(described: Iterable[tuple[str, Column]]) -> Table:
    rows = [(table, *column) for table, column in described]
    names = ("table", "column", "type", "meaning", "values")
    return Table("codebook", [Column(name, "text", "") for name in names], lambda: rows)

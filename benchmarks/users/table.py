"""The entity table, read straight from its CSV file."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

NAME = "name"

Row = Mapping[str, str]
Goal = Mapping[str, str]


class Table(NamedTuple):
    rows: Sequence[Row]
    values: Mapping[str, Sequence[str]]  # for each slot that a user can constrain
    requestable: Sequence[str]

    def matching(self, goal: Goal) -> list[Row]:
        return [row for row in self.rows if fits(row, goal)]


def fits(row: Row, goal: Goal) -> bool:
    return all(row.get(slot) == value for slot, value in goal.items())


def fold(text: str) -> str:
    """Texts that differ only in case or spacing are the same."""
    return " ".join(text.casefold().split())


def read_table(
    path: Path, values: Mapping[str, Sequence[str]], requestable: Sequence[str]
) -> Table:
    """Read the names and the constraint slots. A cell that holds none of `values` becomes empty."""
    spellings = {slot: {fold(value): value for value in known} for slot, known in values.items()}
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [
            {NAME: fold(cells[NAME])}
            | {slot: spellings[slot].get(fold(cells[slot]), "") for slot in values}
            for cells in csv.DictReader(file)
        ]
    return Table(rows, values, requestable)

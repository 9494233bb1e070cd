"""A table that no study describes yet, and what each of its columns is like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from woz_core.errors import WozlabError
from woz_core.language.english import NO, YES
from woz_core.limits import MAX_ENTITIES
from woz_core.sheets.delimited import find_sheet, guess_sheet
from woz_core.sheets.numbers import with_points
from woz_core.words import fold, squash, tidy

# Not `none`, `NA` or `unknown`, any of which can be a real value.
MISSING = frozenset({"not available", "-", "--", "\u2013", "\u2014", "?"})


@dataclass(eq=False)
class Column:
    name: str
    cells: Sequence[str]

    @cached_property
    def filled(self) -> list[str]:
        gaps = {cell for cell in set(self.cells) if not cell or fold(cell) in MISSING}
        return [cell for cell in self.cells if cell not in gaps]

    @cached_property
    def counts(self) -> Counter[str]:
        """Of each value, after splitting."""
        counts: Counter[str] = Counter()
        for cell, times in Counter(self.filled).items():
            for value in self.split(cell):
                counts[fold(value)] += times
        return counts

    @cached_property
    def separator(self) -> str:
        """A comma separates only where its parts recur, as those of a list do."""
        distinct = set(self.filled)
        for mark in "|;,":
            lists = [cell for cell in distinct if mark in cell]
            if lists and mark == "|":
                return mark
            if not lists or any(re.search(r"\d,\d\d\d\b", cell) for cell in lists):
                continue
            everywhere = Counter(fold(part) for cell in distinct for part in cell.split(mark))
            firsts, lasts = ({fold(cell.split(mark)[n]) for cell in lists} for n in (0, -1))
            recurring = fmean(everywhere[part] > 1 for part in firsts | lasts)
            # In `Smith, John` and `Leeds, UK`, no part ever changes sides or stands alone.
            mobile = firsts & lasts or (firsts | lasts) & set(map(fold, distinct))
            if len(lists) >= 0.05 * len(distinct) and (mark == ";" or (recurring > 0.3 and mobile)):
                return mark
        return ""

    def split(self, cell: str) -> list[str]:
        parts = cell.split(self.separator) if self.separator else [cell]
        return [part.strip() for part in parts if part.strip()]

    @property
    def variety(self) -> float:
        """1 if no value repeats."""
        return len(self.counts) / (self.counts.total() or 1)

    @cached_property
    def is_wordy(self) -> bool:
        return fmean([cell[0].isalpha() for cell in self.filled] or [0]) > 0.5

    @cached_property
    def digit_share(self) -> float:
        return fmean([any(map(str.isdigit, value)) for value in self.counts] or [0])

    @cached_property
    def length(self) -> float:
        return fmean([*map(len, self.counts)] or [0])

    def is_called(self, *words: str) -> bool:
        return not {squash(self.name), *re.split(r"[\W_]+", self.name)}.isdisjoint(words)


@dataclass
class Table:
    source: str
    lines: list[int]
    columns: list[Column]

    def find(self, name: str) -> Column | None:
        exact = (column for column in self.columns if fold(column.name) == fold(name))
        loose = (column for column in self.columns if squash(column.name) == squash(name))
        return next(exact, None) or next(loose, None)

    def keeping(self, rows: Sequence[int]) -> Table:
        columns = [Column(c.name, [c.cells[row] for row in rows]) for c in self.columns]
        return Table(self.source, [self.lines[row] for row in rows], columns)


def _yes_or_no(cells: Sequence[str]) -> Sequence[str]:
    """A column that says yes and no in several ways, such as Y and Yes, says it in one."""
    words = {cell: fold(cell) for cell in set(cells) if cell and fold(cell) not in MISSING}
    yes, no = (kind.intersection(words.values()) for kind in (YES, NO))
    if max(len(yes), len(no)) < 2 or not (yes | no).issuperset(words.values()):
        return cells
    return [("yes" if words[cell] in yes else "no") if cell in words else cell for cell in cells]


def read_columns(source: str, text: str, known: Sequence[str] = ()) -> Table:
    """Names come out in lower case. A column with no name or no cells is left out."""
    sheet = find_sheet(source, text, known, squash) if known else None
    if not (sheet and {*map(squash, known)} & {*map(squash, sheet.header)}):
        sheet = guess_sheet(source, text)
    rows = list(sheet.rows())
    if not rows:
        raise WozlabError(f"{source}: no rows under the header. Add one row per entity.")
    if len(rows) > MAX_ENTITIES:
        raise WozlabError(f"{source}: over {MAX_ENTITIES:,} rows. Keep fewer entities.")
    columns: dict[str, Column] = {}
    for number, name in enumerate(sheet.header):
        cells = [tidy(row[number]) for _, row in rows]
        if name.strip() and any(cells):
            if fold(name) in columns:
                raise WozlabError(f"{source}: two columns are called '{tidy(name)}'. Rename one.")
            columns[fold(name)] = Column(tidy(name).lower(), _yes_or_no(with_points(cells)))
    return Table(source, [line for line, _ in rows], [*columns.values()])

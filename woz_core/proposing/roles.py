"""Which column names an entity, which are searched by, and which are only asked about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import quantiles

from woz_core.acts import NAME, THIS
from woz_core.errors import WozlabError, suggest
from woz_core.limits import MAX_CONSTRAINT_SLOTS, MAX_SLOTS
from woz_core.proposing.columns import Column, Table
from woz_core.sheets.numbers import magnitudes

PROPOSED = 12  # constraints at most, unless the user names them
FEW = 12  # values, up to which even numbers are kinds and no measures
_NAMES = (
    "name",
    "title",
    "titel",
    "titre",
    "nom",
    "nombre",
    "nome",
    "naam",
    "product",
    "model",
    "bezeichnung",
)
_KEYS = ("id", "uuid", "guid", "key", "uri", "index", "idx", "rowid", "sku", "isbn", "ean")
_DETAILS = (
    *(
        "phone",
        "telephone",
        "tel",
        "telefon",
        "telefonnummer",
        "fax",
        "mobile",
        "postcode",
        "postalcode",
        "zip",
    ),
    *(
        "zipcode",
        "plz",
        "address",
        "addr",
        "adresse",
        "street",
        "strasse",
        "email",
        "mail",
        "url",
        "website",
        "link",
    ),
    *(
        "description",
        "notes",
        "comment",
        "comments",
        "hours",
        "latitude",
        "longitude",
        "lat",
        "lon",
    ),
)


@dataclass
class Roles:
    name: Column
    constraints: list[Column]
    requestable: list[Column]
    unused: list[Column]
    notes: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[Column]:
        return [self.name, *self.constraints, *self.requestable, *self.unused]


def assign(table: Table, name: str | None = None, slots: Sequence[str] = ()) -> Roles:
    """Whatever the user has not chosen is proposed."""
    chosen = [_require(table, slot).name for slot in slots]
    name = _require(table, name).name if name else _name_column(table, chosen).name
    if name in chosen:
        raise WozlabError(f"'{name}' names the entities, so leave it out of --slots.")
    table, notes = _without_stray_rows(table, name)
    others = [column for column in table.columns if column.name != name and column.filled]
    usable = [column for column in others if not _is_key(column)]
    constraints = [_require(table, slot) for slot in dict.fromkeys(chosen)]
    constraints = constraints or _constraints(table, usable, notes)
    if len(constraints) > MAX_CONSTRAINT_SLOTS:
        raise WozlabError(f"A study has at most {MAX_CONSTRAINT_SLOTS} constraints. Give fewer.")
    taken = {column.name for column in constraints}
    requestable = [c for c in usable if c.name not in taken][: MAX_SLOTS - 1 - len(taken)]
    taken |= {column.name for column in requestable}
    unused = [column for column in others if column.name not in taken]
    if unused:
        notes.append(f"Columns not used: {', '.join(column.name for column in unused)}.")
    roles = Roles(_require(table, name), constraints, requestable, unused, notes)
    for column in roles.columns[1:]:
        if column.name in (NAME, THIS):  # which acts keep for themselves
            column.name = f"other {column.name}"
    return roles


def _require(table: Table, name: str) -> Column:
    if not (column := table.find(name)):
        hint = suggest(name, [column.name for column in table.columns])
        raise WozlabError(f"{table.source}: no column '{name}' with anything in it. {hint}")
    return column


def _is_key(column: Column) -> bool:
    counts_up = [*column.cells[:20]] == [str(n) for n in range(1, 21)][: len(column.cells)]
    return (column.is_called(*_KEYS) and column.variety > 0.9) or (
        counts_up and len(column.cells) > 9
    )


def _name_column(table: Table, slots: Sequence[str]) -> Column:
    """Mostly different and short words, or failing those an id. The header counts too."""

    def merit(column: Column) -> float:
        key, detail = _is_key(column), column.is_called(*_DETAILS)
        kind = 0.3 if key else -0.5 if detail else column.is_wordy
        called = 0.9 if column.name in _NAMES[:2] else 0.7 * (column.is_called(*_NAMES) and not key)
        distinct = 2 * len(set(column.filled)) / len(table.lines)
        return distinct + called + kind - (column.length > 60) - 0.02 * table.columns.index(column)

    if not (free := [column for column in table.columns if column.name not in slots]):
        raise WozlabError(f"{table.source}: no column is left to name the entities. Add one.")
    return max(free, key=merit)


def _without_stray_rows(table: Table, name: str) -> tuple[Table, list[str]]:
    """A row needs a name and something else. That leaves out footnotes and subheadings too."""
    names, others = _require(table, name).cells, [c.cells for c in table.columns if c.name != name]
    if not others:
        raise WozlabError(
            f"{table.source}: only one column was found. Add one to search by, such as a kind or "
            "a place, and separate columns with commas, semicolons or tabs."
        )
    rows = [row for row, cell in enumerate(names) if cell and any(cells[row] for cells in others)]
    if not rows:
        raise WozlabError(f"{table.source}: no row has both a '{name}' and anything else.")
    if not (stray := sorted(set(table.lines) - {table.lines[row] for row in rows})):
        return table, []
    lines = ", ".join(map(str, stray[:10])) + ", ..." * (len(stray) > 10)
    note = f"Rows left out, as they have no {name} or nothing else: {len(stray):,} (line {lines})."
    return table.keeping(rows), [note]


def _constraints(table: Table, columns: list[Column], notes: list[str]) -> list[Column]:
    rows = len(table.lines)
    details = [
        c for c in columns if c.is_called(*_DETAILS) and (len(c.counts) > 4 or c.variety > 0.5)
    ]
    varied = [column for column in columns if len(column.counts) > 1 and column not in details]
    kinds = [column for column in varied if _is_kind(column, rows)]
    fullest = sorted(kinds, key=lambda column: -len(column.filled))[:PROPOSED]
    found = [column for column in kinds if column in fullest]
    for column in varied:
        if len(found) < 3 and column not in found and (bands := _bands(table, column)):
            found.append(bands)
            notes.append(f"Added the column '{bands.name}', so that subjects can search by that.")
    if not (found or columns):
        raise WozlabError(f"{table.source}: no column to search by. Name some with --slots.")
    return found or [min(varied or columns, key=lambda column: column.variety)]


def _is_kind(column: Column, rows: int) -> bool:
    """Short values that rows share. Many different ones with digits are measures or codes."""
    few = len(column.counts) <= FEW
    if len(column.filled) < 0.1 * rows or column.length > 40:
        return False
    if column.digit_share > 0.5:
        return few and column.variety <= 0.5
    return column.variety <= (0.85 if few else 0.7)


def _bands(table: Table, column: Column) -> Column | None:
    """A measure cut into thirds."""
    name = f"{column.name} range"
    amounts = magnitudes(column.cells)
    numbers = sorted(amount for amount in amounts if amount is not None)
    if len(numbers) < 0.9 * len(column.filled) or len(set(numbers)) < 4 or table.find(name):
        return None
    low, high = (float(f"{cut:.3g}") for cut in quantiles(numbers, n=3))
    if not numbers[0] < low < high < numbers[-1]:
        return None
    words = (f"under {low:.12g}", f"{low:.12g} to {high:.12g}", f"over {high:.12g}")
    return Column(name, ["" if a is None else words[(a >= low) + (a > high)] for a in amounts])

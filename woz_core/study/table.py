"""The entity table of a study."""

from woz_core.acts import NAME
from woz_core.errors import WozlabError, suggest
from woz_core.limits import MAX_ENTITIES
from woz_core.sheets.delimited import find_sheet
from woz_core.sheets.numbers import with_points
from woz_core.study.domain import Entity
from woz_core.study.schema import StudyFile
from woz_core.words import fold, tidy


def read_entities(source: str, text: str, file: StudyFile) -> list[Entity]:
    assert file.entities
    slots = (NAME, *file.constraints, *file.requestable)
    rows = _read(source, text, (file.entities.name, *slots[1:]))
    missing = {fold(word) for word in file.entities.missing}
    names, *others = zip(*rows, strict=True)
    columns = [names]
    for slot, cells in zip(slots[1:], others, strict=True):
        if gaps := missing and {cell for cell in set(cells) if fold(cell) in missing}:
            cells = tuple("" if cell in gaps else cell for cell in cells)
        listed = slot in file.constraints and file.constraints[slot].separator == ","
        # Other languages show their subjects a decimal comma.
        columns.append(tuple(with_points(cells)) if file.is_english and not listed else cells)
    return [dict(zip(slots, row, strict=True)) for row in zip(*columns, strict=True)]


def _read(source: str, text: str, columns: tuple[str, ...]) -> list[list[str]]:
    """Each row's cells for `columns`, of which the first names the entity."""
    sheet = find_sheet(source, text, columns)
    header = [fold(cell) for cell in sheet.header]
    for column in columns:
        if fold(column) not in header:
            raise WozlabError(f"{source}: no column '{column}'. {suggest(column, header)}")
        if header.count(fold(column)) > 1:
            raise WozlabError(f"{source}: two columns are called '{column}'. Rename one.")
    picks = [header.index(fold(column)) for column in columns]
    rows: list[list[str]] = []
    for line, row in sheet.rows():
        rows.append([tidy(row[pick]) for pick in picks])
        if not rows[-1][0]:
            raise WozlabError(f"{source}, line {line}: no '{columns[0]}'. Fill it in.")
        if len(rows) > MAX_ENTITIES:
            raise WozlabError(f"{source}: over {MAX_ENTITIES:,} rows. Keep fewer entities.")
    if not rows:
        raise WozlabError(f"{source}: no rows under the header. Add one row per entity.")
    return rows

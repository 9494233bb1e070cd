"""A study file and an entity table for a DSTC corpus that has no study yet."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from woz_core.acts import DONTCARE, NAME, offered_name
from woz_core.corpus import dstc_files as raw
from woz_core.corpus.dstc import QUESTION, SCALE
from woz_core.corpus.records import Dialogue
from woz_core.files import read_text
from woz_core.limits import MAX_TABLE_BYTES
from woz_core.study.folder import StudySource
from woz_core.study.starters import to_yaml
from woz_core.study.table import find_header, fold, read_table, write_table

TABLE = "entities.csv"
_SEPARATOR = "|"
_LABELS = {"addr": "address", "pricerange": "price range", "phone": "phone number"}


class Proposal(NamedTuple):
    source: StudySource
    note: str | None  # where the entities came from, unless the user gave them


def propose_study(
    source: Path, ontology: raw.Ontology, dialogues: Sequence[Dialogue], entities: Path | None
) -> Proposal:
    constraints = [slot for slot in ontology.informable if slot != NAME]
    others = [slot for slot in ontology.requestable if slot not in (NAME, *constraints)]
    columns = [NAME, *constraints, *others]
    note = None
    if entities:
        table = read_text(entities, MAX_TABLE_BYTES)
        header = find_header(str(entities), table, columns)[2]
        others = [slot for slot in others if fold(slot) in header]
        columns = [NAME, *constraints, *others]
        rows = [
            dict(zip(columns, r, strict=True)) for r in read_table(str(entities), table, columns)
        ]
    else:
        if databases := raw.config_files(source, "dbase*.json"):
            rows = list(map(_cells, raw.load(databases[0], raw.Database).venues))
            note = f"The {len(rows)} entities come from {databases[0].name}."
        else:
            rows = _entities_offered(dialogues)
            note = (
                f"No table was given, so the {len(rows)} entities are those that the system "
                f"described in the calls, with gaps. Replace {TABLE} if you have the full table."
            )
        table = write_table(columns, rows)
    keys: dict[str, object] = {
        "format": 1,
        "title": "Venue guide",
        "entities": {"table": TABLE, "name": NAME},
        "constraints": {s: _constraint(s, ontology.informable[s], rows) for s in constraints},
        "requestable": {slot: {"label": _LABELS.get(slot, slot)} for slot in others},
        "rating": [{"id": QUESTION, "text": "The system understood me well.", "scale": [*SCALE]}],
    }
    return Proposal(StudySource(to_yaml(keys), table), note)


def _constraint(slot: str, values: list[str], rows: list[dict[str, str]]) -> dict[str, object]:
    cells = {row.get(slot, "") for row in rows}
    held = {fold(value) for cell in cells for value in cell.split(_SEPARATOR)}
    keys: dict[str, object] = {"label": _LABELS.get(slot, slot)}
    if any(_SEPARATOR in cell for cell in cells):
        keys["separator"] = _SEPARATOR
    if unheld := [value for value in values if fold(value) not in held]:
        keys["values"] = unheld
    return keys


def _cells(venue: dict[str, object]) -> dict[str, str]:
    return {
        slot: _SEPARATOR.join(map(str, value)) if isinstance(value, list) else str(value)
        for slot, value in venue.items()
        if value is not None
    }


def _entities_offered(dialogues: Sequence[Dialogue]) -> list[dict[str, str]]:
    entities: dict[str, dict[str, str]] = {}
    for turn in (turn for dialogue in dialogues for turn in dialogue.turns):
        if name := offered_name(turn.system_acts):
            entity = entities.setdefault(name, {NAME: name})
            for act in turn.system_acts:
                if act.type == "inform" and act.slot and act.value and act.value != DONTCARE:
                    entity.setdefault(act.slot, act.value)
    return [entities[name] for name in sorted(entities)]

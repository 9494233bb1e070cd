"""A study for a corpus that has none yet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from woz_core.acts import DONTCARE, NAME, THIS, offered_name
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError, suggest
from woz_core.importing.found import Found, spoken_acts
from woz_core.proposing.columns import Column, Table, read_columns
from woz_core.proposing.roles import Roles, assign
from woz_core.proposing.writing import TABLE, Keys, checked, title_for, write_study
from woz_core.sheets.delimited import to_text
from woz_core.sheets.sources import table_text
from woz_core.study.folder import Study
from woz_core.words import squash


class Proposal(NamedTuple):
    study: Study
    notes: list[str]
    has_table: bool  # rather than entities pieced together from the dialogues


def propose_study(folder: Path, source: Path, found: Found, entities: Path | None) -> Proposal:
    constraints, requestable = found.constraints, found.requestable
    if constraints is None:
        constraints, requestable = _slots_in_use(found.dialogues)
    constraints = {slot: values for slot, values in constraints.items() if slot != NAME}
    rating = found.rating or _ratings(found.dialogues)

    def study(origin: str, text: str, whole: bool) -> Study:
        table = read_columns(origin, text, [NAME, *constraints, *requestable])
        roles = _roles(table, [*constraints], requestable, whole)
        return checked(folder, write_study(title_for(source), roles, constraints, rating))

    if entities:
        return Proposal(study(str(entities), table_text(entities), found.needs_all), [], True)
    if found.table:
        made = study(*found.table, False)
        note = f"The {len(made.domain.entities):,} entities come from {found.table[0]}."
        return Proposal(made, [note], True)
    try:
        made = study(TABLE, _entities_offered(found.dialogues), False)
        note = (
            f"No table was given, so the {len(made.domain.entities):,} entities are those that the "
            f"system described in the dialogues, with gaps. Replace {TABLE} if you have them all."
        )
    except WozlabError:
        made = checked(folder, write_study(title_for(source), None, rating=rating))
        note = "The study is a plain chat. To fit and learn, import into a new one with --entities."
    return Proposal(made, [note], False)


def _roles(table: Table, constraints: list[str], requestable: list[str], whole: bool) -> Roles:
    """Columns take the corpus's names for them. With `whole`, every constraint must have one."""
    present = [slot for slot in constraints if (column := table.find(slot)) and column.filled]
    if (lacking := [s for s in constraints if s not in present]) and (whole or not present):
        hint = suggest(lacking[0], [column.name for column in table.columns])
        raise WozlabError(f"{table.source}: no column '{lacking[0]}', which the corpus has. {hint}")
    roles = assign(table, NAME if table.find(NAME) else None, present)
    if not present:
        return roles
    spare = Table(table.source, [], [*roles.requestable, *roles.unused])
    asked: dict[str, Column] = {}
    for slot, column in zip(present, roles.constraints, strict=False):
        column.name = slot
    for slot in requestable:
        if slot not in (NAME, THIS) and (column := spare.find(slot)):
            spare.columns.remove(column)
            asked[slot], column.name = column, slot
    return Roles(roles.name, roles.constraints, [*asked.values()], spare.columns)


def _slots_in_use(dialogues: Sequence[Dialogue]) -> tuple[dict[str, list[str]], list[str]]:
    """Values come from the tasks alone: one that a user gave could be personal."""
    wishes: dict[str, set[str]] = defaultdict(set)
    others: list[str] = []
    for task in (dialogue.task for dialogue in dialogues if dialogue.task):
        others += task.wanted
        for slot, value in (*task.constraints.items(), *task.fallback.items()):
            wishes[slot].add(value)
    for speaker, act in spoken_acts(dialogues):
        if act.slot and act.value and (speaker, act.type) == ("user", "inform"):
            wishes.setdefault(act.slot, set())
        elif act.slot:
            others.append(act.slot)
    wishes.pop(THIS, None)
    return {slot: sorted(values) for slot, values in wishes.items()}, [*dict.fromkeys(others)]


def _ratings(dialogues: Sequence[Dialogue]) -> list[Keys]:
    """The corpus has the answers but not the questions, so their ranges are the ones seen."""
    seen: dict[str, set[float]] = defaultdict(set)
    for dialogue in dialogues:
        for name, answer in dialogue.ratings.items():
            if (
                not isinstance(answer, str)
                and name.isprintable()
                and name.strip()
                and abs(answer) < 1e9
            ):
                seen[name].add(answer)
    return [
        {"id": name, "text": name, "type": "number", "min": min(answers), "max": max(answers)}
        for name, answers in seen.items()
        if len(answers) > 1
    ][:200]


def _entities_offered(dialogues: Sequence[Dialogue]) -> str:
    entities: dict[str, dict[str, str]] = {}
    for dialogue in dialogues:
        said = squash(" ".join(user.text for user in dialogue.user_turns))
        for turn in dialogue.turns:
            if name := offered_name(turn.system_acts):
                entity = entities.setdefault(name, {NAME: name})
                for act in turn.system_acts:
                    value = act.value or DONTCARE
                    # A number or an address that the user gave would count as public in a table.
                    theirs = re.search(r"@|(\d\D*){7}", value[:100]) and squash(value) in said
                    if act.type == "inform" and act.slot and value != DONTCARE and not theirs:
                        entity.setdefault(act.slot, value)
    columns = [*dict.fromkeys(slot for entity in entities.values() for slot in entity)]
    rows = ([entities[name].get(slot, "") for slot in columns] for name in sorted(entities))
    return to_text([columns, *rows])

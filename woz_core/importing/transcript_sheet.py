"""A table of transcripts: what its columns are, and who speaks in each row."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from woz_core.errors import WozlabError
from woz_core.sheets.delimited import find_sheet
from woz_core.sheets.sources import table_text
from woz_core.words import fold, squash

# Where a table has two names for one thing, the earlier counts.
COLUMNS = {
    "dialogue": "dialogue dialogueid dialog dialogid conversation conversationid convid session "
    "sessionid call callid chat chatid trial task taskid",
    "subject": "subject subjectid participant participantid pid userid callerid",
    "speaker": "speaker role who from sender author",
    "text": "text utterance message transcript transcription content said",
    "acts": "acts act dialogueacts dialogueact dialogacts dialogact da semantics",
    "user": "user usertext userutterance",
    "system": "system systemtext systemutterance wizard",
    "user acts": "useracts useract",
    "system acts": "systemacts systemact wizardacts",
    "turn": "turn turnid turnnumber turnindex uttidx",
    "time": "time timestamp datetime at",
    "date": "date",
    "condition": "condition",
    "split": "split datasplit",
    "success": "success reportedsuccess",
}
_USERS = "user usr u subject participant p customer caller client human student"
_SYSTEMS = "system sys wizard woz w agent bot assistant operator computer robot machine"
_SIDES = dict.fromkeys(_USERS.split(), "user") | dict.fromkeys(_SYSTEMS.split(), "system")


class Line(NamedTuple):
    number: int
    cells: dict[str, str]  # by what the column is


class Transcripts(NamedTuple):
    lines: list[Line]  # each with a speaker and a text
    ratings: list[str]
    unused: list[str]


def read_lines(source: Path, questions: Sequence[str]) -> Transcripts:
    aliases = {role: names.split() for role, names in COLUMNS.items()}
    known = [name for names in aliases.values() for name in names]
    sheet = find_sheet(str(source), table_text(source, "turns"), known, squash)
    header = [squash(cell) for cell in sheet.header]
    aliases |= {
        f"#{name}": [squash(name), squash(f"rating {name}")] for name in (*questions, "rating")
    }
    places: dict[str, int] = {}
    for role, names in aliases.items():
        if name := next((name for name in names if name in header), None):
            if header.count(name) > 1:
                raise WozlabError(f"{source}: two columns are called '{name}'. Rename one.")
            places[role] = header.index(name)
    wide = not {"speaker", "text"} <= places.keys()
    if wide and not {"user", "system"} <= places.keys():
        raise WozlabError(
            f"{source}: found the columns {', '.join(sheet.header[:20])}. Name two of them "
            "`speaker` and `text`, or else `user` and `system`. "
            "A `dialogue` column should say where each row belongs."
        )
    ignored = (
        ("speaker", "text", "acts") if wide else ("user", "system", "user acts", "system acts")
    )
    places = {role: place for role, place in places.items() if role not in ignored}
    lines = [
        Line(number, {role: _unguarded(row[place]) for role, place in places.items()})
        for number, row in sheet.rows()
    ]
    if wide:
        lines = list(_one_side_each(lines, sorted(("user", "system"), key=places.__getitem__)))
    unused = [fold(name) for n, name in enumerate(sheet.header) if n not in places.values()]
    return Transcripts(
        lines, [role[1:] for role in places if role[0] == "#"], [*filter(None, unused)]
    )


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return re.sub(r"^'(?=\s*[=+\-@])", "", cell.replace("\r\n", "\n").strip())


def _one_side_each(lines: list[Line], sides: Sequence[str]) -> Iterator[Line]:
    """The left one of the two columns speaks first."""
    for number, cells in lines:
        for side in sides:
            acts = cells.get(f"{side} acts", "")
            if cells[side] or acts:
                yield Line(number, cells | {"speaker": side, "text": cells[side], "acts": acts})


def sides_of(source: Path, lines: Sequence[Line]) -> list[str]:
    """For one dialogue's lines. One name that is not known is whichever side is missing."""
    named: dict[str | None, dict[str, Line]] = defaultdict(dict)
    labels = [squash(line.cells["speaker"]) for line in lines]
    for label, line in zip(labels, lines, strict=True):
        named[_SIDES.get(label)].setdefault(label, line)
    unknown = named.pop(None, {})
    if unknown and (len(unknown) > 1 or len(named) != 1 or "" in unknown):
        line = [*unknown.values()][-1]
        raise WozlabError(
            f"{source}, line {line.number}: is the speaker '{line.cells['speaker'][:40]}' the user "
            "or the system? Write `user` or `system`, or remove the row."
        )
    other = "system" if "user" in named else "user"
    return [_SIDES.get(label, other) for label in labels]

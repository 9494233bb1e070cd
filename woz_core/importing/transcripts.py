"""A table with one row a turn, as dialogues."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from woz_core.acts import SYSTEM_ACTS, USER_ACTS, Act, check_form, parse_acts, resolve_this
from woz_core.corpus.records import Answer, Dialogue, SystemTurn, UserTurn
from woz_core.errors import WozlabError
from woz_core.importing.found import Found, Request, tally_note
from woz_core.importing.transcript_sheet import Line, read_lines, sides_of
from woz_core.sheets.numbers import is_number, with_points
from woz_core.sheets.times import read_times
from woz_core.words import fold

_TRUTHS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


def read(source: Path, request: Request) -> Found:
    lines, ratings, unused = read_lines(source, request.questions)
    if not lines:
        raise WozlabError(f"{source}: no rows under the header. Add one row per turn.")
    stamps = read_times(str(source), [*map(_stamp, lines)])
    times = dict(zip((line.number for line in lines), stamps, strict=True))
    columns = set(lines[0].cells)
    reader = _Reader(source, times, ratings)
    dialogues = [reader.dialogue(name, rows) for name, rows in _grouped(source, lines).items()]
    notes = [f"Columns not used: {', '.join(unused)}."] if unused else []
    if "dialogue" not in columns:
        whole = "each subject's rows" if "subject" in columns else "the whole table"
        notes.append(f"There is no `dialogue` column, so {whole} became one dialogue.")
    notes += tally_note("Acts not understood, whose turns stay unlabelled", reader.unmapped)
    if count := reader.half_labelled:
        notes.append(
            f"Turns that stay unlabelled, as only some of their rows have acts: {count:,}."
        )
    return Found(dialogues, notes)


def _grouped(source: Path, lines: Sequence[Line]) -> dict[str, list[Line]]:
    """Each subject may number their dialogues from 1, so an id holds the subject's too."""
    groups: dict[str, list[Line]] = defaultdict(list)
    _fill_down(lines, "dialogue", "")
    subject = ""
    for dialogue, group in groupby(lines, key=lambda line: line.cells["dialogue"]):
        run = list(group)  # its first rows may be the wizard's, which name no subject
        _fill_down(
            run, "subject", next(filter(None, (r.cells.get("subject") for r in run)), subject)
        )
        if not dialogue and len(run) < len(lines):
            raise WozlabError(f"{source}, line {run[0].number}: no dialogue is named. Fill it in.")
        for line in run:
            subject = line.cells["subject"]
            groups["-".join(filter(None, (subject, dialogue))) or source.stem].append(line)
    return {name: _in_order(source, rows) for name, rows in groups.items()}


def _fill_down(lines: Sequence[Line], column: str, above: str) -> None:
    for line in lines:
        line.cells[column] = above = line.cells.get(column) or above


def _in_order(source: Path, lines: list[Line]) -> list[Line]:
    if not all(is_number(line.cells.get("turn", "")) for line in lines):
        return lines
    seen: set[tuple[float, str]] = set()
    for turn, run in groupby(lines, key=lambda line: float(line.cells["turn"])):
        own = {(turn, fold(line.cells["speaker"])): line for line in run}
        for again in own.keys() & seen:
            raise WozlabError(
                f"{source}, line {own[again].number}: turn {turn:g} comes again. If another "
                "dialogue starts there, say so in a `dialogue` column."
            )
        seen.update(own)
    return sorted(lines, key=lambda line: float(line.cells["turn"]))


def _stamp(line: Line) -> tuple[int, str]:
    date, time = line.cells.get("date", ""), line.cells.get("time")
    return line.number, date if time is None else time and f"{date} {time}".strip()


class _Reader:
    def __init__(self, source: Path, times: dict[int, int | None], ratings: list[str]) -> None:
        self._source, self._times, self._ratings = source, times, ratings
        self.unmapped, self.half_labelled = Counter[str](), 0
        self._spellings: dict[str, str] = {}  # of the conditions

    def dialogue(self, name: str, lines: list[Line]) -> Dialogue:
        split, success = self._one(lines, "split"), self._one(lines, "success")
        if success and fold(success) not in _TRUTHS:
            raise WozlabError(
                f"{self._source}, dialogue {name}: success is '{success}'. Write yes or no."
            )
        condition = self._one(lines, "condition")
        answers = {rating: self._one(lines, f"#{rating}") for rating in self._ratings}
        dialogue = Dialogue(
            id=name,
            subject=lines[0].cells["subject"] or name,
            source="imported",
            split=split and fold(split),
            condition=condition and self._spellings.setdefault(fold(condition), condition),
            reported_success=_TRUTHS.get(fold(success or "")),
            ratings={rating: _answer(cell) for rating, cell in answers.items() if cell},
        )
        at = next(filter(None, (self._times[line.number] for line in lines)), 0)
        for line, side in zip(lines, sides_of(self._source, lines), strict=True):
            own, text, acts = self._times[line.number], line.cells["text"], self._acts(line, side)
            at = at if own is None else own
            before = dialogue.turns[-1].user if dialogue.turns and side == "user" else None
            self.half_labelled += bool(before and (before.acts is None) != (acts is None))
            if side == "system":
                dialogue.add(SystemTurn(text, acts or (), "corpus", at))
            elif acts is None:
                dialogue.add(UserTurn(text, at))
            else:
                asked = dialogue.turns[-1].system_acts if dialogue.turns else ()
                dialogue.add(UserTurn(text, at, resolve_this(acts, asked), "corpus"))
        return dialogue

    def _one(self, lines: list[Line], column: str) -> str | None:
        """What holds for a whole dialogue may stand in any of its rows."""
        given = {fold(cell): line for line in lines if (cell := line.cells.get(column))}
        if len(given) > 1:
            raise WozlabError(
                f"{self._source}, line {[*given.values()][1].number}: a second value of "
                f"'{column.lstrip('#')}' in one dialogue. Keep one, or rename the column."
            )
        return next((line.cells[column] for line in given.values()), None)

    def _acts(self, line: Line, side: str) -> tuple[Act, ...] | None:
        if not (written := line.cells.get("acts")):
            return None
        try:
            acts = parse_acts(written if "(" in written else f"{written}()")
            for act in acts:
                check_form(act, SYSTEM_ACTS if side == "system" else USER_ACTS)
        except WozlabError:
            self.unmapped[f"{side} {written}"] += 1
            return None
        return acts


def _answer(cell: str) -> Answer:
    [text] = with_points([cell])
    return (
        cell if not is_number(text) or len(text) > 15 else float(text) if "." in text else int(text)
    )

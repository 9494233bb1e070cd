"""DSTC calls as dialogues."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from woz_core.acts import Act, Hypothesis, resolve_this
from woz_core.corpus.records import Dialogue, Recognition, SystemTurn, Turn, UserTurn
from woz_core.errors import WozlabError, suggest
from woz_core.files import read_text
from woz_core.importing import dstc_files as raw
from woz_core.importing.cards import read_card
from woz_core.importing.found import Found, Request
from woz_core.limits import MAX_CALL_BYTES
from woz_core.sheets.sources import table_text

SPLITS = ("train", "dev", "test")
QUESTION = "understood"
SCALE = (
    "strongly disagree",
    "disagree",
    "slightly disagree",
    "slightly agree",
    "agree",
    "strongly agree",
)


class _Entry(NamedTuple):
    """Where a call is listed."""

    split: str | None
    listing: tuple[str, int]


def read(source: Path, request: Request) -> Found:
    ontology, calls, dialogues = raw.load_ontology(source), _list_calls(source), []
    for call, entry in calls.items():
        dialogues.append(_read_call(call, entry, ontology))
        request.progress(len(dialogues), len(calls))
    tables = [(path.name, table_text(path)) for path in raw.config_files(source, "dbase*.json")[:1]]
    return Found(
        dialogues,
        constraints=ontology.informable,
        requestable=ontology.requestable,
        needs_all=True,
        table=next(iter(tables), None),
        rating=[{"id": QUESTION, "text": "The system understood me well.", "scale": [*SCALE]}],
    )


def _list_calls(source: Path) -> dict[Path, _Entry]:
    """Each call's folder, with the split that its list file's name ends in."""
    calls: dict[Path, _Entry] = {}
    for path in raw.config_files(source, "*.flist"):
        split = next((s for s in SPLITS if path.stem.lower().endswith(s)), None)
        for number, line in enumerate(read_text(path, MAX_CALL_BYTES).splitlines(), 1):
            if not line.strip():
                continue
            call = Path(line.strip().replace("\\", "/"))
            if call.is_absolute() or ".." in call.parts:
                raise WozlabError(f"{path}, line {number}: name a folder inside data/.")
            folder = source / "data" / call
            entry = _Entry(split, (path.stem, number))
            earlier = calls.setdefault(folder, entry).split
            if split and earlier is None:
                calls[folder] = entry
            elif split and earlier != split:
                raise WozlabError(f"{path}, line {number}: also in '{earlier}'. Keep one.")
    if not calls:
        raise WozlabError(f"{source}: no calls are listed. Add scripts/config/*.flist.")
    return calls


def _read_call(folder: Path, entry: _Entry, ontology: raw.Ontology) -> Dialogue:
    log, label = raw.load(folder / "log.json", raw.Log), raw.load(folder / "label.json", raw.Label)
    if len(log.turns) != len(label.turns):
        raise WozlabError(
            f"{folder}: log.json has {len(log.turns)} turns and label.json {len(label.turns)}. "
            "Restore both from the corpus's archive."
        )
    try:
        start = datetime.fromisoformat(f"{log.session_date}T{log.session_time}").replace(tzinfo=UTC)
    except ValueError:
        raise WozlabError(
            f"{folder / 'log.json'}: write its date as 2013-04-02 14:30:19."
        ) from None
    goal, feedback = label.task_information.goal, label.task_information.feedback
    answers = feedback.questionnaire
    return Dialogue(
        id=log.session_id,
        subject=log.caller_id,
        source="imported",
        split=entry.split,
        listing=entry.listing,
        task=read_card(goal.text, dict(goal.constraints), goal.request_slots, ontology.informable),
        turns=list(_turns(log, label, start.timestamp())),
        ended_by="subject",
        ratings={QUESTION: _rating(folder, answers[0][1])} if answers else {},
        reported_success=feedback.success,
    )


def _turns(log: raw.Log, label: raw.Label, start: float) -> Iterator[Turn]:
    def at(seconds: float | None) -> int:
        return round(1000 * (start + (seconds or 0)))

    for logged, labelled in zip(log.turns, label.turns, strict=True):
        output, live = logged.output, logged.input.live
        system = tuple(_acts(output.dialog_acts))
        yield Turn(
            SystemTurn(output.transcript, system, "corpus", at(output.start_time)),
            UserTurn(
                text=labelled.transcription,
                at=at(logged.input.start_time),
                acts=resolve_this(_acts(labelled.semantics.json), system),
                origin="corpus",
                recognised=tuple(Recognition(h.asr_hyp, h.score) for h in live.asr_hyps),
                heard=tuple(
                    Hypothesis(resolve_this(_acts(h.slu_hyp), system), h.score)
                    for h in live.slu_hyps
                ),
                heard_origin="corpus",
            ),
        )


def _acts(acts: list[raw.RawAct]) -> Iterator[Act]:
    for act in acts:
        if not act.slots and act.act != "null":
            yield Act(act.act)
        for slot, value in act.slots:
            text = value if isinstance(value, str) else str(value).lower()
            yield Act(act.act, text) if slot == "slot" else Act(act.act, slot, text)


def _rating(folder: Path, answer: str) -> int:
    # DSTC3 has "lightly disagree".
    word = re.sub(r"^lightly", "slightly", answer.strip().lower())
    if word not in SCALE:
        raise WozlabError(f"{folder / 'label.json'}: rating '{answer}'. {suggest(word, SCALE)}")
    return SCALE.index(word) + 1

"""The corpus in ConvLab-3's unified format."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from msgspec.structs import replace

from woz_core.acts import DONTCARE, Act
from woz_core.corpus.records import Dialogue, SystemTurn, Task, Turn, UserTurn
from woz_core.exporting.spreadsheets import write_csv
from woz_core.exporting.tables import Column, Table
from woz_core.study.folder import Study

Json = dict[str, object]
KINDS = ("categorical", "non-categorical", "binary")
FEW = 20  # values, up to which a constraint is categorical
FIELDS = [
    Column("dialogue_id", "text", "NAME-split-N. `original_id` is its id in the study"),
    Column("data_split", "text", "Its part of the corpus. `dev` becomes `validation`"),
    Column("goal", "text", "The task card: its text, its final constraints and what to ask for"),
    Column("turns.dialogue_acts", "text", "DSTC2's acts. For a user, those that were really said"),
    Column("turns.labelled", "boolean", "If false, a user turn with no acts was never labelled"),
    Column("turns.origin", "text", "Who gave the acts. `model` means model-labelled"),
    Column("turns.state", "text", "The latest value that the user has given for each constraint"),
    Column("wozlab.source", "text", "Rehearsal and simulated users are no people"),
    Column("wozlab.turns", "text", "The system's greeting, since the user speaks first here"),
    Column("wozlab", "text", "The rest of the dialogue's record, with its ratings and answers"),
]


def write_convlab(file: BinaryIO, study: Study, dialogues: Sequence[Dialogue], book: Table) -> None:
    writer = _Writer(study)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("data/dialogues.json", "w", force_zip64=True) as member:
            _write_list(member, map(writer.dialogue, dialogues))
        archive.writestr("data/ontology.json", msgspec.json.encode(writer.ontology()))
        if study.file.entities:
            with archive.open(f"data/{writer.name}_db.json", "w") as member:
                _write_list(member, iter(study.domain.entities))
        with archive.open("codebook.csv", "w") as member:
            write_csv(member, book)


def _write_list(file: IO[bytes], entries: Iterator[object]) -> None:
    file.write(b"[")
    for number, entry in enumerate(entries):
        file.write(b",\n" * bool(number) + msgspec.json.encode(entry))
    file.write(b"]\n")


def _word(text: str, otherwise: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_") or otherwise


class _Writer:
    """The ontology comes last, since it declares whatever the dialogues turned out to hold."""

    def __init__(self, study: Study) -> None:
        self.name, self._domain = _word(study.file.title, "corpus"), study.domain
        constraints = study.domain.constraints
        self._values = {slot: set(study.domain.values[slot]) for slot in constraints}
        self._categorical = {slot for slot in constraints if len(self._values[slot]) <= FEW}
        self._slots = dict.fromkeys(study.domain.slots)
        self._speakers: dict[tuple[str, str, str], set[str]] = defaultdict(set)
        self._numbers = Counter[str]()

    def dialogue(self, original: Dialogue) -> Json:
        split = _word(
            {"dev": "validation"}.get(original.split or "", original.split or ""), "train"
        )
        self._numbers[split] += 1
        merged = replace(original, turns=[])
        for side in original.sides:
            merged.add(replace(side))
        sides = [*merged.sides]
        greeting = [Turn(first)] if isinstance(first := sides[0], SystemTurn) else []
        task = original.task or Task({})
        wishes = {
            slot: value for slot, value in (task.constraints | task.fallback).items() if value
        }
        self._slots |= dict.fromkeys((*wishes, *task.wanted))
        state = dict.fromkeys(self._domain.constraints, "")
        return {
            "dataset": self.name,
            "data_split": split,
            "dialogue_id": f"{self.name}-{split}-{self._numbers[split] - 1}",
            "original_id": original.id,
            "domains": [self.name],
            "goal": {
                "description": task.text,
                "inform": {self.name: wishes},
                "request": {self.name: dict.fromkeys(task.wanted, "")},
            },
            "turns": [self._turn(n, side, state) for n, side in enumerate(sides[len(greeting) :])],
            "wozlab": replace(original, turns=greeting),
        }

    def _turn(self, number: int, side: SystemTurn | UserTurn, state: dict[str, str]) -> Json:
        speaker = "user" if isinstance(side, UserTurn) else "system"
        acts: dict[str, list[Json]] = {kind: [] for kind in KINDS}
        for act in side.acts or ():
            kind, entry = self._act(act, side.text)
            acts[kind].append(entry)
            self._speakers[kind, act.type, act.slot or ""].add(speaker)
            if (speaker, act.type) == ("user", "inform") and act.slot in state:
                state[act.slot] = act.value or ""
        turn: Json = {"speaker": speaker, "utterance": side.text, "utt_idx": number}
        turn |= {"dialogue_acts": acts, "origin": side.origin}
        if speaker == "system":
            return turn | {"db_results": {}}
        return turn | {"state": {self.name: dict(state)}, "labelled": side.acts is not None}

    def _act(self, act: Act, text: str) -> tuple[str, Json]:
        entry: Json = {"intent": act.type, "domain": self.name, "slot": act.slot or ""}
        if act.slot:
            self._slots[act.slot] = None
        if not act.slot or act.value is None:
            return "binary", entry
        entry["value"] = act.value
        if act.slot in self._categorical:
            self._values[act.slot].add(self._domain.spell(act.slot, act.value))
            return "categorical", entry
        if act.value and (start := text.find(act.value)) >= 0:
            entry |= {"start": start, "end": start + len(act.value)}
        return "non-categorical", entry

    def ontology(self) -> Json:
        slots = {
            slot: {
                "description": self._domain.labels.get(slot, slot),
                "is_categorical": slot in self._categorical,
                "possible_values": sorted(self._values.get(slot, set()) - {"", "?", DONTCARE}),
            }
            for slot in self._slots
        }
        acts: dict[str, list[str]] = {kind: [] for kind in KINDS}
        for (kind, intent, slot), speakers in sorted(self._speakers.items()):
            who = {speaker: speaker in speakers for speaker in ("user", "system")}
            acts[kind].append(repr({**who, "intent": intent, "domain": self.name, "slot": slot}))
        intents = sorted({intent for _, intent, _ in self._speakers})
        return {
            "domains": {self.name: {"description": self.name.replace("_", " "), "slots": slots}},
            "intents": {name: {"description": f"the dialogue act {name}"} for name in intents},
            "state": {self.name: dict.fromkeys(self._domain.constraints, "")},
            "dialogue_acts": acts,
        }

"""One domain of a ConvLab-3 corpus as dialogues."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from woz_core.acts import DONTCARE, NAME, SYSTEM_ACTS, USER_ACTS, Act, Takes
from woz_core.corpus.records import Dialogue, SystemTurn, Task, UserTurn
from woz_core.errors import WozlabError, require_choice
from woz_core.importing import convlab_files as raw
from woz_core.importing.cards import read_card
from woz_core.importing.found import Found, Request, tally_note
from woz_core.sheets.sources import json_table
from woz_core.words import fold, squash

# Other corpora's names for our acts, without their punctuation.
_USER = {squash(kind): kind for kind in USER_ACTS.takes} | {
    "goodbye": "bye",
    "thank": "thankyou",
    "thanks": "thankyou",
    "greet": "hello",
    "greeting": "hello",
    "requestalts": "reqalts",
}
_SYSTEM = {squash(kind): kind for kind in SYSTEM_ACTS.takes} | {
    "goodbye": "bye",
    "greet": "welcomemsg",
    "greeting": "welcomemsg",
    "recommend": "inform",
    "confirm": "expl-conf",
    "nooffer": "canthelp",
}
_INDIFFERENT = ("dontcare", "donotcare")
_READ = {*raw.RawDialogue.__struct_fields__, "dataset", "original_id"}


def read(source: Path, request: Request) -> Found:
    with raw.opening(source) as files:
        ontology = raw.load(source, files, "ontology.json", raw.Ontology)
        domain = _choose_domain(source, ontology, request.domain)
        entries = raw.load(source, files, "dialogues.json", list[msgspec.Raw])
        table = _own_table(source, files, domain, len(ontology.state) == 1)
    reader, dialogues, unread = _Reader(source, ontology, domain), [], Counter[str]()
    for number, entry in enumerate(entries, 1):
        place = f"{source}, dialogue {number}"
        if dialogue := reader.dialogue(raw.decode(place, entry, raw.RawDialogue)):
            dialogues.append(dialogue)
            unread.update(raw.decode(place, entry, dict[str, msgspec.Raw]).keys() - _READ)
        request.progress(number, len(entries))
    notes = [
        *tally_note("Left out, as about other domains", reader.elsewhere),
        *tally_note("Acts left out, as they have no counterpart", reader.unmapped),
        *tally_note("Fields left out", unread),
    ]
    if reader.alternatives:
        notes.append(f"Of {reader.alternatives:,} values with alternatives, the first was taken.")
    constraints = {slot: reader.values.get(slot, []) for slot in ontology.state.get(domain, {})}
    return Found(dialogues, notes, constraints, [*reader.values], table=table)


def _choose_domain(source: Path, ontology: raw.Ontology, wanted: str | None) -> str:
    domains = [*ontology.state] or [*ontology.domains] or [""]
    if wanted is None and len(domains) > 1:
        raise WozlabError(
            f"{source} spans {len(domains)} domains, and a study has one. "
            f"Choose with --domain: {', '.join(domains)}."
        )
    wanted = next((name for name in domains if fold(name) == fold(wanted or name)), wanted or "")
    require_choice("domain", wanted, domains)
    return wanted


def _own_table(source: Path, files: raw.Files, domain: str, only: bool) -> tuple[str, str] | None:
    """Such as restaurant_db.json, or CamRestDB.json where there is one domain."""
    tables = [name for name in files if fold(name).endswith(("db.json", "database.json"))]
    named = [name for name in tables if squash(domain) in squash(name)]
    if len(tables := named or tables * only) != 1:
        return None
    text = files[tables[0]]().decode("utf-8-sig", errors="replace")
    return tables[0], json_table(f"{source}, {tables[0]}", text)


class _Reader:
    def __init__(self, source: Path, ontology: raw.Ontology, domain: str) -> None:
        self._source, self._domain, self._others = source, domain, set(ontology.state) - {domain}
        slots = ontology.domains.get(domain, raw.Domain()).slots
        self.values = {name: [*map(_text, slot.possible_values)] for name, slot in slots.items()}
        self.unmapped, self.elsewhere, self.alternatives = Counter[str](), Counter[str](), 0

    def dialogue(self, entry: raw.RawDialogue) -> Dialogue | None:
        named = {*entry.domains, *(act.domain for turn in entry.turns for act in _acts(turn))}
        if self._others and self._domain not in named:
            self.elsewhere["dialogues"] += 1
            return None
        name = entry.dialogue_id
        dialogue = entry.wozlab or Dialogue(
            id=name, subject=name, source="imported", split=entry.data_split, task=self._task(entry)
        )
        dialogue.turns = [replace(turn, user=None) for turn in dialogue.turns[:1]]  # a greeting
        state = msgspec.Raw(b"{}")
        for turn in self._in_domain(entry.turns):
            state = turn.state if turn.speaker == "user" else state
            acts = tuple(dict.fromkeys(self._map(turn, state)))
            if turn.speaker == "system":
                dialogue.add(SystemTurn(turn.utterance, acts, "corpus", 0))
            elif acts or turn.labelled:
                dialogue.add(UserTurn(turn.utterance, 0, acts, "corpus"))
            else:
                dialogue.add(UserTurn(turn.utterance, 0))
        return dialogue

    def _in_domain(self, turns: list[raw.RawTurn]) -> Iterator[raw.RawTurn]:
        """An exchange that names no domain goes with the one before, unless it is a courtesy."""
        stays = True
        for n, turn in enumerate(turns):
            if self._others and turn.speaker == "user":
                acts = [act for near in turns[n : n + 2] for act in _acts(near)]
                named, courtesy = (
                    {act.domain for act in acts},
                    acts and not any(a.slot for a in acts),
                )
                neutral = named.isdisjoint(self._others)
                stays = self._domain in named or (neutral and (stays or bool(courtesy)))
            if stays:
                yield turn
            else:
                self.elsewhere["turns"] += 1

    def _map(self, turn: raw.RawTurn, state: msgspec.Raw) -> Iterator[Act]:
        system = turn.speaker == "system"
        kinds, takes = (_SYSTEM, SYSTEM_ACTS.takes) if system else (_USER, USER_ACTS.takes)
        for act in _acts(turn):
            kind, slot, value = kinds.get(squash(act.intent)), act.slot, self._value(act.value)
            if system and kind in ("inform", "offer"):
                kind = "offer" if slot == NAME else "inform"
            if act.domain in self._others:
                self.elsewhere["acts"] += 1
            elif kind and takes[kind] is not Takes.VALUE and (slot or takes[kind] is Takes.NOTHING):
                yield Act(kind, slot if takes[kind] is Takes.SLOT else None)
            elif kind and slot and value:
                yield Act(kind, slot, value)
            elif kind == "canthelp":
                yield from [Act(kind, *wish) for wish in self._wishes(state)] or [Act(kind)]
            else:
                self.unmapped[f"{turn.speaker} {act.intent}({slot or ''})"] += 1

    def _wishes(self, state: msgspec.Raw) -> list[tuple[str, str]]:
        """A bare "no offer" is about what the user has asked for so far."""
        known: Any = raw.decode(str(self._source), state, dict[str, dict[str, raw.Value]])
        wishes = ((slot, self._value(value)) for slot, value in known.get(self._domain, {}).items())
        return [(slot, value) for slot, value in wishes if value not in ("", DONTCARE)]

    def _task(self, entry: raw.RawDialogue) -> Task | None:
        if not (goal := entry.goal) or not (goal.description or goal.inform):
            return None
        wishes = {slot: self._value(v) for slot, v in goal.inform.get(self._domain, {}).items()}
        return read_card(
            goal.description, wishes, [*goal.request.get(self._domain, {})], self.values
        )

    def _value(self, value: raw.Value) -> str:
        first, more, _ = _text(value).partition("|")
        self.alternatives += bool(more)
        return DONTCARE if squash(first) in _INDIFFERENT else first.strip()


def _acts(turn: raw.RawTurn) -> Iterator[raw.RawAct]:
    return (act for acts in turn.dialogue_acts.values() for act in acts)


def _text(value: raw.Value) -> str:
    return value if isinstance(value, str) else "" if value is None else str(value).lower()

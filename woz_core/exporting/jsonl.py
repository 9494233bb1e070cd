"""JSON Lines: one dialogue a line, with the fields of `records.Dialogue`."""

from collections.abc import Iterable
from typing import BinaryIO, get_args

import msgspec

from woz_core.corpus.records import Dialogue, Remark
from woz_core.exporting.tables import Column

# Legal inside JSON strings, but some line readers would split a dialogue at them.
_LINE_BREAKS = {chr(code).encode(): b"\\u%04x" % code for code in (0x85, 0x2028, 0x2029)}
_MEANINGS = {
    "id": "The dialogue's id",
    "subject": "The subject's pseudonym",
    "source": "live, pilot, imported, rehearsal or simulated. The last two users are no people",
    "split": "Its part of the corpus. Null counts as train",
    "listing": "The corpus's list file that named it, and its place there",
    "study_version": "A hash of the study file and table that it ran under",
    "task": "The card: constraints, wanted slots, fallback, alternative (ask for another) and text",
    "turns": "Each is the system's side and then the user's. The first or last may lack one",
    "turns.system": "text, acts, origin (who gave the acts) and at (milliseconds since 1970, UTC)",
    "turns.system.entity": "The offered row of the entity table, from 0",
    "turns.system.choices": "For each reply: wizard, at, buttons offered and picked, draft, edited",
    "turns.system.choices.shown": "A policy's suggestions, best first. `taken` is one, from 0",
    "turns.system.draw": "If a policy explored: its action, that action's probability, explored",
    "turns.system.rating": "The subject's rating of the reply",
    "turns.system.playbacks": "If spoken: at, milliseconds, and finished, interrupted or failed",
    "turns.user": "text, at, acts (null is unlabelled) and origin (model means model-labelled)",
    "turns.user.labeller": "The wizard or annotator who gave the acts",
    "turns.user.earlier": "The texts and labels that it had before, oldest first",
    "turns.user.later": "Second opinions given since, marked second_opinion. They never count",
    "turns.user.recording": "file, at and milliseconds. Its text is empty until it is transcribed",
    "turns.user.recognised": "Scored n-best texts out of a recogniser or a noisy channel",
    "turns.user.heard": "The scored n-best acts that the system went by, labelled by heard_origin",
    "turns.user.suggested": "The acts that the console suggested to the wizard",
    "ended_by": "system, subject, dismissal or timeout",
    "ratings": "Answers about this dialogue, with scale scores",
    "reported_success": "The subject's own verdict",
    "condition": "The experimental condition. NAME@1 is NAME before it was changed",
    "policy": "The version of the policy that ran it on autopilot. Its turns have the origin model",
    "copilot": "The version of the policy that suggested replies to the wizard",
    "notes": f"By turn from 0, each one of: {', '.join(get_args(Remark))}",
    "verdicts": "Whether annotators saw success. The last that is no second_opinion counts",
    "subject_answers": "The subject's opening and closing answers, with scale scores",
    "failed_checks": "The attention checks that they failed",
    "exit": "How their visit ended",
}
FIELDS = [Column(name, "text", meaning) for name, meaning in _MEANINGS.items()]


def write_jsonl(file: BinaryIO, dialogues: Iterable[Dialogue]) -> None:
    for dialogue in dialogues:
        line = msgspec.json.encode(dialogue)
        for character, escape in () if line.isascii() else _LINE_BREAKS.items():
            line = line.replace(character, escape)
        file.write(line + b"\n")

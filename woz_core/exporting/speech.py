"""Recordings and their transcripts, for speech toolkits, and the text for a language model.

A voice cannot be redacted. So a redacted export leaves out every recording in which something
personal was found, and every one that nobody has transcribed, since nothing can be found in those.
"""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec

from woz_core.acts import format_acts
from woz_core.corpus.records import Dialogue, UserTurn
from woz_core.errors import WozlabError
from woz_core.exporting.fields import texts_of
from woz_core.exporting.spreadsheets import write_csv
from woz_core.exporting.tables import Column, codebook
from woz_core.files import drafting
from woz_core.language.noise import spoken
from woz_core.speech import recordings
from woz_core.study.folder import Study

_MASK = re.compile(r"\[(?:email|phone|redacted)\]")
_TAG = re.compile(r"(\[\w+\])")  # a sound that is no word, such as [noise]
COLUMNS = [
    Column("file_name", "text", "The recording: WAV, 16 kHz, 16 bits, one channel"),
    Column("transcription", "text", "What a person wrote down as said. Null if nobody has"),
    Column("recognised", "text", "The best text out of the recogniser or the noisy channel"),
    Column("acts", "text", "The acts that were said. Null if unlabelled"),
    Column("origin", "text", "Who gave the acts. model means model-labelled"),
    Column("subject", "text", "The speaker's pseudonym"),
    Column("dialogue", "text", "The dialogue's id"),
    Column("turn", "integer", "The turn's number, from 1"),
    Column("condition", "text", "The experimental condition"),
    Column("seconds", "number", "The recording's length"),
]
_WHY = {
    "personal": "with something personal in them. --verbatim keeps them",
    "unchecked": "that nobody has transcribed. Annotate them, or give --verbatim",
    "missing": "whose files are not in the study's `recordings` folder",
}


class Utterance(NamedTuple):
    id: str  # starts with the speaker's, as Kaldi needs
    speaker: str
    source: Path
    seconds: float
    dialogue: Dialogue
    turn: int
    user: UserTurn


class Written(NamedTuple):
    files: list[str]
    recordings: int
    notes: list[str]


def write_speech(study: Study, out: Path, dialogues: Sequence[Dialogue], verbatim: bool) -> Written:
    """Only into an empty folder, where no recording of a withdrawn subject can be left over."""
    if study.owns(out) or out.is_file() or (out.exists() and any(out.iterdir())):
        raise WozlabError(f"{out} is in use. Give a new or empty folder as --out.")
    left_out = dict.fromkeys(_WHY, 0)
    kept = sorted(_utterances(study, dialogues, verbatim, left_out), key=attrgetter("id"))
    with drafting(out) as draft:
        _write_audio(draft / "audio", kept)
        _write_kaldi(draft / "kaldi", [one for one in kept if one.user.transcribed])
        _write_lines(draft / "lm.txt", [*_sentences(dialogues, verbatim)])
        with (draft / "codebook.csv").open("wb") as file:
            write_csv(file, codebook(("metadata", column) for column in COLUMNS))
    notes = [f"Recordings left out: {n:,} {_WHY[why]}." for why, n in left_out.items() if n]
    notes += ["A voice can identify its speaker, whatever the names."] if kept else []
    return Written(sorted(map(str, out.iterdir())), len(kept), notes)


def _utterances(
    study: Study, dialogues: Sequence[Dialogue], verbatim: bool, left_out: dict[str, int]
) -> Iterator[Utterance]:
    for dialogue in dialogues:
        speaker, name = (re.sub(r"[^\w\-]", "_", text) for text in (dialogue.subject, dialogue.id))
        for number, turn in enumerate(dialogue.turns, 1):
            if not ((user := turn.user) and user.recording):
                continue
            if not (source := recordings.find(study, user.recording.file)):
                left_out["missing"] += 1
            elif not verbatim and (_is_personal(user) or not user.transcribed):
                left_out["personal" if user.transcribed else "unchecked"] += 1
            else:
                seconds, id = user.recording.milliseconds / 1000, f"{speaker}-{name}-{number:03}"
                yield Utterance(id, speaker, source, seconds, dialogue, number, user)


def _is_personal(user: UserTurn) -> bool:
    return any(map(_MASK.search, texts_of(user)))


def _write_audio(folder: Path, utterances: Sequence[Utterance]) -> None:
    folder.mkdir()
    lines = []
    for id, _, source, seconds, dialogue, turn, user in utterances:
        shutil.copyfile(source, folder / f"{id}.wav")
        cells = (
            f"{id}.wav",
            user.text if user.transcribed else None,
            user.recognised[0].text if user.recognised else None,
            None if user.acts is None else format_acts(user.acts),
            *(user.origin, dialogue.subject, dialogue.id, turn, dialogue.condition, seconds),
        )
        row = {column.name: cell for column, cell in zip(COLUMNS, cells, strict=True)}
        lines.append(msgspec.json.encode(row).decode())
    _write_lines(folder / "metadata.jsonl", lines)


def _write_kaldi(folder: Path, utterances: Sequence[Utterance]) -> None:
    folder.mkdir()
    speakers: dict[str, list[str]] = defaultdict(list)
    for one in utterances:
        speakers[one.speaker].append(one.id)
    tables = {
        "wav.scp": {one.id: f"audio/{one.id}.wav" for one in utterances},
        "text": {one.id: " ".join(_words(one.user.text)) for one in utterances},
        "utt2spk": {one.id: one.speaker for one in utterances},
        "utt2dur": {one.id: f"{one.seconds:.3f}" for one in utterances},
        "spk2utt": {speaker: " ".join(own) for speaker, own in speakers.items()},
    }
    for name, table in tables.items():
        _write_lines(folder / name, [f"{key} {table[key]}" for key in sorted(table)])


def _words(text: str) -> list[str]:
    parts = _TAG.split(text.lower())
    return [word for n, part in enumerate(parts) for word in ([part] if n % 2 else spoken(part))]


def _sentences(dialogues: Sequence[Dialogue], verbatim: bool) -> Iterator[str]:
    """Typed turns too. A recogniser's guess is never among them."""
    for user in (user for dialogue in dialogues for user in dialogue.user_turns):
        if verbatim or not _MASK.search(user.text):
            lines = (spoken(_TAG.sub(" ", line)) for line in user.text.splitlines())
            yield from (" ".join(words) for words in lines if words)


def _write_lines(path: Path, lines: Sequence[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())

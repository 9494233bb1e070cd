"""An import from start to end. Nothing is written until all of the corpus has been read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from woz_core.corpus.collection import add_dialogues, count_turns
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError, require_choice
from woz_core.importing import convlab, dstc, jsonl, matching, transcripts
from woz_core.importing.found import Found, Request
from woz_core.importing.new_study import propose_study
from woz_core.proposing.writing import create_from
from woz_core.study.folder import STUDY_FILE, Study

READERS: dict[str, Callable[[Path, Request], Found]] = {
    "dstc": dstc.read,
    "convlab": convlab.read,
    "jsonl": jsonl.read,
    "table": transcripts.read,
}


@dataclass(frozen=True)
class Imported:
    dialogues: int
    turns: int
    notes: list[str]


def import_corpus(
    folder: Path,
    source: Path,
    format: str | None,
    entities: Path | None,
    prefix: str,
    request: Request,
) -> Imported:
    require_choice("import format", format := format or _format_of(source), READERS)
    if not source.exists():
        raise WozlabError(f"{source}: no such file or folder. Check the path.")
    if request.domain and format != "convlab":
        raise WozlabError("--domain chooses a part of a ConvLab corpus. Leave it out here.")
    study = Study(folder) if (folder / STUDY_FILE).exists() else None
    questions = [question.id for question in study.file.rating] if study else []
    found = READERS[format](source, request._replace(questions=questions))
    dialogues, is_new, has_table = _named(source, found.dialogues, prefix), not study, True
    if study:
        notes = [f"The study keeps its own table, so {entities} was not read."] if entities else []
    else:
        study, notes, has_table = propose_study(folder, source, found, entities)
    if format != "jsonl":  # which must come back exactly as it went out
        matching.respell(study, dialogues)
    notes += [*found.notes, *matching.misfits(study, dialogues)]
    notes += matching.check_offers(study, source, dialogues) if has_table else []
    added = add_dialogues(create_from(study) if is_new else study, dialogues)
    if skipped := len(found.dialogues) - len(added):
        notes.append(
            f"{skipped:,} dialogues were empty, withdrawn, or in the study already, where "
            "they keep the labels and answers that they have."
        )
    return Imported(len(added), count_turns(added), notes)


def _format_of(source: Path) -> str:
    if source.is_dir():
        return (
            "convlab"
            if any(source.glob("**/dialogues.json")) or (source / "data.zip").exists()
            else "dstc"
        )
    return {".zip": "convlab", ".jsonl": "jsonl"}.get(source.suffix.lower(), "table")


def _named(source: Path, dialogues: Sequence[Dialogue], prefix: str) -> list[Dialogue]:
    by_id: dict[str, Dialogue] = {}
    for dialogue in dialogues:
        dialogue.id, dialogue.subject = prefix + dialogue.id, prefix + dialogue.subject
        if by_id.setdefault(dialogue.id, dialogue) != dialogue:
            raise WozlabError(f"{source}: two dialogues have the id '{dialogue.id}'. Rename one.")
    return [*by_id.values()]

"""Bringing a corpus in, reading it and taking it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from woz_core.acts import offered_name
from woz_core.corpus import dstc, dstc_files, dstc_study
from woz_core.corpus.collection import add_dialogues, in_split, load_corpus
from woz_core.corpus.jsonl import write_jsonl
from woz_core.corpus.records import Dialogue
from woz_core.corpus.redaction import Redactor
from woz_core.errors import WozlabError, require_choice
from woz_core.study.folder import STUDY_FILE, Folder, Study
from woz_core.study.starters import create
from woz_core.study.table import fold
from wozlab.api import Progress


@dataclass(frozen=True)
class Imported:
    dialogues: int
    turns: int
    notes: list[str]


@dataclass(frozen=True)
class Exported:
    dialogues: int
    turns: int
    redacted: int
    simulated: bool


def import_corpus(
    folder: Folder,
    source: Folder,
    format: str = "dstc",
    entities: Folder | None = None,
    progress: Progress | None = None,
) -> Imported:
    """Add a corpus, making the study if need be. Dialogues that it already has are skipped."""
    require_choice("import format", format, ["dstc"])
    folder, source = Path(folder), Path(source)
    ontology, calls = dstc_files.load_ontology(source), dstc.list_calls(source)
    found = []
    for call, split in calls.items():
        found.append(dstc.read_call(call, split, ontology))
        if progress:
            progress(len(found), len(calls))
    exists = (folder / STUDY_FILE).exists()
    if exists:
        study = Study(folder)
        notes = [f"The study keeps its own table, so {entities} was not read."] if entities else []
    else:
        proposal = dstc_study.propose_study(
            source, ontology, found, Path(entities) if entities else None
        )
        study = Study(folder, proposal.source)
        notes = [proposal.note] if proposal.note else []
    if lacking := [slot for slot in ontology.requestable if slot not in study.domain.slots]:
        notes.append(f"The study has no column for {', '.join(lacking)}, so `fit` ignores that.")
    notes += _check_offers(study, source, found)
    if not exists:
        create(folder, {STUDY_FILE: study.source.study, dstc_study.TABLE: study.source.table})
    added = add_dialogues(study, found)
    if skipped := len(found) - len(added):
        notes.append(f"{skipped:,} dialogues were empty or already in the study.")
    return Imported(len(added), _turns(added), notes)


def _check_offers(study: Study, source: Path, found: Sequence[Dialogue]) -> list[str]:
    """Success is judged against the table, so a corpus about other entities would all fail."""
    names = (offered_name(turn.system_acts) for dialogue in found for turn in dialogue.turns)
    offered = {fold(name) for name in names if name}
    unknown = sorted(offered - set(map(fold, study.domain.values["name"])))
    if not unknown:
        return []
    problem = f"{len(unknown)} of the {len(offered)} entities offered, such as '{unknown[0]}', are"
    if len(unknown) > len(offered) / 2:
        raise WozlabError(
            f"{source}: {problem} not in the entity table. Import into a new folder, with "
            "--entities set to this corpus's own table."
        )
    return [f"{problem} not in the table. Dialogues that end on one count as failures."]


def dialogues(
    folder: Folder, split: str | None = None, include: Sequence[str] = ()
) -> list[Dialogue]:
    """The study's corpus, unredacted."""
    corpus = load_corpus(Study(folder), None, include)
    if split is not None:
        require_choice("split", split, sorted({"train", *(d.split or "train" for d in corpus)}))
    return in_split(corpus, split)


def export(
    folder: Folder,
    out: Folder,
    format: str = "jsonl",
    verbatim: bool = False,
    include: Sequence[str] = (),
) -> Exported:
    """Write the corpus, without subjects' e-mail addresses and phone numbers unless `verbatim`."""
    require_choice("export format", format, ["jsonl"])
    study, out = Study(folder), Path(out)
    if out.is_dir() or study.owns(out):
        raise WozlabError(
            f"{out}: a folder, or one of the study's own files. Choose another --out."
        )
    corpus, redactor = load_corpus(study, None, include), Redactor(study.domain)
    if not corpus and out.exists() and out.stat().st_size:
        raise WozlabError(f"{study.folder} has no dialogues, so {out} is left as it is.")
    for dialogue in () if verbatim else corpus:
        redactor.redact(dialogue)
    write_jsonl(out, corpus)
    simulated = any(dialogue.simulated for dialogue in corpus)
    return Exported(len(corpus), _turns(corpus), redactor.count, simulated)


def _turns(corpus: Sequence[Dialogue]) -> int:
    return sum(len(dialogue.user_turns) for dialogue in corpus)

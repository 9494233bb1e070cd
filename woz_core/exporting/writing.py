"""An export from start to end. Its files appear together, once all are complete."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from woz_core.corpus.collection import Filter, count_turns, counted, load_sessions
from woz_core.corpus.measures import Judge
from woz_core.corpus.people import one_visit_each
from woz_core.corpus.records import Dialogue, Exit
from woz_core.corpus.replay import Replay
from woz_core.corpus.versions import load_history
from woz_core.errors import WozlabError, require_choice
from woz_core.exporting import convlab, jsonl, tidy
from woz_core.exporting.payments import payment_table
from woz_core.exporting.questions import reply_ratings
from woz_core.exporting.redaction import redact
from woz_core.exporting.speech import Written, write_speech
from woz_core.exporting.spreadsheets import write_csv, write_parquet, write_xlsx
from woz_core.exporting.tables import codebook
from woz_core.files import replacing
from woz_core.store.copies import noting_copy
from woz_core.study.folder import Study

FORMATS = {
    "jsonl": ".jsonl",
    "csv": ".csv",
    "xlsx": ".xlsx",
    "parquet": ".parquet",
    "convlab": ".zip",
}
PAYMENTS, SPEECH = "payments", "speech"
Files = dict[Path, Callable[[BinaryIO], None]]


class Order(NamedTuple):
    format: str
    chosen: Filter = Filter()
    verbatim: bool = False
    label: str | None = None  # what a withdrawal calls it, if not by its path


@dataclass(frozen=True)
class Exported:
    dialogues: int
    turns: int
    redacted: int
    simulated: bool
    files: list[str]
    recordings: int = 0
    notes: list[str] = field(default_factory=list)


def export(
    study: Study, out: Path, order: Order, judge: Judge, code: Callable[[str, Exit], str]
) -> Exported:
    """`code` gives an exit's completion code under a version of the study."""
    require_choice("export format", order.format, [*FORMATS, SPEECH, PAYMENTS])
    if order.format == PAYMENTS:  # which holds only what a withdrawal leaves
        table = payment_table(load_sessions(study, best_only=True), code)
        return Exported(0, 0, 0, False, _write(study, {out: partial(write_csv, table=table)}))
    with noting_copy(study, "export", order.label or out):
        return _export_corpus(study, out, order, judge)


def _export_corpus(study: Study, out: Path, order: Order, judge: Judge) -> Exported:
    sessions = load_sessions(study, best_only=order.format not in ("jsonl", SPEECH))
    dialogues = counted(sessions, order.chosen)
    tabular = order.format in ("csv", "xlsx", "parquet")
    whole = counted(sessions, Filter(order.chosen.include))
    outcomes = judge(study, dialogues) if tabular else []
    dropouts = _dropouts(sessions, whole, order.chosen) if tabular else []
    corpus = tidy.Corpus(
        dialogues, outcomes, tidy.positions(dialogues, whole), dropouts, load_history(study)
    )
    redacted = 0 if order.verbatim else redact(study, sessions, dialogues, dropouts)
    if order.format == SPEECH:
        written = write_speech(study, out, dialogues, order.verbatim)
    else:
        files = _files(study, out, order.format, corpus)
        written = Written(_write(study, files, may_replace=bool(dialogues)), 0, [])
    simulated = any(dialogue.simulated for dialogue in dialogues)
    return Exported(len(dialogues), count_turns(dialogues), redacted, simulated, *written)


def _dropouts(
    sessions: Sequence[Replay], whole: Sequence[Dialogue], chosen: Filter
) -> list[Replay]:
    """They are in no condition and no split."""
    spoke = {dialogue.subject for dialogue in whole}
    sources = ("live", *chosen.include)
    visits = [v for v in one_visit_each(sessions) if v.consented and v.source in sources]
    silent = [visit for visit in visits if visit.session.subject not in spoke]
    return [] if chosen.splits or chosen.conditions else sorted(silent, key=lambda v: v.session.at)


def _files(study: Study, out: Path, format: str, corpus: tidy.Corpus) -> Files:
    if format in ("jsonl", "convlab"):
        visit, rating = tidy.forms(corpus)
        own = jsonl.FIELDS if format == "jsonl" else convlab.FIELDS
        columns = [*own, *rating.columns("ratings."), *visit.columns("subject_answers.")]
        columns += reply_ratings(corpus.history) if format == "jsonl" else []
        book = codebook(("dialogues", column) for column in columns)
        if format == "convlab":
            return {out: lambda file: convlab.write_convlab(file, study, corpus.dialogues, book)}
        return {
            out: partial(jsonl.write_jsonl, dialogues=corpus.dialogues),
            out.parent / f"{out.stem}.codebook.csv": partial(write_csv, table=book),
        }
    tables = tidy.tables(corpus)
    book = codebook((table.name, column) for table in tables for column in table.columns)
    if format == "xlsx":
        return {
            out: partial(
                write_xlsx, tables=[*tables, book], large=count_turns(corpus.dialogues) > 40_000
            )
        }
    if out.is_file():
        raise WozlabError(
            f"{out} is a file, and {format} makes a folder of tables. Choose another --out."
        )
    write = write_csv if format == "csv" else write_parquet
    files: Files = {out / f"{table.name}.{format}": partial(write, table=table) for table in tables}
    return files | {out / "codebook.csv": partial(write_csv, table=book)}


def _write(study: Study, files: Files, may_replace: bool = True) -> list[str]:
    for path in files:
        if path.is_dir() or study.owns(path):
            raise WozlabError(
                f"{path}: a folder, or one of the study's own files. Choose another --out."
            )
    first = next(iter(files))
    if not may_replace and first.exists() and first.stat().st_size:
        raise WozlabError(
            f"{study.folder} has no dialogues to export, so {first} is left as it is."
        )
    with ExitStack() as stack:
        for path, write in files.items():
            write(stack.enter_context(replacing(path)))
    return [str(path) for path in files]

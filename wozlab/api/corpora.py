"""Bringing a corpus in, reading it and taking it out."""

from collections.abc import Sequence
from pathlib import Path

from woz_core.corpus.collection import Filter, load_corpus
from woz_core.corpus.records import Dialogue
from woz_core.exporting.writing import FORMATS, Exported, Order
from woz_core.importing import adding
from woz_core.importing.adding import Imported
from woz_core.importing.found import Request
from woz_core.study.folder import Folder, Study
from woz_web.handouts import hand_out
from wozlab.api import Names, Progress, listed


def import_corpus(
    folder: Folder,
    source: Folder,
    format: str | None = None,
    entities: Folder | None = None,
    progress: Progress | None = None,
    *,
    domain: str | None = None,
    prefix: str = "",
) -> Imported:
    """Add a corpus, making the study if need be. Dialogues that it already has are skipped.

    `format` is dstc, convlab, jsonl or table, and by default follows from `source`.
    """
    table, request = Path(entities) if entities else None, Request(domain)
    request = request._replace(progress=progress) if progress else request
    return adding.import_corpus(Path(folder), Path(source), format, table, prefix, request)


def dialogues(
    folder: Folder, split: str | None = None, include: Sequence[str] = ()
) -> list[Dialogue]:
    """The study's corpus, unredacted."""
    return load_corpus(Study(folder), split, listed(include))


def export(
    folder: Folder,
    out: Folder,
    format: str | None = None,
    verbatim: bool = False,
    include: Names = (),
    *,
    split: Names = (),
    condition: Names = (),
) -> Exported:
    """Write the corpus and a codebook, redacted unless `verbatim`.

    `format` is jsonl, csv, xlsx, parquet, convlab, speech or payments. By default it follows from
    the ending of `out`, or is jsonl.
    """
    out = Path(out)
    format = format or next((f for f, end in FORMATS.items() if end == out.suffix.lower()), "jsonl")
    chosen = Filter(listed(include), listed(split), listed(condition))
    return hand_out(Study(folder), out, Order(format, chosen, verbatim))

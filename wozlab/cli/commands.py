"""The commands that set a study up, run it and move its corpus."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wozlab
from wozlab.cli import show, statistics
from wozlab.cli.application import app
from wozlab.cli.options import (
    Condition,
    Dir,
    Include,
    Json,
    Port,
    Seed,
    Split,
)
from wozlab.cli.progress import explaining_compilation, working


@app.command(epilog="Example: wozlab demo --no-serve")
def demo(
    folder: Dir = Path("wozlab-demo"),
    serve: Annotated[bool, Option(help="Serve the study at the end.")] = True,
    port: Port = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run the whole loop on a bundled study, then serve it."""
    with working("Starting", compiles=True) as work:
        result = wozlab.demo(folder, seed, work.announce)
    output = show.demonstrated(result, folder)
    if serve:
        wozlab.serve(folder, port=port, ready=lambda at: (output + show.links(at)).print(as_json))
    else:
        output.print(as_json)


@app.command(epilog="Example: wozlab init my-study --from bikes.xlsx --slots kind,size")
def init(
    folder: Dir,
    template: Annotated[
        str | None, Option(help="restaurants (the default), music, or chat for no table.")
    ] = None,
    from_: Annotated[
        Path | None,
        Option("--from", metavar="TABLE", help="Your own things: CSV, TSV, xlsx or JSON."),
    ] = None,
    name_column: Annotated[str | None, Option(help="The column that names them.")] = None,
    slots: Annotated[str, Option(metavar="A,B", help="The columns to search by.")] = "",
    as_json: Json = False,
) -> None:
    """Start a study."""
    chosen = [slot for slot in slots.split(",") if slot.strip()]
    show.started(wozlab.init(folder, template, from_, name_column, chosen), folder).print(as_json)


@app.command(epilog="Example: wozlab check my-study")
def check(folder: Dir, as_json: Json = False) -> None:
    """Validate the study file and its entity table."""
    show.checked(wozlab.check(folder)).print(as_json)


@app.command(epilog="Example: wozlab serve my-study --port 8000")
def serve(
    folder: Dir,
    host: Annotated[str, Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Port = None,
    url: Annotated[str | None, Option(help="The address of a proxy in front of it.")] = None,
    database: Annotated[
        str | None,
        Option(metavar="URL", help="Move the study to this PostgreSQL database."),
    ] = None,
    redis: Annotated[str | None, Option(metavar="URL", help="Speeds up several servers.")] = None,
    seed: Annotated[int | None, Option(help="Makes task cards and noise repeatable.")] = None,
    as_json: Json = False,
) -> None:
    """Run live sessions between subjects and a wizard."""
    with explaining_compilation():
        wozlab.serve(
            folder,
            host,
            port,
            url=url,
            database=database,
            redis=redis,
            seed=seed,
            ready=lambda at: show.links(at).print(as_json),
        )


@app.command(epilog="Example: wozlab backup my-study --out /media/stick/monday")
def backup(
    folder: Dir,
    out: Annotated[Path | None, Option(help="A new folder. Default: one in DIR/backups.")] = None,
    as_json: Json = False,
) -> None:
    """Copy the whole study, also while it is served."""
    with working("Backing up"):
        result = wozlab.backup(folder, out)
    show.backed_up(result).print(as_json)


@app.command(epilog="Example: wozlab revoke my-study wizard")
def revoke(
    folder: Dir,
    whose: Annotated[
        str, Argument(metavar="WHOSE", help="wizard, annotator, researcher or subjects.")
    ],
    as_json: Json = False,
) -> None:
    """End a key, sign out whoever used it, and make a new one."""
    show.revoked(whose, wozlab.revoke(folder, whose)).print(as_json)


@app.command(epilog="Example: wozlab withdraw my-study subject-3fa1c07b92de")
def withdraw(
    folder: Dir,
    subject: Annotated[str, Argument(metavar="SUBJECT", help="A pseudonym or a recruitment id.")],
    as_json: Json = False,
) -> None:
    """Erase one subject for good."""
    with working("Erasing"):
        result = wozlab.withdraw(folder, subject)
    show.withdrawn(result).print(as_json)


@app.command("import", epilog="Example: wozlab import my-study transcripts.xlsx --format table")
def import_(
    folder: Dir,
    source: Annotated[Path, Argument(metavar="SOURCE", help="The corpus's file or folder.")],
    format: Annotated[
        str | None, Option(help="dstc, convlab, jsonl or table. Default: as SOURCE suggests.")
    ] = None,
    entities: Annotated[Path | None, Option(help="The entity table, for a new study.")] = None,
    domain: Annotated[
        str | None, Option(help="Which one, of a ConvLab corpus with several.")
    ] = None,
    prefix: Annotated[str, Option(help="Goes before its dialogues' and subjects' names.")] = "",
    as_json: Json = False,
) -> None:
    """Add a corpus, making the study if need be."""
    with working("Importing") as work:
        result = wozlab.import_corpus(
            folder, source, format, entities, work.advance, domain=domain, prefix=prefix
        )
    show.imported(result).print(as_json)


@app.command(epilog="Example: wozlab export my-study --format xlsx --out corpus.xlsx")
def export(
    folder: Dir,
    out: Annotated[Path, Option(help="The file to write, or for csv and parquet, the folder.")],
    format: Annotated[
        str | None,
        Option(help="jsonl, csv, xlsx, parquet, convlab, speech or payments. Default: by --out."),
    ] = None,
    verbatim: Annotated[bool, Option("--verbatim", help="Redact nothing.")] = False,
    include: Include = None,
    split: Split = None,
    condition: Condition = None,
    as_json: Json = False,
) -> None:
    """Write the corpus, with a codebook."""
    with working("Exporting", compiles=True):
        result = wozlab.export(
            folder,
            out,
            format,
            verbatim,
            include or (),
            split=split or (),
            condition=condition or (),
        )
    show.exported(result, out, format == "payments", verbatim).print(as_json)


@app.command(epilog="Example: wozlab stats my-study")
def stats(
    folder: Dir,
    include: Include = None,
    split: Split = None,
    condition: Condition = None,
    as_json: Json = False,
) -> None:
    """Compare the conditions, and report reliability and agreement."""
    with working("Analysing", compiles=True):
        result = wozlab.stats(folder, include or (), split=split or (), condition=condition or ())
    statistics.analysed(result).print(as_json)

"""The command that scores a belief tracker on a corpus."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Option

from wozlab.cli.application import app
from wozlab.cli.options import Dir, Include, Json, Seed
from wozlab.cli.output import Output
from wozlab.cli.progress import working
from wozlab.reporting.words import count, count_dialogues, share

if TYPE_CHECKING:
    from wozlab.api.tracking import Tracking


@app.command(epilog="Example: wozlab track my-study --split dev --tracker learned --out dev.json")
def track(
    folder: Dir,
    split: Annotated[
        str | None,
        Option(help="Default: dev, validation or test, or else subjects held out in turn."),
    ] = None,
    tracker: Annotated[
        str, Option(help="mdp, focus, focus-deny, bayes, partition or learned.")
    ] = "focus-deny",
    out: Annotated[Path | None, Option(help="A file for the beliefs, in DSTC's format.")] = None,
    include: Include = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Run a belief tracker over a corpus, and score it against the labels."""
    from wozlab.api import tracking

    with working("Tracking", compiles=True):
        result = tracking.track(folder, split, tracker, out, seed=seed, include=include or ())
    tracked(result).print(as_json)


def tracked(result: Tracking) -> Output:
    dialogues = count_dialogues(result.dialogues, result.simulated)
    lines = [
        f"Tracked {dialogues} of the split {result.split} with {result.tracker}; "
        f"{result.labelled_turns:,} of {count(result.turns, 'turn')} scored.",
        f"  Joint goal:      {share(result.joint_accuracy)}",
        f"  Method:          {share(result.method_accuracy)}",
        f"  Requested slots: {share(result.requested_accuracy)}",
    ]
    if result.untranscribed_turns:
        lines.append(
            f"Not transcribed: {count(result.untranscribed_turns, 'spoken turn')}. From such a "
            "turn on, a dialogue is not scored. Transcribe them on the annotation page."
        )
    elif not result.labelled_turns:
        lines.append("Label some turns on the annotation page to get a score.")
    if result.out:
        lines.append(f"Wrote {result.out}.")
    return Output(lines, msgspec.structs.asdict(result))

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Dir = Annotated[Path, Argument(metavar="DIR", help="The study's folder.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[int, Option(help="Makes the run repeatable.")]
Include = Annotated[
    list[str] | None, Option(help="Also count pilot, rehearsal or simulated dialogues. Repeatable.")
]
Split = Annotated[list[str] | None, Option(help="Only this split. Repeatable.")]
Condition = Annotated[list[str] | None, Option(help="Only this condition. Repeatable.")]
Port = Annotated[int | None, Option(help="Default: the first free one from 8000.")]
User = Annotated[
    str | None,
    Option(help="fitted (by default), agenda, bigram, cluster, classifier or unfitted."),
]
ErrorRate = Annotated[
    float | None,
    Option(help="The share of turns misheard, from 0 to 1. Default: as fitted, or else 0.15."),
]
Reward = Annotated[
    str | None, Option(help="fitted or standard. Default: fitted, where it is fit to train on.")
]
Jobs = Annotated[int | None, Option(help="Processes that share the runs. Default: one a core.")]
Source = Annotated[
    str, Option(help="What to learn from: simulator, corpus (the wizard's dialogues), or both.")
]

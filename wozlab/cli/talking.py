"""`chat` and `explain`: getting to know a policy."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

import wozlab
from woz_core.errors import WozlabError
from wozlab.cli.application import app
from wozlab.cli.options import Dir, ErrorRate, Json, Seed, User
from wozlab.cli.output import Output, aligned
from wozlab.cli.progress import working
from wozlab.cli.show import simulator_lines

if TYPE_CHECKING:
    from wozlab.api.explaining import Explanation

_TABLES = ("tree", "actions", "thresholds", "departures")
Name = Annotated[
    str | None, Argument(metavar="NAME", help="The policy. Default: the one learned last.")
]


@app.command(epilog="Example: wozlab chat my-study sarsa --acts")
def chat(
    folder: Dir,
    name: Name = None,
    acts: Annotated[bool, Option("--acts", help="Also show what it understood.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Talk to a policy in the terminal. Nothing is stored."""
    with working("Loading", compiles=True):
        agent = wozlab.Agent(folder, name, seed)
        agent.start()
        agent.say("")  # loads or compiles what a turn needs
    echo(f"You are talking to {agent.policy}. Say goodbye, or press Ctrl+D, to leave.", err=True)
    reply = agent.start()
    turns: list[dict[str, object]] = [{"system": reply.text}]
    echo(f"System: {reply.text}", err=as_json)
    for line in _typed(as_json):
        try:
            reply = agent.say(line)
        except WozlabError as error:
            echo(error, err=True)
            continue
        turns.append({"user": line, "heard": agent.heard, "system": reply.text})
        if acts:
            heard = ", ".join(f"{guess} {score:.2f}" for guess, score in agent.heard[:3])
            echo(f"        [{heard}]", err=as_json)
        echo(f"System: {reply.text}", err=as_json)
        for number, item in enumerate(reply.shown, 1):
            echo(f"        {number:2}. {item}", err=as_json)
        if reply.done:
            break
    if as_json:
        Output([], {"policy": agent.policy, "turns": turns, "done": reply.done}).print(True)


def _typed(as_json: bool) -> Iterator[str]:
    """Lines that hold any text. Those from a pipe are shown, as a terminal would."""
    with suppress(ImportError):
        import readline  # noqa: F401 (gives `input` line editing)
    asks = sys.stdin.isatty() and not as_json
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            if line := input("You:    " if asks else "").strip():
                if not sys.stdin.isatty():
                    echo(f"You:    {line}", err=as_json)
                yield line


@app.command(epilog="Example: wozlab explain my-study sarsa")
def explain(
    folder: Dir,
    name: Name = None,
    user: User = None,
    error_rate: ErrorRate = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Show what a policy does, and where it departs from the wizard."""
    with working("Explaining", compiles=True):
        result = wozlab.explain(folder, name, user=user, error_rate=error_rate, seed=seed)
    _explained(result).print(as_json)


def _explained(result: Explanation) -> Output:
    from wozlab.reporting.explaining import describe

    lines: list[str] = []
    for caption, body in describe(result):
        lines += [caption, *(aligned(body) if body else ()), ""]
    rows = {k: [r._asdict() for r in getattr(result, k)] for k in _TABLES}
    return Output([*lines, simulator_lines(result.simulator)[0]], vars(result) | rows)

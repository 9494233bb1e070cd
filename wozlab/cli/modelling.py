"""The commands that fit a simulator and learn in it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wozlab
from wozlab.cli import models, show
from wozlab.cli.application import app
from wozlab.cli.options import Dir, ErrorRate, Include, Jobs, Json, Reward, Seed, Source, User
from wozlab.cli.progress import working


@app.command(epilog="Example: wozlab fit my-study --limit 120")
def fit(
    folder: Dir,
    limit: Annotated[int | None, Option(help="Fit to this many random dialogues.")] = None,
    rating: Annotated[
        str | None, Option(help="The answer or scale to fit the reward to. Default: the first.")
    ] = None,
    include: Include = None,
    replace: Annotated[
        bool, Option("--replace", help="Also if the last fit had over ten times the dialogues.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fit goal, user, error and reward models, and the wizard policy."""
    with working("Fitting", compiles=True):
        result = wozlab.fit(folder, limit, seed, include or (), rating=rating, replace=replace)
    models.fitted(result).print(as_json)


@app.command(epilog="Example: wozlab assess my-study --split dev")
def assess(
    folder: Dir,
    split: Annotated[
        str | None,
        Option(help="Default: dev, validation or test, or else subjects held out in turn."),
    ] = None,
    user: User = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Hold the fitted simulator against held-out dialogues."""
    with working("Assessing", compiles=True):
        result = wozlab.assess(folder, split, user=user, seed=seed)
    models.assessed(result).print(as_json)


@app.command(epilog="Example: wozlab learn my-study --user agenda --error-rate 0.2")
def learn(
    folder: Dir,
    algorithm: Annotated[
        str,
        Option(
            help="sarsa, tabular-sarsa, q-learning, monte-carlo, ls-sarsa, grid, knn, gp-sarsa, "
            "actor-critic, dp or lookahead."
        ),
    ] = "sarsa",
    summary: Annotated[
        str | None, Option(help="search, slots, his, buds or lists. Default: the algorithm's.")
    ] = None,
    tracker: Annotated[
        str | None,
        Option(
            help="calibrated, mdp, focus, focus-deny, bayes, partition or learned. "
            "Default: the summary's."
        ),
    ] = None,
    masks: Annotated[bool, Option(help="Forbid meaningless actions.")] = True,
    source: Source = "simulator",
    dialogues: Annotated[int | None, Option(help="Default: until it converges.")] = None,
    name: Annotated[str | None, Option(help="Default: the algorithm's name.")] = None,
    user: User = None,
    error_rate: ErrorRate = None,
    reward: Reward = None,
    gamma: Annotated[float | None, Option(help="Discount. Default: 1.")] = None,
    lambda_: Annotated[float | None, Option("--lambda", help="Trace decay.")] = None,
    epsilon: Annotated[float | None, Option(help="Exploration at the start.")] = None,
    horizon: Annotated[int | None, Option(help="Turns that lookahead sees. Default: 3.")] = None,
    caution: Annotated[
        float | None, Option(help="Turns charged for an action that the corpus lacks. Default: 1.")
    ] = None,
    runs: Annotated[int, Option(help="Learn from this many seeds, and keep the best.")] = 1,
    jobs: Jobs = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Learn a policy in the simulator."""
    with working("Learning", compiles=True) as work:
        result = wozlab.learn(
            folder,
            algorithm=algorithm,
            summary=summary,
            tracker=tracker,
            masks=masks,
            source=source,
            dialogues=dialogues,
            name=name,
            user=user,
            error_rate=error_rate,
            reward=reward,
            gamma=gamma,
            lambda_=lambda_,
            epsilon=epsilon,
            horizon=horizon,
            caution=caution,
            runs=runs,
            jobs=jobs,
            seed=seed,
            progress=work.advance,
        )
    show.learned(result).print(as_json)


@app.command(epilog="Example: wozlab evaluate my-study sarsa sarsa@1 --dialogues 50000")
def evaluate(
    folder: Dir,
    names: Annotated[
        list[str] | None, Argument(metavar="NAME...", help="Policies; NAME@N is a version.")
    ] = None,
    dialogues: Annotated[int, Option(help="For each policy.")] = 20_000,
    user: User = None,
    error_rate: ErrorRate = None,
    reward: Reward = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare policies on the same simulated users."""
    with working("Evaluating", compiles=True) as work:
        result = wozlab.evaluate(
            folder,
            names or (),
            dialogues=dialogues,
            user=user,
            error_rate=error_rate,
            reward=reward,
            seed=seed,
            progress=work.advance,
        )
    show.evaluated(result).print(as_json)


@app.command(epilog="Example: wozlab simulate my-study sarsa --dialogues 3")
def simulate(
    folder: Dir,
    name: Annotated[str, Argument(metavar="NAME", help="The policy.")] = "handcrafted",
    dialogues: Annotated[int, Option(help="How many to print.")] = 5,
    out: Annotated[Path | None, Option(help="Write them to this text file instead.")] = None,
    user: User = None,
    error_rate: ErrorRate = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Print a policy's dialogues with simulated users."""
    with working("Simulating", compiles=True):
        result = wozlab.simulate(
            folder, name, dialogues=dialogues, user=user, error_rate=error_rate, seed=seed, out=out
        )
    show.simulated(result, out).print(as_json)


@app.command(epilog="Example: wozlab report my-study --out report.html")
def report(
    folder: Dir,
    out: Annotated[Path | None, Option(help="Default: DIR/reports/report.html.")] = None,
    include: Include = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Write one self-contained HTML report of the whole study."""
    with working("Reporting", compiles=True) as work:
        result = wozlab.report(folder, out, include or (), seed=seed, announce=work.announce)
    show.reported(result).print(as_json)

"""`compare`, and its tables for a person."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import wozlab
from woz_core.errors import WozlabError
from wozlab.cli.application import app
from wozlab.cli.options import Dir, Jobs, Json, Reward, Seed, Source, User
from wozlab.cli.output import Output, aligned
from wozlab.cli.progress import working
from wozlab.cli.show import simulator_lines
from wozlab.reporting.words import count

if TYPE_CHECKING:
    import pandas as pd

    from wozlab.api.comparing import Comparison


@app.command(epilog="Example: wozlab compare my-study --algorithms sarsa,dp --error-rates 0.1,0.3")
def compare(
    folder: Dir,
    algorithms: Annotated[
        str, Option(metavar="A,B", help="Each is NAME, NAME:SUMMARY or NAME:SUMMARY:TRACKER.")
    ] = "sarsa,monte-carlo,gp-sarsa",
    seeds: Annotated[int, Option(help="Runs of each algorithm at each rate.")] = 3,
    error_rates: Annotated[str, Option(metavar="R,S", help="Default: the simulator's own.")] = "",
    dialogues: Annotated[
        int | None, Option(help="To learn from. Default: until it converges.")
    ] = None,
    test_dialogues: Annotated[int, Option(help="For each run and user model.")] = 10_000,
    source: Source = "simulator",
    user: User = None,
    reward: Reward = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    out: Annotated[Path | None, Option(help="A folder. Default: DIR/reports/comparison.")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Compare algorithms over seeds, error rates and user models."""
    try:
        rates = [float(rate) for rate in error_rates.replace(",", " ").split()]
    except ValueError:
        raise WozlabError(f"Cannot read the error rates '{error_rates}'. Write 0.1,0.3.") from None
    with working("Comparing", compiles=True) as work:
        result = wozlab.compare(
            folder,
            algorithms.replace(",", " ").split(),
            seeds=seeds,
            error_rates=rates,
            dialogues=dialogues,
            test_dialogues=test_dialogues,
            source=source,
            user=user,
            reward=reward,
            jobs=jobs,
            scheduler=scheduler,
            seed=seed,
            out=out,
            progress=work.advance,
        )
    _compared(result).print(as_json)


def _compared(result: Comparison) -> Output:
    resumed = f", {result.resumed} of them from before" if result.resumed else ""
    over = count(result.seeds, "seed") if result.seeds > 1 else "one seed's dialogues"
    lines = [
        f"{count(result.runs, 'run')}{resumed}. All simulated, with 95% intervals over {over}."
    ]
    for rate, rows in result.results.groupby("error_rate", sort=False):
        lines += ["", f"At {rate:.0%} errors:", *aligned([*_rows(rows)])]
    lines += ["", *simulator_lines(result.simulator, with_rate=False)]
    lines.append(f"Tables and learning curves are in {result.files[0].parent}.")
    tables = {k: getattr(result, k).to_dict("records") for k in ("results", "pairs", "curves")}
    return Output(lines, vars(result) | tables | {"files": [*map(str, result.files)]})


def _rows(results: pd.DataFrame) -> Iterator[list[str]]:
    others = results[~results.trained_on].pivot_table("reward", "policy", "user", sort=False)
    yield ["policy", "reward", "success", "lead over tuned", *(f"with {u}" for u in others.columns)]
    for row in results[results.trained_on].to_dict("records"):
        lead = [row[f"lead_over_tuned{end}"] for end in ("", "_low", "_high")]
        yield [
            row["policy"],
            "{:6.2f} [{:.2f}, {:.2f}]".format(row["reward"], row["reward_low"], row["reward_high"]),
            f"{row['success']:6.1%}",
            "{:+6.2f} [{:+.2f}, {:+.2f}]".format(*lead) if row["policy"] != "tuned" else "",
            *(f"{others[user][row['policy']]:6.2f}" for user in others.columns),
        ]

"""Running policies in the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from learning import evaluation, library
from learning.evaluation import Estimate, Score
from learning.transcripts import as_text, transcribe
from simulator.assembly import Setup, assemble
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.errors import require_seed, require_whole
from woz_core.files import replacing
from woz_core.limits import MAX_DIALOGUES
from woz_core.study.folder import Folder, Study
from wozlab.api import Progress, require_free

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Evaluation:
    dialogues: int
    policies: dict[str, Score]
    lead: dict[str, Estimate]  # the first policy's reward less each other's, user by user
    simulator: Setup

    @property
    def table(self) -> pd.DataFrame:
        """One row a policy: each mean, with the ends of its 95% interval."""
        import pandas as pd

        columns = [key + end for key in Score._fields for end in ("", "_low", "_high")]
        rows = [np.ravel(score) for score in self.policies.values()]
        return pd.DataFrame(rows, pd.Index(list(self.policies), name="policy"), columns)


def evaluate(
    folder: Folder,
    policies: str | Sequence[str] = (),
    *,
    dialogues: int = 20_000,
    user: str | None = None,
    error_rate: float | None = None,
    reward: str | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Evaluation:
    """Run the policies on the same simulated users. The two baselines are always among them."""
    dialogues, seed = require_whole("dialogues", dialogues, 2, MAX_DIALOGUES), require_seed(seed)
    study = Study(folder)
    simulator = assemble(study, user, error_rate, reward)
    names = [
        *(
            policies
            if isinstance(policies, Sequence) and not isinstance(policies, str)
            else [policies]
        ),
        "handcrafted",
        "random",
    ]
    loaded = dict(
        zip(
            names,
            [library.load_for(study, simulator.world, name, seed) for name in names],
            strict=True,
        )
    )
    outcomes: dict[str, Array] = {}
    for name, policy in loaded.items():
        outcomes[name] = evaluation.run(simulator.world, policy, dialogues, seed)
        if progress:
            progress(len(outcomes), len(loaded))
    first, *others = outcomes
    return Evaluation(
        dialogues,
        {name: evaluation.score(outcome) for name, outcome in outcomes.items()},
        {n: evaluation.lead_of(outcomes[first], outcomes[n]) for n in others},
        simulator.setup,
    )


def simulate(
    folder: Folder,
    policy: str = "handcrafted",
    *,
    dialogues: int = 5,
    user: str | None = None,
    error_rate: float | None = None,
    seed: int = 0,
    out: Folder | None = None,
) -> list[tuple[Dialogue, bool]]:
    """The first dialogues that `evaluate` runs with this seed, each with its success.

    With `out`, they are also written there as text.
    """
    dialogues, seed = require_whole("dialogues", dialogues, 1, 100_000), require_seed(seed)
    study = Study(folder)
    simulator = assemble(study, user, error_rate, "standard")
    chosen = library.load_for(study, simulator.world, policy, seed)
    if out is not None:
        require_free(study, Path(out))
    results = list(transcribe(simulator, study, chosen, seed, dialogues))
    if out is not None:
        with replacing(Path(out)) as file:
            file.write(as_text(results).encode())
    return results

"""The report's sections on policies. Every figure in them is simulated, unless it says not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

from learning import evaluation, library
from learning.evaluation import lead_of, score
from learning.policy import Strategy
from learning.storage import open_policy
from simulator.assembly import Simulator, user_variants, with_error_rate
from simulator.environment import World
from woz_core.analysis.inference import estimate
from woz_core.compiled import Array
from woz_core.corpus.records import Dialogue
from woz_core.errors import WozlabError
from woz_core.study.folder import Study
from wozlab.reporting import figures
from wozlab.reporting.document import Block, Picture, Table
from wozlab.reporting.words import count, number, share, with_interval

MOST_LEARNED = 5
MAIN, SIDE = 20_000, 3000  # simulated dialogues, for the main table and for each other figure
RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)


class Policies:
    def __init__(self, study: Study, simulator: Simulator, seed: int, met: Iterable[str]) -> None:
        """`met` names the versions that ran in the study's own dialogues."""
        self._study, self._simulator, self._seed = study, simulator, seed
        self.headers: dict[str, dict[str, Any]] = {}  # of the learned ones
        self._loaded: dict[str, Strategy] = {}
        self.problems: list[str] = []
        learned, names = library.learned_names(study), []
        live = [name for name in dict.fromkeys(met) if name.partition("@")[0] in learned]
        for name in [*live, *(n for n in library.names(study) if n not in learned[MOST_LEARNED:])]:
            try:
                names += [self._checked(name, name in (*learned, *live))]
            except WozlabError:
                self.problems.append(f"{name} is left out: it does not load in the study as it is.")
        outcomes = {name: self._run(simulator.world, name, MAIN) for name in dict.fromkeys(names)}
        self.names = sorted(outcomes, key=lambda name: -outcomes[name]["reward"].mean())
        self._outcomes = {name: outcomes[name] for name in self.names}

    def _checked(self, name: str, learned: bool) -> str:
        name = library.pinned(self._study, name) if learned else name
        self._run(self._simulator.world, name, 1)
        if learned:
            path = library.file_of(self._study, name)
            self.headers[name] = open_policy(path, self._study.domain).header
        return name

    def _run(self, world: World, name: str, dialogues: int) -> Array:
        if name not in self._loaded:
            self._loaded[name] = library.load_for(
                self._study, self._simulator.world, name, self._seed
            )
        return evaluation.run(world, self._loaded[name], dialogues, self._seed)

    def _rewards(self, world: World) -> list[float]:
        return [float(self._run(world, name, SIDE)["reward"].mean()) for name in self.names]

    def curves(self) -> Iterator[Block]:
        by_reward: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, header in self.headers.items():
            if header.get("curve", {}).get("dialogues"):
                by_reward[header["simulator"]["reward"]][name] = header["curve"]
        if by_reward:
            caption = "Reward in simulated training dialogues, exploration included."
            yield Picture(caption, figures.as_svg(figures.training_curves(by_reward)))
        elif not self.headers:
            yield "No policy has been learned yet. `wozlab learn` makes one."

    def comparison(self) -> Iterator[Block]:
        yield from self.problems
        rows, tuned = [], self._outcomes["tuned"]
        for name, outcomes in self._outcomes.items():
            reward, success, turns = score(outcomes)
            lead = with_interval(*lead_of(outcomes, tuned), "+z.2f") * (name != "tuned")
            rows.append(
                [name, with_interval(*reward), share(success.mean), number(turns.mean), lead]
            )
        yield Table(
            f"Each policy with the same {MAIN:,} simulated users, under the standard reward. The "
            "95% intervals include the uncertainty of the simulator itself.",
            [["policy", "simulated reward", "success", "turns", "lead over tuned"], *rows],
        )
        worlds = (with_error_rate(self._simulator, rate) for rate in RATES)
        by_rate = dict(zip(self.names, np.transpose([*map(self._rewards, worlds)]), strict=True))
        yield Picture(
            "Simulated reward by the share of turns misheard, with the policies as they are. The "
            "dotted line is the simulator's own rate.",
            figures.as_svg(figures.by_error_rate(RATES, by_rate, self._simulator.setup.error_rate)),
        )
        if len(users := user_variants(self._simulator)) > 1:
            columns = zip(self.names, *map(self._rewards, users.values()), strict=True)
            rows = [[name, *map(number, rewards)] for name, *rewards in columns]
            yield Table("Simulated reward with each user model.", [["policy", *users], *rows])

    def ranking(self) -> Iterator[Block]:
        rows = []
        for first, second in pairwise(self.names):
            lead = lead_of(self._outcomes[first], self._outcomes[second])
            verdict = "yes" if lead.low > 0 else "not shown"
            rows.append([f"{first} over {second}", with_interval(*lead, "+z.2f"), verdict])
        yield Table(
            "Each policy's lead over the next. The 95% interval covers how the users might have "
            "come out with other subjects, and what the corpus leaves open. The policies were not "
            "learned again for each such version.",
            [["ranking", "simulated lead", "holds"], *rows],
        )

    def beside_people(
        self, corpus: Sequence[Dialogue], successes: Sequence[bool | None]
    ) -> Iterator[Block]:
        met: dict[str, list[tuple[Dialogue, bool | None]]] = defaultdict(list)
        for dialogue, success in zip(corpus, successes, strict=True):
            if dialogue.policy and not (dialogue.simulated or dialogue.under_way):
                met[dialogue.policy].append((dialogue, success))
        if not met:
            yield "No policy has met people yet. A condition with `autopilot` does that."
            return
        header = ["policy", "with", "dialogues", "success", "turns", "taken over"]
        yield Table(
            "Each policy with real subjects, in means over subjects with 95% intervals, and in the "
            f"simulator at {self._simulator.setup.error_rate:.0%} errors. Dialogues that a wizard "
            "took over count.",
            [header, *(row for name, own in met.items() for row in self._both(name, own))],
        )

    def _both(self, name: str, met: list[tuple[Dialogue, bool | None]]) -> Iterator[list[str]]:
        for condition in dict.fromkeys(dialogue.condition for dialogue, _ in met):
            own = [pair for pair in met if pair[0].condition == condition]
            won, turns = defaultdict(list), defaultdict(list)
            for dialogue, success in own:
                turns[dialogue.subject].append(len(dialogue.user_turns))
                if success is not None:
                    won[dialogue.subject].append(success)
            yield [
                *(name, f"{count(len(turns), 'subject')} in '{condition}'", f"{len(own):,}"),
                with_interval(*estimate(won, share=True)[:3], ".0%") if won else "-",
                with_interval(*estimate(turns)[:3], ".1f"),
                str(sum(dialogue.taken_over for dialogue, _ in own)),
            ]
        with suppress(WozlabError):  # its file is gone, or was made for other slots
            result = score(self._run(self._simulator.world, name, MAIN))
            measures = f"{result.success.mean:.0%}", f"{result.turns.mean:.1f}"
            yield [name, "simulated users", f"{MAIN:,}", *measures, ""]

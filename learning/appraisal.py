"""How far a newly learned policy can be trusted."""

from typing import NamedTuple

import numpy as np

from learning import evaluation, imitation, library
from learning.evaluation import Estimate
from learning.pessimism import ENOUGH, counts_of
from learning.policy import Strategy
from simulator.assembly import Simulator
from woz_core.compiled import Array
from woz_core.state.situations import ACTION_OF, ACTIONS, STATES, states_of
from woz_core.state.summaries.shape import Observation
from woz_core.study.folder import Study

DIALOGUES = 10_000
MOST_GAPS = 5


class Gap(NamedTuple):
    """A kind of decision that the policy makes, and the corpus hardly shows."""

    state: str
    action: str
    observed: int
    share: float  # of the policy's decisions


class Appraisal(NamedTuple):
    """All but `wizard_reward` is simulated, with users whom training never met."""

    reward: Estimate
    outside: float  # the share of its decisions that lie outside the data
    gaps: list[Gap]  # the commonest of them
    lead: Estimate | None  # over `wizard`, if the study has that policy
    wizard_reward: float | None  # the mean of the wizards' own dialogues

    @property
    def beats_wizard(self) -> bool:
        """A real wizard may understand more than its imitation, so both must be beaten."""
        own = -np.inf if self.wizard_reward is None else self.wizard_reward
        return self.lead is not None and self.lead.low > 0 and self.reward.mean > own


def appraise(study: Study, simulator: Simulator, strategy: Strategy) -> Appraisal:
    world, setup, _, model = simulator
    outcomes, made = _decisions(simulator, strategy)
    observed = counts_of(simulator.support)
    shares = made / made.sum() * (observed < ENOUGH)
    commonest = np.unravel_index(np.argsort(-shares, None, "stable")[:MOST_GAPS], shares.shape)
    gaps = [
        Gap(STATES[s], ACTIONS[a], int(observed[s, a]), float(shares[s, a]))
        for s, a in zip(*commonest, strict=True)
        if shares[s, a]
    ]
    lead = own = None
    if model and model.summary.wizard_turns and library.versions(study, imitation.NAME):
        wizard = library.load_for(study, world, imitation.NAME, 0)
        lead = evaluation.lead_of(outcomes, evaluation.run(world, wizard, DIALOGUES, 0))
        own = model.summary.wizard_rewards.get(setup.reward)
    return Appraisal(evaluation.score(outcomes).reward, float(shares.sum()), gaps, lead, own)


def _decisions(simulator: Simulator, strategy: Strategy) -> tuple[Array, Array]:
    """The outcomes, and how often each kind of action was taken in each kind of state."""
    world, made = simulator.world, np.zeros((len(STATES), len(ACTIONS)))
    environment = evaluation.evaluation_environment(
        world, strategy.space, evaluation.LANES, DIALOGUES, 0
    )
    kinds = ACTION_OF[environment.minds.actions[0]]

    class Watched:
        def act(self, seen: Observation) -> Array:
            action = strategy.policy.act(seen)
            np.add.at(
                made, (states_of(seen.beliefs, world.entities), kinds[action]), environment.busy
            )
            return action

    return evaluation.outcomes_of(environment, Watched()), made

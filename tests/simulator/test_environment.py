import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wozlab
from learning import evaluation
from learning.handcrafted import Handcrafted
from learning.policy import RandomPolicy, Strategy
from learning.rollout import rollout
from simulator.assembly import assemble
from simulator.environment import Environment
from tests.support.studies import small_study
from woz_core.limits import MAX_CONSTRAINT_SLOTS, MAX_SLOTS
from woz_core.state.space import DEFAULT
from woz_core.study.folder import Study

SEED = np.random.SeedSequence(0)


@pytest.fixture(params=["folder", "demo"], ids=["agenda", "fitted"])
def study(request):
    return Study(request.getfixturevalue(request.param))


def test_outcomes_do_not_depend_on_the_number_of_lanes(study):
    world = assemble(study).world
    few, many = (Environment(world, n, 300, SEED) for n in (1, 64))
    for environment in (few, many):
        rollout(environment, Handcrafted(world.entities))
    assert few.outcomes.tolist() == many.outcomes.tolist()


def test_the_rewards_paid_out_are_the_standard_reward(study):
    world, paid = assemble(study, reward="standard").world, []
    policy = RandomPolicy(np.random.default_rng(0))
    environment = Environment(world, 16, 2000, SEED)
    rollout(environment, policy, lambda t: paid.append(t.reward.sum()))
    outcomes = environment.outcomes
    assert outcomes["reward"].tolist() == (20 * outcomes["success"] - outcomes["turns"]).tolist()
    assert sum(paid) == outcomes["reward"].sum()
    assert outcomes["turns"].max() == 25


class Always:
    """Ignores the masks."""

    def __init__(self, study, action):
        self._action = [*DEFAULT.shape(study.domain.constraints).actions].index(action)

    def act(self, seen):
        return np.full(len(seen.mask), self._action)


@pytest.mark.parametrize("action", ["bye", "repeat", "request(food)"])
def test_hanging_up_and_stalling_never_succeed(study, action):
    outcomes = evaluation.run(
        assemble(study, reward="standard").world, Strategy(Always(study, action)), 1000, 0
    )
    assert not outcomes["success"].any()
    assert outcomes["reward"].max() < 0


def test_always_offering_scores_badly(study):
    """It succeeds only where the user has nothing to ask."""
    world = assemble(study, reward="standard").world
    assert evaluation.run(world, Strategy(Always(study, "offer")), 2000, 0)["reward"].mean() < 0


def test_always_refusing_scores_badly(study):
    """`offer` refuses when nothing matches, so it always does if the system believes nonsense."""
    world = assemble(study, reward="standard").world

    class Refusing(Always):
        def act(self, seen):
            seen.beliefs["best"] = seen.beliefs["fresh"] = -1
            seen.beliefs["matches"] = 0
            return super().act(seen)

    outcomes = evaluation.run(world, Strategy(Refusing(study, "offer")), 2000, 0)
    assert outcomes["success"].mean() < 0.1
    assert outcomes["reward"].mean() < 0


@pytest.mark.parametrize("rate", [0, 0.1, 0.4])
def test_the_channel_mishears_at_the_rate_asked_for(study, rate):
    made = wozlab.simulate(study.folder, dialogues=400, error_rate=rate)
    turns = [turn for dialogue, _ in made for turn in dialogue.user_turns]
    wrong = np.array([set(turn.heard[0].acts) != set(turn.acts) for turn in turns])
    top = np.array([turn.heard[0].score for turn in turns])
    assert -0.03 < wrong.mean() - rate < 0.05  # a little more, since a misheard turn is said again
    assert all(sum(h.score for h in turn.heard) == pytest.approx(1, abs=1e-3) for turn in turns)
    assert top[wrong].mean() < top[~wrong].mean() if rate else (top == 1).all()


def test_every_policy_meets_the_same_users(folder):
    one, other = (wozlab.simulate(folder, name, dialogues=30) for name in ("random", "handcrafted"))
    assert [d.task for d, _ in one] == [d.task for d, _ in other]


@settings(max_examples=25)
@given(
    st.sampled_from([1, 2, 7, MAX_CONSTRAINT_SLOTS]),
    st.sampled_from([0, 1, MAX_SLOTS - 1 - MAX_CONSTRAINT_SLOTS]),
    st.sampled_from([1, 3, 200]),
    st.sampled_from([1, 2, 150]),
)
def test_any_domain_runs_within_its_arrays(constraints, others, entities, values):
    """The tests compile with bounds checks, so a stray index raises."""
    rng = np.random.default_rng(0)
    slots = [f"s{n}" for n in range(constraints + others)]
    text = "title: T\nentities: {table: t}\nconstraints:\n"
    text += "".join(f"  {slot}:\n" for slot in slots[:constraints]) + "requestable:\n"
    text += "".join(f"  {slot}:\n" for slot in slots[constraints:])
    rows = rng.integers(values + 1, size=(entities, len(slots)))
    rows[0] = 1
    lines = [
        ",".join([f"n{n // 2}", *(f"v{v}" if v else "" for v in row)]) for n, row in enumerate(rows)
    ]
    world = assemble(
        small_study(text, "\n".join([",".join(["name", *slots]), *lines])), error_rate=0.3
    ).world
    scores = [
        evaluation.run(world, Strategy(p), 400, 0)
        for p in (RandomPolicy(rng), Handcrafted(world.entities))
    ]
    assert scores[0]["reward"].mean() < scores[1]["reward"].mean()
    assert scores[1]["success"].mean() > 0.7

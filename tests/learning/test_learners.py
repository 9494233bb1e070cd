"""The contract that every learner keeps, and update rules worked out on paper."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from learning import evaluation, library
from learning.learners import ALGORITHMS
from learning.learners.episodes import Episodes
from learning.learners.learner import Problem
from learning.lessons import prepare, take
from learning.policy import Strategy, ranked
from learning.rollout import Transition
from learning.settings import choose_settings, suitable_space
from learning.training import make_learner, teach
from simulator.assembly import assemble
from tests.support import mdp
from tests.support.agents import assert_replays
from woz_core.errors import WozlabError
from woz_core.study.folder import Study

every_learner = pytest.mark.parametrize("algorithm", ALGORITHMS)


def solve(algorithm, episodes, seed=0, gamma=1.0):
    settings = choose_settings(algorithm, episodes, seed, {"gamma": gamma})
    learner = make_learner(mdp.SHAPE, settings)
    return teach(learner, mdp.SmallMdp(learner.problem.lanes, episodes, seed), settings)


@every_learner
@pytest.mark.parametrize("gamma", [1, 0.5])
def test_it_comes_close_to_the_optimum_of_a_small_mdp_and_respects_its_masks(algorithm, gamma):
    """At γ = 0.5 it is best to cash in at once. A masked action would pay 50."""
    policy = solve(algorithm, 10_000, gamma=gamma).policy
    assert mdp.worth(policy, gamma) == pytest.approx(mdp.optimum(gamma), rel=0.03)


@every_learner
def test_a_seed_repeats_a_run(algorithm):
    one, same, other = (solve(algorithm, 400, seed).policy.arrays() for seed in (1, 1, 2))
    np.testing.assert_equal(one, same)
    assert any(not np.array_equal(one[name], other[name]) for name in one)


@every_learner
def test_it_acts_the_same_after_saving_and_loading(folder, algorithm):
    study = Study(folder)
    simulator, settings = assemble(study), choose_settings(algorithm, 2000)
    space = suitable_space(algorithm, study.domain)
    lesson = prepare(study, simulator, space, settings, "simulator")
    world, space, policy = lesson.world, lesson.space, take(lesson).policy
    library.save_policy(study, "kept", policy, space, {})
    loaded = library.load_policy(study, world.entities, "kept", np.random.default_rng(0))
    if algorithm == "actor-critic":
        policy._rng = np.random.default_rng(0)
    before, after = (evaluation.run(world, s, 500, 0) for s in (Strategy(policy, space), loaded))
    assert before.tolist() == after.tolist()
    assert after["success"].mean() > 0.7


@every_learner
def test_the_wizards_dialogues_give_it_a_start(demo, algorithm):
    options = {"algorithm": algorithm, "reward": "standard"}
    alone = wozlab.learn(demo, source="corpus", name="alone", **options)
    assert (alone.dialogues, alone.corpus_dialogues) == (0, 120)
    assert wozlab.learn(demo, source="both", dialogues=5, name="both", **options).dialogues == 5
    result = wozlab.evaluate(demo, ["alone", "both"], dialogues=2000, reward="standard").policies
    assert min(result["alone"].reward.low, result["both"].reward.low) > result["random"].reward.high


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "dp"},
        {"summary": "buds"},
        {"tracker": "learned"},
        {"algorithm": "q-learning", "summary": "slots", "tracker": "mdp"},
        {"tracker": "focus", "masks": False},
    ],
    ids=str,
)
def test_an_agent_runs_the_tracker_and_summary_that_its_policy_was_trained_on(demo, options):
    wozlab.learn(demo, dialogues=5000, name="p", **options)
    assert_replays(demo, "p")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "q-learning", "summary": "buds"}, "Take --summary his"),
        ({"algorithm": "grid", "summary": "slots"}, "Take --summary his"),
        ({"algorithm": "dp", "lambda_": 0.5}, "dp has no lambda"),
        ({"algorithm": "lookahead", "horizon": 0}, "horizon cannot be 0"),
        ({"tracker": "bays"}, "Did you mean 'bayes'"),
        ({"source": "corpus"}, "no dialogues to learn from"),
        ({"jobs": 0}, "jobs cannot be 0"),
    ],
)
def test_what_does_not_go_together_is_refused(folder, options, message):
    with pytest.raises(WozlabError, match=message):
        wozlab.learn(folder, **options)
    assert not (folder / "policies").exists()


def test_the_best_of_several_runs_does_not_depend_on_the_workers(folder):
    one, two = (wozlab.learn(folder, dialogues=300, runs=3, jobs=jobs) for jobs in (1, 2))
    singles = [wozlab.learn(folder, dialogues=300, seed=seed).turns for seed in range(3)]
    assert one.outcomes.tolist() == two.outcomes.tolist()
    assert one.turns in singles


def feed(algorithm, turns, **options):
    """One lane goes through (state, action, reward, done) in turn."""
    problem = Problem(mdp.SHAPE.layout, mdp.SHAPE.table, 1, np.random.default_rng(0), **options)
    learner = ALGORITHMS[algorithm].learner(problem)
    for (state, *rest), (after, next_action, *_) in zip(turns, [*turns[1:], turns[0]], strict=True):
        now, then = (mdp.observe(np.array([s])) for s in (state, after))
        learner.act(then)
        step = now.features, *(np.array([x]) for x in rest), then.features, np.array([next_action])
        learner.learn(Transition(*step, now.mask, then.mask, np.array([True])))
    return learner


def test_q_learning_backs_up_the_best_action_and_sarsa_the_one_taken():
    turns = [(2, 0, 8, True), (0, 1, -1, False), (2, 1, 0, True)]
    q, sarsa = (
        feed(name, turns, gamma=0.5).estimates.q for name in ("q-learning", "tabular-sarsa")
    )
    assert (q[0, 1], sarsa[0, 1]) == (-1 + 0.5 * 8, -1)


def test_tabular_traces_carry_an_error_back():
    q = feed(
        "tabular-sarsa", [(0, 1, 0, False), (1, 0, 8, True)], gamma=0.5, lambda_=0.5
    ).estimates.q
    assert (q[1, 0], q[0, 1]) == (8, pytest.approx(8 * 0.25 / 1.25**0.7))


def test_a_grid_point_holds_the_mean_of_its_discounted_returns():
    turns = [(0, 1, -1, False), (1, 0, 10, True), (0, 1, -1, False), (1, 0, 2, True)]
    values = feed("grid", turns, gamma=0.5).values(mdp.observe(np.array([0, 1])).features)
    assert (values[0, 1], values[1, 0]) == ((4 + 0) / 2, (10 + 2) / 2)


def test_look_ahead_sees_only_as_far_as_its_horizon():
    """The chain pays at its end, but the dialogue that began at its start gave up half-way."""
    turns = [
        (0, 1, 0, False),
        (1, 1, 0, False),
        (2, 0, 0, True),
        (2, 1, 0, False),
        (3, 0, 90, True),
    ]
    near, far = (feed("lookahead", turns, horizon=h)._plan().q[0, 1] for h in (1, 2))
    assert (near, far) == (0, 90)


@given(st.lists(st.tuples(st.integers(-5, 5), st.booleans()), max_size=40), st.floats(0, 1))
def test_episodes_give_each_turns_discounted_return(turns, gamma):
    episodes, rewards = Episodes(1, gamma), []
    for reward, done in turns:
        step = Transition(*[None] * 3, np.array([done]), *[None] * 4, np.array([True]))
        (returns,), rewards = episodes.add(step, np.array([reward])), [*rewards, reward]
        sums = [np.polyval(rewards[t:][::-1], gamma) for t in range(len(rewards) * done)]
        assert returns.tolist() == pytest.approx(sums)
        rewards *= not done


def test_actions_are_ranked_by_their_value():
    policy = solve("dp", 5000).policy
    seen = mdp.observe(np.array([2]))
    assert ranked(policy, seen) == np.argsort(-policy.values(seen.features)[0]).tolist()
    assert ranked(policy, mdp.observe(np.array([5]))) == [0]


def test_tuned_beats_handcrafted_and_is_searched_once_for_each_simulator(folder):
    for rate in (0.3, 0.3, 0.1):
        result = wozlab.evaluate(folder, "tuned", error_rate=rate)
        assert result.lead["handcrafted"].low > 0
    assert sorted(library.versions(Study(folder), "tuned")) == [1, 2]
    assert wozlab.Agent(folder, "tuned@2").start().text


def test_the_learner_in_the_contributors_guide_works(monkeypatch):
    guide, made = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text("utf-8"), {}
    exec(guide.split("```python")[1].split("```")[0], made)
    monkeypatch.setitem(ALGORITHMS, "new", ALGORITHMS["dp"]._replace(learner=made["ExpectedSarsa"]))
    assert mdp.worth(solve("new", 10_000).policy) == pytest.approx(mdp.optimum(), rel=0.03)

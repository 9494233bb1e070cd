"""The population of users, how people lose patience, and the forecast that rests on both."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from learning import evaluation
from learning.handcrafted import Handcrafted
from learning.policy import Strategy
from learning.transcripts import transcribe
from simulator.assembly import assemble
from simulator.population import MEMBERS
from simulator.users import detours
from simulator.users.scoring import users_of
from tests.simulator.test_environment import Always
from tests.simulator.test_users import ALDER, THAI, lived
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study


def width(folder, dialogues=100_000):
    world = assemble(Study(folder), reward="standard").world
    outcomes = evaluation.run(world, Handcrafted(world.entities).strategy, dialogues, 0)
    reward = evaluation.forecast_of(outcomes["reward"], outcomes["member"])
    whole = evaluation.score(outcomes).reward  # which allows for the models' misfit too
    assert whole.high - whole.mean > max(0.1 * outcomes["reward"].std(), reward.high - reward.mean)
    return reward.high - reward.low


def test_more_subjects_narrow_the_forecast_and_more_simulation_does_not(folder):
    widths = [width(folder)]
    add_dialogues(Study(folder), [d for d, _ in wozlab.simulate(folder, dialogues=480, seed=1)])
    for limit in (30, 480):
        wozlab.fit(folder, limit)
        widths.append(width(folder))
    assert widths == sorted(widths, reverse=True)
    assert widths[-1] < widths[0] / 4
    assert width(folder, 400_000) > 0.8 * widths[-1]


def test_training_and_forecasts_meet_different_members(folder):
    world = assemble(Study(folder)).world
    rules = Handcrafted(world.entities).strategy
    trained = evaluation.meet(world, rules, 1000, np.random.SeedSequence(0))["member"]
    forecast = evaluation.run(world, rules, 1000, 0)["member"]
    assert len({*trained}) == len({*forecast}) == MEMBERS
    assert not {*trained} & {*forecast}


def test_a_forecasts_interval_holds_a_further_members_mean_19_times_in_20():
    rng, members, held = np.random.default_rng(0), np.arange(5000) % 100, 0
    for _ in range(400):
        truth, *means = rng.normal(10, 0.7, 101)
        _, low, high = evaluation.forecast_of(rng.normal(np.take(means, members), 6), members)
        held += low < truth < high
    assert 0.91 < held / 400 < 0.98


@given(st.lists(st.integers(-25, 19), min_size=2, max_size=250))
def test_a_forecast_is_never_narrower_than_the_sampling_of_its_dialogues(rewards):
    values = np.array(rewards, float)
    forecast = evaluation.forecast_of(values, np.arange(len(values)) % MEMBERS)
    assert forecast.mean == pytest.approx(values.mean())
    assert forecast.high >= evaluation.mean_of(values).high - 1e-9


def dialogues_with(folder, action, change=lambda population: None):
    study = Study(folder)
    simulator = assemble(study, error_rate=0.3)
    change(simulator.world.population)
    return [d for d, _ in transcribe(simulator, study, Strategy(Always(study, action)), 0, 300)]


def test_asked_to_repeat_most_users_say_the_same_again(folder):
    pairs = (dialogue.user_turns[:2] for dialogue in dialogues_with(folder, "repeat"))
    same = [{*a.acts} == {*b.acts} for a, b in pairs if a.acts and a.acts[0].type == "inform"]
    assert np.mean(same) > 0.85


@pytest.mark.parametrize(("chance", "low", "high"), [(0, 0, 0.15), (1, 0.99, 1)])
def test_the_same_words_may_be_misheard_in_the_same_way(folder, chance, low, high):
    made = dialogues_with(folder, "repeat", lambda users: users.persistence.fill(chance))
    pairs = [(a, b) for a, b in (d.user_turns[:2] for d in made) if a.misheard and a.acts == b.acts]
    assert len(pairs) > 20
    assert low <= np.mean([a.heard == b.heard for a, b in pairs]) <= high


def test_users_hang_up_on_a_system_that_keeps_asking_the_same(folder):
    lengths = [len(dialogue.user_turns) for dialogue in dialogues_with(folder, "request(food)")]
    assert np.median(lengths) < 9
    assert min(lengths) <= 3


@pytest.mark.parametrize(
    ("system", "annoyance"),
    [
        ([ALDER], 0),
        (["request(area)"], 0),
        (["repeat()"], 1),
        (["request(food)"], 1),
        (["impl-conf(food=indian)&request(area)"], 1),
        (["request(area)", "request(area)"], 2),
        (["offer(name=Cedar)&inform(food=indian)"], 2),
    ],
)
def test_what_uses_patience_up(system, annoyance):
    later = (part for acts in system for part in (acts, "null()"))
    turns = lived(THAI, "welcomemsg()", "inform(food=thai)", *later).turns
    assert users_of(turns)["annoyance"][-1] == annoyance


@pytest.mark.parametrize(
    ("first", "last", "seen"),
    [
        ("inform(food=thai)", "bye()", [(detours.CONSTRAINED, detours.KEEPS)]),
        ("inform(food=indian)", "bye()", [(detours.CONSTRAINED, detours.STRAYS)]),
        (
            "inform(food=indian)",
            "inform(food=thai)",
            [(detours.CONSTRAINED, detours.WAVERS), (detours.CHANGING, detours.KEEPS)],
        ),
    ],
)
def test_a_real_users_change_of_mind_is_counted(first, last, seen):
    evidence = lived(THAI, "welcomemsg()", first, "offer(name=Cedar)&inform(food=indian)", last)
    assert evidence.detours[:-1] == seen  # the last is for the area


def test_users_who_waver_change_their_mind_and_can_still_be_served(folder):
    study = Study(folder)
    simulator = assemble(study, error_rate=0)
    simulator.world.population.detours[:] = [1, 0, 0], [0, 1, 0], [1, 0, 0]
    rules = Handcrafted(simulator.world.entities).strategy
    made = [*transcribe(simulator, study, rules, 0, 200)]
    said = [{a for turn in d.user_turns for a in turn.acts if a.type == "inform"} for d, _ in made]
    assert np.mean([len({act.slot for act in acts}) < len(acts) for acts in said]) > 0.7
    assert np.mean([success for _, success in made]) > 0.7

"""What every kind of user model promises, and the figures that assess one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from learning.policy import RandomPolicy, Strategy
from learning.transcripts import transcribe
from simulator.assembly import assemble
from simulator.assessment import dialogues, users
from simulator.replay import replay
from simulator.users import fitting, state
from simulator.users.agenda import agenda_user
from simulator.users.model import HABITS
from simulator.users.moves import NUMBER
from simulator.users.scoring import move_chances
from woz_core.state.codec import Vocabulary
from woz_core.study.folder import Study

every_kind = pytest.mark.parametrize("kind", fitting.KINDS)


@pytest.fixture(scope="module")
def study(demo_original):
    return Study(demo_original[0])


@pytest.fixture(scope="module")
def turns(study):
    corpus = wozlab.dialogues(study.folder)
    return replay(corpus, [Vocabulary(study.domain)] * len(corpus)).turns


def test_the_factors_give_scikit_learns_own_probabilities(turns):
    seen, habits = fitting.Moves.of(turns), range(len(HABITS))
    features = fitting.features_of(seen, habits, True)
    classifier, used = fitting.regression(features, seen.made, 1.0)
    learned, factors = fitting.regress(seen, habits, True, 1.0)
    prior = agenda_user()
    model = prior._replace(
        give_up=np.zeros_like(prior.give_up) + np.array([1, 0, 0]),
        trust=np.ones_like(prior.trust),
        learned=learned.astype(np.float32),
        habits=factors.astype(np.float32),
    )
    np.testing.assert_allclose(
        move_chances(model, turns)[:, classifier.classes_],
        classifier.predict_proba(features[:, used]),
        atol=1e-5,
    )


@every_kind
def test_the_simulator_draws_moves_with_the_chances_that_are_scored(study, kind):
    simulator = assemble(study, kind)
    made = [d for d, _ in wozlab.simulate(study.folder, "random", dialogues=1000, user=kind)]
    turns = replay(made, [simulator.vocabulary] * len(made)).turns
    chances = move_chances(simulator.world.user, turns)
    np.testing.assert_allclose(chances.sum(axis=1), 1, atol=1e-4)
    drawn = np.bincount([turn.reading.move for turn in turns], minlength=len(NUMBER))
    np.testing.assert_allclose(drawn / len(turns), chances.mean(axis=0), atol=0.02)


@pytest.mark.parametrize("kind", [*fitting.KINDS, "unfitted"])
def test_users_who_take_no_detour_keep_to_their_goal(study, kind):
    simulator = assemble(study, kind)
    simulator.world.population.detours[:] = 1, 0, 0
    policy = Strategy(RandomPolicy(np.random.default_rng(0)))
    for dialogue, _ in transcribe(simulator, study, policy, 0, 200):
        task = dialogue.task
        for act in (act for turn in dialogue.user_turns for act in turn.acts if act.value):
            first = task.constraints.get(act.slot, "dontcare")
            wishes = {first, task.fallback.get(act.slot, first)}
            assert wishes != {act.value} if act.type == "deny" else act.value in wishes


@every_kind
def test_a_situation_that_the_corpus_lacks_is_left_to_the_agenda_user(turns, kind):
    unseen = [turn for turn in turns if turn.situation.move[0] == state.CONFIRMS_WRONG]
    others = [turn for turn in turns if turn.situation.move[0] != state.CONFIRMS_WRONG]
    model = fitting.fit_users(others, [kind])[kind]
    assert unseen
    own, prior = move_chances(model, unseen), move_chances(agenda_user(), unseen)
    assert own[prior < 1e-3].max() < 1e-3
    assert np.abs(own - prior).mean(axis=0).max() < 0.1  # the corpus's habits shift it a little


def test_super_prefers_the_model_that_made_the_turns(turns):
    silent = np.zeros_like(agenda_user().move)
    silent[..., NUMBER["null"]] = 1
    own, other = (
        np.mean(users.super_scores(model, turns))
        for model in (agenda_user(), agenda_user()._replace(move=silent))
    )
    assert -1 <= other < -0.5
    assert 0.4 < own <= 1


def test_the_cramer_von_mises_divergence_on_paper():
    """At 1 and 3, the real distribution is at 1/4 and 3/4, and the simulated one at 0 and 1/2."""
    divergence = dialogues.cramer_von_mises(np.array([1, 3]), np.array([2, 4]))
    assert divergence == pytest.approx((24 / 15 * (1 / 16 + 1 / 16)) ** 0.5)


@given(st.sets(st.integers(0, 99), min_size=1))
def test_the_divergence_runs_from_the_same_sample_to_no_overlap(values):
    real = np.array([*values])
    assert dialogues.cramer_von_mises(real, real[::-1]) == 0
    assert dialogues.cramer_von_mises(real, real + 100) == pytest.approx(1)


def test_a_study_with_no_splits_is_assessed_on_subjects_held_out_in_turn(study):
    """The unfitted agenda user made this corpus, so nothing should tell the two apart."""
    result = wozlab.assess(study.folder)
    assert (result.split, result.dialogues, result.simulated) == (None, 120, True)
    assert result.user.log_loss < result.user.bigram_log_loss
    assert result.errors.simulated_rate == pytest.approx(result.errors.real_rate, abs=0.04)
    assert max(result.realism.auc, result.realism.agenda_auc) < 0.65
    assert result.reward.r2 > 0.2
    assert all(context.observed < users.THIN for context in result.thin_contexts)

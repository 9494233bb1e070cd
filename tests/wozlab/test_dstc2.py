"""The whole offline loop on a real corpus."""

import shutil

import numpy as np
import pytest

import wozlab
from benchmarks.trust import confirmations
from learning.learners import ALGORITHMS
from tests.support.agents import assert_replays


def test_it_imports_whole(dstc2):
    folder, imported, fitted = dstc2
    assert (imported.dialogues, imported.turns, imported.notes) == (2118, 15611, [])
    assert (fitted.dialogues, fitted.turns) == (1612, 11677)
    assert fitted.understanding
    assert wozlab.check(folder).entities == 110


def test_the_fitted_channel_mishears_as_the_recogniser_did(dstc2):
    def figures(dialogues):
        turns = [turn for dialogue in dialogues for turn in dialogue.user_turns]
        wrong = np.array([set(turn.heard[0].acts) != set(turn.acts) for turn in turns])
        absent = [all(set(h.acts) != set(turn.acts) for h in turn.heard) for turn in turns]
        top = np.array([turn.heard[0].score for turn in turns])
        return wrong.mean(), np.mean(absent), top[wrong].mean(), top[~wrong].mean()

    simulated = [dialogue for dialogue, _ in wozlab.simulate(dstc2[0], dialogues=1500)]
    assert figures(simulated) == pytest.approx(
        figures(wozlab.dialogues(dstc2[0], "train")), abs=0.04
    )


def test_the_simulator_holds_against_the_dev_calls(dstc2):
    result = wozlab.assess(dstc2[0], "dev")
    errors, realism = result.errors, result.realism
    assert result.user.log_loss <= 0.95
    assert result.user.bigram_log_loss == pytest.approx(1.3, abs=0.001)
    assert errors.simulated_rate == pytest.approx(errors.real_rate, abs=0.06)
    assert errors.simulated_confidence_auc == pytest.approx(errors.real_confidence_auc, abs=0.03)
    assert realism.auc <= min(0.7, realism.agenda_auc - 0.1)
    assert realism.success.simulated == pytest.approx(realism.success.real, abs=0.04)
    assert 0.3 < result.reward.r2 < result.reward.reported_r2
    assert result.wizard_agreement > 0.75


def test_120_calls_give_a_user_well_ahead_of_the_full_bigram(dstc2, tmp_path):
    small = shutil.copytree(dstc2[0], tmp_path / "small")
    wozlab.fit(small, limit=120)
    result = wozlab.assess(small)
    assert result.user.log_loss <= 1.1
    assert result.subjects.more_would_help


@pytest.mark.parametrize("seed", range(5))
def test_sarsa_earns_at_least_one_more_than_handcrafted(dstc2, seed):
    wozlab.learn(dstc2[0], reward="standard", seed=seed)
    result = wozlab.evaluate(dstc2[0], "sarsa", dialogues=20_000, reward="standard")
    assert result.lead["handcrafted"].mean >= 1.0


def test_the_agent_gives_the_simulators_own_acts(dstc2):
    wozlab.learn(dstc2[0], dialogues=20_000, name="quick")
    assert_replays(dstc2[0], "quick")


def test_dstc3_with_its_own_many_valued_table_goes_through_the_loop(unpack, tmp_path):
    imported = wozlab.import_corpus(tmp_path, unpack("dstc3_seed"))
    assert (imported.dialogues, imported.turns, wozlab.check(tmp_path).entities) == (11, 109, 158)
    wozlab.fit(tmp_path)
    wozlab.learn(tmp_path, dialogues=50_000)
    assert wozlab.evaluate(tmp_path, "sarsa").lead["handcrafted"].low > 0


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "sarsa"])
def test_every_learner_comes_within_one_of_handcrafted(dstc2, algorithm):
    wozlab.learn(dstc2[0], algorithm=algorithm, reward="standard")
    assert wozlab.evaluate(dstc2[0], algorithm, reward="standard").lead["handcrafted"].mean > -1


def test_gp_sarsa_beats_handcrafted_after_4000_dialogues(dstc2):
    wozlab.learn(dstc2[0], algorithm="gp-sarsa", dialogues=4000, name="gp", reward="standard")
    assert wozlab.evaluate(dstc2[0], "gp", reward="standard").lead["handcrafted"].low > 0


def test_sarsa_beats_tuned_and_holds_up_with_users_that_it_never_met(dstc2):
    wozlab.learn(dstc2[0], reward="standard")
    assert wozlab.evaluate(dstc2[0], ["sarsa", "tuned"], reward="standard").lead["tuned"].mean > 0
    for user in ("agenda", "bigram", "cluster", "unfitted"):
        result = wozlab.evaluate(dstc2[0], "sarsa", user=user, reward="standard")
        assert result.lead["handcrafted"].low > 0


def test_sarsa_confirms_more_as_the_error_rate_rises(dstc2):
    few, some, many = (confirmations(dstc2[0], rate) for rate in (0, 0.3, 0.45))
    assert few < some < many

import json
import re

import numpy as np
import pytest
from scipy import stats

import wozlab
from learning import evaluation
from learning.training import has_converged
from woz_core.errors import WozlabError


def weights(folder, name, version):
    with np.load(folder / "policies" / name / f"{version}.npz") as file:
        return file["weights"]


def test_the_default_run_converges_and_beats_the_baselines(demo_original):
    _, result = demo_original
    sarsa, handcrafted, random = result.evaluation.policies.values()
    assert result.learned.converged
    assert sarsa.reward.low > handcrafted.reward.high > handcrafted.reward.low > random.reward.high
    assert result.learned.curve.reward.iloc[-1] > result.learned.curve.reward.iloc[0]
    assert result.evaluation.table.loc["sarsa", "success"] == sarsa.success.mean


def test_a_run_has_converged_once_its_reward_stops_rising():
    noise = np.random.default_rng(1).normal(0, 5, 50_000)
    assert has_converged(np.concatenate([noise, noise + 0.01]), 50_000)
    assert not has_converged(np.concatenate([noise, noise + 0.2]), 50_000)


def test_a_seed_repeats_a_run_and_a_name_keeps_every_version(folder):
    runs = [wozlab.learn(folder, dialogues=1234, seed=seed, name="p") for seed in (1, 1, 2)]
    assert [(run.version, run.dialogues) for run in runs] == [(1, 1234), (2, 1234), (3, 1234)]
    assert weights(folder, "p", 1).tolist() == weights(folder, "p", 2).tolist()
    assert weights(folder, "p", 1).tolist() != weights(folder, "p", 3).tolist()
    scores = wozlab.evaluate(folder, ["p", "p@1", "p@2", "p@3"], dialogues=500).policies
    assert scores["p@1"] == scores["p@2"] != scores["p@3"] == scores["p"]


def test_the_fitted_reward_is_the_default_where_it_is_sound_and_can_be_learned(demo):
    assert wozlab.learn(demo, dialogues=100_000, name="rated").simulator.reward == "fitted"
    result = wozlab.evaluate(demo, "rated")
    assert result.lead["handcrafted"].low > 0
    assert 1 < result.policies["rated"].reward.mean < 5


def test_a_policy_file_says_how_it_was_made(demo):
    with np.load(demo / "policies" / "sarsa" / "1.npz", allow_pickle=False) as file:
        header = json.loads(str(file["header"]))
    assert (header["format"], header["tracker"], header["summary"]) == (3, "calibrated", "search")
    assert header["simulator"]["simulated_corpus"]
    assert "confirm(area)" in header["actions"]


def test_a_policy_outlives_new_rows_but_not_new_slots(demo):
    before = wozlab.evaluate(demo, "sarsa").policies["sarsa"].success.mean
    with (demo / "venues.csv").open("a") as table:
        table.write("The New One,martian,moon,cheap,1 Crater,01632 960000,always\n")
    after = wozlab.evaluate(demo, "sarsa").policies["sarsa"].success.mean
    assert after == pytest.approx(before, abs=0.015)
    study = demo / "study.yaml"
    text = study.read_text().replace('  inform(hours): "{name} is open {value}."\n', "")
    study.write_text(re.sub(r"  hours:\n.*\n.*\n", "", text))
    with pytest.raises(WozlabError, match="other slots"):
        wozlab.Agent(demo)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "../outside"}, "cannot name a policy"),
        ({"name": "handcrafted"}, "reserved"),
        ({"algorithm": "sarse"}, "Did you mean 'sarsa'"),
        ({"dialogues": 0}, "dialogues cannot be 0"),
        ({"gamma": float("nan")}, "gamma cannot be nan"),
        ({"error_rate": 15}, "error rate cannot be 15"),
        ({"dialogues": 2.5}, "whole number"),
        ({"error_rate": "0.2"}, "Give a number"),
        ({"seed": -1}, "seed cannot be -1"),
        ({"user": "fitted"}, "no fitted simulator yet"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(folder, options, message):
    with pytest.raises(WozlabError, match=message):
        wozlab.learn(folder, **options)
    assert not (folder / "policies").exists()


def test_a_sweep_may_pass_numpy_numbers(folder):
    options = {"dialogues": 1e2, "seed": np.int64(1), "error_rate": np.float32(0.25)}
    assert wozlab.learn(folder, gamma=np.float64(0.9), **options).simulator.error_rate == 0.25
    assert wozlab.evaluate(folder, "sarsa", **options).dialogues == 100


def test_intervals_agree_with_scipy():
    values = np.random.default_rng(0).normal(size=30)
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    assert evaluation.mean_of(values)[1:] == pytest.approx(tuple(interval))
    wilson = stats.binomtest(29, 30).proportion_ci(method="wilson")
    assert evaluation.share_of(np.arange(30) > 0)[1:] == pytest.approx(tuple(wilson))

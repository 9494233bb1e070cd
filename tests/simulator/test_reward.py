import numpy as np
import pytest

import wozlab
from simulator.assembly import assemble
from simulator.reward import Course, RatedDialogue, Reward, fit_reward
from woz_core.errors import WozlabError
from woz_core.study.folder import Study


def ratings(reward, seed=0, leniency=0.0):
    """Thirty subjects rate ten dialogues each."""
    rng = np.random.default_rng(seed)
    courses = [
        Course(bool(rng.integers(2)), int(rng.integers(3, 12)), *rng.integers(4, size=3).tolist())
        for _ in range(300)
    ]
    noise = rng.normal(0, 0.2, 300) + np.tile(rng.normal(0, leniency, 30), 10)
    return [
        RatedDialogue(f"s{n % 30}", course, reward.of(course) + noise[n])
        for n, course in enumerate(courses)
    ]


def test_it_recovers_a_known_function_and_leaves_out_costs_that_play_no_part():
    known = Reward(2, -0.1, 3, setback=-0.3)
    model = fit_reward("q", ratings(known))
    assert model.reward[:-1] == pytest.approx(known[:-1], abs=0.08)
    assert ([*model.costs], model.flaw) == (["setback"], None)
    assert model.r2 > 0.9


def test_a_cost_that_raises_the_rating_is_not_taken():
    assert fit_reward("q", ratings(Reward(2, -0.1, 3, confirmation=0.3))).reward.confirmation == 0


def test_the_intervals_allow_for_each_subjects_own_leniency():
    models = [fit_reward("q", ratings(Reward(2, -0.1, 3), seed, 1.0)) for seed in range(20)]
    assert sum(low < 3 < high for low, high in (m.intervals["offset"] for m in models)) >= 18
    assert np.mean([np.ptp(m.intervals["offset"]) for m in models]) > 3.9 / np.sqrt(30)


@pytest.mark.parametrize(
    ("success", "turn", "flaw"),
    [(0, 0, "predict"), (2, 0.1, "for ever"), (0.5, -0.2, "hanging up")],
)
def test_a_reward_that_would_teach_the_wrong_thing_is_flagged(success, turn, flaw):
    assert flaw in fit_reward("q", ratings(Reward(success, turn, 3))).flaw


def test_a_chosen_rating_is_fitted_and_paid_out(demo):
    question = next(q for q in Study(demo).file.rating if q.labels and q.id != "success")
    model = wozlab.fit(demo, rating=question.id).reward
    assert model.question == question.id
    assert model.success > 0 > model.turn
    assert assemble(Study(demo), reward="fitted").world.reward[:-1] == model.reward[:-1]
    with pytest.raises(WozlabError, match=f"Did you mean '{question.id}'"):
        wozlab.fit(demo, rating=question.id + "x")


def test_where_nobody_failed_success_is_worth_the_standard_twenty_turns():
    turns = np.random.default_rng(0).integers(3, 12, 40).tolist()
    rated = [RatedDialogue(f"s{n % 8}", Course(True, t), 5 - 0.1 * t) for n, t in enumerate(turns)]
    model = fit_reward("r", rated)
    assert (model.assumed_success, model.flaw, model.success) == (True, None, pytest.approx(2))
    assert model.predict(rated) == pytest.approx([dialogue.rating for dialogue in rated])


def test_a_list_unlike_any_that_was_rated_earns_no_more_than_the_nearest():
    sizes = np.random.default_rng(0).integers(2, 6, 60).tolist()
    rated = [
        RatedDialogue(
            f"s{n % 8}", Course(n % 5 > 0, 4 + n % 3, lists=[(False, size)]), 0.1 * size**2
        )
        for n, size in enumerate(sizes)
    ]
    spoken, shown = fit_reward("r", rated).reward.lists
    assert spoken[5] - spoken[2] == pytest.approx(2.1)
    assert (spoken[30], shown.max()) == pytest.approx((spoken[5], spoken.min()))

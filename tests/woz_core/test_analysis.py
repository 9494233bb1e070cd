"""Statistics, against scipy, scikit-learn and cases worked out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score

import wozlab
from tests.support.corpora import dialogue
from woz_core.acts import Act
from woz_core.analysis import inference
from woz_core.analysis.agreement import agreement
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Choice, Label, SystemTurn, Turn, Verdict
from woz_core.study.folder import Study

SCALE = [
    {"id": "good", "text": "Good", "subscale": "liking"},
    {"id": "bad", "text": "Bad", "subscale": "liking", "reverse": True},
]


@pytest.mark.parametrize("design", ["within", "between"])
def test_the_test_fits_the_design_and_counts_subjects(folder, design):
    rng = np.random.default_rng(0)
    marks = rng.normal(0, 1, (1, 12, 1)) + rng.normal([[[0]], [[0.5]]], 0.3, (2, 12, 3))
    corpus = [
        dialogue(
            f"d{c}.{s}.{n}",
            subject=f"s{s}" if design == "within" else f"s{c}.{s}",
            condition="ab"[c],
            ratings={"mark": float(mark)},
        )
        for (c, s, n), mark in np.ndenumerate(marks)
    ]
    add_dialogues(Study(folder), corpus)
    result, (a, b) = wozlab.stats(folder), marks.mean(axis=2)
    test = result.tests.set_index("measure").loc["mark"]
    expected = (
        stats.ttest_rel(a, b) if design == "within" else stats.ttest_ind(a, b, equal_var=False)
    )
    assert test.test == {"within": "paired t", "between": "Welch t"}[design]
    assert (test.p, test.low, test.high) == pytest.approx(
        (expected.pvalue, *expected.confidence_interval())
    )
    row = result.conditions.set_index(["measure", "condition"]).loc["mark", "a"]
    assert (row.low, row.high) == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval())
    assert (row.subjects, row.observations) == (12, 36)


def test_intervals_for_success_cover_the_truth_when_subjects_differ():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(600):
        outcomes = rng.random((20, 5)) < rng.beta(1.7, 0.3, (20, 1))
        _, low, high, *_ = inference.estimate(dict(enumerate(outcomes.astype(float))), share=True)
        covered += low <= 0.85 <= high
    assert 0.93 <= covered / 600 <= 0.99


@given(
    st.lists(st.lists(st.sampled_from([0.0, 1.0]), min_size=1, max_size=4), min_size=2, max_size=9)
)
def test_an_interval_for_a_share_has_a_width_and_stays_within_bounds(outcomes):
    mean, low, high, *_ = inference.estimate(dict(enumerate(outcomes)), share=True)
    assert 0 <= low <= mean + 1e-12
    assert mean - 1e-12 <= high <= 1
    assert low < high


def test_holm_steps_down():
    assert inference.holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])


@pytest.mark.study(rating=SCALE)
def test_reliability_response_time_and_verdicts_on_paper(folder):
    """Keyed, the items are 1 2 3 and 2 4 3: variances of 1 each, and of 3 for their sum."""
    corpus = []
    for n, (good, bad) in enumerate([(1, 4), (2, 2), (3, 3)]):
        made = dialogue(f"d{n}", ratings={"good": good, "bad": bad}, verdicts=[Verdict("A", n > 0)])
        choice = Choice("Ann", 1000 * (n + 1), (), (), "", False)
        made.turns.append(Turn(SystemTurn("Held back", (), "wizard", 9000, choices=(choice,))))
        corpus.append(made)
    add_dialogues(Study(folder), corpus)
    result = wozlab.stats(folder)
    assert [*result.reliability.iloc[0]] == ["liking", 2, 3, pytest.approx(2 * (1 - 2 / 3))]
    means = result.conditions.set_index("measure")["mean"]
    assert (means["response_seconds"], means["success"]) == pytest.approx((2, 2 / 3))


def test_an_empty_study_has_empty_statistics(folder):
    assert (wozlab.stats(folder).dialogues, len(wozlab.stats(folder).tests)) == (0, 0)


def test_agreement_takes_each_labellers_latest_label_from_before_a_dispute():
    rng = np.random.default_rng(0)
    first = rng.integers(3, size=50)
    second = np.where(rng.random(50) < 0.7, first, rng.integers(3, size=50))
    corpus = [dialogue(f"d{n}") for n in range(50)]
    for made, a, b in zip(corpus, first, second, strict=True):
        for who, value in (("A", "slip"), ("A", f"v{a}"), ("B", f"V{b}"), ("A", f"v{b}")):
            made.user_turns[0].relabel(
                Label("hello", (Act("inform", "food", value),), "annotator", who)
            )
    [pair] = agreement(corpus)
    assert pair[3:] == pytest.approx(
        (50, np.mean(first == second), cohen_kappa_score(first, second))
    )

"""Questionnaires, counterbalancing and the noisy channel."""

from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from woz_core.language.noise import NoisyChannel, spoken, word_errors
from woz_core.study.protocol import balanced_orders
from woz_core.study.questions import Question, expand, failed_checks, is_complete, scores
from woz_core.study.wording import PAGES, WITH_SOUND


def scored(name, *answers):
    questions = expand([Question(use=name, wording=["An item."] * len(answers))])
    return scores(questions, {q.id: a for q, a in zip(questions, answers, strict=True)})


@given(st.lists(st.integers(1, 5), min_size=10, max_size=10))
def test_sus_is_scored_as_brooke_describes(answers):
    total = sum(a - 1 for a in answers[::2]) + sum(5 - a for a in answers[1::2])
    assert scored("sus", *answers) == {"sus": pytest.approx(2.5 * total)}


def test_the_other_instruments_match_scores_worked_out_on_paper():
    assert scored("umux_lite", 7, 4) == {"umux_lite": (6 + 3) / 12 * 100}
    assert scored("tlx", 1, 21, 11, 3, 5, 7) == {"tlx": (0 + 100 + 50 + 10 + 20 + 30) / 6}
    assert scored("paradise", 5, 4, 1, 3, 3) == {"satisfaction": (5 + 4 + 5 + 3 + 3) / 5}
    assert scored("sassi", *[7] * 34) == pytest.approx(
        {
            "sassi_accuracy": (5 * 7 + 4) / 9,
            "sassi_likeability": 7,
            "sassi_cognitive_demand": (3 * 7 + 2) / 5,
            "sassi_annoyance": 1,
            "sassi_habitability": (7 + 3) / 4,
            "sassi_speed": 4,
        }
    )


FORM = [
    Question(id="look", text="Pick Agree.", expect="agree"),
    Question(id="feel", text="?", type="differential", scale=("dull", "lively"), points=5),
    Question(id="pet", text="?", type="choice", scale=("cat", "dog")),
    Question(id="age", text="?", type="number", min=18, max=99),
    Question(id="more", text="?", type="text", optional=True),
]
GOOD = {"look": 4, "feel": 5, "pet": "dog", "age": 30.5}


@pytest.mark.parametrize(
    "wrong",
    [
        {"look": 0},
        {"look": "4"},
        {"look": 1.5},
        {"feel": 6},
        {"pet": "eel"},
        {"pet": 1},
        {"age": 17},
        {"more": 3},
        {"x": 1},
    ],
)
def test_answers_must_fit_their_questions(wrong):
    assert is_complete(FORM, GOOD)
    assert not is_complete(FORM, GOOD | wrong)
    assert not is_complete(FORM, {"look": 4})


def test_an_attention_check_is_failed_by_any_other_answer():
    assert (failed_checks(FORM, GOOD), failed_checks(FORM, GOOD | {"look": 5})) == ((), ("look",))


@pytest.mark.parametrize("count", range(1, 9))
def test_orders_balance_both_position_and_what_comes_before(count):
    orders = balanced_orders("abcdefgh"[:count])
    places = Counter((n, name) for order in orders for n, name in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert all(len(set(order)) == count for order in orders)
    assert (len(places), len(set(places.values()))) == (count**2, 1)
    assert len(neighbours) == count * (count - 1)
    assert len(set(neighbours.values())) <= 1


@pytest.mark.study(
    language="de", design="within", conditions={"a": {}, "b": {}, "c": {}}, pages={"send": "Los"}
)
def test_check_gives_the_counterbalancing_table_and_what_is_left_in_english(folder):
    checked = wozlab.check(folder)
    assert (len(checked.orders), checked.tasks) == (6, 9)
    assert checked.notes[0].count("pages.") == len(PAGES) - len(WITH_SOUND) - 1
    assert "voice" not in checked.notes[0]
    assert "templates.reqmore" in checked.notes[0]
    assert "templates.request," not in checked.notes[0]  # each slot has its own
    assert "40 subjects do not divide evenly over 6" in checked.notes[1]


WORDS = spoken(
    "I would like cheap chip sheep thai tie food in the north fourth of town, please. Yes!"
)
CHANNEL = NoisyChannel(WORDS)


@pytest.mark.parametrize("rate", [0.05, 0.15, 0.3, 0.5, 0.9])
@pytest.mark.parametrize("longest", [2, 15])
def test_the_channel_lands_within_two_points_of_its_target_over_5000_words(rate, longest):
    rng, errors, words, right, wrong = Random(0), 0, 0, [], []
    while words < 5000:
        said = rng.choices(WORDS, k=rng.randint(1, longest))
        heard, confidences = CHANNEL.mishear(" ".join(said), rate, rng)
        errors, words = np.add((errors, words), word_errors(" ".join(said), " ".join(heard)))
        for word, confidence in zip(heard, confidences, strict=True):
            (right if word in said else wrong).append(confidence)
    assert errors / words == pytest.approx(rate, abs=0.02)
    assert np.mean(wrong) < np.mean(right)


def test_the_channel_deletes_inserts_and_substitutes_sound_alikes():
    heard = Counter(" ".join(CHANNEL.mishear("cheap", 0.9, Random(n)).words) for n in range(300))
    assert heard[""] > 0
    assert any(" " in text for text in heard)
    assert min(heard["chip"], heard["sheep"]) > heard["north"] + heard["town"] + 20


@given(st.text(), st.floats(0, 0.9), st.integers())
def test_any_text_goes_through_the_channel_the_same_way_for_a_seed(text, rate, seed):
    heard = CHANNEL.mishear(text, rate, Random(seed))
    assert heard == CHANNEL.mishear(text, rate, Random(seed))
    errors, words = word_errors(text, " ".join(heard.words))
    assert abs(errors - rate * words) <= 1

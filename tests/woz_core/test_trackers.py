"""What every tracker must do, and the Bayesian update against its definition."""

from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.lessons import equip
from simulator.assembly import from_model
from tests.support.studies import small_study
from woz_core.acts import Act, Hypothesis, parse_acts
from woz_core.corpus.records import SystemTurn, Turn
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.space import Space
from woz_core.state.trackers import TRACKERS, bayes

CAFES = Vocabulary(small_study().domain)
every_tracker = pytest.mark.parametrize("tracker", TRACKERS)


@cache
def space(tracker):
    study = small_study()
    return equip(study, from_model(study, CAFES, None), Space(tracker), 0)


def exchange(state, system, *nbest):
    state.note(Turn(SystemTurn("", parse_acts(system), "wizard", 0)))
    scored = ((entry, 1.0) if isinstance(entry, str) else entry for entry in nbest)
    state.hear([Hypothesis(parse_acts(acts), score) for acts, score in scored])
    return state


def opened(tracker, *nbest):
    return exchange(DialogueState(CAFES, space(tracker)), "welcomemsg()", *nbest)


def chance(state, value):
    return state.goal.get("food", {}).get(value, 0)


@every_tracker
def test_it_believes_the_likelier_value_and_follows_a_change_of_goal(tracker):
    state = opened(tracker, ("inform(food=swedish)", 0.8), ("inform(food=indian)", 0.1))
    assert state.query == {"food": "swedish"}
    exchange(state, "canthelp(food=swedish)", ("inform(food=thai)&inform(area=north)", 0.95))
    assert state.query == {"food": "thai", "area": "north"}
    assert chance(state, "thai") > 0.5 > chance(state, "swedish")


@every_tracker
def test_a_yes_strengthens_a_value_and_a_no_weakens_it(tracker):
    state = opened(tracker, ("inform(food=thai)", 0.6))
    agreed = exchange(state.copy(), "expl-conf(food=thai)", "affirm()")
    denied = exchange(state.copy(), "expl-conf(food=thai)", "negate()")
    assert chance(agreed, "thai") > chance(state, "thai")
    if tracker == "focus":  # the published baseline hears no denial
        assert chance(denied, "thai") == chance(state, "thai")
    else:
        assert chance(denied, "thai") < 0.3 < chance(state, "thai")


@every_tracker
def test_it_takes_indifference_and_values_from_outside_the_study(tracker):
    state = opened(tracker, "inform(food=klingon)")
    exchange(state, "request(area)", "inform(this=dontcare)")
    assert state.query == {"food": "klingon", "area": "dontcare"}


@every_tracker
@pytest.mark.parametrize(
    ("acts", "method"),
    [
        ("inform(area=north)", "byconstraints"),
        ("inform(name=Cedar)", "byname"),
        ("reqalts()", "byalternatives"),
        ("bye()", "finished"),
    ],
)
def test_it_follows_the_method(tracker, acts, method):
    state = opened(tracker, "hello()")
    assert state.method["none"] == 1
    assert exchange(state, "reqmore()", (acts, 0.9)).method[method] == pytest.approx(0.9)


@every_tracker
def test_a_request_stands_until_it_is_answered(tracker):
    state = opened(tracker, "inform(food=thai)")
    exchange(state, "offer(name=Alder)", ("request(phone)", 0.7))
    assert exchange(state, "repeat()", "null()").requested == {"phone": pytest.approx(0.7)}
    assert exchange(state, "offer(name=Alder)&inform(phone=0101)", "ack()").requested == {}


@every_tracker
@pytest.mark.parametrize(
    ("act", "wish"),
    [("bye", "bye"), ("restart", "restart"), ("repeat", "repeat"), ("reqmore", "more")],
)
def test_it_hears_the_discourse_for_one_turn(tracker, act, wish):
    state = exchange(opened(tracker, "inform(food=thai)"), "offer(name=Alder)", (f"{act}()", 0.9))
    assert {name: p for name, p in state.discourse.items() if p} == {wish: pytest.approx(0.9)}
    assert state.query == ({} if act == "restart" else {"food": "thai"})
    assert not any(exchange(state, "reqmore()", "null()").discourse.values())


VALUES = st.sampled_from(["thai", "dontcare", "Alder", *"abcdefghijkl"])
SLOTS = st.sampled_from(["food", "area", "name"])
USER = st.builds(Act, st.sampled_from(["inform", "deny", "confirm"]), SLOTS, VALUES) | st.builds(
    Act, st.sampled_from(["affirm", "negate", "reqalts", "restart", "bye"])
)
SYSTEM = st.builds(Act, st.just("request"), SLOTS) | st.builds(
    Act, st.sampled_from(["expl-conf", "impl-conf", "select", "canthelp", "offer"]), SLOTS, VALUES
)
NBEST = st.lists(st.tuples(st.lists(USER, max_size=4), st.floats(0, 1)), max_size=12)


@every_tracker
@given(st.lists(st.tuples(st.lists(SYSTEM, max_size=3), NBEST), max_size=8))
def test_any_dialogue_leaves_probabilities(tracker, turns):
    state = DialogueState(CAFES, space(tracker))
    for system, nbest in turns:
        total = max(1, sum(score for _, score in nbest))
        state.note(Turn(SystemTurn("", tuple(system), "wizard", 0)))
        state.hear([Hypothesis(tuple(acts), score / total) for acts, score in nbest])
        for chances in (*state.goal.values(), state.method):
            assert min(chances.values()) >= 0
            assert sum(chances.values()) <= 1 + 1e-6
        assert all([*p.values()] == sorted(p.values())[::-1] for p in state.goal.values())
        assert all(
            0 <= p <= 1 + 1e-6 for p in (*state.requested.values(), *state.discourse.values())
        )


FOODS = [*"abcdefgh"[: bayes.VALUES]]


def step(goal, new, said):
    """P(new goal, value said | goal)."""
    if new != goal:
        rate = bayes.FIRST / len(FOODS) if goal is None else bayes.CHANGE / (len(FOODS) - 1)
        return rate * (new is not None and said == new)
    if goal is None:
        return (1 - bayes.FIRST) * (said is None)
    return (1 - bayes.CHANGE) * {goal: bayes.RESTATE, None: 1 - bayes.RESTATE}.get(said, 0)


def likelihood(scores, said):
    if said is None:
        return (1 - sum(scores.values()) + bayes.MISSED) / (1 - bayes.MENTION)
    return scores.get(said, 0) / (bayes.MENTION / len(FOODS))


@given(
    st.lists(
        st.dictionaries(st.sampled_from(FOODS), st.floats(0.01, 0.33), min_size=1, max_size=3),
        min_size=1,
        max_size=3,
    )
)
def test_the_bayesian_update_matches_a_sum_over_every_history(turns):
    state, options = DialogueState(CAFES, Space("bayes")), [None, *FOODS]
    for scores in turns:
        exchange(state, "reqmore()", *((f"inform(food={v})", p) for v, p in scores.items()))
    mass = dict.fromkeys(options, 0.0)
    for goals in product(options, repeat=len(turns)):
        p = 1.0
        for before, goal, scores in zip((None, *goals), goals, turns, strict=False):
            p *= sum(step(before, goal, said) * likelihood(scores, said) for said in options)
        mass[goals[-1]] += p
    expected = {food: mass[food] / sum(mass.values()) for food in FOODS if mass[food]}
    assert state.goal["food"] == pytest.approx(expected)

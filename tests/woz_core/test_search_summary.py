"""The `search` summary, thorough offers, and the calibrated tracker."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.studies import small_study
from woz_core.acts import Hypothesis, format_acts, parse_acts
from woz_core.corpus.records import SystemTurn, Turn
from woz_core.state.live import DialogueState
from woz_core.state.space import Space
from woz_core.state.trackers import calibrated

CAFES = small_study().vocabulary
CARE = np.array([0.8, 0.6, 0, 0.5])  # food, area, name and phone
SPACE = Space("focus-deny", "search", care=CARE)
SHAPE = SPACE.shape(CAFES.domain.constraints)


def hear(state, *nbest):
    scored = ((entry, 1.0) if isinstance(entry, str) else entry for entry in nbest)
    state.hear([Hypothesis(parse_acts(acts), score) for acts, score in scored])
    return state


def allowed(state):
    return {name for name, ok in zip(SHAPE.actions, state.observe().mask[0], strict=True) if ok}


def do(state, action):
    assert action in allowed(state)
    state.perform([*SHAPE.actions].index(action))
    return format_acts(state.system_acts)


@pytest.fixture
def state():
    return DialogueState(CAFES, SPACE)


@pytest.mark.parametrize(("food", "risk"), [("thai", 0.6 * 1 / 3), ("indian", 0)])
def test_a_slots_risk_is_how_likely_it_matters_times_how_much_it_narrows(state, food, risk):
    features = hear(state, f"inform(food={food})").observe().features[0]
    assert features[SHAPE.features.index("area: risk of area")] == pytest.approx(risk)


def test_confreq_confirms_in_passing_and_asks_what_would_narrow(state):
    assert "confreq" not in allowed(hear(state.copy(), "inform(food=thai)"))
    hear(state, ("inform(food=thai)", 0.6))
    assert do(state, "confreq") == "impl-conf(food=thai)&request(area)"


def test_an_offer_names_what_may_matter_and_a_repeated_one_adds_a_detail(state):
    offer = "offer(name=Alder)&inform(food=thai)&inform(area=north)"
    assert do(hear(state, "inform(food=thai)"), "offer") == offer
    assert do(hear(state, "inform(area=north)"), "offer") == f"{offer}&inform(phone=0101)"
    do(hear(state, "reqalts()"), "alternative")
    assert "phone" not in do(hear(state, "inform(area=north)"), "offer")  # Dogwood has none


def test_a_faintly_heard_value_picks_among_the_matches(state):
    hear(state, ("inform(food=thai)", 0.75), ("inform(food=thai, area=south)", 0.25))
    assert do(state, "offer").startswith("offer(name=Birch)")


def test_relax_drops_a_doubtful_value_once_and_never_a_clear_one(state):
    alone = hear(state.copy(), ("inform(food=swedish)", 0.6))
    do(alone, "offer")
    assert "relax" not in allowed(hear(alone, "null()"))
    hear(state, "inform(food=indian)")
    assert "relax" not in allowed(hear(state.copy(), ("inform(area=south)", 0.6)))  # so early
    do(state, "offer")
    assert "relax" not in allowed(hear(state.copy(), "inform(area=south)"))
    live = hear(state, ("inform(area=south)", 0.6)).copy()
    assert (
        do(state, "relax")
        == "offer(name=Cedar)&inform(food=indian)&inform(area=north)&inform(phone=0103)"
    )
    live.note(Turn(SystemTurn("", state.system_acts, "model", 0)))  # as a server reads its log
    assert hear(state, "ack()").query == hear(live, "ack()").query == {"food": "indian"}
    assert hear(state, ("inform(area=south)", 0.6)).query["area"] == "south"
    assert "relax" not in allowed(state)


def test_after_a_fitting_offer_it_asks_nothing_and_passes_over_no_constraint(state):
    do(hear(state, ("inform(food=thai)", 0.7)), "offer")
    assert allowed(hear(state.copy(), "ack()")) == {"reqmore"}
    assert "reqmore" not in allowed(hear(state, "inform(area=north)"))


turns = st.sampled_from(
    [f"{kind}(food={food})" for kind in ("inform", "deny") for food in ("thai", "indian")]
    + ["inform(area=south)", "inform(food=dontcare)", "inform(name=Cedar)", "affirm()", "negate()"]
)
lists = st.lists(st.lists(st.tuples(turns, st.floats(0.01, 0.5)), max_size=2), max_size=8)


def follow(space, exchanges):
    state = DialogueState(CAFES, space)
    for nbest in exchanges:
        yield hear(state, *nbest).goal
        state.note(Turn(SystemTurn("", parse_acts("expl-conf(food=thai)"), "wizard", 0)))


@given(lists)
def test_with_no_weights_the_calibrated_tracker_is_focus_deny(exchanges):
    assert [*follow(Space("calibrated"), exchanges)] == [*follow(Space(), exchanges)]


@given(lists, st.integers(0, 99))
def test_under_any_weights_a_belief_is_a_distribution_and_a_clear_value_is_heard(exchanges, seed):
    weights = np.random.default_rng(seed).normal(0, 5, calibrated.WEIGHTS).astype(np.float32)
    clear = [("inform(food=swedish)", 0.91), ("inform(food=thai)", 0.09)]
    goals = [*follow(Space("calibrated", weights=weights), [*exchanges, clear])]
    for chances in ([*slot.values()] for goal in goals for slot in goal.values()):
        assert chances == sorted(chances, reverse=True)
        assert 0 < sum(chances) <= 1 + 1e-6
    assert goals[-1]["food"]["swedish"] >= 0.5


def test_it_keeps_an_offer_against_a_faint_wish_and_asks_nothing_three_times(state):
    for _ in range(2):
        do(hear(state, "null()"), "request(food)")
    assert "request(food)" not in allowed(hear(state, "null()"))
    do(hear(state, "inform(food=thai)"), "offer")
    assert "alternative" not in allowed(hear(state.copy(), ("reqalts()", 0.1)))
    assert "alternative" in allowed(hear(state, ("reqalts()", 0.4)))

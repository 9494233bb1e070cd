import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.studies import STUDY, TABLE, small_study
from woz_core.acts import Hypothesis, format_acts, parse_acts
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.space import DEFAULT

CAFES = Vocabulary(small_study().domain)
SHAPE = DEFAULT.shape(CAFES.domain.constraints)
NAMES = {"features": SHAPE.features, "actions": [*SHAPE.actions]}


def hear(state, *nbest):
    scored = ((entry, 1.0) if isinstance(entry, str) else entry for entry in nbest)
    state.hear([Hypothesis(parse_acts(acts), score) for acts, score in scored])
    return state


def do(state, action):
    assert action in allowed(state)
    state.perform(NAMES["actions"].index(action))
    return format_acts(state.system_acts)


def allowed(state):
    return {name for name, ok in zip(NAMES["actions"], state.observe().mask[0], strict=True) if ok}


@pytest.fixture
def state():
    return DialogueState(CAFES)


def test_focus_matches_an_update_worked_out_on_paper(state):
    hear(state, ("inform(food=thai)", 0.6), ("inform(food=indian)", 0.2))
    hear(state, ("inform(food=indian)", 0.5))
    assert state.goal == {"food": pytest.approx({"indian": 0.5 + 0.5 * 0.2, "thai": 0.5 * 0.6})}
    assert do(state, "confirm(food)") == "expl-conf(food=indian)"
    hear(state, ("affirm()", 0.5))
    assert state.goal["food"] == pytest.approx({"indian": 0.5 + 0.5 * 0.6, "thai": 0.5 * 0.3})
    do(state, "confirm(food)")
    hear(state, ("negate()", 0.9))
    assert state.goal["food"] == pytest.approx({"thai": 0.15, "indian": 0.08})


values = st.sampled_from(["thai", "indian", "swedish", "dontcare", "klingon"])
lists = st.lists(st.tuples(values, st.floats(0.01, 0.33)), max_size=3)


@given(st.lists(lists, max_size=6))
def test_focus_equals_the_dense_formula(turns):
    state, dense = DialogueState(CAFES), {}
    for nbest in turns:
        hear(state, *((f"inform(food={value})", score) for value, score in nbest))
        dense = {value: p * (1 - sum(score for _, score in nbest)) for value, p in dense.items()}
        for value, score in nbest:
            dense[value] = dense.get(value, 0) + score
    tracked = state.goal.get("food", {})
    assert tracked == pytest.approx(dense)
    assert list(tracked.values()) == sorted(tracked.values(), reverse=True)


cells = st.sets(st.sampled_from("abc"), max_size=2)
wishes = st.sampled_from(["a", "b", "c", "z", "dontcare"])


@given(st.lists(st.tuples(cells, cells), max_size=12), st.integers(1, 30), wishes, wishes)
def test_the_index_finds_what_a_scan_finds(kinds, copies, food, area):
    rows = [({"a"}, {"a"}), *kinds * copies]
    table = "".join(f"n{n},{'/'.join(f)},{'/'.join(a)},\n" for n, (f, a) in enumerate(rows))
    study = STUDY.replace("{values: [swedish]}", "{separator: /}")
    study = study.replace("area: {}", "area: {separator: /}")
    state = DialogueState(Vocabulary(small_study(study, "name,food,area,phone\n" + table).domain))
    hear(state, f"inform(food={food}, area={area})")
    fit = [food in {*f, "dontcare"} and area in {*a, "dontcare"} for f, a in rows]
    assert state.matches() == np.flatnonzero(fit).tolist()


def test_summary_actions_become_full_acts(state):
    hear(state, "inform(food=thai, area=north)")
    assert do(state, "offer") == "offer(name=Alder)&inform(food=thai)&inform(area=north)"
    assert do(hear(state, "request(phone)"), "answer") == "offer(name=Alder)&inform(phone=0101)"
    assert do(hear(state, "reqalts()"), "alternative").startswith("offer(name=Dogwood)")
    assert do(hear(state, "request(phone)"), "answer") == 'offer(name=Dogwood)&inform(phone="")'
    assert do(hear(state, "reqalts()"), "alternative") == (
        "canthelp(food=thai)&canthelp(area=north)"
        "&canthelp.exception(name=Alder)&canthelp.exception(name=Dogwood)"
    )
    hear(state, "inform(food=klingon)")
    assert do(state, "offer") == "canthelp(food=klingon)&canthelp(area=north)"
    hear(state, "inform(name=Cedar)&request(phone)")
    assert do(state, "offer") == "offer(name=Cedar)&inform(phone=0103)"


def test_a_question_is_answered_for_a_new_entity_only_if_it_came_with_the_new_wish(state):
    do(hear(state, "inform(food=thai)"), "offer")
    both = hear(state.copy(), "inform(food=indian)&request(phone)")
    assert do(both, "offer") == "offer(name=Cedar)&inform(food=indian)&inform(phone=0103)"
    do(hear(state, "request(phone)"), "request(area)")
    assert (
        do(hear(state, "inform(food=indian)"), "offer") == "offer(name=Cedar)&inform(food=indian)"
    )
    assert state.requested == {}


def test_constraints_tell_namesakes_apart_and_do_not_hide_a_name():
    namesakes = Vocabulary(small_study(table=TABLE + "Alder,indian,south,0105\n").domain)
    assert hear(DialogueState(namesakes), "inform(name=Alder, area=south)").matches() == [4]
    assert hear(DialogueState(namesakes), "inform(name=Cedar, area=south)").matches() == [2]
    assert hear(DialogueState(namesakes), "inform(name=dontcare, area=south)").matches() == [1, 4]
    state = hear(DialogueState(namesakes), "inform(name=Alder)")
    do(state, "offer")
    do(hear(state, "reqalts()"), "alternative")
    assert state.offer == 4


def test_a_last_question_is_answered_before_the_goodbye(state):
    do(hear(state, "inform(food=thai)"), "offer")
    assert allowed(hear(state, "request(phone)&bye()")) == {"answer"}


def test_masks_forbid_only_what_would_be_meaningless(state):
    always = {"request(food)", "request(area)", "repeat"}
    assert allowed(hear(state, "null()")) == always
    assert allowed(hear(state, ("inform(food=thai)", 0.8))) == always | {"confirm(food)", "offer"}
    assert allowed(hear(state, "inform(food=thai)")) == {"request(area)", "offer"}
    do(state, "offer")
    assert allowed(hear(state, "reqalts()")) == {"request(area)", "alternative"}
    assert "bye" in allowed(hear(state, ("bye()", 0.3)))
    assert allowed(hear(state, "bye()")) == {"bye"}


def test_features_are_what_their_names_say(state):
    do(hear(state, ("inform(food=thai)", 0.6)), "request(area)")
    features = hear(state, ("reqalts()", 0.4)).observe().features[0]
    assert {name for name, on in zip(NAMES["features"], features, strict=True) if on} >= {
        "searching, least sure value >= 0.5",
        "no fitting offer, values >= 1, open slots >= 1",
        "matches >= 2",
        "reqalts about a fitting offer < 0.05",
        "after request",
        "food: top >= 0.5",
        "food: least sure",
        "area: just asked",
        "area: open and is area",
    }


def test_a_copy_goes_its_own_way(state):
    do(hear(state, ("inform(food=thai)", 0.5)), "confirm(food)")
    assert hear(state.copy(), "affirm()").goal == {"food": {"thai": 1.0}}
    assert state.goal == {"food": {"thai": 0.5}}

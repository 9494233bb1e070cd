"""A value that the user has refused leaves the matches, for every tracker and every policy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from tests.support.studies import STUDY, small_study
from woz_core.acts import Hypothesis, format_acts, parse_acts
from woz_core.corpus.records import SystemTurn, Turn
from woz_core.state.belief import OFFER
from woz_core.state.live import DialogueState
from woz_core.state.space import Space
from woz_core.state.trackers import TRACKERS
from woz_core.study.folder import Study

CAFES = small_study()
NO_MATCH = "canthelp(area=south)&canthelp.exception(food=thai)"


def talk(*turns, study=CAFES, **space):
    """A turn is the user's acts, perhaps with a score, or the system's after `>`."""
    state = DialogueState(study.vocabulary, Space(**space))
    for turn in turns:
        acts, score = (turn, 1.0) if isinstance(turn, str) else turn
        if acts.startswith(">"):
            state.note(Turn(SystemTurn("", parse_acts(acts[1:]), "wizard", 0)))
        else:
            state.hear([Hypothesis(parse_acts(acts), score)])
    return state


@pytest.mark.parametrize("tracker", TRACKERS)
def test_every_tracker_rules_a_refused_value_out(tracker):
    weights = np.zeros(TRACKERS[tracker].weights, np.float32)
    state = talk("deny(food=thai)", tracker=tracker, weights=weights)
    assert (state.matches(), state.refused) == ([2], {"food": ["thai"]})


@pytest.mark.parametrize(
    ("turns", "refused"),
    [
        (["deny(food=thai)", "inform(area=north)", "request(phone)"], True),
        (["deny(food=thai)", "inform(food=indian)"], True),
        (["deny(food=thai)&inform(food=dontcare)"], True),
        (["deny(food=thai)", ">request(food)", "inform(this=dontcare)"], True),
        ([">expl-conf(food=thai)", "negate()"], True),
        ([">expl-conf(food=thai)", "negate()&inform(food=dontcare)"], False),
        ([">impl-conf(food=thai)&request(area)", "negate()"], False),
        ([("deny(food=thai)", 0.4)], False),
        (["deny(food=thai)", "inform(food=thai)"], False),
        (["deny(food=thai)", "inform(food=dontcare)"], False),
        (["deny(food=thai)", ">expl-conf(food=thai)", "affirm()"], False),
        (["deny(food=thai)", "restart()"], False),
        (["deny(food=thai)&inform(area=south)", f">{NO_MATCH}", "inform(food=indian)"], False),
        (["deny(food=thai)", "inform(name=Alder)"], False),
    ],
)
def test_a_refusal_holds_until_it_is_taken_back(turns, refused):
    assert talk(*turns).refused == ({"food": ["thai"]} if refused else {})


def test_a_refused_name_is_not_offered():
    assert talk("inform(food=thai)&deny(name=Alder)").candidate == 1


@pytest.mark.parametrize(
    ("said", "acts", "text"),
    [
        (
            "inform(area=south)&deny(food=thai)&deny(food=indian)",
            NO_MATCH,
            "Sorry, I found nothing with area south, except with food thai.",
        ),
        (
            "inform(area=south)&deny(name=Birch)",
            "canthelp(area=south)&canthelp.exception(name=Birch)",
            "Sorry, I found nothing else with area south.",
        ),
    ],
)
def test_no_match_names_just_the_refusals_that_it_rests_on(said, acts, text):
    state = talk(said)
    exceptions = state.exceptions
    state.perform([*state.minds.actions[0]].index(OFFER))
    assert format_acts(state.system_acts) == acts
    assert exceptions == [*state.system_acts[1:]]
    assert CAFES.generator.say(state.system_acts) == text


def test_a_study_that_words_no_other_match_needs_no_further_template():
    study = small_study(STUDY + "templates: {canthelp.exception: Sonst nichts.}")
    assert study.generator.say(parse_acts(NO_MATCH)) == "Sonst nichts."


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz")), min_size=1, max_size=7),
    st.sampled_from([1, 9, 21]),  # with 7 or 3 rows, these fill a word of the index exactly
    st.sets(st.sampled_from("abcde")),
    st.sampled_from([None, *"wxyz"]),
)
def test_the_matches_are_the_rows_with_every_wanted_and_no_refused_value(rows, times, foods, area):
    rows = rows * times
    table = "name,food,area,phone\n" + "".join(f"n{n},{f},{a},1\n" for n, (f, a) in enumerate(rows))
    acts = [f"deny(food={food})" for food in sorted(foods)] + [f"inform(area={area})"] * bool(area)
    state = talk("&".join(acts) or "hello()", study=small_study(table=table))
    fit = [n for n, (f, a) in enumerate(rows) if f not in foods and area in (None, a)]
    assert state.matches() == fit


@pytest.mark.parametrize("policy", ["sarsa", "tuned", "wizard", "handcrafted", "priority"])
def test_no_policy_offers_what_was_refused(demo_original, policy):
    agent = wozlab.Agent(demo_original[0], policy, seed=0)
    agent.start()
    reply, prices = agent.hear("inform(area=east)&deny(pricerange=expensive)"), []
    venues = {e["name"]: e["pricerange"] for e in Study(demo_original[0]).domain.entities}
    for _ in range(12):
        offered = [act.value for act in reply.acts if act.type == "offer"]
        asked = [act.slot for act in reply.acts if act.type == "request"]
        prices += [venues[name] for name in offered]
        if reply.done or any(act.type == "canthelp" for act in reply.acts):
            break
        reply = agent.hear(f"inform({asked[0]}=dontcare)" if asked else "reqalts()")
    assert prices
    assert "expensive" not in prices

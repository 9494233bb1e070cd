import pytest

import wozlab
from tests.support.agents import assert_replays
from woz_core.acts import format_acts


@pytest.mark.parametrize("policy", ["sarsa", "handcrafted"])
def test_the_agent_gives_the_simulators_own_acts(demo, policy):
    assert_replays(demo, policy)


@pytest.mark.parametrize("policy", ["sarsa", "handcrafted"])
def test_a_clear_user_is_served_without_detours(demo, policy):
    agent = wozlab.Agent(demo, policy=policy)
    assert agent.start().text.startswith("Welcome")
    offer = agent.hear("inform(Food=Italian, area=downtown, pricerange=cheap)")
    assert [(act.type, act.slot) for act in offer.acts][:2] == [
        ("offer", "name"),
        ("inform", "food"),
    ]
    another = agent.hear("reqalts()")
    assert another.acts[0].value not in (None, offer.acts[0].value)
    assert agent.hear("request(phone)").text.startswith(
        f"The phone number of {another.acts[0].value}"
    )
    assert "no restaurant serving klingon food" in agent.hear("inform(food=klingon)").text
    assert agent.hear("thankyou()&bye()").done
    with pytest.raises(wozlab.WozlabError, match="start"):
        agent.hear("hello()")


@pytest.mark.parametrize(
    ("nbest", "acts"),
    [
        ([("inform(food=thai)", 0.2)], "request(food)"),
        ([("inform(food=thai)", 0.7), ("inform(food=indian)", 0.05)], "expl-conf(food=thai)"),
        (
            [("inform(food=thai)", 0.5), ("inform(food=indian)", 0.4)],
            "select(food=thai)&select(food=indian)",
        ),
        ([("inform(food=thai)", 0.95)], "request(area)"),
        ([("inform(food=swedish)", 0.95)], "canthelp(food=swedish)"),
        ([], "request(food)"),
    ],
)
def test_handcrafted_follows_the_lectures_thresholds(folder, nbest, acts):
    agent = wozlab.Agent(folder, "handcrafted")
    agent.start()
    assert format_acts(agent.hear(nbest).acts) == acts


@pytest.mark.parametrize(
    ("nbest", "message"),
    [
        ([("inform(fod=thai)", 1)], "Did you mean 'food'"),
        ([("infrom(food=thai)", 1)], "Did you mean 'inform'"),
        ([("inform(food)", 1)], r"inform\(slot=value\)"),
        ([("offer(name=x)", 1)], "Unknown user act"),
        ([("bye()", -0.5)], "probability"),
        ([("bye()", float("nan"))], "probability"),
        (["bye()"], "no hypothesis"),
        ([("inform(food=thai)", 0.8), ("bye()", 0.8)], "add up to 1.6"),
        ([("ack()&bye()", 0.001)] * 100, "acts at most"),
    ],
)
def test_a_bad_list_is_refused_and_changes_nothing(folder, nbest, message):
    agent = wozlab.Agent(folder, "handcrafted")
    agent.start()
    with pytest.raises(wozlab.WozlabError, match=message):
        agent.hear(nbest)
    assert format_acts(agent.hear("null()").acts) == "request(food)"

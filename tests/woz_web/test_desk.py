"""What the server makes of a wizard's choices, and of a reply in their own words."""

import pytest

import wozlab
from tests.support.visits import STORED, brisk, greeted
from woz_core.acts import format_acts

PRICES = ("cheap", "moderate", "expensive")
pytestmark = [
    brisk,
    pytest.mark.study(
        conditions={"free": {"free_text": True}}, replies={"Other": ["{name} is a favourite."]}
    ),
]


def ready(desk):
    return {reply["id"] for reply in desk["replies"] if reply["ready"]}


def test_a_reply_is_stored_with_no_acts_but_those_of_its_words(server, folder):
    subject, wizard = greeted(server)

    def reply(text, **fields):
        return wizard.send("reply", picked=["offer", "bye"], text=text, edited=True, **fields)

    assert "cannot end" in reply("Bye!", acts=["bye()"])["error"]
    seen = wizard.ask("sync")["turn"]
    subject.send("say", text="thai")
    wizard.label()
    assert "written again" in reply("Hello?", target=seen)["error"]
    assert "one entity" in reply("Either", acts=["offer(name=A)", "offer(name=B)"])["error"]
    assert "system act" in reply("Yes", acts=["affirm()"])["error"]
    assert reply("Where?") == STORED
    subject.send("say", text="anywhere")
    assert reply("Try the Mossy Pestle", acts=['offer(name="the mossy pestle")']) == STORED
    subject.send("say", text="hm")
    assert wizard.reply("prepared:1") == STORED
    systems = [turn.system for turn in wozlab.dialogues(folder)[0].turns[1:]]
    assert [format_acts(system.acts) for system in systems] == [
        "null()",
        *['offer(name="The Mossy Pestle")'] * 2,
    ]
    assert systems[1].entity is None
    assert systems[2].text == "The Mossy Pestle is a favourite."


def test_nothing_that_does_not_fit_is_offered_unless_the_wizard_chooses_it(server):
    subject, wizard = greeted(server)
    subject.send("say", text="thai")
    wizard.label()
    desk = wizard.ask("desk")
    choice = {"entity": desk["table"]["entities"][1]["row"], "wishes": desk["wishes"]}
    wizard.label("inform(food=thai)", "inform(area=dontcare)")
    assert wizard.ask("desk", **choice)["chosen"] == choice["entity"]
    assert "offer" not in ready(wizard.ask("desk", search="no such words"))
    wizard.reply("offer")
    subject.send("say", text="swedish")
    assert wizard.ask("desk", **choice)["lapsed"]

    wizard.label()
    desk = wizard.ask("desk")
    assert ready(desk) & {"offer", "canthelp", "inform:phone"} == {"canthelp", "inform:phone"}
    desk = wizard.ask("desk", entity=0, wishes=desk["wishes"])
    assert "offer" in ready(desk)
    assert [(row["row"], row["fits"]) for row in desk["table"]["entities"]] == [(0, False)]

    wizard.label("inform(food=dontcare)", *(f"deny(pricerange={price})" for price in PRICES))
    assert "except in the cheap" in wizard.ask("desk", picked=["canthelp"])["draft"]["text"]

"""A draft belongs to one subject's turn, and its words and acts are one thing."""

import re
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support.pages import button, caught_up, hear, keys, lines, ready, take
from tests.support.visits import ANSWERS, brisk, greeted, texts, waiting
from woz_core.acts import format_acts

pytestmark = [brisk, pytest.mark.study(conditions={"free": {"free_text": True}})]


def seated(visit, server, text):
    """A subject who has written this, and the console of their wizard."""
    subject, wizard = waiting(server), visit(f"{server.wizard_url}&name=Ann")
    take(wizard)
    subject.send("say", text=text)
    hear(wizard)
    return subject, wizard


def reply_after(wizard, *pressed):
    """The words and the acts that the console then shows. A phrase in a list is typed out."""
    for key in pressed:
        keys(wizard, *(key[0] if isinstance(key, list) else [key]))
    caught_up(wizard)
    acts = wizard.locator("#reply-acts [aria-pressed=true]").all_inner_texts()
    return wizard.locator("#draft").input_value(), "&".join(acts)


def relabelled(wizard, food):
    wizard.get_by_role("button", name="Remove inform").click()
    return reply_after(wizard, "a", [food], "Enter", "Enter")


def stored(folder):
    system = wozlab.dialogues(folder)[0].turns[-1].system
    return system.text, format_acts(system.acts)


def venues(wizard):
    return wizard.locator("#entities td:first-child").evaluate_all("all => all.map(c => c.title)")


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_what_was_begun_for_a_subject_who_leaves_reaches_nobody_else(visit, server, folder):
    first, wizard = seated(visit, server, "thai")
    second, _ = greeted(server)
    second.send("say", text="greek")
    reply_after(wizard, "Enter", "t", ["Half of "])
    first.send("leave")
    expect(lines(wizard).last).to_have_text("thai")
    expect(wizard.locator("#stage")).to_have_text("Ended")
    reply_after(wizard, ["a reply]"], "Enter", "Enter", "o", "Enter", "n", ["gone"], "Enter")
    assert len(texts(second)) == 2
    assert [[note.text for note in d.notes] for d in wozlab.dialogues(folder)] == [["gone"], []]
    expect(wizard.locator("#who")).to_have_text("Subject 1")

    reply_after(wizard, "ArrowRight", "Enter", "b", "Enter", "t")
    expect(wizard.locator("#who")).to_have_text("Subject 2")
    second.send("submit", stage="rating", answers=ANSWERS)
    expect(wizard.locator("#stage")).to_contain_text("Task 2")
    assert reply_after(wizard, ["meant for the first task"], "Enter") == ("", "")
    assert len(texts(second)) == 1


def test_the_acts_follow_the_words_and_the_words_follow_the_buttons(visit, server, folder):
    subject, wizard = seated(visit, server, "thai")
    reply_after(wizard, "Enter")
    one, two, three, *_ = venues(wizard)
    sent = reply_after(wizard, "o", "t", [f" Enjoy {one}!"], "Escape", "ArrowDown", "m")
    assert sent == (
        f"I suggest {two}. It serves thai food. Enjoy {two}! Can I help you with anything else?",
        f'offer(name="{two}")&inform(food=thai)&reqmore()',
    )
    reply_after(wizard, "Enter")
    assert stored(folder) == sent

    subject.send("say", text="hm")
    hear(wizard)
    own = reply_after(
        wizard, "Enter", "o", "t", "Control+a", [f"Try {two}?"], "Escape", "ArrowDown"
    )
    assert own == (f"Try {three}?", f'offer(name="{three}")')
    assert reply_after(wizard, "o") == own
    again = reply_after(wizard, "t", "Control+a", "Backspace", "Escape", "o")
    assert again[0] == f"I suggest {three}. It serves thai food."
    assert reply_after(wizard, "b", "t", "Control+a", ["Where?"], "Escape") == ("Where?", "")
    button(wizard, "bye()").click()
    assert reply_after(wizard) == ("Where?", "bye()")
    button(wizard, "bye()").click()
    reply_after(wizard, "y", ["request(aera)"], "Enter")
    expect(wizard.locator("#notice")).to_contain_text("'area'")
    reply_after(wizard, "y", "Control+a", ["request(area)"], "Enter", "Enter")
    assert stored(folder) == ("Where?", "request(area)")
    assert subject.ask("sync", 0)["stage"] == "talking"

    with frozen(server):
        keys(wizard, "c", "o", "t", "Control+a", *"bone", "Home", "Delete", "End", "!")
    assert reply_after(wizard) == ("one!", "")
    assert reply_after(wizard, "Escape", "c", "m")[0] == "one! Can I help you with anything else?"


@pytest.mark.study(conditions={"slow": {"free_text": True, "reply_delay": 60}})
def test_work_outlasts_a_reload_and_a_row_lasts_only_while_it_fits(visit, server):
    subject, wizard = seated(visit, server, "thai, and cheap")
    waiting(server)
    expect(wizard.locator("#queue button")).to_have_count(2)
    button(wizard, "Remove inform(pricerange=cheap)").click()
    draft = reply_after(wizard, "a", ["nor"], "Escape", "/", ["thai"], "ArrowDown", "Enter", "o")
    assert venues(wizard)[1] in draft[0]
    for look_away in (wizard.reload, lambda: keys(wizard, "]", "[")):
        look_away()
        ready(wizard)
        assert reply_after(wizard) == draft
        expect(wizard.get_by_label("Search all entities")).to_have_value("thai")
        expect(wizard.get_by_label("Add an act")).to_have_value("nor")
        expect(wizard.locator("#acts li")).to_have_count(1)

    sent = reply_after(wizard, "a", "Control+a", "Backspace", "Enter", "Enter")
    assert sent[0] == f"{draft[0]} It serves thai food."
    reply_after(wizard, "Enter")
    wizard.reload()
    ready(wizard)
    assert reply_after(wizard, "u") == sent
    text, acts = relabelled(wizard, "greek")
    assert re.fullmatch(rf"I suggest {venues(wizard)[0]}\. It serves greek food\.", text)
    assert acts.endswith("inform(food=greek)")
    reply_after(wizard, "ArrowDown")
    assert relabelled(wizard, "swedish") == ("", "")
    expect(button(wizard, "Offer")).to_be_disabled()
    assert len(texts(subject)) == 2

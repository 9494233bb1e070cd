"""Lists in the music study, from the console and on autopilot."""

import re

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support.pages import arrive, begin, confirm, keys, lines, say, take
from tests.support.visits import brisk
from woz_core.acts import format_acts

pytestmark = [brisk, pytest.mark.study(template="music")]


def test_a_wizard_shows_a_list_and_speaks_one_and_the_subject_picks(visit, server, folder):
    wizard, subject = visit(server.wizard_url), arrive(visit(server.subject_url))
    take(wizard)
    say(subject, "some reggae please")
    confirm(wizard)
    keys(wizard, "s", "d")
    expect(wizard.locator("#draft")).to_have_value(re.compile(r"^\d+ tracks in the genre reggae"))
    keys(wizard, "Enter")
    items = subject.locator("#list button")
    expect(items.first).to_be_visible()
    subject.reload()
    name = items.nth(2).locator("bdi").inner_text()
    items.nth(2).click()
    expect(wizard.locator("#label-state")).to_contain_text("confirmed")
    expect(subject.locator("#list")).to_be_hidden()
    keys(wizard, "o")
    expect(wizard.locator("#draft")).to_have_value(re.compile(f"^Playing {name}"))
    keys(wizard, "Enter")
    expect(lines(subject).last).to_contain_text(f"Playing {name}")

    say(subject, "what else is there")
    confirm(wizard)
    keys(wizard, "s")
    expect(wizard.locator("#draft")).to_have_value(re.compile("Which one"))
    keys(wizard, "Enter")
    expect(lines(subject).last).to_contain_text("Which one?")
    expect(subject.locator("#list")).to_be_hidden()
    say(subject, "the second")
    confirm(wizard)
    labels = [(format_acts(u.acts), u.origin) for u in wozlab.dialogues(folder)[0].user_turns]
    assert labels[1::2] == [("choose(item=3)", "script"), ("choose(item=2)", "wizard")]


@pytest.mark.study(conditions={"auto": {"autopilot": "handcrafted", "think_seconds": 0}})
def test_a_policy_narrows_down_shows_and_plays_what_is_touched(visit, server):
    subject = begin(visit(server.subject_url))
    say(subject, "reggae")
    expect(lines(subject).last).to_have_text("By which artist?")
    say(subject, "any artist, any album")
    name = subject.locator("#list bdi").last.inner_text()
    subject.locator("#list button").last.click()
    expect(lines(subject).last).to_contain_text(f"Playing {name}")

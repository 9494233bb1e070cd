"""A visit survives what browsers, networks and servers do to it."""

import re

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support.pages import answer, arrive, button, confirm, hear, keys, lines, reply, say, take
from tests.support.visits import RATING, brisk, disk_full

FORM = [
    RATING,
    {"id": "why", "text": "Why?", "type": "text"},
    {"id": "age", "text": "Age?", "type": "number"},
]
ANYTHING = re.compile(".")
pytestmark = brisk


@pytest.fixture
def pages(visit, server):
    wizard, subject = visit(f"{server.wizard_url}&name=Ann"), arrive(visit(server.subject_url))
    take(wizard)
    expect(subject.locator("#message")).to_be_visible()
    return subject, wizard


def refresh_twice(*pages):
    for page in pages:
        page.reload(wait_until="domcontentloaded")  # its socket is only just opening
        page.reload()


def said(folder):
    return [[turn.text for turn in d.user_turns] for d in wozlab.dialogues(folder)]


def fill_in_halves(subject):
    form = subject.locator("#page")
    form.get_by_role("radio").last.check()
    form.locator("textarea").fill("Half of\nit")
    refresh_twice(subject)
    expect(form.get_by_role("radio").last).to_be_checked()
    expect(form.locator("textarea")).to_have_value("Half of\nit")
    expect(form.get_by_role("spinbutton")).to_have_value("")
    answer(subject)


@pytest.mark.study(
    tasks={"count": 2}, rating=FORM, opening=[q | {"id": f"{q['id']}0"} for q in FORM]
)
def test_a_double_refresh_at_every_step_loses_and_repeats_nothing(visit, server, folder):
    wizard, subject = visit(server.wizard_url), visit(server.subject_url)
    button(subject, "Start").click()
    # Chromium refuses to reload a page while it is leaving for another.
    subject.wait_for_url(lambda url: url != server.subject_url, wait_until="domcontentloaded")
    refresh_twice(subject, wizard)
    for label in ("I agree to take part", "Continue"):
        button(subject, label).click()
        refresh_twice(subject, wizard)
    fill_in_halves(subject)
    refresh_twice(subject, wizard)
    take(wizard)
    for task in ("Task 1 of 2", "Task 2 of 2"):
        expect(subject.locator("#progress")).to_have_text(task)
        expect(subject.locator("#message")).to_have_value("")
        subject.locator("#message").fill("thai, half typed")
        refresh_twice(subject)
        expect(subject.locator("#message")).to_have_value("thai, half typed")
        subject.locator("#send").click()
        refresh_twice(subject, wizard)
        confirm(wizard)
        keys(wizard, "m")
        expect(wizard.locator("#draft")).not_to_have_value("")
        wizard.locator("#note").fill("half a note")
        refresh_twice(wizard)
        expect(wizard.locator("#note")).to_have_value("half a note")
        button(wizard, "Send").click()
        refresh_twice(wizard, subject)
        expect(lines(subject)).to_have_count(3)
        expect(subject.locator("#message")).to_have_value("")
        subject.locator("#message").fill("never sent")
        button(subject, "Finish task").click()
        refresh_twice(subject)
        expect(subject.locator("#page textarea")).to_have_value("")
        fill_in_halves(subject)
        refresh_twice(subject)
    button(subject, "You may use my data").click()
    refresh_twice(subject)
    expect(subject.locator("#code")).to_be_visible()
    assert said(folder) == [["thai, half typed"]] * 2
    assert [len(dialogue.turns) for dialogue in wozlab.dialogues(folder)] == [2, 2]
    assert subject.evaluate("Object.keys(localStorage)") == []


def test_a_second_tab_from_the_reopened_link_keeps_in_step(pages, server, folder):
    subject, wizard = pages
    subject.locator("#message").fill("cheap")
    second = subject.context.new_page()
    second.goto(server.subject_url)
    second.locator(".primary").click()
    expect(second.locator("#message")).to_have_value("cheap")
    second.locator("#send").click()
    expect(subject.locator("#message")).to_have_value("")
    confirm(wizard)
    reply(wizard, "Ask for", "part of town")
    say(subject, "north")
    for page in (subject, second, wizard):
        expect(lines(page)).to_have_text([ANYTHING, "cheap", ANYTHING, "north"])
    second.close()
    expect(wizard.locator("#presence")).to_have_text("The subject is here.")
    assert said(folder) == [["cheap", "north"]]


def test_a_network_gap_and_a_sleeping_tab_catch_up(pages, folder):
    subject, wizard = pages
    subject.context.set_offline(True)
    say(subject, "cheap")
    expect(subject.locator(".unsent")).to_have_text("cheap")
    keys(wizard, "w")
    expect(lines(wizard)).to_have_count(2)
    assert said(folder) == []
    subject.context.set_offline(False)
    confirm(wizard)
    expect(subject.locator(".unsent")).to_have_count(0)
    devtools = subject.context.new_cdp_session(subject)
    devtools.send("Page.setWebLifecycleState", {"state": "frozen"})
    reply(wizard, "Ask for", "part of town")
    expect(lines(wizard).last).to_have_attribute("data-seq", ANYTHING)
    devtools.send("Page.setWebLifecycleState", {"state": "active"})
    expect(lines(subject)).to_have_text([ANYTHING, ANYTHING, "cheap", ANYTHING])
    assert said(folder) == [["cheap"]]


def test_both_sides_ride_out_a_restart_in_mid_turn(pages, server, folder):
    subject, wizard = pages
    say(subject, "cheap")
    confirm(wizard)
    keys(wizard, "m")
    expect(button(wizard, "Send")).to_be_enabled()
    server.kill()
    expect(subject.locator("#notice")).to_contain_text("Reconnecting")
    button(wizard, "Send").click()
    expect(wizard.locator(".unsent")).to_have_count(1)
    server.start()
    expect(lines(subject).last).to_contain_text("anything else")
    say(subject, "no")
    for page in pages:
        expect(lines(page)).to_have_count(4)
        expect(page.locator(".unsent, #notice:visible")).to_have_count(0)
    assert said(folder) == [["cheap", "no"]]


def test_another_wizard_carries_on_when_one_vanishes(pages, visit, server):
    subject, wizard = pages
    relief = visit(f"{server.wizard_url}&name=Bob")
    say(subject, "cheap")
    hear(wizard)
    wizard.close()
    take(relief)
    confirm(relief)
    reply(relief, "Ask for", "part of town")
    expect(lines(subject)).to_have_count(3)


def test_the_wizard_is_told_of_a_full_disk_for_as_long_as_it_lasts(pages, server, folder):
    subject, wizard = pages
    with disk_full(server):
        say(subject, "cheap")
        expect(wizard.locator("#trouble")).to_contain_text("Nothing is being saved")
        wizard.reload()
        expect(wizard.locator("#trouble")).to_be_visible()
        expect(subject.locator(".unsent")).to_have_text("cheap")
    expect(wizard.locator("#trouble")).to_be_hidden()
    hear(wizard)
    assert said(folder) == [["cheap"]]


def test_the_researcher_turns_a_wizard_out_and_signs_out(pages, visit, server):
    researcher = visit(server.researcher_url)
    button(researcher, "Revoke the wizards' link").click()
    expect(pages[1].locator("#notice")).to_contain_text("signed out")
    take(visit(researcher.locator("dd", has_text="/console?key=").inner_text()))
    button(researcher, "Sign out").click()
    expect(researcher.get_by_role("heading", name="Sign in")).to_be_visible()

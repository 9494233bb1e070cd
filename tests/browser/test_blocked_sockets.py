"""Taking part where WebSockets are blocked, and leaving where nothing gets through."""

import itertools
import re

from playwright.sync_api import expect

import wozlab
from tests.support.pages import arrive, button, confirm, lines, reply, say, take
from tests.support.visits import brisk, greeted

POLLS = re.compile("transport=polling")
pytestmark = brisk


def without_websockets(visit, url, polls=None):
    page = visit("about:blank")
    page.route_web_socket(re.compile("socket.io"), lambda socket: socket.close())
    if polls:
        page.route(POLLS, polls)
    page.goto(url)
    return page


def test_a_pair_talks_by_polling_through_a_balancer_that_loses_an_answer(visit, server, folder):
    turns, lost = itertools.cycle([True, True, False]), []

    def balance(route):
        """Two requests in three reach a server that does not know the connection."""
        if "sid=" in route.request.url and next(turns):
            route.continue_(url=f"{route.request.url}-elsewhere")
        elif "cheap" in (route.request.post_data or "") and not lost:
            lost.append(route.fetch())
            route.abort()
        else:
            route.continue_()

    subject = arrive(without_websockets(visit, server.subject_url, balance))
    wizard = without_websockets(visit, server.wizard_url)
    take(wizard)
    say(subject, "cheap")
    confirm(wizard)
    reply(wizard, "Ask for", "part of town")
    expect(lines(subject).last).to_contain_text("part of town")
    expect(lines(subject)).to_have_count(3)
    expect(subject.locator("#stranded")).to_have_css("display", "none")
    assert (len(lost), [u.text for u in wozlab.dialogues(folder)[0].user_turns]) == (1, ["cheap"])
    subject.unroute(POLLS)
    subject.goto("about:blank")
    expect(wizard.locator("#presence")).to_contain_text("closed")


def leave(page):
    expect(page.locator("#notice")).to_contain_text("Reconnecting")
    page.evaluate("document.getElementById('stranded').getAnimations().forEach(a => a.finish())")
    page.get_by_role("link", name="Leave the study").click()
    button(page, "Leave the study").click()


def test_with_no_connection_a_subject_can_leave_be_debriefed_and_withdraw(visit, server, folder):
    subject, _ = greeted(server)
    subject.send("say", text="cheap")
    link = f"{server.address}/chat/{subject.auth['token']}"
    page = without_websockets(visit, link, lambda route: route.abort())
    leave(page)
    expect(page.get_by_role("heading", name="About this study")).to_be_visible()
    button(page, "Withdraw and delete my data").click()
    expect(page.get_by_text("Delete all your messages")).to_be_visible()
    assert [dialogue.exit for dialogue in wozlab.dialogues(folder)] == ["left_early"]
    button(page, "Withdraw and delete my data").click()
    expect(page.locator("#code")).to_have_text(subject.ask("sync", 0)["page"]["payment"]["code"])
    assert wozlab.dialogues(folder) == []

    page.goto(server.subject_url)
    button(page, "Start").click()
    leave(page)
    expect(page.locator("main")).to_contain_text("could not stay connected")


def test_the_way_out_needs_a_form_leaves_no_draft_and_reports_a_late_withdrawal(visit, server):
    subject, _ = greeted(server)
    page = visit(f"{server.address}/chat/{subject.auth['token']}")
    page.locator("#message").fill("unsent")
    way_out = f"{page.url}/leave"
    assert page.request.head(way_out, max_redirects=0).status == 200
    page.goto(way_out)
    assert subject.ask("sync", 0)["stage"] == "talking"
    assert "unsent" in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Leave the study").press("Enter")
    expect(page.get_by_role("heading", name="About this study")).to_be_visible()
    page.wait_for_load_state()
    assert page.evaluate("localStorage.length") == 0
    subject.send("submit", stage="debrief", choice="yes")
    button(page, "Withdraw and delete my data").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("too late")

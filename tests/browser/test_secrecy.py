"""Everything that reaches each side's browser, recorded and searched."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.pages import answer, arrive, button, hear, keys, lines, say, take
from tests.support.visits import brisk

TASK = {"text": "Your goal is a zanzibar supper.", "constraints": {"food": "thai"}}
pytestmark = [
    pytest.mark.study(
        tasks={"written": [TASK]},
        conditions={"garbled": {"word_error_rate": 0.5}},
        closing=[{"use": "suspicion"}],
        undo_seconds=0.5,
    ),
    brisk,
]
CLEAN = "Quixotic Marmalade beside seventeen purple giraffes, PLEASE!"


def record(page, url):
    """Returns a function that gives all addresses, headers, bodies and frames so far."""
    traffic = []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda frame: traffic.append(frame))
    )

    def keep(response):
        traffic.extend([response.url, str(response.headers)])
        if response.status != 303:
            traffic.append(response.text())

    page.on("response", keep)
    page.goto(url)
    return lambda: "\n".join([*traffic, page.content()])


@pytest.fixture
def traffic(visit, server):
    """What each side was sent in a whole visit, up to the last page before the debrief."""
    subject, wizard = visit("about:blank"), visit("about:blank")
    to_subject = record(subject, f"{server.address}/missing")
    subject.goto(server.subject_url)
    to_wizard = record(wizard, f"{server.wizard_url}&name=Morgana")
    arrive(subject).reload()
    take(wizard)
    say(subject, CLEAN)
    hear(wizard)
    keys(wizard, "w", "Enter", "f", "n", *"scribble", "Enter", "h")
    take(wizard)
    keys(wizard, "m", "Enter")
    expect(lines(subject).last).to_contain_text("anything else")
    wizard.reload()
    expect(lines(wizard)).to_have_count(4)
    button(subject, "Finish task").click()
    answer(subject)
    expect(subject.get_by_role("heading", name="A few last questions")).to_be_visible()
    return to_subject(), to_wizard()


def test_nothing_that_reaches_the_subject_gives_the_wizard_away(traffic):
    sent = traffic[0]
    assert all(proof in sent for proof in ("class Outbox", "zanzibar", "One moment", "--accent"))
    traces = (
        r"wizard|woz|\boz\b|console|operator|human|research team|debrief|Morgana|scribble|garbled"
    )
    assert re.findall(rf"{traces}|suspicion|reqmore|mistake|hand-over", sent, re.IGNORECASE) == []


def test_neither_the_clean_text_nor_the_goal_reaches_the_wizard(traffic):
    sent = traffic[1]
    assert all(proof in sent for proof in ("class Desk", "confidences", "scribble"))
    assert "zanzibar" not in sent
    assert not any(word in sent for word in ("Quixotic", "Marmalade", "PLEASE"))
    assert sum(word in sent for word in re.findall(r"\w{6,}", CLEAN.lower())[:-1]) < 6

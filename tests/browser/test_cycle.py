"""From a wizard's dialogues to a policy that talks to subjects, all in the browser."""

import re

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support.pages import answer, arrive, begin, button, hear, keys, lines, say, take
from tests.support.studies import configure
from tests.support.visits import brisk

TASKS = {"count": 1, "written": [{"constraints": {"food": "thai"}, "wanted": ["phone"]}]}
AUTO = {"autopilot": "sarsa", "think_seconds": 0}
PATIENT = 120_000  # milliseconds, for a job that may have to compile first
pytestmark = [pytest.mark.study(tasks=TASKS), brisk]


def serve_with(server, **conditions):
    server.kill()
    configure(server.folder, conditions=conditions)
    server.start()


def find_thai(subject, respond):
    """Answers whatever it is asked, until it has a venue's number."""
    text = "thai food please"
    for turn in range(1, 12):
        say(subject, text)
        respond(text)
        expect(lines(subject)).to_have_count(2 * turn + 1)
        reply = lines(subject).last.inner_text()
        if "The phone number" in reply:
            button(subject, "Finish task").click()
            return answer(subject)
        offered, checked = "I suggest" in reply, "is that right" in reply
        text = "what is the phone number?" if offered else "yes" if checked else "I don't care"
        text = "thai food" if "kind of food would" in reply else text
    raise AssertionError(lines(subject).all_inner_texts())


def run(dashboard, job, outcome):
    button(dashboard, job).click()
    ended = re.compile(f"{outcome}|did not finish")
    expect(dashboard.locator("#job")).to_contain_text(ended, timeout=PATIENT)
    assert outcome in dashboard.locator("#job").inner_text()


def test_collect_fit_learn_copilot_autopilot_and_report(visit, server, folder):
    subject, wizard = arrive(visit(server.subject_url)), visit(server.wizard_url)
    take(wizard)
    find_thai(
        subject,
        lambda text: (hear(wizard), keys(wizard, "Enter", "i" if "?" in text else "o", "Enter")),
    )

    dashboard = visit(server.researcher_url)
    run(dashboard, "Fit", "Fitted to 1 dialogue.")
    run(dashboard, "Learn", "Learned sarsa@1")
    dashboard.get_by_role("link", name="Try sarsa@1").click()
    say(dashboard, "cheap thai food")
    expect(lines(dashboard)).to_have_count(3)
    expect(lines(dashboard).nth(1)).to_contain_text("inform(food=thai)")

    serve_with(server, advised={"copilot": "sarsa"})
    subject = arrive(visit(server.subject_url))
    take(wizard)
    find_thai(subject, lambda _: (hear(wizard), keys(wizard, "Enter", "j")))
    wizard.close()

    serve_with(server, alone=AUTO)
    find_thai(begin(visit(server.subject_url)), lambda _: None)
    ran = [(d.condition, d.copilot, d.policy) for d in wozlab.dialogues(folder)]
    assert ran == [("plain", None, None), ("advised", "sarsa@1", None), ("alone", None, "sarsa@1")]
    assert all(by.mean == 1 for by in wozlab.stats(folder).results.estimates["success"].values())

    dashboard.goto(server.researcher_url)
    run(dashboard, "Build the report", "Wrote")
    dashboard.get_by_role("link", name="Open the report").click()
    expect(dashboard.locator("body")).to_contain_text("advised")
    expect(dashboard.locator("img").first).not_to_have_js_property("naturalWidth", 0)


@pytest.mark.study(conditions={"auto": AUTO | {"autopilot": "handcrafted", "takeover": True}})
def test_a_wizard_is_called_to_a_lost_policy_and_hands_back(visit, server):
    wizard, subject = visit(server.wizard_url), begin(visit(server.subject_url))
    expect(wizard.locator("#queue")).to_contain_text("autopilot")
    say(subject, "zzz")
    expect(lines(subject)).to_have_count(3)
    say(subject, "qqq")
    expect(wizard.locator("#go-label")).to_have_text("Take over")
    keys(wizard, "Enter", "a", *"thai", "Enter", "Enter", "j", "g")
    expect(wizard.locator("#stage")).to_contain_text("by handcrafted")
    expect(wizard.locator("#queue")).to_contain_text("autopilot")
    expect(wizard.locator("#notes")).to_contain_text("Taken over by")
    say(subject, "in the north, any price")
    expect(lines(subject).nth(6)).to_contain_text("thai")

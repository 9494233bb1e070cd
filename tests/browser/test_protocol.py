"""A subject's way through the study, and every way out of it."""

from urllib.parse import parse_qs

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import wozlab
from tests.support.pages import answer, arrive, button, hear, keys, lines, say, take
from tests.support.visits import RATING, brisk

CODES = {
    "completed": "DONE",
    "left_early": "LEFT",
    "no_wizard": "BUSY",
    "no_consent": "NOPE",
    "device": "TINY",
}
OPENING = [
    {"id": "age", "text": "Your age?", "type": "number", "min": 18},
    {"id": "pet", "text": "Which?", "type": "choice", "scale": ["Cat", "Dog"]},
    {"id": "mood", "text": "Today is", "type": "differential", "scale": ["dull", "lively"]},
    {"id": "look", "text": "Please pick Disagree.", "expect": "Disagree"},
]
pytestmark = [pytest.mark.study(recruitment={"codes": CODES}), brisk]


def recruiting(**keys):
    return pytest.mark.study(recruitment={"codes": CODES, **keys})


def assert_accessible(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        serious = [v for v in found if v["impact"] in ("serious", "critical")]
        assert [(v["id"], [node["html"] for node in v["nodes"]]) for v in serious] == []


@recruiting(platform="prolific")
@pytest.mark.study(
    opening=OPENING,
    rating=[{"use": "paradise"}],
    turn_rating={"id": "apt", "text": "That reply was apt."},
    closing=[{"use": "tlx", "wording": ["Load?"] * 6}, {"use": "suspicion"}],
    tasks={"count": 1},
    design="within",
    conditions={"plain": {}, "noisy": {"word_error_rate": 0.2}},
)
def test_the_full_path_from_prolific_and_back_with_every_page_accessible(visit, server, folder):
    def page(heading):
        expect(subject.get_by_role("heading", name=heading)).to_be_visible()
        assert_accessible(subject)

    for path in ("/console", "/missing"):
        assert_accessible(visit(server.address + path))
    wizard, researcher = visit(server.wizard_url), visit(server.researcher_url)
    assert_accessible(wizard)
    link = f"{server.subject_url}?PROLIFIC_PID=5f00aa&STUDY_ID=s&SESSION_ID=t"
    subject = visit(link)
    subject.set_viewport_size({"width": 375, "height": 700})
    page("Wexbridge")
    button(subject, "Start").click()
    page("Before you begin")
    button(subject, "I agree to take part").click()
    page("What to do")
    button(subject, "Continue").click()
    page("A few questions first")
    answer(subject)
    expect(subject.locator("#waiting")).to_be_visible()
    assert_accessible(subject)
    expect(researcher.locator("#queue")).to_contain_text("5f00aa")
    take(wizard)
    for task in (1, 2):
        expect(subject.locator("#progress")).to_have_text(f"Task {task} of 2")
        say(subject, "I would like some cheap food, please")
        hear(wizard)
        assert_accessible(wizard)
        keys(wizard, "Enter", "1", "Enter")
        subject.locator("#judge").get_by_label("Agree", exact=True).check()
        assert_accessible(subject)
        say(subject, "bye")
        hear(wizard)
        keys(wizard, "Enter", "b", "Enter")
        page("How did it go?")
        answer(subject)
    page("A few last questions")
    answer(subject)
    page("About this study")
    button(subject, "You may use my data").click()
    page("Thank you")

    again = visit(link)
    expect(again.locator("#code")).to_have_text("DONE")
    back = "https://app.prolific.com/submissions/complete?cc=DONE"
    expect(again.get_by_role("link")).to_have_attribute("href", back)
    dialogues = wozlab.dialogues(folder)
    assert {dialogue.condition for dialogue in dialogues} == {"plain", "noisy"}
    first = dialogues[0]
    assert (first.ratings["satisfaction"], first.turns[1].system.rating) == (4.2, 4)
    assert first.subject_answers.items() >= {"age": 33, "pet": "Dog", "mood": 7, "tlx": 100}.items()
    assert (first.subject_answers["suspicion_purpose"], first.failed_checks) == (
        "No idea",
        ["look"],
    )

    expect(researcher.locator("#progress")).to_contain_text("Completed: 1")
    expect(researcher.locator("#progress")).to_contain_text("% of 8")
    assert_accessible(researcher)
    researcher.get_by_role("link", name="Subject 1").click()
    expect(researcher.locator("#dialogues")).to_contain_text("(model-labelled)")
    assert_accessible(researcher)
    button(researcher, "Mark as a pilot").click()
    expect(researcher.get_by_role("heading", level=1)).to_contain_text("(pilot)")
    assert wozlab.dialogues(folder) == []


def test_declining_consent_has_its_own_code(visit, server):
    subject = visit(server.subject_url)
    button(subject, "Start").click()
    button(subject, "I do not agree").click()
    expect(subject.locator("#code")).to_have_text("NOPE")


@recruiting(min_width=5000)
def test_an_unsuitable_device_has_its_own_code(visit, server):
    subject = visit(server.subject_url)
    button(subject, "Start").click()
    expect(subject.locator("#code")).to_have_text("TINY")


@recruiting(wait_minutes=0.03)
def test_a_wait_for_no_wizard_ends_with_its_own_code_and_no_debrief(visit, server):
    subject = arrive(visit(server.subject_url))
    expect(subject.locator("#code")).to_have_text("BUSY")
    assert "research team" not in subject.content()


def test_a_subject_who_leaves_is_debriefed_may_withdraw_and_is_still_paid(visit, server, folder):
    subject, wizard = arrive(visit(server.subject_url)), visit(server.wizard_url)
    take(wizard)
    say(subject, "this is not for me")
    button(subject, "Leave the study").click()
    expect(subject.locator("#page")).to_contain_text("research team")
    assert wozlab.dialogues(folder)[0].exit == "left_early"
    button(subject, "Withdraw and delete my data").click()
    expect(subject.locator("#code")).to_have_text("LEFT")
    expect(lines(wizard)).to_have_count(0)
    assert wozlab.dialogues(folder) == []


@recruiting(away_minutes=0.02)
def test_a_subject_who_closed_the_page_is_debriefed_on_coming_back(visit, server):
    subject, wizard = arrive(visit(server.subject_url)), visit(server.wizard_url)
    take(wizard)
    subject.goto("about:blank")
    expect(wizard.locator("#stage")).to_contain_text("Ended")
    subject.goto(server.subject_url)
    subject.get_by_role("link", name="continue where I left off").click()
    button(subject, "You may use my data").click()
    expect(subject.locator("#code")).to_have_text("LEFT")


@recruiting(platform="mturk", also_paid=["no_consent"])
@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("https://workersandbox.mturk.com/", "https://workersandbox.mturk.com"),
        ("https://other.invalid", "https://www.mturk.com"),
    ],
)
def test_an_mturk_preview_takes_no_place_and_the_code_goes_back_only_to_mturk(
    visit, server, given, used
):
    preview = visit(f"{server.subject_url}?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=h")
    expect(preview.get_by_text("This is a preview")).to_be_visible()
    expect(preview.get_by_role("button")).to_have_count(0)
    subject = visit(
        f"{server.subject_url}?assignmentId=A1&workerId=W1&hitId=h&turkSubmitTo={given}"
    )
    button(subject, "Start").click()
    button(subject, "I do not agree").click()
    expect(subject.locator("#code")).to_have_text("NOPE")
    posted = "form => [form.method, form.action, `${new URLSearchParams(new FormData(form))}`]"
    method, action, body = subject.locator("#page form").evaluate(posted)
    assert (method, action) == ("post", f"{used}/mturk/externalSubmit")
    assert parse_qs(body) == {"assignmentId": ["A1"], "code": ["NOPE"]}
    dashboard = server.request("/dashboard", None, server.sign_in(server.researcher_url))
    assert dashboard.text.count(">Subject ") == 1


@recruiting(personal_links=2, address="https://lab.invalid/paid?code={code}")
@pytest.mark.study(language="he", pages={"start": "התחלה", "decline": "לא"}, rating=[RATING])
def test_a_personal_link_always_leads_to_the_same_subject_in_the_studys_language(visit, server):
    links = visit(server.researcher_url).locator("dd").all_inner_texts()[:2]
    subject = visit(links[0])
    expect(subject.locator("html")).to_have_attribute("dir", "rtl")
    button(subject, "התחלה").click()
    button(subject, "לא").click()
    expect(subject.locator("#code")).to_have_text("NOPE")
    expect(visit(links[0]).get_by_role("link")).to_have_attribute(
        "href", "https://lab.invalid/paid?code=NOPE"
    )
    expect(button(visit(links[1]), "התחלה")).to_be_visible()
    expect(visit(links[1].replace("/p2-", "/p3-")).get_by_role("button")).to_have_count(0)

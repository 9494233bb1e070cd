"""Second opinions, disputes and missed verdicts on the annotation page."""

from playwright.sync_api import expect

import wozlab
from tests.support.corpora import dialogue
from tests.support.pages import button, keys
from woz_core.acts import format_acts, parse_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.study.folder import Study

THAI, CHEAP = "inform(food=thai)", "inform(pricerange=cheap)"


def start(page, name, *choices):
    page.locator("#name").fill(name)
    for choice in choices:
        page.get_by_label(choice).check()
    button(page, "Start").click()


def relabel(page, value):
    expect(page.locator("#bench")).to_be_visible()
    keys(page, "Backspace", "a", *value, "Enter", "Enter")


def test_a_blind_opinion_replaces_nothing_and_the_dispute_can_be_settled(visit, server, folder):
    def counts():
        [only] = wozlab.dialogues(folder)
        return only.user_turns[0].labeller, format_acts(only.user_turns[0].acts), only.verdict

    add_dialogues(Study(folder), [dialogue("one", "imported", "cheap", parse_acts(CHEAP))])
    page = visit(server.researcher_url)
    page.goto(f"{server.address}/annotate")
    late = page.context.new_page()
    late.goto(page.url)
    start(late, "Cy")
    expect(late.locator("#bench")).to_be_visible()

    start(page, "Ann")
    relabel(page, "thai")
    expect(page.locator("#done")).to_be_visible()
    start(page, "Bob", "Second opinion")
    expect(page.locator("#acts")).to_contain_text(CHEAP)
    keys(page, "Enter")
    expect(page.locator("#done")).to_be_visible()
    assert counts() == ("Ann", THAI, None)

    keys(late, "Enter")
    expect(late.locator("#notice")).to_contain_text("kept as a second opinion")
    expect(late.locator("#acts")).to_contain_text(THAI)
    assert counts() == ("Ann", THAI, None)

    expect(page.locator("#listings strong")).to_have_text(["(0)", "(1)"])
    start(page, "ann", "Disputes")
    expect(page.locator("#labels")).to_contain_text(f"Bob, as a second opinion: {CHEAP}")
    relabel(page, "cheap")
    expect(page.locator("#listings strong")).to_have_text(["(1)", "(0)"])
    expect(page.locator("#pairs")).to_contain_text("Ann (annotator) and Bob (annotator)10%")

    start(page, "ann", "lack my verdict")
    expect(page.locator("#reason")).to_contain_text("You have not said")
    keys(page, "y", "Enter")
    expect(page.locator("#done")).to_be_visible()
    assert counts() == ("Ann", CHEAP, True)

    start(page, "Ann", "What I have checked")
    expect(page.locator("#count")).to_have_text("1 of 2")
    page.goto(f"{server.address}/annotate?dialogue=one")
    start(page, "Ann")
    expect(page.locator("#yes")).to_have_attribute("aria-pressed", "true")
    keys(page, "n")
    expect(page.locator("#no")).to_have_attribute("aria-pressed", "true")
    assert counts() == ("Ann", CHEAP, False)


def test_going_on_from_a_verdict_confirms_no_acts(visit, server, folder):
    add_dialogues(Study(folder), [dialogue("one", "imported", "cheap", parse_acts(THAI))])
    page = visit(server.researcher_url)
    page.goto(f"{server.address}/annotate")
    start(page, "Ann", "lack my verdict")
    expect(page.locator("#bench")).to_be_visible()
    keys(page, "y", "Enter")
    expect(page.locator("#done")).to_be_visible()
    [only] = wozlab.dialogues(folder)
    assert (only.verdict, only.user_turns[0].labeller) == (True, None)

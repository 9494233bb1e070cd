"""The console on a laptop's screen, and under the mouse."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, confirm, hear, keys, take
from tests.support.visits import brisk, waiting

LAPTOP = {"width": 1366, "height": 650}
# Those of the elements that are not wholly in view: off screen, clipped, covered or overflowing.
CUT = """all => all.filter(element => {
    const {left, right, top, bottom} = element.getBoundingClientRect();
    const middle = [(left + right) / 2, (top + bottom) / 2];
    const edges = [[left + 2, middle[1]], [right - 2, middle[1]], [middle[0], top + 2],
        [middle[0], bottom - 2]];
    const overflows = element.scrollHeight > element.clientHeight + 1;
    return overflows || edges.some(at => !element.contains(document.elementFromPoint(...at)));
}).map(element => element.textContent || element.id)"""
PLACES = "all => all.map(one => JSON.stringify(one.getBoundingClientRect()))"
SEVEN_ACTS = {
    "restaurants": (
        "Hello, I want cheap italian food in the north. What is its phone number and address?",
        "request(hours)",
    ),
    "music": (
        "Hello, some reggae please. Any artist, any album",
        "request(year)&request(length)&thankyou()",
    ),
}
pytestmark = [brisk, pytest.mark.study(conditions={"advised": {"copilot": "handcrafted"}})]


def cut(wizard, selector):
    return wizard.locator(selector).filter(visible=True).evaluate_all(CUT)


def crowded(visit, server, template):
    """A console with eight subjects, the first of whom has said seven things at once."""
    subjects = [waiting(server) for _ in range(8)]
    wizard = visit(f"{server.wizard_url}&name=Ann")
    wizard.set_viewport_size(LAPTOP)
    take(wizard)
    text, more = SEVEN_ACTS[template]
    subjects[0].send("say", text=text)
    hear(wizard)
    wizard.get_by_label("Add an act").fill(more)
    keys(wizard, "Enter")
    expect(wizard.locator("#acts li")).to_have_count(7)
    return wizard


@pytest.mark.parametrize(
    ("template", "key"),
    [("restaurants", "o"), pytest.param("music", "s", marks=pytest.mark.study(template="music"))],
)
def test_all_that_a_key_would_send_is_in_view_on_a_laptop(visit, server, template, key):
    wizard = crowded(visit, server, template)
    fixed = wizard.locator("#replies button, #actions button, #go")
    places = fixed.evaluate_all(PLACES)
    confirm(wizard)
    keys(wizard, key)
    expect(button(wizard, "Send")).to_be_enabled()
    expect(wizard.locator("#suggestions button").first).to_be_visible()
    assert cut(wizard, "button, #draft, #who, #lines li:last-child") == []
    assert cut(wizard, "#entities tr:nth-child(-n + 5) td:first-child") == []
    assert fixed.evaluate_all(PLACES) == places
    expect(wizard.locator("#next")).to_contain_text("8 of 8 waiting")

    wizard.clock.install()
    keys(wizard, "u")
    expect(wizard.locator("#notice")).to_contain_text("Too late")
    assert cut(wizard, "button, #notice") == []
    wizard.clock.fast_forward(10_000)
    expect(wizard.locator("#notice")).to_be_hidden()


def test_the_mouse_can_deny_and_confirm_and_leaves_the_keys_working(visit, server):
    subject, wizard = waiting(server), visit(f"{server.wizard_url}#of-another-study")
    expect(wizard.locator("#who")).to_have_text("Subject 1")
    take(wizard)
    subject.send("say", text="east, expensive, thai")
    button(wizard, "Change to deny(pricerange=expensive)").click()
    button(wizard, "Change to deny(food=thai)").click()
    button(wizard, "Change to confirm(food=thai)").click()
    expect(button(wizard, "Remove confirm(food=thai)")).to_be_visible()
    button(wizard, "Keys").click()
    button(wizard, "Close").click()
    keys(wizard, "Enter")
    expect(wizard.locator("#label-state")).to_contain_text("confirmed")
    expect(wizard.locator("#belief")).to_contain_text("not expensive")
    expect(wizard.locator("#entities")).not_to_contain_text("expensive")

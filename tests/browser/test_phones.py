"""The chat with a phone's keyboard open, and numbers among right-to-left words."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.pages import button, lines, say
from tests.support.visits import brisk, greeted, until
from woz_core.bidi import in_order

PHONE = "+20 2 5550 120"
ARABIC = f"رقم الهاتف هو {PHONE} شكرا"
# An element's digits and plus signs, in the order that they are drawn from the left.
AS_DRAWN = """(element) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    for (const { 0: character, index } of walker.currentNode.data.matchAll(/[+\\d]/g)) {
      const range = new Range();
      range.setStart(walker.currentNode, index);
      range.setEnd(walker.currentNode, index + 1);
      found.push([range.getBoundingClientRect().left, character]);
    }
  }
  return found.sort((a, b) => a[0] - b[0]).map(([, character]) => character).join("");
}"""
pytestmark = brisk


def chat(visit, server, subject):
    return visit(f"{server.address}/chat/{subject.auth['token']}")


def test_the_latest_reply_stays_in_view_when_the_keyboard_opens(visit, server):
    subject, wizard = greeted(server)
    page = chat(visit, server, subject)
    page.set_viewport_size({"width": 390, "height": 780})
    for number, reply in enumerate(["request:food", "request:area", "repeat"]):
        say(page, "somewhere to eat")
        until(subject, lambda view: view["unanswered"])
        wizard.reply(reply)
        expect(lines(page)).to_have_count(2 * number + 3)
    for width, height in ((390, 420), (360, 350)):
        page.set_viewport_size({"width": width, "height": height})
        expect(lines(page).last).to_be_in_viewport(ratio=0.98)
        assert page.locator("#scroller").bounding_box()["height"] >= height / 2
        for name in ("Send", "Finish task", "Leave the study"):
            expect(button(page, name)).to_be_in_viewport(ratio=1)
        expect(page.locator("#task")).to_be_in_viewport()
    assert Axe().run(page).response["violations"] == []


@pytest.mark.study(tasks={"written": [{"text": ARABIC, "constraints": {"food": "thai"}}]})
def test_a_phone_number_keeps_its_order_in_arabic_on_every_page(visit, server):
    def check(*places):
        for place in places:
            assert place.evaluate(AS_DRAWN) == PHONE.replace(" ", "")
            assert place.text_content() == ARABIC

    def message(page):
        return page.locator(".lines .user > bdi").first

    subject, _ = greeted(server)
    subject.send("say", text=ARABIC)
    page = chat(visit, server, subject)
    check(message(page), page.locator("#task"))
    page.goto(f"{server.wizard_url}&name=Ann")
    check(message(page))
    subject.send("leave")
    page.goto(server.researcher_url)
    page.get_by_role("link", name="Subject 1").click()
    check(message(page))
    page.get_by_role("link", name="Annotate").click()
    page.locator("#name").fill("Ann")
    button(page, "Start").click()
    check(message(page), page.locator("#task"))
    page.goto(f"{server.address}/try/handcrafted")
    say(page, ARABIC)
    check(message(page))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("اتصل (02) 5550-120.", 'اتصل <span dir="ltr">(02) 5550-120</span>.'),
        ("من 9000 - 12000 <b>", "من 9000 - 12000 &lt;b&gt;"),
        (f"Call {PHONE}", f"Call {PHONE}"),
    ],
)
def test_only_a_long_number_among_such_words_is_set_apart(text, html):
    assert in_order(text) == html

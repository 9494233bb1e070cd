"""A subject loses nothing to a slip of the finger, a long text or a slow answer."""

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support import eventually
from tests.support.pages import arrive, button, say
from tests.support.visits import ANSWERS, Wizard, brisk, greeted
from woz_core.study.wording import PAGES

OPEN = {"id": "why", "text": "Why?", "type": "text"}
pytestmark = [pytest.mark.study(tasks={"count": 1}, closing=[OPEN]), brisk]


def at_closing(visit, server):
    subject, wizard = greeted(server)
    subject.send("say", text="hello")
    wizard.reply("bye")
    subject.send("submit", stage="rating", answers=ANSWERS)
    return visit(f"{server.address}/chat/{subject.auth['token']}")


def test_a_second_tap_does_not_skip_the_debrief_and_long_text_is_not_cut(visit, server, folder):
    page = at_closing(visit, server)
    box, long = page.get_by_label("Why?"), "🐝" * 2000
    box.focus()
    page.keyboard.insert_text(f"{long}!")
    page.reload()
    expect(box).to_have_value(f"{long}!")
    expect(page.get_by_text("2001 characters long. Please shorten it to 2000.")).to_be_visible()
    assert not box.evaluate("box => box.form.checkValidity()")
    box.fill(long)
    expect(page.get_by_text("Please shorten it")).to_have_count(0)

    button(page, "Continue").click(trial=True)
    page.clock.install(time=0)
    page.clock.pause_at(5)
    button(page, "Continue").press("Enter")
    spot = button(page, PAGES["keep"]).bounding_box()
    page.mouse.click(spot["x"] + 5, spot["y"] + 5)
    assert button(page, PAGES["keep"]).is_enabled()  # a press would have disabled it at once
    page.clock.resume()
    button(page, PAGES["keep"]).click()
    expect(page.locator("#code")).to_be_visible()
    assert wozlab.dialogues(folder)[0].subject_answers == {"why": long}


def test_typing_an_answer_is_reported_so_that_it_is_not_idling(visit, server):
    page, sent = at_closing(visit, server), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    page.get_by_label("Why?").press("a")
    assert eventually(lambda: page.title() and any('"touches":1' in frame for frame in sent))


@pytest.mark.study(recruitment={"platform": "prolific"})
def test_declining_asks_first_and_leaving_early_reveals_nothing(visit, browser, server):
    link, asked = f"{server.subject_url}?PROLIFIC_PID=5f00aa", []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        page.goto(link)
        button(page, "Start").click()
        button(page, "I do not agree").click()
        button(page, "I agree to take part").click()
        expect(page.get_by_role("heading", name="What to do")).to_be_visible()
    assert asked == [PAGES["decline_confirm"]]
    page = visit(link)
    button(page, "Leave the study").click()
    expect(page.locator("#page")).to_contain_text(PAGES["return_prolific"])
    assert "research team" not in page.content()
    button(page, PAGES["withdraw"]).click()
    expect(page.locator("#page")).to_contain_text(PAGES["withdrawn"])
    expect(page.locator("#page").locator("a, button")).to_have_count(0)


def test_a_message_past_the_limit_is_kept_until_it_is_shortened(visit, server):
    page = arrive(visit(server.subject_url))
    wizard = Wizard(server, server.subject(page.url.rpartition("/")[2]))
    wizard.send("take", 0)
    page.locator("#message").click()
    page.keyboard.insert_text("x" * 2005)
    page.keyboard.press("Enter")
    expect(page.get_by_text("2005 characters long")).to_be_visible()
    expect(page.locator("#message")).to_have_value("x" * 2005)
    say(page, "thai")
    expect(page.locator("#working")).to_be_visible()
    expect(page.get_by_text("characters long")).to_have_count(0)
    expect(button(page, "Finish task")).to_be_disabled()
    wizard.reply("reqmore")
    expect(button(page, "Finish task")).to_be_enabled()

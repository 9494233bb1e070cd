import pytest
from playwright.sync_api import expect

import wozlab
from woz_core.acts import format_acts


@pytest.fixture
def pages(visit, server):
    """A greeted subject's page, and the console of a wizard who signed in with the key."""
    wizard = visit(f"{server.address}/console")
    wizard.get_by_label("Key").fill(server.wizard_url.partition("key=")[2])
    wizard.get_by_role("button", name="Sign in").click()
    subject = visit(server.subject_url)
    subject.get_by_role("button", name="Start").click()
    wizard.get_by_role("button", name="Greet the subject").click()
    expect(lines(subject)).to_contain_text(["Welcome to the Wexbridge restaurant guide"])
    return subject, wizard


def lines(page):
    return page.get_by_role("log").get_by_role("listitem")


def say(subject, text):
    subject.get_by_label("Your message").fill(text)
    subject.get_by_role("button", name="Send").click()


def confirm(wizard):
    expect(wizard.locator("#label-state")).to_contain_text("check and confirm")
    wizard.locator("#confirm").click()
    expect(wizard.locator("#label-state")).to_contain_text("confirmed")


def reply(wizard, group, *buttons):
    for name in buttons:
        wizard.get_by_role("group", name=group).get_by_role("button", name=name, exact=True).click()
    wizard.get_by_role("button", name="Send").click()


def test_a_dialogue_and_its_rating_become_a_corpus_that_fits_and_learns(pages, folder):
    subject, wizard = pages
    say(subject, "Not thai: somewhere with curry, in the center")
    wizard.get_by_role("button", name="Remove inform(food=thai)").click()
    wizard.get_by_label("Add an act").fill("indian")
    wizard.keyboard.press("Enter")
    expect(wizard.get_by_label("Acts", exact=True)).to_contain_text("inform(food=indian)")
    confirm(wizard)
    expect(wizard.get_by_label("Belief", exact=True)).to_contain_text("indian")

    wizard.get_by_label("Search all entities").fill("indian centre")
    expect(wizard.locator("#found")).to_contain_text("Search results")
    second = wizard.locator("#entities tr").nth(1)
    name, *_, phone, _ = second.locator("td").all_inner_texts()
    second.click()
    reply(wizard, "Result", "Offer")
    expect(lines(subject).last).to_contain_text(f"I suggest {name}. It serves indian food.")

    say(subject, "What is its phone number?")
    confirm(wizard)
    reply(wizard, "Tell", "phone number")
    expect(lines(subject).last).to_have_text(f"The phone number of {name} is {phone}.")
    say(subject, "Thanks, bye")
    confirm(wizard)
    reply(wizard, "Other", "Goodbye")

    subject.get_by_label("Yes").check()
    subject.get_by_role("group", name="satisfied").get_by_label("Agree", exact=True).check()
    subject.get_by_role("group", name="understood").get_by_label("Strongly agree").check()
    subject.get_by_role("button", name="Continue").click()
    expect(subject.locator("#progress")).to_have_text("Task 2 of 3")
    expect(lines(subject)).to_have_count(1)

    [dialogue] = wozlab.dialogues(folder)
    assert [format_acts(turn.acts) for turn in dialogue.user_turns] == [
        "inform(area=centre)&inform(food=indian)",
        "request(phone)",
        "thankyou()&bye()",
    ]
    assert (dialogue.ratings, dialogue.reported_success) == (
        {"satisfaction": 4, "understood": 5},
        True,
    )
    assert wozlab.fit(folder).labelled_turns == 3
    assert wozlab.learn(folder, dialogues=20_000).simulator.fitted_to == 1
    assert wozlab.evaluate(folder, "sarsa", dialogues=2000).lead["handcrafted"].low > 0


def test_text_stays_text_on_both_pages_and_in_the_log(pages, folder):
    subject, wizard = pages
    text = "<img src=x onerror=alert(1)> =SUM(A1) {name} שלום 🍜"
    say(subject, text)
    expect(lines(wizard).last).to_have_text(text)
    expect(lines(subject).last).to_have_text(text)
    assert wozlab.dialogues(folder)[0].user_turns[0].text == text


def test_a_message_typed_while_the_server_is_down_arrives_once(pages, server, folder):
    subject, wizard = pages
    server.kill()
    say(subject, "cheap please")
    expect(subject.locator(".unsent")).to_have_text("cheap please")
    address = subject.url
    subject.goto("about:blank")
    server.start()
    subject.goto(address)
    confirm(wizard)
    reply(wizard, "Ask for", "part of town")
    wizard.reload()
    for page in pages:
        expect(lines(page)).to_contain_text(["Welcome", "cheap please", "Which part of town"])
        expect(lines(page)).to_have_count(3)
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == ["cheap please"]


def test_the_wizards_choices_survive_confirming_and_a_look_at_another_subject(pages, visit, server):
    subject, wizard = pages
    say(subject, "thai or italian")
    wizard.get_by_role("button", name="Remove inform(food=italian)").click()
    visit(server.subject_url).get_by_role("button", name="Start").click()
    wizard.get_by_role("button", name="Subject 2").click()
    expect(wizard.locator("#stage")).to_have_text("Waiting for you")
    wizard.get_by_role("button", name="Subject 1").click()
    expect(wizard.get_by_label("Acts", exact=True).get_by_role("button")).to_have_count(1)

    row = wizard.locator("#entities tr").nth(3)
    name = row.locator("td").first.inner_text()
    row.click()
    confirm(wizard)
    wizard.get_by_label("Add an act").fill("half typed")
    wizard.get_by_role("button", name="Offer").click()
    expect(wizard.locator("#draft")).to_contain_text(name)
    expect(wizard.get_by_role("button", name="Send")).to_be_disabled()

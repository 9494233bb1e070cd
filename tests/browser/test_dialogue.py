"""The conversation itself, between a subject's page and the console."""

import re
import signal

import pytest
from playwright.sync_api import expect

import wozlab
from tests.support.pages import answer, arrive, button, confirm, hear, keys, lines, reply, say, take
from tests.support.visits import brisk
from woz_core.acts import format_acts

pytestmark = brisk


@pytest.fixture
def pages(visit, server):
    """A greeted subject's page, and the console of a wizard who signed in with the key."""
    wizard = visit(f"{server.address}/console")
    wizard.get_by_label("Key").fill(server.wizard_url.partition("key=")[2])
    button(wizard, "Sign in").click()
    subject = arrive(visit(server.subject_url))
    take(wizard)
    expect(lines(subject)).to_have_count(1)
    return subject, wizard


def test_a_dialogue_and_its_rating_become_a_corpus_that_fits_and_learns(pages, folder):
    subject, wizard = pages
    say(subject, "Thai bores me: somewhere with poppadoms, in the center")
    button(wizard, "Remove inform(food=thai)").click()
    wizard.get_by_label("Add an act").fill("indian")
    keys(wizard, "Enter")
    expect(wizard.locator("#acts")).to_contain_text("inform(food=indian)")
    confirm(wizard)
    expect(wizard.locator("#belief")).to_contain_text("indian")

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
    answer(subject)
    expect(subject.locator("#progress")).to_have_text("Task 2 of 3")
    expect(lines(subject)).to_have_count(1)

    [dialogue] = wozlab.dialogues(folder)
    assert [format_acts(turn.acts) for turn in dialogue.user_turns] == [
        "inform(area=centre)&inform(food=indian)",
        "request(phone)",
        "thankyou()&bye()",
    ]
    assert (dialogue.ratings, dialogue.reported_success) == ({"liked": 5}, True)
    assert wozlab.fit(folder).labelled_turns == 3
    assert wozlab.learn(folder, dialogues=20_000).simulator.fitted_to == 1
    assert wozlab.evaluate(folder, "sarsa", dialogues=2000).lead["handcrafted"].low > 0


def test_a_whole_dialogue_by_keyboard_takes_three_keys_a_turn_and_moves_no_button(
    visit, server, folder
):
    wizard, subject = visit(server.wizard_url), arrive(visit(server.subject_url))
    expect(button(wizard, "Take")).to_be_enabled()
    keys(wizard, "Enter")

    def places():
        boxes = "all => all.map(one => JSON.stringify(one.getBoundingClientRect()))"
        return wizard.locator("#replies button, #actions button, #go").evaluate_all(boxes)

    def turn(text, *pressed):
        expect(subject.locator("#send")).to_be_enabled()
        expect(subject.locator("#message")).to_be_focused()
        subject.keyboard.type(text + "\n")
        hear(wizard)
        assert places() == first
        keys(wizard, *pressed)
        expect(lines(subject).last).to_have_class("system")

    expect(button(wizard, "Pardon?")).to_be_enabled()
    first = places()
    turn("italian please", "Enter", "2", "Enter")
    turn("the centre", "Enter", "o", "Enter")
    turn("anything else?", "Enter", "o", "Enter")
    turn("phone and address", "Enter", "i", "Enter")
    turn(
        "no, poppadoms",
        "Backspace",
        "a",
        *"indian",
        "Enter",
        "Enter",
        "ArrowDown",
        "o",
        "v",
        "6",
        "Enter",
    )
    turn("bye", "Enter", "b", "Enter")
    [dialogue] = wozlab.dialogues(folder)
    assert [turn.system.choices[0].picked for turn in dialogue.turns[1:]] == [
        ("request:area",),
        ("offer",),
        ("offer",),
        ("answer",),
        ("offer", "inform:hours"),
        ("bye",),
    ]
    offers = [turn.system.entity for turn in dialogue.turns[2:6]]
    assert offers[0] != offers[1] == offers[2] != offers[3]
    assert format_acts(dialogue.user_turns[4].acts) == "inform(food=indian)"


@pytest.mark.study(undo_seconds=4)
def test_the_wizard_sees_typing_and_delivery_and_can_stall_undo_and_take_notes(pages, folder):
    subject, wizard = pages
    subject.locator("#message").press_sequentially("thai")
    expect(wizard.locator("#presence")).to_contain_text("typing")
    keys(subject, "Enter")
    hear(wizard)
    expect(wizard.locator("#timer")).to_contain_text("waiting")
    keys(wizard, "w", "Enter", "p", "Enter", "u")
    expect(lines(subject).last).to_have_text("One moment, please.")
    expect(wizard.locator("#notice")).to_be_hidden()
    expect(wizard.locator("#draft")).to_have_value(
        "Sorry, I did not catch that. Could you say it again?"
    )
    expect(subject.locator("#send")).to_be_disabled()
    keys(wizard, "Backspace", "o", "Enter", "f", "n", *"slow", "Enter")
    expect(lines(subject)).to_contain_text(["Welcome", "thai", "One moment", "I suggest"])
    expect(lines(wizard).last).to_have_attribute("data-mark", "✓ shown")
    subject.close()
    expect(wizard.locator("#presence")).to_contain_text("closed")
    [dialogue] = wozlab.dialogues(folder)
    assert [note.kind for note in dialogue.notes] == ["stall", "undo", "mistake", "note"]
    assert len(dialogue.turns) == 2


@pytest.mark.study(template="chat")
def test_a_chat_study_carries_any_text_both_ways_as_typed(pages, folder, tmp_path):
    subject, wizard = pages
    texts = [
        "/quit",
        "@all  hi",
        "<img src=x onerror=alert(1)>",
        "שלום עולם، مرحبا",
        "🍜👩‍🎨 {name}",
    ]
    for text in texts:
        say(subject, text)
        expect(lines(wizard).last).to_have_text(text)
        keys(wizard, "t")
        expect(wizard.locator("#draft")).to_be_focused()
        wizard.keyboard.insert_text(text)
        keys(wizard, "Enter")
        expect(subject.locator("#lines .system").last).to_have_text(text)
    keys(wizard, "5")
    expect(wizard.locator("#draft")).to_have_value("You could try {idea}.")
    expect(button(wizard, "Send")).to_be_disabled()
    keys(wizard, "t", *"a", "Enter")
    expect(lines(subject).last).to_have_text("You could try a.")
    keys(wizard, "b", "t", "Control+a", "?")
    expect(button(wizard, "bye()")).to_have_attribute("aria-pressed", "false")
    [dialogue] = wozlab.dialogues(folder)
    assert [turn.text for turn in dialogue.user_turns] == texts
    assert [turn.system.text for turn in dialogue.turns[1:-1]] == texts[:-1]
    assert dialogue.turns[-1].system.choices[-1].draft == "You could try {idea}."
    assert wozlab.export(folder, tmp_path / "out.jsonl").turns == 5
    with pytest.raises(wozlab.WozlabError, match="no entity table"):
        wozlab.fit(folder)


@pytest.mark.study(template="chat")
@pytest.mark.parametrize("composing", [{"isComposing": True}, {"keyCode": 229}])
def test_enter_that_completes_a_character_sends_nothing(pages, composing):
    subject, wizard = pages
    press = """(box, flags) => box.dispatchEvent(new KeyboardEvent(
        "keydown", {key: "Enter", bubbles: true, cancelable: true, ...flags}))"""
    # On the subject's page, the browser submits the form unless the key's default is prevented.
    assert subject.locator("#message").evaluate(press, {}) is True
    assert subject.locator("#message").evaluate(press, composing) is False
    wizard.locator("#draft").fill("にほん")
    wizard.locator("#draft").evaluate(press, composing)
    wizard.locator("#draft").fill("日本")
    wizard.locator("#draft").evaluate(press, {})
    expect(lines(subject).nth(1)).to_have_text("日本")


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
    expect(lines(subject)).to_have_count(3)
    wizard.reload()
    for page in pages:
        expect(lines(page)).to_contain_text(["Welcome", "cheap please", "Which part of town"])
        expect(lines(page)).to_have_count(3)
    assert [turn.text for turn in wozlab.dialogues(folder)[0].user_turns] == ["cheap please"]


def test_the_wizards_choices_survive_confirming_and_a_look_at_another_subject(pages, visit, server):
    subject, wizard = pages
    say(subject, "thai, and cheap")
    button(wizard, "Remove inform(pricerange=cheap)").click()
    arrive(visit(server.subject_url))
    wizard.get_by_role("button", name="Subject 2").click()
    expect(wizard.locator("#stage")).to_have_text("Waiting for a wizard")
    keys(wizard, "[")
    expect(wizard.locator("#acts li")).to_have_count(1)
    wizard.get_by_label("Search all entities").fill("thai")
    expect(wizard.locator("#found")).to_contain_text("Search results")
    row = wizard.locator("#entities tr").nth(3)
    name = row.locator("td").first.inner_text()
    row.click()
    confirm(wizard)
    reply(wizard, "Result", "Offer")
    expect(lines(subject).last).to_contain_text(name)


@pytest.mark.study(conditions={"free": {"free_text": True}})
def test_text_typed_ahead_of_the_screen_is_added_to_the_picked_reply(pages, server):
    subject, wizard = pages
    say(subject, "thai")
    hear(wizard)
    server.process.send_signal(signal.SIGSTOP)
    wizard.keyboard.type("\not Bon appetit!\n")
    server.process.send_signal(signal.SIGCONT)
    expect(lines(subject).last).to_have_text(re.compile(r"I suggest .+ thai food\. Bon appetit!"))


def test_a_sentence_typed_where_free_text_is_off_runs_no_keys(pages, folder):
    subject, wizard = pages
    say(subject, "thai")
    hear(wizard)
    wizard.keyboard.type("\nthow about a bow")
    expect(wizard.locator("#notice")).to_contain_text("cannot type")
    wizard.keyboard.type("\np\n")
    expect(lines(subject)).to_contain_text(["Welcome", "thai", "did not catch"])
    [dialogue] = wozlab.dialogues(folder)
    assert (dialogue.notes, dialogue.turns[1].system.choices[0].picked) == ([], ("repeat",))

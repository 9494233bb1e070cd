"""Several wizards, an observer, and rehearsal."""

from playwright.sync_api import expect

import wozlab
from tests.support.pages import arrive, button, hear, keys, lines, say, take
from tests.support.visits import brisk

pytestmark = brisk


def test_two_wizards_serve_three_subjects_and_hand_one_over(visit, server, folder):
    ann, bob, watcher = (visit(f"{server.wizard_url}&name={name}") for name in ("Ann", "Bob", "Cy"))
    ann.evaluate("""() => {
        window.chimes = 0;
        OscillatorNode.prototype.start = () => window.chimes++;
        OscillatorNode.prototype.stop = () => {};
    }""")
    keys(ann, "x")  # browsers stay silent until a first key
    one, two, three = (arrive(visit(server.subject_url)) for _ in range(3))
    expect(ann.locator("#queue button:visible")).to_have_count(3)
    assert ann.evaluate("window.chimes") == 3
    take(ann)
    expect(bob.locator("#stage")).to_contain_text("watching Ann")
    expect(button(bob, "Take")).to_be_disabled()
    keys(bob, "]")
    expect(bob.locator("#stage")).to_contain_text("Waiting")
    take(bob)

    for subject, wizard, food in ((one, ann, "thai"), (two, bob, "greek")):
        say(subject, food)
        hear(wizard)
        keys(wizard, "Enter", "o", "Enter")
        expect(lines(subject).last).to_contain_text(f"serves {food} food")
    expect(three.locator("#waiting")).to_be_visible()
    expect(lines(watcher)).to_contain_text(["Welcome", "thai", "serves thai food"])
    keys(watcher, "b", "Enter", "w")

    keys(ann, "h", "[")
    expect(ann.locator("#stage")).to_contain_text("Waiting")
    take(ann)
    say(one, "its phone number?")
    bob.get_by_role("button", name="Subject 1 · free").click()
    take(bob)
    hear(bob)
    keys(bob, "Enter", "i", "Enter")
    expect(lines(one)).to_contain_text(["Welcome", "thai", "I suggest", "phone", "01632"])
    expect(lines(three)).to_have_count(1)
    served = [
        [turn.system.choices[0].wizard for turn in d.turns[1:]] for d in wozlab.dialogues(folder)
    ]
    assert served == [["Ann", "Bob"], ["Bob"]]


def test_a_rehearsal_against_the_simulated_user_stays_out_of_the_corpus(visit, server, folder):
    wizard = visit(server.wizard_url)
    button(wizard, "Rehearse").click()
    for _ in range(2):
        hear(wizard)
        keys(wizard, "Enter", "1", "Enter")
        expect(lines(wizard).last).to_have_class("system")
    hear(wizard)
    keys(wizard, "Enter", "b", "Enter")
    expect(wizard.locator("#stage")).to_have_text("Ended")
    assert wozlab.dialogues(folder) == []
    [dialogue] = wozlab.dialogues(folder, include=["rehearsal"])
    goal = dialogue.task.constraints
    informs = [act for turn in dialogue.user_turns for act in turn.acts if act.type == "inform"]
    assert informs
    assert all(act.value == goal.get(act.slot, "dontcare") for act in informs)

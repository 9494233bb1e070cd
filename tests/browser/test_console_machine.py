"""The real console, under any order of keys, messages, departures, reloads and undos."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.support.pages import caught_up, keys, ready
from tests.support.visits import ANSWERS, RATING, greeted
from woz_core.acts import Act, offered_name
from woz_core.store import events
from woz_core.store.database import EventStore
from woz_core.study.folder import Study

SENTENCES = {
    Act("bye"): "Thank you. Goodbye",
    Act("reqmore"): "Can I help you with anything else",
    Act("request", "area"): "Which part of town do you have in mind",
}
KEYS = [
    *("o", "i", "x", "m", "2", "b", "v 5", "v 1", "c", "j", "u", "r 1", "n", "t"),
    *("Enter", "Escape", "Backspace", "ArrowDown", "ArrowUp", "Control+a", "Home"),
    *("Enter o Enter", "Enter u", "Escape ArrowDown", "/ B R A S S Enter", "/ Z Z Enter"),
]
WISHES = ["thai food", "cheap, in the north", "swedish food", "phone number?", "anything else?"]
BOXES = ["t", "n", "t Control+a", "t Home"]
ROUNDS = 5  # in each of which every step is taken, in a new order


def names(text, value):
    return re.search(rf"\b{re.escape(value)}\b", text) is not None


class Subject:
    """One whom the console's wizard has taken, and who has written once."""

    def __init__(self, server):
        self.page, wizard = greeted(server)
        self.page.send("say", text="italian food")
        wizard.label()
        self.session, self.number = wizard.session, wizard.ask("sync")["entry"]["number"]
        wizard.console.close()
        # What the wizard types for them alone. Outside a box, a capital letter is no key.
        self.marker = f"Q{''.join('ABCDEFGHIJ'[int(digit)] for digit in str(self.number))}Q"
        self.gone, self.left_with = False, []

    def send(self, kind, **fields):
        self.page.send(kind, self.page.ask("sync", 0)["dialogue"], **fields)


class Console:
    """No step waits for the last, except where a wizard would look at the screen first."""

    def __init__(self, page, server, rng):
        self.page, self.server, self.rng, self.study = page, server, rng, Study(server.folder)
        self.subjects = [Subject(server), Subject(server)]
        self.turn_to(self.subjects[0])

    def press(self, *phrases):
        keys(self.page, *" ".join(phrases).split())

    def press_any(self):
        self.press(*self.rng.choices(KEYS, k=self.rng.randrange(4)))

    def perhaps_send(self):
        self.press(self.rng.choice(["", "Enter", "Enter", "Enter u"]))

    def write(self):
        self.press("Escape", self.rng.choice(BOXES))
        self.page.keyboard.type(f" {self.shown.marker} ")
        self.press(self.rng.choice(["", "Escape"]))
        self.press_any()
        self.perhaps_send()

    def offer_in_own_words(self):
        self.press("Escape o t")
        caught_up(self.page)
        offer = re.search(r"I suggest ([^.]+)\.", self.page.locator("#draft").input_value())
        if offer and self.rng.random() < 0.5:
            self.press("Control+a")
            self.page.keyboard.insert_text(f"Try {offer[1]}?")
        self.page.keyboard.insert_text(" Enjoy. ")
        self.press("Escape ArrowDown")
        self.press_any()
        self.perhaps_send()

    def turn_to_another(self):
        self.check_whom_it_shows()
        self.shown.left_with = self.written(self.shown)
        others = [one for one in self.subjects if one is not self.shown and not one.gone]
        if not others:
            self.subjects += (others := [Subject(self.server)])
        self.turn_to(others[0])

    def reload(self):
        self.check_whom_it_shows()
        self.page.reload()
        ready(self.page)
        self.press_any()

    def subjects_write(self):
        for subject in (one for one in self.subjects if not one.gone):
            if self.rng.random() < 0.2:
                subject.send("finish")
            subject.send("submit", stage="rating", answers=ANSWERS)  # if their task has ended
            subject.send("say", text=self.rng.choice(WISHES))
        self.press("Enter")

    def subject_leaves_in_mid_sentence(self):
        self.press("Escape", self.rng.choice(BOXES))
        self.shown.send("leave")
        self.shown.gone = True
        self.page.keyboard.type(f"{self.shown.marker}\n")
        self.press_any()
        self.turn_to_another()

    def check_the_log(self):
        """Returns the replies in it."""
        self.check_whom_it_shows()
        replies = []
        for subject in self.subjects:
            written = self.written(subject)
            assert subject is self.shown or written == subject.left_with
            markers = [other.marker for other in self.subjects if other is not subject]
            assert not any(marker in body.text for marker in markers for body in written)
            replies += [body for body in written if isinstance(body, events.SystemSpoke)]
        for reply in replies:
            self.check_acts(reply)
        return replies

    def turn_to(self, subject):
        assert self.written(subject) == subject.left_with
        self.shown = subject
        self.page.get_by_role("button", name=f"Subject {subject.number} ·").click()
        ready(self.page)
        expect(self.page.locator("#who")).to_have_text(f"Subject {subject.number}")

    def check_whom_it_shows(self):
        caught_up(self.page)
        assert self.page.evaluate("location.hash") == f"#{self.shown.session}"

    def check_acts(self, reply):
        entities, offered = self.study.domain.entities, offered_name(reply.acts)
        named = {entity["name"] for entity in entities if names(reply.text, entity["name"])}
        informs = [act for act in reply.acts if act.type == "inform"]
        assert named <= {offered}, reply
        # An entity that the subject knows of may go unnamed, where something is told of it.
        assert not offered or offered in reply.text or informs, reply
        assert offered == (None if reply.entity is None else entities[reply.entity]["name"]), reply
        for act in informs:
            assert act.value in reply.text, reply
            assert act.value == entities[reply.entity][act.slot], reply
        for act, sentence in SENTENCES.items():
            is_stored = act in reply.acts
            assert sentence in reply.text if is_stored else not names(reply.text, sentence), reply

    def written(self, subject):
        """The wizard's notes and replies, with those that were then undone or dropped."""
        store = EventStore(self.study.database)
        with store.reading() as reading:
            [(_, log)] = reading.logs_of([subject.session])
        store.close()
        bodies = [event.body for event in log]
        notes = [b for b in bodies if isinstance(b, events.Noted) and b.what == "note"]
        return [*notes, *(body.reply for body in bodies if isinstance(body, events.Held))]


@pytest.mark.study(
    opening=[],
    closing=[],
    rating=[RATING],
    tasks={"count": 20},
    undo_seconds=0.3,
    conditions={"advised": {"copilot": "handcrafted", "free_text": True}},
    replies={"Other": ["{name} is a favourite."]},
)
def test_a_reply_reaches_only_its_own_subject_with_the_acts_of_its_words(visit, server):
    console = Console(visit(f"{server.wizard_url}&name=Ann"), server, Random(0))
    steps = [console.write, console.offer_in_own_words, console.subjects_write] * 2 + [
        console.press_any,
        console.turn_to_another,
        console.reload,
        console.subject_leaves_in_mid_sentence,
    ]
    for _ in range(ROUNDS):
        for step in console.rng.sample(steps, len(steps)):
            step()
    replies = console.check_the_log()
    assert any(reply.choice.edited and reply.entity is not None for reply in replies)

"""The real console, under any order of keys, messages, departures, reloads and undos."""

import re
from typing import ClassVar

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    rule,
    run_state_machine_as_test,
)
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
some_keys = st.lists(st.sampled_from(KEYS), max_size=3).map(lambda each: " ".join(each).split())
boxes = st.sampled_from(["t", "n", "t Control+a", "t Home"]).map(str.split)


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


class Console(RuleBasedStateMachine):
    """No step waits for the last, except where a wizard would look at the screen first."""

    page = server = study = None
    checked: ClassVar[list[events.SystemSpoke]] = []

    def __init__(self):
        super().__init__()
        self.subjects = [Subject(self.server), Subject(self.server)]
        self.turn_to(self.subjects[0])
        self.offer(reword=False, after=[], send=True)

    @rule(pressed=some_keys)
    def press(self, pressed):
        keys(self.page, *pressed)

    @rule(before=some_keys, box=boxes, between=some_keys, send=st.booleans())
    def write(self, before, box, between, send):
        keys(self.page, "Escape", *before, "Escape", *box)
        self.page.keyboard.type(f" {self.shown.marker} ")
        keys(self.page, *(["Escape", *between, "Enter"] if send else []))

    @rule(reword=st.booleans(), after=some_keys, send=st.booleans())
    def offer(self, reword, after, send):
        keys(self.page, "Escape", "o", "t")
        caught_up(self.page)
        offer = re.search(r"I suggest ([^.]+)\.", self.page.locator("#draft").input_value())
        keys(self.page, "Control+a" if offer and reword else "End")
        caught_up(self.page)
        self.page.keyboard.insert_text(f"Try {offer[1]}? " if offer and reword else " Enjoy. ")
        keys(self.page, "Escape", "ArrowDown", *after, *["Enter"] * send)

    @rule()
    def turn_to_another(self):
        self.check_whom_it_shows()
        self.shown.left_with = self.written(self.shown)
        others = [one for one in self.subjects if one is not self.shown and not one.gone]
        if not others:
            self.subjects += (others := [Subject(self.server)])
        self.turn_to(others[0])

    @rule(then=some_keys)
    def reload(self, then):
        self.check_whom_it_shows()
        self.page.reload()
        ready(self.page)
        keys(self.page, *then)

    @rule(text=st.sampled_from(WISHES), finishing=st.booleans(), then=some_keys)
    def subjects_write(self, text, finishing, then):
        for subject in self.subjects[-2:]:
            if finishing:
                subject.send("finish")
            subject.send("submit", stage="rating", answers=ANSWERS)  # if their task has ended
            subject.send("say", text=text)
        keys(self.page, "Enter", *then)

    @rule(box=boxes, then=some_keys)
    def subject_leaves_in_mid_sentence(self, box, then):
        keys(self.page, "Escape", *box)
        self.shown.send("leave")
        self.shown.gone = True
        self.page.keyboard.type(f"{self.shown.marker}\n")
        keys(self.page, *then)
        self.turn_to_another()

    def teardown(self):
        keys(self.page, "Escape", "Enter", "Enter")
        self.check_whom_it_shows()
        for subject in self.subjects:
            written = self.written(subject)
            assert subject is self.shown or written == subject.left_with
            for body in written:
                assert not any(o.marker in body.text for o in self.subjects if o != subject)
                if isinstance(body, events.SystemSpoke):
                    self.check_acts(body)
            subject.send("leave")
            subject.page.close()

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
        self.checked.append(reply)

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
    undo_seconds=0.3,
    conditions={"advised": {"copilot": "handcrafted", "free_text": True}},
    replies={"Other": ["{name} is a favourite."]},
)
def test_a_reply_reaches_only_its_own_subject_with_the_acts_of_its_words(visit, server, folder):
    Console.page, Console.server = visit(f"{server.wizard_url}&name=Ann"), server
    Console.study = Study(folder)
    brief = settings(
        max_examples=5,
        stateful_step_count=16,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Console, settings=brief)
    assert any(reply.choice.edited and reply.entity is not None for reply in Console.checked)

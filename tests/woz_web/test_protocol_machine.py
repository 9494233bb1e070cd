"""The session protocol as a state machine: two servers on one log, and an unreliable world.

Commands are resent, to either server. Servers restart, lag and fail before or after a commit.
Updates go missing. Whatever happens, each acknowledged text is stored once, in order and in the
dialogue that it was written in, and a page that follows the protocol shows just that.
"""

import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from woz_core.corpus.replay import Replay
from woz_core.errors import WozlabError
from woz_core.store.backends import StoreError
from woz_core.study.folder import Study
from woz_web.sessions import commands, subject_view, wizard_view
from woz_web.sessions.lab import Lab

STUDY = """\
title: Machine
undo_seconds: 0
tasks: {count: 3}
opening: []
rating: [{id: opinion, text: Well, type: text}]
closing: [{id: last, text: And, type: text}]
"""
servers = st.sampled_from([0, 1])
sides = st.sampled_from(["subject", "wizard"])
faults = st.sampled_from([None] * 5 + ["before the commit", "after the commit", "lost ack"])


class Page:
    """What the browser's transcript and outbox do."""

    def __init__(self, view):
        self.view, self.outbox, self.settled = view, [], []
        self.seq, self.dialogue, self.stage, self.texts = 0, 0, "consent", []

    def receive(self, update, session):
        if update["after"] > self.seq:
            update = self.view(session, self.seq)
        if update["seq"] >= self.seq:
            if update["dialogue"] != self.dialogue:
                self.texts = []
            self.texts += [line["text"] for line in update["lines"] if line["seq"] > self.seq]
            self.seq, self.dialogue, self.stage = (update[k] for k in ("seq", "dialogue", "stage"))


class Protocol(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        Path(self.scratch.name, "study.yaml").write_text(STUDY)
        self.study, self.ids = Study(self.scratch.name), count(10_000_000)
        self.pages = {
            "subject": Page(lambda session, after: subject_view.for_subject(session, after, str)),
            "wizard": Page(wizard_view.for_wizard),
        }
        self.acknowledged, self.refused, self.dropping = {}, [], False
        self.labs = [self.start(), self.start()]
        self.name = self.labs[0].admit().record.id
        for side in ("subject", "subject", "wizard"):
            self.step(side, 0, None)

    def start(self):
        lab = Lab(self.study, seed=0)
        lab.ledger.listeners.append(self.pass_on)
        return lab

    def pass_on(self, session, seq, shown):
        for page, after in zip(self.pages.values(), (shown, seq), strict=True):
            if not self.dropping:
                page.receive(page.view(session, after), session)

    def write(self, side, kind, **fields):
        page = self.pages[side]
        page.outbox.append(kind(str(next(self.ids)), page.dialogue, **fields))

    def text(self):
        return f"text {next(self.ids)}"

    @rule(side=sides, server=servers, fault=faults, go_on=st.booleans())
    def act(self, side, server, fault, go_on):
        """Writes what the page's own state allows, however out of date that is."""
        if go_on or self.pages[side].stage != "talking":
            self.step(side, server, fault)
        else:
            kind, rest = (
                (commands.Say, {})
                if side == "subject"
                else (commands.Reply, {"picked": [], "edited": True})
            )
            self.write(side, kind, text=self.text(), **rest)
            self.deliver(side, server, fault)

    def step(self, side, server, fault):
        stage = self.pages[side].stage
        if side == "wizard" and stage == "waiting":
            self.write(side, commands.Take)
        elif side == "wizard":
            self.write(side, commands.Remark, what="note", text=self.text())
        elif stage == "talking":
            self.write(side, commands.Say, text=self.text())
            self.write(side, commands.Finish)
        else:
            answers = {0: self.text()} if stage in ("rating", "closing") else {}
            self.write(side, commands.Submit, stage=stage, answers=answers)
        self.deliver(side, server, fault)

    @rule(side=sides, server=servers, fault=faults)
    def deliver(self, side, server, fault):
        page = self.pages[side]
        while page.outbox:
            command = page.outbox[0]
            try:
                with self.failing(self.labs[server], fault):
                    self.hand_over(side, server, command)
                if fault == "lost ack":
                    return
                self.acknowledged[command.id] = side, command
                page.settled.append(command)
            except StoreError:
                return
            except WozlabError:
                self.refused.append(command)
            page.outbox.pop(0)

    def hand_over(self, side, server, command):
        lab = self.labs[server]
        session = lab.find(self.name)
        if side == "subject":
            lab.from_subject(session, command)
        else:
            lab.from_wizard(session, command, "Ann")

    @contextmanager
    def failing(self, lab, fault):
        real = lab.store.writing

        @contextmanager
        def writing():
            with real() as transaction:
                yield transaction
                if fault == "before the commit":
                    raise StoreError(fault)
            if fault == "after the commit":
                raise StoreError(fault)

        with patch.object(lab.store, "writing", writing):
            yield

    @precondition(lambda self: all(page.settled for page in self.pages.values()))
    @rule(side=sides, server=servers, which=st.integers(0, 50))
    def another_tab_resends(self, side, server, which):
        settled = self.pages[side].settled
        with suppress(WozlabError):
            self.hand_over(side, server, settled[which % len(settled)])

    @rule(server=servers)
    def restart(self, server):
        self.labs[server].close()
        self.labs[server] = self.start()

    @rule(dropping=st.booleans())
    def lose_updates(self, dropping):
        self.dropping = dropping

    @rule(side=sides, server=servers)
    def reconnect(self, side, server):
        page, session = self.pages[side], self.labs[server].find(self.name)
        page.receive(page.view(session, page.seq), session)

    def stored(self):
        with self.labs[0].store.reading() as reading:
            [(record, log)] = reading.logs()
        assert [event.seq for event in log] == [*range(1, len(log) + 1)]
        return Replay(record, log), log

    @invariant()
    def acknowledged_text_is_stored_once_in_order_and_in_its_place(self):
        replay, log = self.stored()
        for side in self.pages:
            sent = [c for s, c in self.acknowledged.values() if s == side and text_of(c)]
            ids = [command.id for command in sent]
            assert [event.message for event in log if event.message in ids] == ids
            for command in sent:
                closing = getattr(command, "stage", "") == "closing"
                places = [repr(replay.answers)] if closing else map(repr, replay.dialogues)
                found = [
                    n for n, place in enumerate(places, 1) for _ in range(text_of(command) in place)
                ]
                assert found == [1 if closing else command.dialogue]
                assert sum(text_of(command) in repr(event) for event in log) == 1
        assert not {command.id for command in self.refused} & {event.message for event in log}

    def teardown(self):
        try:
            replay, _ = self.stored()
            turns = replay.dialogues[-1].turns
            said = [side.text for turn in turns for side in (turn.system, turn.user) if side]
            for server, lab in enumerate(self.labs):
                lab.catch_up()
                assert lab.sessions[self.name].replay.dialogues == replay.dialogues
                for side, page in self.pages.items():
                    self.reconnect(side, server)
                    assert "\n".join(page.texts) == "\n".join(said)
        finally:
            for lab in self.labs:
                lab.close()
            self.scratch.cleanup()


def text_of(command):
    return getattr(command, "text", "") or getattr(command, "answers", {}).get(0)


TestProtocol = Protocol.TestCase
TestProtocol.settings = settings(max_examples=40, stateful_step_count=40)

"""Places, pacing and time limits, on the session logic alone."""

import uuid
from collections import Counter
from contextlib import closing
from random import Random

import gevent
import pytest

import wozlab
from tests.support.visits import ANSWERS, brisk
from woz_core.acts import format_acts
from woz_core.errors import WozlabError
from woz_core.study.folder import Study
from woz_web.sessions import clock, commands, overview, timekeeper
from woz_web.sessions.lab import Lab
from woz_web.sessions.presence import Status
from woz_web.sessions.replies import Replies

pytestmark = brisk
FOUR = {name: {} for name in "abcd"}


class Stage:
    def __init__(self, lab):
        self.lab = lab

    def subject(self, session, command, **fields):
        self.lab.from_subject(session, command(uuid.uuid4().hex, session.dialogue, **fields))

    def wizard(self, session, command, name="Ann", **fields):
        self.lab.from_wizard(session, command(uuid.uuid4().hex, session.dialogue, **fields), name)

    def waiting(self, source="live"):
        session = self.lab.admit(source)
        session.presence.pages = 1
        while session.stage in ("consent", "instructions"):
            self.subject(session, commands.Submit, stage=session.stage)
        return session

    def talking(self, source="live"):
        session = self.waiting(source)
        self.wizard(session, commands.Take)
        return session

    def reply(self, session, *picked):
        text = Replies(session, None).draft(picked).text
        self.wizard(session, commands.Reply, picked=picked, text=text)

    def finish_task(self, session):
        self.subject(session, commands.Say, text="hello")
        self.reply(session, "reqmore")
        self.subject(session, commands.Finish)
        self.subject(session, commands.Submit, stage="rating", answers=ANSWERS)


@pytest.fixture
def stage(folder):
    with closing(Lab(Study(folder), seed=0)) as lab:
        yield Stage(lab)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "_design",
    [
        pytest.param(design, marks=pytest.mark.study(design=design, conditions=conditions))
        for design, conditions in (
            ("within", FOUR),
            ("within", dict([*FOUR.items()][:3])),
            ("between", FOUR),
        )
    ],
)
@pytest.mark.study(tasks={"count": 1}, recruitment={"subjects": 40})
def test_forty_completed_subjects_are_balanced_despite_dropouts(stage, folder, seed, _design):
    """Up to five are under way at once. Some leave mid-way, and some withdraw at the debrief."""
    rng, under_way, completed = Random(seed), [], Counter()
    while completed.total() < 40:
        if len(under_way) < min(5, 40 - completed.total()):
            under_way.append(stage.talking())
        session = rng.choice(under_way)
        if rng.random() < 0.15:
            stage.subject(session, commands.Leave)
        else:
            stage.finish_task(session)
        if session.stage == "debrief":
            stage.subject(
                session, commands.Submit, stage="debrief", choice=rng.choice(["yes"] * 9 + ["no"])
            )
            under_way.remove(session)
            completed[session.order] += session.replay.exit == "completed" and not session.withdrawn
    counts = [completed[order] for order in stage.lab.edition.file.orders]
    assert max(counts) - min(counts) <= 1
    assert len(stage.lab.sessions) > 42
    met = {}
    for dialogue in (d for d in wozlab.dialogues(folder) if d.exit == "completed"):
        met[dialogue.subject] = (*met.get(dialogue.subject, ()), dialogue.condition)
    assert Counter(met.values()) == +completed
    assert stage.waiting().replay.exit == "no_wizard"


@pytest.mark.study(conditions=FOUR, recruitment={"subjects": 4})
def test_simultaneous_wizards_get_different_places_and_pilots_take_none(stage, folder):
    stage.finish_task(stage.talking("pilot"))
    sessions = [stage.waiting() for _ in range(5)]
    gevent.joinall(
        [gevent.spawn(stage.wizard, s, commands.Take) for s in sessions[:4]], raise_error=True
    )
    assert len({session.order for session in sessions[:4]}) == 4
    with pytest.raises(WozlabError, match="Every place"):
        stage.wizard(sessions[4], commands.Take)
    stage.lab.mark_pilot(sessions[0], True)
    stage.wizard(sessions[4], commands.Take)
    assert sessions[4].order == sessions[0].order
    assert wozlab.dialogues(folder) == []
    assert [d.source for d in wozlab.dialogues(folder, include=["pilot"])] == ["pilot"]


@pytest.mark.study(undo_seconds=2, conditions={"paced": {"reply_delay": 30}})
def test_a_reply_is_held_to_an_even_delay_and_can_be_undone_until_then(stage):
    session = stage.talking()
    stage.subject(session, commands.Say, text="hello")
    stage.reply(session, "reqmore")
    stage.wizard(session, commands.Remark, what="undo")
    stage.reply(session, "repeat")
    due = session.turns[-1].user.at + 30_000
    assert clock.due(session, due - 1, 0, 0) is None
    [spoke] = clock.due(session, due, 0, 0)()
    assert (format_acts(spoke.acts), len(session.lines)) == ("repeat()", 2)


def test_every_wait_is_bounded(stage):
    def exit_after(session, minutes):
        step = clock.due(
            session, max(session.since, session.presence.left_at) + minutes * 60_000, 0, 0
        )
        return step and step()[-1].reason

    waiting, ignored, gone, thinking = stage.waiting(), *(stage.talking() for _ in range(3))
    stage.subject(ignored, commands.Say, text="anyone there?")
    gone.presence.pages = 0
    sessions = (waiting, ignored, gone, thinking)
    assert [exit_after(s, 9) for s in sessions] == [None] * 4
    assert [exit_after(s, 10) for s in sessions] == ["no_wizard", "no_wizard", "left_early", None]
    assert exit_after(thinking, 30) == "left_early"


@pytest.mark.study(recruitment={"wait_minutes": 60, "away_minutes": 1})
def test_a_subject_who_waits_for_a_reply_has_not_left(stage):
    session = stage.talking()
    stage.subject(session, commands.Say, text="anyone there?")
    assert clock.due(session, session.since + 59 * 60_000, 0, 0) is None
    assert clock.due(session, session.since + 60 * 60_000, 0, 0)()[-1].reason == "no_wizard"


@pytest.mark.parametrize("cause", ["asleep", "full disk", None])
def test_no_wait_runs_out_while_the_server_sleeps_or_cannot_store(stage, monkeypatch, cause):
    session, keeper = stage.waiting(), timekeeper.Timekeeper(stage.lab)
    start = timekeeper.steady()
    stage.lab.trouble = cause if cause == "full disk" else ""
    for second in [660] if cause == "asleep" else range(660):
        monkeypatch.setattr(timekeeper, "steady", lambda second=second: start + 1000 * second)
        session.now.keep_up_with(session.began + 1000 * second)
        keeper.end_waits()
    keeper.close()
    assert session.replay.exit == (None if cause else "no_wizard")


def test_a_subject_who_is_typing_answers_is_not_idle(stage):
    session = stage.talking()
    stage.subject(session, commands.Say, text="hello")
    stage.reply(session, "bye")
    session.now.keep_up_with(session.since + 29 * 60_000)
    stage.lab.attendance.status(session, Status(touches=1))
    session.now.keep_up_with(session.since + 40 * 60_000)
    stage.lab.attendance.status(session, Status(seen=3, touches=1))  # which is no new touch
    assert clock.due(session, session.since + 58 * 60_000, 0, 0) is None
    assert clock.due(session, session.since + 65 * 60_000, 0, 0)()[-1].cause == "timeout"


def test_a_task_cannot_end_before_the_subject_has_spoken(stage):
    session = stage.talking()
    stage.subject(session, commands.Finish)
    with pytest.raises(WozlabError):
        stage.reply(session, "bye")
    assert session.stage == "talking"


@pytest.mark.study(undo_seconds=5)
def test_a_held_reply_that_the_subject_overtakes_is_dropped_and_noted(stage):
    session = stage.talking()
    stage.reply(session, "reqmore")
    stage.subject(session, commands.Say, text="thai")
    assert (session.held, session.unanswered) == ([], True)
    stage.reply(session, "repeat")
    stage.wizard(session, commands.Dismiss)
    [dialogue] = session.replay.dialogues
    assert ([note.kind for note in dialogue.notes], dialogue.ended_by) == (
        ["dropped"] * 2,
        "dismissal",
    )


@pytest.mark.study(conditions={"noisy": {"word_error_rate": 0.3}})
def test_behind_a_noisy_channel_said_and_heard_keep_their_own_labels(stage, folder):
    session = stage.talking()
    for _ in range(60):
        stage.subject(
            session, commands.Say, text="I would like cheap thai food in the north, please"
        )
        stage.wizard(session, commands.Label, target=session.replay.last_message, acts=["ack()"])
        stage.reply(session, "repeat")
    assert session.state().query == {}
    turn = wozlab.dialogues(folder)[0].user_turns[0]
    assert (len(turn.acts), turn.origin) == (3, "model")
    assert (format_acts(turn.heard[0].acts), turn.heard_origin) == ("ack()", "wizard")
    assert len(turn.recognised[0].confidences) == len(turn.recognised[0].text.split())
    [row] = overview.conditions(stage.lab.ledger.history, [session])
    assert (row.words, row.error_rate) == (600, pytest.approx(0.3, abs=0.02))
    assert wozlab.fit(folder).error_rate > 0.9


@pytest.mark.study(
    tasks={
        "count": 2,
        "no_match": 1,
        "written": [
            {"constraints": {"food": "Swedish"}, "fallback": {"food": "thai"}, "wanted": ["phone"]}
        ],
    }
)
def test_written_tasks_come_first_and_drawn_ones_follow(stage):
    session = stage.talking()
    stage.finish_task(session)
    written, drawn = (dialogue.task for dialogue in session.replay.dialogues)
    assert written.text == (
        "Find a restaurant serving swedish food. If there is none, try one serving thai food "
        "instead. Find out its phone number."
    )
    assert drawn.fallback


def test_a_recruit_who_was_turned_away_may_try_again_and_nobody_else(stage):
    first = stage.lab.admit(recruit="link=p1")
    stage.subject(first, commands.Submit, stage="consent", choice="small")
    second = stage.lab.admit(recruit="link=p1")
    stage.subject(second, commands.Submit, stage="consent", choice="no")
    assert first is not second is stage.lab.admit(recruit="link=p1")

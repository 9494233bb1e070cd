"""Setting the machine's clock changes no wait, and no time between a visit's events."""

import time
from contextlib import closing

import pytest

from tests.support.visits import brisk
from tests.woz_web.test_lab import Stage
from woz_core.study.folder import Study
from woz_web.sessions import commands, steady, wizard_view
from woz_web.sessions.lab import CALM, Lab
from woz_web.sessions.timekeeper import Timekeeper

HOUR = 3600
pytestmark = [pytest.mark.study(undo_seconds=2), brisk]


class Clocks:
    """Neither the machine's clock nor the steady one moves unless it is told to."""

    def __init__(self, monkeypatch):
        self.date, self.uptime = 1_800_000_000, 100
        monkeypatch.setattr(time, "time_ns", lambda: self.date * 10**9)
        monkeypatch.setattr(steady, "_nanoseconds", lambda: self.uptime * 10**9)

    def wait(self, seconds, lab):
        keeper = Timekeeper(lab)
        for _ in range(seconds):
            self.date, self.uptime = self.date + 1, self.uptime + 1
            keeper.end_waits()
            keeper.close()


@pytest.fixture
def clocks(monkeypatch):
    return Clocks(monkeypatch)


@pytest.mark.parametrize("jump", [-HOUR, HOUR])
def test_a_reply_is_held_and_timed_as_if_the_clock_had_not_been_set(clocks, folder, jump):
    with closing(Lab(Study(folder), seed=0)) as lab:
        stage = Stage(lab)
        session = stage.talking()
        stage.subject(session, commands.Say, text="hello")
        clocks.date += jump
        clocks.wait(3, lab)
        assert wizard_view.in_queue(session)["waited"] == 3000
        stage.reply(session, "reqmore")
        clocks.date += jump
        clocks.wait(1, lab)
        assert session.held
        clocks.wait(1, lab)
        assert session.turns[1].system.at - session.turns[0].user.at == 5000
        assert (session.wizard_times, session.stage) == ([3000], "talking")


def test_a_restart_with_the_clock_set_back_holds_nobody_up(clocks, folder):
    with closing(Lab(Study(folder), seed=0)) as lab:
        stage = Stage(lab)
        talker, waiter = stage.talking(), stage.waiting()
        stage.reply(talker, "reqmore")
        assert talker.held
    clocks.date -= HOUR
    with closing(Lab(Study(folder), seed=0)) as lab:
        clocks.wait(2, lab)
        assert len(lab.sessions[talker.record.id].lines) == 2
        newcomer = Stage(lab).waiting()
        assert newcomer.since == clocks.date * 1000
        clocks.wait(600, lab)
        assert lab.sessions[waiter.record.id].replay.exit == newcomer.replay.exit == "no_wizard"


def test_saving_resumes_though_the_clock_was_set_back_during_the_trouble(clocks, folder):
    with closing(Lab(Study(folder), seed=0)) as lab:
        lab._fail("The disk is full.")
        clocks.date -= HOUR
        clocks.wait(CALM // 1000 + 1, lab)
        lab.recover()
        assert not lab.trouble

"""The dashboard's jobs, and its chat with a policy."""

import os
import re
from contextlib import closing

import pytest

import wozlab
from tests.support import eventually
from tests.support.visits import brisk, exchange, talking
from woz_core.study.folder import Study
from woz_web.background import apart
from woz_web.sessions.lab import Lab
from woz_web.workshop import Workshop
from wozlab.api.serving import JOBS

pytestmark = brisk


class Researcher:
    def __init__(self, server):
        self.server, self.headers = server, server.sign_in(server.researcher_url)
        self.token = re.search(r'name="token" value="(\w+)"', self.dashboard())[1]

    def dashboard(self):
        return self.server.request("/dashboard", None, self.headers).text

    def post(self, path, *fields):
        return self.server.request(path, [("token", self.token), *fields], self.headers)

    def reads(self, text):
        return eventually(lambda: text in self.dashboard())


def test_a_job_that_cannot_be_done_says_why(server):
    researcher = Researcher(server)
    assert server.chat_url is None
    assert researcher.post("/jobs/fit").status == 303
    assert researcher.reads("no dialogues to fit")
    assert "whole number" in researcher.post("/jobs/learn", ("dialogues", "many")).text
    assert "no policy" in researcher.post("/try/sarsa").text


@pytest.mark.study(conditions={"auto": {"autopilot": "handcrafted", "think_seconds": 0}})
def test_sessions_go_on_while_a_job_shows_its_progress_until_it_is_stopped(server, folder):
    researcher, subject = Researcher(server), talking(server)
    researcher.post("/jobs/learn", ("dialogues", "20000000"))
    assert "still under way" in researcher.post("/jobs/fit").text
    assert researcher.reads("of about 20,000,000")
    assert exchange(subject, "thai food") != "thai food"
    researcher.post("/jobs/stop")
    assert researcher.reads("It was stopped")
    assert not Study(folder).policies.exists()


def test_a_try_is_no_data(server, folder):
    page = Researcher(server).post("/try/handcrafted", ("said", "<b>thai"), ("said", "bye")).text
    assert all(text in page for text in ("&lt;b&gt;thai", "inform(food=thai)", "has ended"))
    assert wozlab.dialogues(folder, include=["pilot", "rehearsal", "simulated"]) == []


def test_a_fit_gives_new_sessions_a_new_understander(demo):
    with closing(Lab(Study(demo))) as lab:
        earlier, workshop = lab.admit(), Workshop(lab.edition, JOBS)
        workshop.fit()
        workshop._waiting.join()
        assert "120 simulated dialogues" in workshop.run.done.summary
        assert earlier._fitted.understander is not lab.admit()._fitted.understander


def test_a_process_that_dies_is_reported():
    with pytest.raises(wozlab.WozlabError, match="broke off"):
        apart(os._exit, 3)

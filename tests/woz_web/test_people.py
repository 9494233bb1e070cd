"""A person, however many visits they make, withdraws once, is paid once and is counted once."""

import csv
from contextlib import closing
from pathlib import Path

import pytest

import wozlab
from tests.support.server import RunningServer
from tests.support.studies import configure
from tests.support.visits import ANSWERS, STORED, Wizard, brisk, greeted, waiting
from tests.woz_web.test_lab import Stage
from woz_core.corpus.collection import load_sessions
from woz_core.corpus.withdrawal import outlines, withdrawal_of
from woz_core.store import events
from woz_core.store.database import EventStore
from woz_core.study.folder import Study
from woz_core.study.wording import PAGES
from woz_web.sessions import clock, commands, overview, steps, subject_view
from woz_web.sessions.lab import Lab
from wozlab.reporting import people

pytestmark = [brisk, pytest.mark.study(tasks={"count": 1})]
prolific = pytest.mark.study(
    recruitment={"platform": "prolific", "codes": {"completed": "DONE"}},
    opening=[{"id": "job", "text": "Your job?", "type": "text"}],
)
SANDBOX = "https://workersandbox.mturk.com"


@pytest.fixture
def stage(folder):
    with closing(Lab(Study(folder), seed=0)) as lab:
        yield Stage(lab)


def answers_and_waits(stage, submission, job):
    session = stage.lab.admit(recruit=f"PROLIFIC_PID=5f00aa77&SESSION_ID={submission}")
    for page in ("consent", "instructions"):
        stage.subject(session, commands.Submit, stage=page)
    stage.subject(session, commands.Submit, stage="opening", answers={0: job})
    return session


def an_hour_passes(stage, session):
    stage.lab.write(session, clock.due(session, session.since + 3_600_000, 0, 0))
    return session


def page_of(session):
    return subject_view.for_subject(session, 0, str)["page"]


def payments(folder):
    [path] = wozlab.export(folder, folder.parent / "pay.csv", "payments").files
    return [*csv.reader(Path(path).read_text("utf-8-sig").splitlines())][1:]


def fates(folder):
    [table] = [b for b in people.subjects(load_sessions(Study(folder)), []) if type(b) is not str]
    return {fate: int(number) for fate, number, _ in table.rows[1:]}


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.glob("study.db*"))


@prolific
@pytest.mark.parametrize("way", ["debrief", "first visit's page", "pseudonym", "recruitment id"])
def test_a_withdrawal_covers_the_visit_at_which_they_were_turned_away(stage, folder, way):
    first = an_hour_passes(stage, answers_and_waits(stage, "s1", "beekeeper"))
    second = answers_and_waits(stage, "s2", "apiarist")
    stage.wizard(second, commands.Take)
    stage.finish_task(second)
    row = ["5f00aa77", "s2", "completed", "DONE", "live", "s1"]
    assert (payments(folder), fates(folder)) == ([row], {"completed": 1})
    if way in ("pseudonym", "recruitment id"):
        wozlab.withdraw(folder, second.record.subject if way == "pseudonym" else "5f00aa77")
        stage.lab.catch_up()
    else:
        session = second if way == "debrief" else first
        stage.subject(session, commands.Submit, stage=session.stage, choice="no")
    assert b"beekeeper" not in stored(folder)
    assert b"apiarist" not in stored(folder)
    assert (payments(folder), fates(folder)) == ([row], {"withdrew": 1})
    assert all(PAGES["withdrawn"] in page_of(visit)["text"] for visit in (first, second))
    assert stage.lab.admit(recruit="PROLIFIC_PID=5f00aa77").record.is_receipt


@prolific
def test_someone_turned_away_is_told_to_return_and_can_withdraw(stage, folder):
    session = an_hour_passes(stage, answers_and_waits(stage, "s1", "beekeeper"))
    page = page_of(session)
    assert page["text"] == f"{PAGES['exit_no_wizard']} {PAGES['return_prolific']}"
    assert (page.get("payment"), page["buttons"]) == (None, {"no": PAGES["withdraw"]})
    stage.subject(session, commands.Submit, stage="done", choice="no")
    assert b"beekeeper" not in stored(folder)
    assert (page_of(session).get("payment"), page_of(session)["buttons"]) == (None, {})
    assert payments(folder) == [["5f00aa77", "s1", "no_wizard", "", "live", ""]]


@prolific
@pytest.mark.study(recruitment={"platform": "prolific", "also_paid": ["no_wizard"]})
def test_a_study_may_pay_those_who_waited_in_vain(stage):
    session = an_hour_passes(stage, answers_and_waits(stage, "s1", "beekeeper"))
    assert page_of(session)["payment"]["address"].endswith(f"cc={session.replay.code}")


def test_without_an_id_someone_turned_away_is_known_by_their_browser(stage, folder):
    first = an_hour_passes(stage, stage.waiting())
    again = stage.lab.admit(before=first)
    assert stage.lab.admit(before=first) is again  # as after a double click
    stage.subject(again, commands.Submit, stage="consent", choice="no")
    stranger = stage.lab.admit(before=again)
    assert fates(folder) == {"declined consent": 1, "went no further than the first page": 1}
    stage.subject(again, commands.Submit, stage="done", choice="no")
    assert [visit.withdrawn for visit in (first, again, stranger)] == [True, True, False]


@pytest.mark.study(opening=[{"id": "job", "text": "Your job?", "type": "text"}])
def test_without_an_id_someone_who_gave_up_waiting_withdraws_both_visits(stage, folder):
    first = stage.waiting()
    stage.subject(first, commands.Submit, stage="opening", answers={0: "beekeeper"})
    stage.subject(first, commands.Leave)
    again = stage.lab.admit(before=first)
    assert stage.lab.admit(before=first) is again is not first
    stage.subject(again, commands.Leave)
    stage.subject(again, commands.Submit, stage="done", choice="no")
    assert b"beekeeper" not in stored(folder)
    assert fates(folder) == {"withdrew": 1}


@prolific
def test_a_withdrawal_in_an_old_tab_debriefs_the_dialogue_that_it_ends(stage):
    first = an_hour_passes(stage, answers_and_waits(stage, "s1", "beekeeper"))
    second = answers_and_waits(stage, "s1", "apiarist")
    stage.wizard(second, commands.Take)
    sent = {}
    stage.lab.ledger.listeners.append(lambda visit, *_: sent.update({visit: page_of(visit)}))
    stage.subject(first, commands.Submit, stage="done", choice="no")
    assert [second.file.debriefing in sent[v]["text"] for v in (first, second)] == [False, True]
    assert sent[first]["buttons"] == sent[second]["buttons"] == {}
    assert sent[second]["payment"]["code"]


@prolific
@pytest.mark.parametrize("withdrawn_then", [False, True])
def test_visits_that_an_earlier_release_gave_two_pseudonyms_are_one_person(folder, withdrawn_then):
    study = Study(folder)
    with EventStore(study.database) as store, store.writing() as writing:
        writing.keep_version(study.source)
        for at, (name, reason) in enumerate({"a": "no_wizard", "b": "completed"}.items(), 1):
            link = f"PROLIFIC_PID=5f00aa77&SESSION_ID={name}"
            writing.append(
                [
                    events.Session(
                        name, f"subject-{name}", "live", study.source.version, at, None, link
                    ),
                    events.Event(name, 1, at, events.Passed("opening", {"job": "beekeeper"})),
                    events.Event(name, 2, at, events.Exited(reason)),
                ]
            )
    configure(folder, recruitment={"platform": "prolific", "codes": {"completed": "LATER"}})
    row = ["5f00aa77", "b", "completed", "DONE", "live", "a"]
    assert (payments(folder), fates(folder)) == ([row], {"completed": 1})
    if withdrawn_then:  # which reached the one visit, and which a server now completes
        with EventStore(study.database) as store, store.writing() as writing:
            writing.append(withdrawal_of(outlines(writing, writing.sessions()[1:])))
        assert b"beekeeper" in stored(folder)
        with closing(Lab(study)) as lab:
            lab.store.scrub()
    else:
        wozlab.withdraw(folder, "subject-b")
    assert b"beekeeper" not in stored(folder)
    assert payments(folder) == [row]


@pytest.mark.study(recruitment={"personal_links": 1})
def test_the_payment_list_keeps_the_code_that_was_shown(stage, folder):
    session = stage.lab.admit(recruit="link=p1")
    stage.subject(session, commands.Submit, stage="consent", choice="no")
    shown = page_of(session)["payment"]["code"]
    configure(folder, recruitment={"personal_links": 1, "codes": {"no_consent": "LATER"}})
    (folder / "secrets.json").unlink()
    assert payments(folder) == [["p1", "", "no_consent", shown, "live", ""]]


@pytest.mark.study(recruitment={"platform": "mturk", "codes": {"completed": "DONE"}})
def test_mturk_is_given_the_latest_assignment_and_can_be_rehearsed(folder):
    def link(assignment, url=None, to="https://www.mturk.com"):
        url = url or server.subject_url
        return f"{url}?workerId=W1&assignmentId={assignment}&turkSubmitTo={to}"

    def complete(subject, wizard, choice="yes"):
        subject.send("say", text="hello")
        wizard.reply("bye")
        subject.send("submit", stage="rating", answers=ANSWERS)
        assert subject.send("submit", stage="debrief", choice=choice) == STORED
        return posted(subject)

    def posted(subject):
        payment = subject.ask("sync", 0)["page"]["payment"]
        return payment["address"].partition("/mturk/")[0], payment["fields"]["assignmentId"]

    with RunningServer(folder) as server:
        assert complete(*greeted(server, link("S1", to=SANDBOX))) == (SANDBOX, "S1")
        assert complete(*greeted(server, link("S2", server.pilot_url, SANDBOX))) == (SANDBOX, "S2")
        assert wozlab.dialogues(folder) == []
        waiting(server, link("A1"))
        subject = server.subject(server.request(link("A2")).headers["Location"].split("/")[-1])
        wizard = Wizard(server, subject)
        wizard.send("take", 0)
        assert complete(subject, wizard, "no") == ("https://www.mturk.com", "A2")
        server.kill()
        server.start()
        assert posted(server.subject(server.admit(link("A3"))))[1] == "A3"
    assert payments(folder) == [
        ["W1", "A3", "completed", "DONE", "live", "A1 A2"],
        ["W1", "S2", "completed", "DONE", "pilot", "S1"],
    ]


def test_a_task_cannot_be_finished_with_no_reply(stage):
    session = stage.talking()
    stage.subject(session, commands.Say, text="hello?")
    stage.wizard(session, commands.Remark, what="stall")
    stage.subject(session, commands.Finish)
    assert (session.stage, subject_view.for_subject(session, 0, str)["mayFinish"]) == (
        "talking",
        False,
    )
    assert an_hour_passes(stage, session).replay.exit == "no_wizard"


@pytest.mark.study(recruitment={"subjects": 1})
def test_the_last_page_and_the_report_say_why_a_visit_ended(stage, folder):
    def told(session):
        if session.stage == "debrief":
            stage.subject(session, commands.Submit, stage="debrief")
        return page_of(session)["text"]

    stage.wizard(dismissed := stage.talking(), commands.Dismiss)
    assert told(dismissed) == PAGES["exit_dismissal"]
    idle = stage.talking()
    stage.subject(idle, commands.Say, text="hello")
    stage.reply(idle, "bye")
    assert told(an_hour_passes(stage, idle)) == PAGES["exit_timeout"]
    stage.subject(leaver := stage.waiting(), commands.Leave)
    assert page_of(leaver)["text"] == PAGES["exit_left_early"]  # and no debrief
    stage.lab.write(stranded := stage.waiting(), lambda: steps.cut_off(stranded))
    assert (told(stranded), stranded.replay.turned_away) == (PAGES["exit_connection"], True)
    stage.finish_task(stage.talking())
    assert told(stage.waiting()) == PAGES["exit_full"]
    ways = ["was dismissed", "timed out", "left early", "could not stay connected", "completed"]
    assert fates(folder) == dict.fromkeys([*ways, "found the study full"], 1)
    stage.subject(silent := stage.lab.admit("pilot"), commands.Submit, stage="consent")
    stage.subject(silent, commands.Submit, stage="instructions", choice="small")
    stage.subject(silent, commands.Submit, stage="done", choice="no")
    assert told(silent) == f"{PAGES['exit_sound']} {PAGES['withdrawn']}"


@pytest.mark.study(conditions={"a": {}, "b": {"free_text": True}}, recruitment={"subjects": 3})
def test_renaming_a_condition_frees_no_place(stage, folder):
    for _ in range(2):
        stage.finish_task(stage.talking())
    early = stage.waiting().record.id
    configure(folder, conditions={"buttons": {}, "typed": {"free_text": True}})
    with closing(Lab(Study(folder), seed=0)) as lab:
        stage, late = Stage(lab), Stage(lab).waiting()
        stage.wizard(lab.sessions[early], commands.Take)
        assert not lab.has_place(late)
        stage.finish_task(lab.sessions[early])
        assert stage.waiting().replay.exit == "no_wizard"
        history, sessions = lab.ledger.history, lab.sessions.values()
        subjects = {row.name: row.subjects for row in overview.conditions(history, sessions)}
        assert ([*subjects], sorted(subjects.values())) == (["buttons", "typed"], [1, 2])
        orders = overview.orders(history, sessions)
        assert {row.conditions[0]: row.completed for row in orders} == subjects

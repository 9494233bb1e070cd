"""Nothing is lost: kills, a full disk, and commands that run beside the server."""

import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import wozlab
from benchmarks.relay.audit import Faults, audit
from benchmarks.relay.run import Plan, measure
from benchmarks.relay.syncs import unsynced
from tests.support import eventually, require
from tests.support.server import RunningServer
from tests.support.studies import configure, write_dstc
from tests.support.visits import STORED, brisk, disk_full, greeted, texts
from woz_core.store.database import EventStore

pytestmark = brisk


@pytest.mark.parametrize("servers", [1, 2])
def test_kills_and_disconnects_lose_double_and_reorder_nothing(servers, request):
    if servers > 1:
        request.getfixturevalue("cluster_programs")
    figures = measure(Plan(pairs=8, kills=3, messages=800, servers=servers))
    assert figures["acknowledged"] >= 800
    assert figures["disconnects"] > 0
    assert [figures[fault] for fault in Faults._fields] == [0, 0, 0, 0]


def test_the_audit_sees_each_kind_of_fault():
    sent = a0, b0, a1 = ["a 0", "b 0", "a 1"]
    assert audit(sent, sent, sent) == (0, 0, 0, 0)
    assert audit(sent, [a0, b0], sent) == audit(sent, sent, [a0, a1]) == (1, 0, 0, 0)
    assert audit(sent, [*sent, a1], sent) == audit(sent, sent, [a0, *sent]) == (0, 1, 0, 0)
    assert audit(sent, sent, [b0, a0, a1]) == audit(sent, [a1, b0, a0]) == (0, 0, 1, 0)
    assert audit(sent, [*sent, "c 0"], sent) == audit(sent, sent, ["c 0", *sent]) == (0, 0, 0, 1)


def test_every_message_is_synced_to_disk_before_a_page_gets_it():
    require(shutil.which("strace"), "install strace")
    figures = measure(Plan(pairs=4, seconds=1, trace_syncs=True))
    assert figures["acknowledged"] > 0
    assert figures["unsynced"] == 0


def test_the_audit_sees_a_message_that_was_sent_before_its_sync():
    write, send = (
        '1 pwrite64(5</s/study.db-wal>, "s0 0 I would"',
        '2 sendto(9<socket:[1]>, "s0 0 I would"',
    )
    begin, end = "1 fdatasync(5</s/study.db-wal> <unfinished ...>", "1 <... fdatasync resumed>) = 0"
    faulty = [[write, send], [write, begin, send, end], [begin, write, end, send], []]
    assert unsynced(["s0 0 I would"], [write, begin, end, send]) == 0
    assert [unsynced(["s0 0 I would"], trace) for trace in faulty] == [1, 1, 1, 1]


def test_on_a_full_disk_nothing_is_acknowledged_and_the_staff_are_told(server):
    subject, wizard = greeted(server)
    message = {"id": "message-1", "kind": "say", "dialogue": 1, "text": "keep me"}
    with disk_full(server):
        assert subject.ask("send", message) == {"retry": True}
        assert wizard.console.hears("Nothing is being saved")
        assert len(wizard.ask("sync")["lines"]) == 1
        assert "disk" in server.wizard("Late").ask("queue")["trouble"]
        dashboard = server.request("/dashboard", None, server.sign_in(server.researcher_url))
        assert "Nothing is being saved" in dashboard.text
        assert server.request("/health").status == server.request(server.subject_url, {})[0] == 503
    assert subject.ask("send", message) == STORED
    assert texts(subject)[1:] == ["keep me"]
    assert wizard.console.hears('["trouble", ""]')


@pytest.mark.study(recruitment={"wait_minutes": 0.08})
def test_a_stalled_database_is_reported_and_times_nobody_out(server, folder):
    subject, wizard = greeted(server)
    subject.send("say", text="thai")
    with EventStore(folder / "study.db") as store, store.writing():
        wizard.console.tell(
            "send",
            {
                "id": "message-1",
                "kind": "remark",
                "what": "stall",
                "dialogue": 1,
                "session": wizard.session,
            },
        )
        assert wizard.console.hears("not answering")
        time.sleep(2)  # past the time for which the subject may be kept waiting
    assert wizard.console.until("3")[1] == [STORED]
    assert subject.ask("sync", 0)["stage"] == "talking"


def test_a_database_that_was_moved_away_takes_no_writes_until_it_is_back(server, folder):
    subject, _ = greeted(server)
    elsewhere = folder.rename(folder.with_name("elsewhere"))
    assert subject.send("say", text="into the void") == {"retry": True}
    elsewhere.rename(folder)
    assert subject.send("say", text="back") == STORED


def test_commands_write_and_back_up_beside_a_busy_server(tmp_path, database):
    folder = tmp_path / "study"
    wozlab.import_corpus(folder, write_dstc(tmp_path / "first"))
    configure(folder, opening=[], undo_seconds=0)
    more = write_dstc(tmp_path / "more", [f"call{n}" for n in range(150)])
    with RunningServer(folder, *database) as server, ThreadPoolExecutor() as pool:
        (subject, wizard), (leaver, _) = greeted(server), greeted(server)
        leaver.send("say", text="a most private confession")
        work = [pool.submit(wozlab.import_corpus, folder, more) for _ in range(2)]
        work += [pool.submit(wozlab.backup, folder, tmp_path / f"copy{n}") for n in range(2)]
        work.append(pool.submit(wozlab.withdraw, folder, f"subject-{leaver.auth['token'][:12]}"))
        sent = []
        while len(sent) < 200 and not (sent and all(job.done() for job in work)):
            sent.append(f"message {len(sent)}")
            assert subject.send("say", text=sent[-1]) == wizard.reply("repeat") == STORED
        assert sorted(job.result().dialogues for job in work[:2]) == [0, 150]
        assert work[-1].result().dialogues == 1
        assert leaver.hears("have been deleted")
        assert "error" in leaver.send("say", text="a most private confession")
        assert not any(b"confession" in path.read_bytes() for path in folder.glob("study.db*"))
    assert len(wozlab.dialogues(folder)) == 153
    assert [turn.text for turn in wozlab.dialogues(folder)[-1].user_turns] == sent
    for job in work[2:4]:
        copy = wozlab.dialogues(job.result().path)
        assert sum(dialogue.source == "imported" for dialogue in copy) in (2, 152)
        said = [turn.text for d in copy for turn in d.user_turns if turn.text.startswith("message")]
        assert said == sent[: len(said)]


def test_a_backup_serves_on_with_the_same_links(server, folder, tmp_path):
    subject, _ = greeted(server)
    subject.send("say", text="before the backup")
    wozlab.learn(folder, dialogues=10, user="agenda", error_rate=0.1)
    made = wozlab.backup(folder, tmp_path / "copy")
    with RunningServer(made.path) as restored:
        assert texts(restored.subject(subject.auth["token"]))[1:] == ["before the backup"]
    assert wozlab.Agent(made.path, "sarsa").start().text
    with pytest.raises(wozlab.WozlabError, match="new or empty folder"):
        wozlab.backup(folder, made.path)


def test_a_backup_brings_in_a_table_from_outside_the_folder(folder, tmp_path):
    (folder / "venues.csv").rename(tmp_path / "shared.csv")
    configure(folder, entities={"table": "../shared.csv"})
    made = wozlab.backup(folder, tmp_path / "deep" / "copy")
    assert wozlab.check(made.path) == wozlab.check(folder)
    assert [path.name for path in (tmp_path / "deep").iterdir()] == ["copy"]


def test_erased_text_leaves_the_journal_once_a_reader_lets_go(server, folder):
    subject, _ = greeted(server)
    subject.send("say", text="a most private confession")
    subject.send("leave")

    def on_disk():
        return any(b"confession" in path.read_bytes() for path in folder.glob("study.db*"))

    with closing(sqlite3.connect(folder / "study.db")) as reader:
        rows = reader.execute("SELECT * FROM events")
        assert subject.send("submit", stage="debrief", choice="no") == STORED
        rows.close()
    assert eventually(lambda: not on_disk())

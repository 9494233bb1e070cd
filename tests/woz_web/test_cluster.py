"""Several servers on real PostgreSQL and Redis."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import wozlab
from benchmarks.services import Redis
from tests.support import eventually
from tests.support.server import RunningServer, serve_command
from tests.support.studies import configure
from tests.support.visits import STORED, Wizard, brisk, greeted, texts, waiting

pytestmark = brisk


@pytest.fixture
def two(folder, postgres, tmp_path):
    """The second has a copy of the folder, as it would on another machine."""
    with (
        Redis() as redis,
        RunningServer(folder, "--database", postgres.new_database(), "--redis", redis.url) as first,
    ):
        copy = shutil.copytree(folder, tmp_path / "copy")
        with RunningServer(copy, "--redis", redis.url) as second:
            yield first, second, redis


def refusal(folder, *options):
    command = serve_command(folder, "--port", "0", *options)
    ending = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ending.returncode, "Traceback" in ending.stderr) == (1, False)
    assert "any-password" not in ending.stderr
    return ending.stderr


@pytest.mark.study(recruitment={"away_minutes": 0.03}, undo_seconds=0.1)
def test_a_pair_talks_across_servers_with_or_without_redis(two, folder):
    first, second, redis = two
    subject = second.subject(first.admit())
    for stage in ("consent", "instructions"):
        subject.send("submit", 0, stage=stage)
    wizard = Wizard(first, subject)
    assert wizard.send("take", 0) == STORED
    assert "Ann has this session" in Wizard(second, subject, "Bob").send("take")["error"]
    wizard.ask("sync")
    for outage in (lambda: None, redis.stop, redis.start):
        outage()
        subject.events.clear()
        text = f"thai {len(subject.frames)}"
        assert subject.send("say", text=text) == STORED
        assert wizard.console.hears(text)
        wizard.reply("repeat")
        assert subject.hears("Sorry")
    subject.ask("status", {"typing": True, "seen": 0})
    assert wizard.console.hears('"typing": true')
    assert len(texts(subject)) == 7  # both servers keep time, and each held reply went out once
    subject.close()
    assert wizard.console.hears('"stage": "debrief"')
    assert "No Redis" in first.log
    cookie = first.sign_in(first.wizard_url)
    wozlab.revoke(folder, "wizard")
    assert not second.connect("/console", {}, cookie).accepted


@pytest.mark.study(
    conditions={name: {} for name in "abcd"}, recruitment={"subjects": 4, "platform": "prolific"}
)
def test_servers_give_out_each_place_and_each_recruits_session_once(two):
    servers = two[:2]
    with ThreadPoolExecutor(8) as pool:
        link = f"{servers[0].subject_url}?PROLIFIC_PID="
        assert len(set(pool.map(lambda server: server.admit(f"{link}twin"), servers * 4))) == 1
        subjects = [waiting(servers[n % 2], f"{link}p{n}") for n in range(6)]
        wizards = [Wizard(servers[n // 3], s, f"W{n}") for n, s in enumerate(subjects)]
        answers = [*pool.map(lambda wizard: wizard.send("take", 0), wizards)]
    seated = [w for w, answer in zip(wizards, answers, strict=True) if answer == STORED]
    assert sorted(wizard.ask("sync")["condition"] for wizard in seated) == [*"abcd"]
    assert [wizard.ask("sync")["entry"]["number"] for wizard in wizards] == [2, 3, 4, 5, 6, 7]


def test_servers_ride_out_a_crash_of_postgresql(two, postgres):
    first, second, _ = two
    subject, wizard = greeted(first)
    assert subject.send("say", text="before") == STORED
    message = {"id": "message-1", "kind": "say", "dialogue": 1, "text": "during"}
    postgres.stop()
    try:
        assert subject.ask("send", message) == {"retry": True}
        assert wizard.console.hears("Nothing is being saved")
    finally:
        postgres.start()
    assert eventually(lambda: subject.ask("send", message) == STORED)
    assert eventually(lambda: second.request("/health").status == 204)
    assert texts(second.subject(subject.auth["token"]))[1:] == ["before", "during"]
    assert "any-password" not in first.log + str(wizard.console.frames)


def test_a_study_moves_to_postgresql_whole_and_every_command_follows(demo, postgres, tmp_path):
    configure(demo, opening=[])
    before, url = wozlab.dialogues(demo), postgres.new_database()
    with RunningServer(demo, "--database", url) as server:
        assert not (demo / "study.db").exists()
        assert wozlab.dialogues(demo) == before == wozlab.dialogues(next(demo.glob("backups/*")))
        subject, wizard = greeted(server)
        subject.send("say", text="thai \0 😀")
        wizard.label()
    assert wozlab.export(demo, tmp_path / "out.jsonl").dialogues == 1
    assert wozlab.fit(demo, replace=True).dialogues == 1
    assert wozlab.learn(demo, dialogues=50).dialogues == 50
    assert wozlab.evaluate(demo, "sarsa", dialogues=10).simulator.fitted_to == 1
    with RunningServer(demo, "--database", postgres.new_database()):
        assert "has moved from there" in refusal(demo, "--database", url)
        assert "Stop its servers" in refusal(demo, "--database", postgres.new_database())
        [dialogue] = wozlab.dialogues(wozlab.backup(demo).path)
    assert dialogue.user_turns[0].text == "thai \0 😀"
    assert wozlab.withdraw(demo, dialogue.subject).dialogues == 1
    assert wozlab.dialogues(demo) == before


def test_a_wrong_database_or_wrong_keys_are_refused(folder, postgres, tmp_path):
    url, other, twin = postgres.new_database(), tmp_path / "other", tmp_path / "twin"
    wozlab.init(other)
    with RunningServer(folder):
        shutil.copytree(folder, twin)
    with RunningServer(twin) as apart:
        apart.admit()
    with RunningServer(folder, "--database", url):
        assert "belongs to another study" in refusal(other, "--database", url)
        assert "cannot be merged" in refusal(twin, "--database", url)
        keyless = shutil.copytree(folder, tmp_path / "keyless")
        (keyless / "secrets.json").unlink()
        assert "Copy theirs" in refusal(keyless)
    latin = postgres.new_database("--encoding", "LATIN1", "--template", "template0")
    assert "not UTF8" in refusal(other, "--database", latin)
    assert "does not exist" in refusal(other, "--database", f"{url}x")
    assert "postgresql://" in refusal(other, "--database", "mysql://x")
    assert "%40" in refusal(other, "--database", url.replace("woz:", "woz:a@b/"))
    assert "after its ?" in refusal(other, "--database", f"{url}?port=x")
    assert "redis://" in refusal(other, "--database", postgres.new_database(), "--redis", "x")
    assert not (other / "study.db.url").exists()

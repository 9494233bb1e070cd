"""A policy's suggestions on the console, and what the log keeps of them."""

import csv

import pytest

import wozlab
from tests.support.visits import STORED, brisk, greeted, texts

pytestmark = [pytest.mark.study(conditions={"advised": {"copilot": "handcrafted"}}), brisk]


def advised(subject, wizard, text):
    subject.send("say", text=text)
    assert wizard.ask("desk")["suggestions"] == []
    assert wizard.label() == STORED
    return [suggestion["text"] for suggestion in wizard.ask("desk")["suggestions"]]


def test_what_was_shown_and_what_was_taken_reach_the_exports(server, folder, tmp_path):
    subject, wizard = greeted(server)
    first = advised(subject, wizard, "thai food")
    assert len(set(first)) == 3
    assert "changed" in wizard.send("accept", number=0, text=first[1])["error"]
    assert wizard.send("accept", number=1, text=first[1]) == STORED
    assert texts(subject)[-1] == first[1]
    advised(subject, wizard, "in the north")
    assert wizard.reply("reqmore") == STORED
    subject.send("say", text="hm")
    assert wizard.reply("repeat") == STORED  # with no label, and so with nothing shown
    [dialogue] = wozlab.dialogues(folder)
    systems = [turn.system for turn in dialogue.turns]
    assert (dialogue.copilot, dialogue.policy) == ("handcrafted", None)
    assert [reply.text for reply in systems[1].suggested.shown] == first
    assert [system.unassisted for system in systems] == [False, False, False, True]
    wozlab.export(folder, tmp_path / "out", format="csv")
    with (tmp_path / "out/turns.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["speaker"] == "system"]
    assert [row["suggestion_taken"] for row in rows] == ["", "2", "0", ""]
    assert len(rows[1]["suggestions"].splitlines()) == 3
    assert wozlab.stats(folder).results.estimates["suggestions_taken"]["advised"].mean == 0.5


@pytest.mark.study(conditions={"advised": {"copilot": "random"}})
def test_a_policy_that_draws_shows_the_same_after_a_restart(server):
    subject, wizard = greeted(server)
    shown = advised(subject, wizard, "thai food")
    server.kill()
    server.start()
    wizard.console = server.wizard()
    assert wizard.send("accept", number=1, text=shown[1]) == STORED


def test_suggestions_that_repeat_a_subject_are_redacted(server, folder, tmp_path):
    subject, wizard = greeted(server)
    subject.send("say", text="ann@example.org")
    wizard.label('inform(name="ann@example.org")')
    assert "example.org" in str(wizard.ask("desk")["suggestions"])
    assert wizard.reply("repeat") == STORED
    wozlab.export(folder, tmp_path / "corpus.jsonl")
    assert "example.org" not in (tmp_path / "corpus.jsonl").read_text("utf-8")


@pytest.mark.study(conditions={"advised": {"copilot": "handcrafted", "explore": 0.5}})
def test_a_copilot_that_explores_marks_its_try_and_logs_its_probability(server, folder, tmp_path):
    marked = []
    for _ in range(12):
        subject, wizard = greeted(server)
        [text, *_] = advised(subject, wizard, "thai food")
        marked.append(wizard.ask("desk")["suggestions"][0]["explores"])
        assert wizard.send("accept", number=0, text=text) == STORED
        assert subject.send("finish") == STORED
    draws = [dialogue.turns[1].system.draw for dialogue in wozlab.dialogues(folder)]
    assert [draw.explored for draw in draws] == marked
    assert all(0 < draw.probability <= 0.5 for draw in draws)
    wozlab.export(folder, tmp_path / "out", format="csv")
    with (tmp_path / "out/turns.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["action"]]
    assert [float(row["action_probability"]) for row in rows] == [d.probability for d in draws]

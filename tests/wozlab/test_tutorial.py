"""The tutorial's files and commands, run as they stand, with scripted subjects and a wizard."""

import html
import io
import re
import shlex
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import wozlab
from tests.support.server import RunningServer
from tests.support.studies import configure
from tests.support.visits import RATING, STORED, Wizard, exchange, until, waiting
from wozlab.cli import main

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
WISHES = ("an easy space game", "something about nature for a pair", "a hard history one")


def run_subjects(folder):
    """One task in each condition, with no waits and one question."""
    configure(folder, tasks={"count": 1}, opening=[], closing=[], rating=[RATING], undo_seconds=0)
    with RunningServer(folder) as server:
        for wish in WISHES:
            subject = waiting(server)
            wizard = Wizard(server, subject)
            assert wizard.send("take", 0) == STORED
            for number in range(1, subject.ask("sync", 0)["dialogues"] + 1):
                converse(subject, wizard, wish, number)
                until(subject, lambda view: view["stage"] == "rating")
                assert (
                    subject.send("submit", number, stage="rating", answers={0: 2, 1: 4}) == STORED
                )


def converse(subject, wizard, wish, number):
    for text, key in ((wish, "offer"), ("what is the price?", "answer"), ("thanks, bye", "bye")):
        if wizard.ask("sync")["autopilot"]:
            exchange(subject, text, number)
        else:
            assert subject.send("say", number, text=text) == STORED
            assert wizard.label(dialogue=number) == wizard.reply(key, dialogue=number) == STORED


@pytest.mark.usefixtures("brief_tuning")
def test_it_leads_from_a_spreadsheet_to_a_report_on_a_live_policy(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO("an easy space game\nbye\n"))
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL):
        if kind == "csv":
            Path("games.csv").write_text(block)
        elif kind == "yaml":
            keys = YAML(typ="safe").load(block)
            keys["conditions"]["learned"]["think_seconds"] = 0
            configure(tmp_path / "games", **keys)
        for words in map(shlex.split, block.splitlines() * (kind == "sh")):
            if words[1] == "serve":
                run_subjects(tmp_path / words[2])
                continue
            monkeypatch.setattr(sys, "argv", words)
            with pytest.raises(SystemExit) as ending:
                main()
            assert ending.value.code == 0, words
    assert "Comet Chase" in capsys.readouterr().out
    assert [d.policy for d in wozlab.dialogues("games")].count("sarsa@1") == len(WISHES)
    report = html.unescape(Path("games/reports/report.html").read_text("utf-8"))
    assert "3 subjects in 'learned'" in report
    assert "Phase 2 had 3 subjects and 6 dialogues. The design was within subjects" in report
    assert "A real dialogue with sarsa@1 in the condition 'learned'" in report
    assert {*wozlab.stats("games").tests["second"]} == {"learned"}

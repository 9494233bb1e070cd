"""After any history, a withdrawn person's words are only in files that the withdrawal names."""

import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

import pytest

import wozlab
from tests.support import eventually
from tests.support.files import files_with, killed
from tests.support.server import RunningServer
from tests.support.visits import STORED, Wizard, brisk, greeted, waiting
from woz_core.store.database import EventStore, now
from woz_core.store.events import Event, Exited

pytestmark = [brisk, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]
OPENING = [{"id": "job", "text": "What is your job?", "type": "text"}]
ENDINGS = {"jsonl": ".jsonl", "csv": "", "xlsx": ".xlsx", "convlab": ".zip"}


def marker(person):
    return f"quixotic{'abcdefghijkl'[person]}zeal"


class History:
    """People come and go, while a researcher's commands run beside the server or are killed."""

    def __init__(self, server, seed):
        self.server, self.folder, self.rng = server, server.folder, Random(seed)
        self.visits = {}  # by person, each visit's connection
        self.names = count()

    def visit(self, person, turned_away):
        link = f"{self.server.subject_url}?workerId=WORKER{person}&assignmentId=A{person}"
        subject, word = waiting(self.server, link), marker(person)
        self.visits.setdefault(person, []).append(subject)
        assert subject.send("submit", 0, stage="opening", answers={0: word}) == STORED
        wizard = Wizard(self.server, subject)
        if turned_away:  # as by another server, whose wait for a wizard has run out
            with EventStore(self.folder / "study.db") as store, store.writing() as writing:
                [(_, log)] = writing.logs_of([wizard.session])
                leaving = Event(wizard.session, log[-1].seq + 1, now(), Exited("no_wizard"))
                writing.append([leaving], writing.position())
            return
        assert wizard.send("take", 0) == subject.send("say", text=f"thai for {word}") == STORED
        assert wizard.label() == wizard.reply("repeat") == subject.send("leave") == STORED
        recording = self.folder / "recordings" / wizard.session / "1.wav"
        recording.parent.mkdir(parents=True)
        recording.write_text(word)

    def place(self, ending=""):
        parent = self.rng.choice([self.folder, self.folder / "out", self.folder.parent / "desk"])
        return parent / f"copy{next(self.names)}{ending}"

    def export(self):
        format = self.rng.choice([*ENDINGS])
        out, verbatim = self.place(ENDINGS[format]), self.rng.random() < 0.5
        return lambda: wozlab.export(self.folder, out, format, verbatim)

    def backup(self):
        out = self.rng.choice([None, self.place()])
        return lambda: wozlab.backup(self.folder, out)

    def fit(self):
        return lambda: wozlab.fit(self.folder)

    def report(self):
        for made in ("models", "policies"):  # with which a report takes many seconds
            shutil.rmtree(self.folder / made, ignore_errors=True)
        out = self.rng.choice([None, self.place(".html")])
        return lambda: wozlab.report(self.folder, out)

    def run_commands(self):
        for command in self.rng.sample([self.export, self.backup, self.fit, self.report] * 2, 4):
            if self.rng.random() < 0.5:
                killed(command(), self.rng.choice([1, 1, 2]))
            else:
                with suppress(wozlab.WozlabError):  # such as a fit with no dialogue
                    command()()

    def withdraw_by_command(self, person):
        result = wozlab.withdraw(self.folder, f"WORKER{person}")
        return lambda: " ".join([*result.earlier, *result.notes])

    def withdraw_by_button(self, person):
        assert self.visits[person][-1].send("submit", stage="debrief", choice="no") == STORED
        signed_in = self.server.sign_in(self.server.researcher_url)
        pages = [f"/dashboard/{visit.auth['token'][:12]}" for visit in self.visits[person]]
        return lambda: "".join(self.server.request(page, None, signed_in).text for page in pages)

    def unnamed(self, person, told):
        """It does not do to name a draft, a database or a whole study: those must be erased."""
        root = self.folder.parent
        paths = {Path(path.rstrip(",.")) for path in re.findall(rf"{root}/[^< ]+", told)}
        named = [p for p in paths if p.suffix not in (".tmp", ".db") and not any(p.glob("*.db"))]
        found = files_with(marker(person), root)
        return [path for path in found if not any(map(path.is_relative_to, named))]


@pytest.mark.study(
    recruitment={"platform": "mturk"}, opening=OPENING, redact=[marker(1), marker(2)]
)
def test_a_withdrawn_persons_words_are_only_in_files_that_are_named(server):
    history = History(server, seed=0)
    history.visit(0, turned_away=False)
    for person in range(1, 5):
        for turned_away in [True] * history.rng.randrange(3) + [False]:
            history.visit(person, turned_away)
            history.run_commands()
        assert history.unnamed(person, "")
        told = (history.withdraw_by_command if person % 2 else history.withdraw_by_button)(person)
        eventually(lambda person=person, told=told: not history.unnamed(person, told()))
        assert history.unnamed(person, told()) == []
    [stayed] = wozlab.dialogues(server.folder)
    assert marker(0) in stayed.user_turns[0].text


def test_a_server_finishes_a_withdrawal_that_was_killed_after_its_commit(folder):
    with RunningServer(folder) as server:
        subject, wizard = greeted(server)
        subject.send("say", text=marker(0))
        wozlab.backup(folder)
        server.kill()
        assert killed(lambda: wozlab.withdraw(folder, wizard.session))
        assert files_with(marker(0), folder / "backups")
        server.start()
        assert eventually(lambda: not files_with(marker(0), folder))


def test_a_key_revoked_on_the_dashboard_stays_so_in_a_backup(folder, tmp_path):
    with RunningServer(folder) as server:
        wozlab.backup(folder, tmp_path / "stick")
        signed_in = server.sign_in(server.researcher_url)
        page = server.request("/dashboard", None, signed_in).text
        form = {"token": re.search(r'name="token" value="(\w+)"', page)[1]}
        assert server.request("/revoke/wizard", form, signed_in).status == 303
    shutil.rmtree(folder)
    with RunningServer(tmp_path / "stick") as restored:
        assert restored.researcher_url.endswith(server.researcher_url.partition("?")[2])
        assert not restored.wizard_url.endswith(server.wizard_url.partition("?")[2])

"""What a fit replaces, and what it leaves as it was."""

import os
from contextlib import suppress
from itertools import count

import pytest
from msgspec.structs import replace

import wozlab
from learning import library
from simulator.storage import load_model
from tests.support.slang import corpus
from tests.support.studies import write_study
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import NeedsConfirmation, WozlabError
from woz_core.study.folder import Study


def test_one_real_dialogue_replaces_a_model_of_many_only_on_request(demo):
    real = replace(wozlab.dialogues(demo)[0], id="real", subject="real", source="imported")
    add_dialogues(Study(demo), [real])
    before = Study(demo).model.read_bytes()
    with pytest.raises(
        NeedsConfirmation, match=r"120 simulated dialogues.* 1 dialogue\..*--replace"
    ):
        wozlab.fit(demo)
    assert Study(demo).model.read_bytes() == before
    assert wozlab.fit(demo, replace=True).dialogues == 1


class Killed(BaseException):
    pass


def seeds(folder):
    study = Study(folder)
    wizard = library.open_policy(library.file_of(study, "wizard"), study.domain)
    return load_model(study.model, study.vocabulary).summary.seed, wizard.header["seed"]


def test_a_fit_that_stops_at_any_step_leaves_all_its_files_or_none(demo, monkeypatch):
    outcomes = set()
    for last in count(1):
        steps, before = count(1), seeds(demo)

        def stopping(move, steps=steps, last=last):
            def moved(*paths):
                if next(steps) >= last:
                    raise Killed
                move(*paths)

            return moved

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "replace", stopping(os.replace))
            patch.setattr(os, "rename", stopping(os.rename))
            wozlab.fit(demo, limit=5, seed=last)
            break
        assert seeds(demo) in (before, (last, last))
        outcomes.add(seeds(demo) == before)
    assert outcomes == {True, False}
    assert seeds(demo) == (last, last)


def heard(folder, policy):
    agent = wozlab.Agent(folder, policy)
    agent.start()
    agent.say("siamese")
    return agent.heard[0][0]


def test_a_policy_keeps_the_understander_that_it_was_made_behind(tmp_path):
    folder = write_study(tmp_path)
    wozlab.learn(folder, name="early", dialogues=200)
    add_dialogues(Study(folder), corpus(source="imported"))
    wozlab.fit(folder)
    wozlab.learn(folder, name="late", dialogues=200)
    assert heard(folder, "early") == "null()"
    assert heard(folder, "late") == heard(folder, "handcrafted") == "inform(food=thai)"
    wozlab.fit(folder, limit=1)
    assert (heard(folder, "late"), heard(folder, "handcrafted")) == ("inform(food=thai)", "null()")
    [copy] = (folder / "models" / "understanders").iterdir()
    copy.unlink()
    with pytest.raises(WozlabError, match="Restore it from a backup"):
        heard(folder, "late")

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import wozlab
from learning.tracking.fitting import fit_network, rows_of, weights_of
from learning.tracking.hearing import Heard
from learning.tracking.truth import truths
from tests.support.studies import write_study
from woz_core.acts import parse_acts
from woz_core.corpus.collection import add_dialogues, load_corpus
from woz_core.corpus.records import Dialogue, Recording, Turn, UserTurn
from woz_core.errors import WozlabError
from woz_core.state.codec import Vocabulary
from woz_core.state.trackers import learned
from woz_core.state.trackers.history import HIDDEN
from woz_core.study.folder import Study
from wozlab.api.tracking import track
from wozlab.cli.tracking import app


def typed(folder, subjects=4, origin="wizard", second="hmm", recording=None):
    """Each subject's second turn has no label."""
    said = [("thai pls", "inform(food=thai)"), (second, None), ("north", "inform(area=north)")]
    turns = [Turn(user=UserTurn(t, 0, a and parse_acts(a), a and origin)) for t, a in said]
    if recording:
        turns[1].user = UserTurn(
            "", 0, parse_acts("inform(food=indian)"), origin, recording=recording
        )
    add_dialogues(
        Study(write_study(folder)),
        [
            Dialogue(id=f"d{n}", subject=f"s{n}", source="imported", turns=turns)
            for n in range(subjects)
        ],
    )
    return folder


@pytest.mark.parametrize("tracker", ["focus", "learned"])
def test_typed_turns_are_read_and_unlabelled_ones_are_tracked_but_not_scored(tmp_path, tracker):
    result = track(typed(tmp_path), tracker=tracker, out=tmp_path / "out.json")
    assert (result.split, result.turns, result.labelled_turns) == ("train", 12, 8)
    assert result.joint_accuracy == 1
    sessions = json.loads((tmp_path / "out.json").read_text())["sessions"]
    assert [(s["session-id"], len(s["turns"])) for s in sessions] == [
        (f"d{n}", 3) for n in range(4)
    ]


def test_no_turn_is_scored_after_an_unlabelled_one_that_seems_to_change_the_goal(tmp_path):
    result = track(typed(tmp_path, second="no, indian"))
    assert (result.labelled_turns, result.joint_accuracy) == (4, 1)


def test_a_tracker_never_gets_the_label_of_a_turn_that_has_no_words(tmp_path):
    result = track(
        typed(tmp_path, recording=Recording("d/1.wav", 0, 900)), out=tmp_path / "out.json"
    )
    assert (result.labelled_turns, result.untranscribed_turns) == (4, 4)
    assert "indian" not in (tmp_path / "out.json").read_text()


def test_a_models_labels_are_no_truth(tmp_path):
    result = track(typed(tmp_path, origin="model"))
    assert (result.labelled_turns, result.joint_accuracy) == (0, None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tracker": "bays"}, "Did you mean 'bayes'"),
        ({"split": "dev"}, "Unknown split 'dev'"),
        ({"tracker": "learned"}, "needs labelled turns of other subjects"),
        ({"out": "study.yaml"}, "study's own files"),
    ],
)
def test_bad_requests_are_refused(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(typed(tmp_path, subjects=1))
    with pytest.raises(WozlabError, match=message):
        track(".", **options)


def test_a_study_needs_entities_and_dialogues(tmp_path, folder):
    wozlab.init(tmp_path / "chat", "chat")
    for study, message in ((tmp_path / "chat", "no entity table"), (folder, "no dialogues")):
        with pytest.raises(WozlabError, match=message):
            track(study)


def test_the_command_prints_the_accuracies(tmp_path):
    line = ["track", str(typed(tmp_path)), "--tracker", "mdp"]
    assert "Joint goal:      100.0%" in CliRunner().invoke(app, line).stdout
    assert json.loads(CliRunner().invoke(app, [*line, "--json"]).stdout)["joint_accuracy"] == 1


def test_the_exported_network_is_scikit_learns(dstc2):
    study = Study(dstc2[0])
    vocabulary, corpus = Vocabulary(study.domain), load_corpus(study, "train")[:40]
    lessons = [(d, [Heard(user.heard) for user in d.user_turns]) for d in corpus]
    network = fit_network(lessons, vocabulary, 0)
    weights, hidden = weights_of(network), np.zeros(HIDDEN, np.float32)
    features = rows_of(lessons, vocabulary, weights)[0][:200]
    ours = [learned.chance(row, weights, hidden) for row in features]
    assert ours == pytest.approx(network.predict_proba(features)[:, 1], abs=1e-5)
    assert (weights.shape, weights.dtype) == ((learned.WEIGHTS,), np.float32)


def test_the_true_states_are_dstc2s_own_labels(dstc2, unpack):
    study = Study(dstc2[0])
    files = (json.loads(path.read_text()) for path in unpack("dstc2").rglob("label.json"))
    labels = {file["session-id"]: file["turns"] for file in files}
    for dialogue in load_corpus(study):
        hearing = [Heard(user.heard) for user in dialogue.user_turns]
        assert [*truths(dialogue, hearing, study.domain)] == [
            (turn["goal-labels"], turn["method-label"], set(turn["requested-slots"]))
            for turn in labels[dialogue.id]
        ]


def test_focus_gives_the_official_figure_and_a_valid_file(dstc2, unpack, tmp_path):
    result = track(dstc2[0], "dev", "focus", tmp_path / "dev.json")
    assert result.joint_accuracy == pytest.approx(0.6159, abs=0.002)
    output = json.loads((tmp_path / "dev.json").read_text())
    turns = [turn for session in output["sessions"] for turn in session["turns"]]
    assert (set(output), len(turns)) == ({"dataset", "wall-time", "sessions"}, 3934)
    corpus = unpack("dstc2")
    listed = (corpus / "scripts" / "config" / f"{output['dataset']}.flist").read_text().split()
    logs = (json.loads((corpus / "data" / call / "log.json").read_text()) for call in listed)
    assert [s["session-id"] for s in output["sessions"]] == [log["session-id"] for log in logs]
    for turn in turns:
        for chances in (*turn["goal-labels"].values(), turn["method-label"]):
            assert min(chances.values(), default=0) >= 0
            assert sum(chances.values()) <= 1
        assert all(0 <= p <= 1 for p in turn["requested-slots"].values())


def test_the_learned_tracker_reaches_its_target(dstc2):
    assert track(dstc2[0], "dev", "learned").joint_accuracy >= 0.72

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from learning.demonstrations import demonstrations
from learning.handcrafted import Handcrafted
from learning.policy import Strategy
from learning.transcripts import transcribe
from simulator import tables
from simulator.assembly import assemble
from simulator.replay import replay
from simulator.users import state
from simulator.users.agenda import agenda_user
from simulator.users.fitting import KINDS
from simulator.users.moves import NUMBER
from simulator.users.scoring import move_chances
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import WozlabError
from woz_core.state.codec import Vocabulary
from woz_core.study.folder import Study

UNIFORM = np.full((3, 2, 3), 1 / 3)


def test_a_table_holds_scikit_learns_own_probabilities():
    rng = np.random.default_rng(0)
    seen = np.column_stack([rng.integers(n, size=600) for n in UNIFORM.shape])
    counts = np.zeros(UNIFORM.shape)
    np.add.at(counts, tuple(seen.T), 1)
    features = tables.context_features((3, 2), 1)
    expected = tables.classifier(features, counts.reshape(6, 3)).predict_proba(features)
    trust = counts.sum(axis=(1, 2), keepdims=True)
    trust /= trust + tables.PRIOR_WEIGHT
    blended = trust * expected.reshape(UNIFORM.shape) + (1 - trust) * UNIFORM
    np.testing.assert_allclose(tables.fit_table(UNIFORM, seen.tolist()).table, blended)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1), st.integers(0, 2)), max_size=20))
def test_a_table_keeps_the_prior_where_there_is_no_data_and_its_zeros_everywhere(seen):
    prior = UNIFORM.copy()
    prior[0] = 0.5, 0.5, 0
    table, from_data = tables.fit_table(prior, seen)
    np.testing.assert_allclose(table.sum(axis=-1), 1)
    np.testing.assert_allclose(table[2], prior[2])
    assert not table[0, :, 2].any()
    assert 0 <= from_data <= len(seen) / (len(seen) + tables.PRIOR_WEIGHT)


def test_fit_recovers_the_simulator_that_made_a_corpus(folder):
    """Its users confirm with a bare yes 30% of the time, where the prior has 85%."""
    study = Study(folder)
    simulator, own = assemble(study, error_rate=0.3), agenda_user().move.copy()
    confirming = own[state.CONFIRMS_RIGHT, : state.DONE]
    confirming[:] = 0
    confirming[..., [NUMBER["affirm"], NUMBER["affirm+inform"]]] = 0.3, 0.7
    world = simulator.world._replace(user=agenda_user()._replace(move=own))
    for tilt in world.population.tilts:  # so that all members are this one user
        tilt.fill(1)
    policy = Handcrafted(world.entities)
    made = [*transcribe(simulator._replace(world=world), study, Strategy(policy), 0, 800)]
    add_dialogues(study, [dialogue for dialogue, _ in made])
    fitted = wozlab.fit(folder)
    assert fitted.simulated
    assert fitted.success == np.mean([success for _, success in made])
    misheard = np.mean([turn.misheard for dialogue, _ in made for turn in dialogue.user_turns])
    assert 0.3 < misheard == pytest.approx(fitted.error_rate, abs=0.005)  # since mistakes recur
    again = wozlab.simulate(folder, dialogues=2000)
    assert np.mean([turn.misheard for d, _ in again for turn in d.user_turns]) == pytest.approx(
        misheard, abs=0.015
    )
    assert fitted.wizard_agreement > 0.99
    assert fitted.user == min(fitted.user_losses, key=fitted.user_losses.get)
    assert fitted.user_losses["agenda"] < fitted.user_losses[fitted.user] + 0.02
    assert (
        assemble(study).world.channel.spread < 0.5
    )  # mistakes that recur also look like bad calls
    turns = replay([d for d, _ in made], [simulator.vocabulary] * len(made)).turns
    asked = [t for t in turns if t.situation.move[0] == state.CONFIRMS_RIGHT]
    for kind in KINDS:
        chances = move_chances(assemble(study, kind).world.user, asked)[:, NUMBER["affirm"]].mean()
        assert chances == pytest.approx(0.3, abs=0.15 if kind == "bigram" else 0.05), kind
    refitted = wozlab.evaluate(folder, dialogues=5000).policies["handcrafted"]
    assert refitted.turns.mean == pytest.approx(
        np.mean([len(d.user_turns) for d, _ in made]), rel=0.06
    )


def collect(folder, count, error_rate=0.0):
    return [d for d, _ in wozlab.simulate(folder, dialogues=count, error_rate=error_rate)]


def test_five_dialogues_with_no_errors_or_ratings_still_give_a_simulator(folder):
    add_dialogues(Study(folder), collect(folder, 9))
    with pytest.raises(WozlabError, match="wozlab fit"):
        wozlab.evaluate(folder)
    fitted = wozlab.fit(folder, limit=5)
    assert (fitted.dialogues, fitted.error_rate, fitted.reward) == (5, None, None)
    assert fitted.user_from_data < 0.5
    assert re.search("no recognition errors.*takes 10 ratings", " ".join(fitted.missing))
    for user in KINDS:
        result = wozlab.evaluate(folder, "wizard", dialogues=1000, user=user)
        assert (result.simulator.channel, result.simulator.reward) == ("parametric", "standard")
        assert result.policies["handcrafted"].success.mean > 0.8
        assert result.policies["wizard"].success.mean > 0.7
    with pytest.raises(WozlabError, match="no reward model"):
        wozlab.evaluate(folder, reward="fitted")
    assert wozlab.assess(folder).realism.auc is None


def test_a_corpus_with_no_labels_says_so_and_gives_the_agenda_user(folder):
    made = collect(folder, 12)
    for dialogue in made:
        for turn in dialogue.user_turns:
            turn.acts = turn.origin = turn.heard = turn.heard_origin = None
    add_dialogues(Study(folder), made)
    fitted = wozlab.fit(folder)
    assert (fitted.user, fitted.labelled_turns, fitted.wizard_turns) == ("agenda", 0, 0)
    assert re.search("no label.*annotation page.*`wizard` is not fitted", " ".join(fitted.missing))
    assert wozlab.evaluate(folder, dialogues=500).policies["handcrafted"].success.mean > 0.85
    with pytest.raises(WozlabError, match="no `wizard` policy"):
        wozlab.evaluate(folder, "wizard")
    assert wozlab.assess(folder).user.log_loss is None


def test_the_wizard_policy_learns_only_from_turns_that_a_person_chose(folder):
    made = collect(folder, 20)
    words = [Vocabulary(Study(folder).domain)] * len(made)
    chosen = len(demonstrations(made[:10], words[:10]).action)
    for turn in (turn for dialogue in made[10:] for turn in dialogue.turns):
        turn.system.origin = "model"
    assert len(demonstrations(made, words).action) == chosen


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("errors.slot", lambda array: array - 5),
        ("errors.slot", lambda array: array + 70),
        ("errors.starts", lambda array: array * 2),
        ("classifier.move", lambda array: array[1:]),
        ("bigram.habits", lambda array: -array),
        ("goals.kind", lambda array: array * np.nan),
    ],
)
def test_a_damaged_model_never_reaches_compiled_code(demo, name, damage):
    path = Study(demo).model
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | {name: damage(arrays[name])})
    with pytest.raises(WozlabError, match=r"simulator\.npz: damaged"):
        wozlab.evaluate(demo)


def test_editing_the_table_does_not_change_what_earlier_dialogues_achieved(demo):
    before = wozlab.fit(demo)
    table = demo / "venues.csv"
    table.write_text(table.read_text().replace("The ", "Renamed ").replace("italian", "pizza"))
    assert wozlab.fit(demo) == before


def test_fit_refuses_a_corpus_whose_slot_was_renamed(demo):
    for path in (demo / "study.yaml", demo / "venues.csv"):
        path.write_text(path.read_text().replace("area", "district"))
    with pytest.raises(WozlabError, match="slot 'area', which is gone"):
        wozlab.fit(demo)

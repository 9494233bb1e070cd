import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wozlab
from simulator import tables
from simulator.assembly import assemble
from simulator.reward import RatedDialogue, fit_reward
from simulator.users.agenda import agenda_user
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import WozlabError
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


def ratings(success, turn):
    rng = np.random.default_rng(0)
    outcomes = [(bool(rng.integers(2)), int(rng.integers(3, 12))) for _ in range(300)]
    return [
        RatedDialogue(
            f"s{n % 30}", won, turns, 3 + success * won + turn * turns + rng.normal(0, 0.2)
        )
        for n, (won, turns) in enumerate(outcomes)
    ]


def test_the_reward_model_recovers_a_known_function():
    model = fit_reward("q", ratings(2, -0.1))
    assert model.reward == pytest.approx((2, -0.1, 3), abs=0.08)
    assert model.r2 > 0.9
    assert model.flaw is None


@pytest.mark.parametrize(
    ("success", "turn", "flaw"),
    [(0, 0, "predict"), (2, 0.1, "for ever"), (0.5, -0.2, "hanging up")],
)
def test_a_reward_that_would_teach_the_wrong_thing_is_flagged(success, turn, flaw):
    assert flaw in fit_reward("q", ratings(success, turn)).flaw


def test_fit_recovers_the_simulator_that_made_a_corpus(folder):
    made = wozlab.simulate(folder, dialogues=800, error_rate=0.3)
    add_dialogues(Study(folder), [dialogue for dialogue, _ in made])
    fitted = wozlab.fit(folder)
    assert fitted.simulated
    assert fitted.success == np.mean([success for _, success in made])
    assert fitted.error_rate == pytest.approx(0.3, abs=0.02)
    world = assemble(Study(folder)).world
    assert world.channel.spread < 0.3
    assert not world.user.move[agenda_user().move == 0].any()
    refitted = wozlab.evaluate(folder, dialogues=5000).policies["handcrafted"]
    assert refitted.turns.mean == pytest.approx(
        np.mean([len(d.user_turns) for d, _ in made]), rel=0.06
    )


def test_a_few_dialogues_with_no_errors_or_ratings_still_give_a_simulator(folder):
    made = wozlab.simulate(folder, dialogues=9, error_rate=0)
    add_dialogues(Study(folder), [dialogue for dialogue, _ in made])
    with pytest.raises(WozlabError, match="wozlab fit"):
        wozlab.evaluate(folder)
    fitted = wozlab.fit(folder, limit=3)
    assert (fitted.dialogues, fitted.error_rate, fitted.reward) == (3, None, None)
    assert fitted.user_from_data < 0.5
    result = wozlab.evaluate(folder, dialogues=1000)
    assert (result.simulator.channel, result.simulator.reward) == ("parametric", "standard")
    assert result.policies["handcrafted"].success.mean > 0.9
    with pytest.raises(WozlabError, match="no reward model"):
        wozlab.evaluate(folder, reward="fitted")


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("errors.slot", lambda array: array - 5),
        ("errors.slot", lambda array: array + 70),
        ("errors.starts", lambda array: array * 2),
        ("user.move", lambda array: array[1:]),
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

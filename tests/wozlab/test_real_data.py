"""Other people's tables and corpora, with no file edited."""

import pytest

import wozlab
from benchmarks.trust import first_turns
from tests.support.corpora import assert_unified


@pytest.mark.parametrize(
    ("table", "entities", "slots"),
    [
        ("sf_restaurants.csv", 271, "near area food pricerange goodformeal allowedforkids"),
        ("chinook_tracks.csv", 3503, "artist album genre composer"),
        (
            "dbase_dstc3.json",
            158,
            "area food childrenallowed hastv hasinternet near pricerange type",
        ),
    ],
)
def test_a_table_goes_to_a_policy_that_beats_handcrafted(
    corpora, unpack, tmp_path, table, entities, slots
):
    home = unpack("dstc3_seed") / "scripts" / "config" if table.endswith("json") else corpora
    wozlab.init(tmp_path, from_=home / table)
    checked = wozlab.check(tmp_path)
    assert (checked.entities, [*checked.slots]) == (entities, slots.split())
    simulator = {"user": "agenda", "error_rate": 0.15}
    wozlab.learn(tmp_path, **simulator)
    assert wozlab.evaluate(tmp_path, "sarsa", **simulator).lead["handcrafted"].low > 0


def test_camrest_imports_fits_and_learns(corpora, tmp_path):
    imported = wozlab.import_corpus(tmp_path, corpora / "camrest_convlab.zip", "convlab")
    assert (imported.dialogues, imported.turns, wozlab.check(tmp_path).entities) == (676, 2744, 110)
    assert sum(u.acts is None for d in wozlab.dialogues(tmp_path) for u in d.user_turns) == 873
    wozlab.fit(tmp_path)
    user = wozlab.assess(tmp_path).user
    assert user.log_loss < user.bigram_log_loss
    wozlab.learn(tmp_path)
    result = wozlab.evaluate(tmp_path, "sarsa")
    assert result.policies["handcrafted"].success.mean >= 0.8
    assert result.lead["handcrafted"].low > 0
    # It labels no goodbye and no yes, so the agenda user supplies them.
    users = (u for d, _ in wozlab.simulate(tmp_path, dialogues=200) for u in d.user_turns)
    assert {"bye", "affirm"} <= {act.type for user in users for act in user.acts}


def test_dstc2_survives_jsonl_exactly(dstc2, tmp_path):
    wozlab.export(dstc2[0], tmp_path / "a.jsonl", verbatim=True)
    wozlab.import_corpus(tmp_path / "again", tmp_path / "a.jsonl")
    wozlab.export(tmp_path / "again", tmp_path / "b.jsonl", verbatim=True)
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()
    assert set(wozlab.check(tmp_path / "again").slots) == {"food", "area", "pricerange"}


def test_dstc2_keeps_to_convlabs_rules_and_comes_back(dstc2, tmp_path):
    def gist(dialogue):
        sides = [(side.text, set(side.acts)) for side in dialogue.sides]
        return sides, dialogue.subject, dialogue.split, dialogue.task, dialogue.ratings

    wozlab.export(dstc2[0], tmp_path / "data.zip", verbatim=True)
    assert_unified(tmp_path / "data.zip")
    back = wozlab.import_corpus(tmp_path / "again", tmp_path / "data.zip")
    assert (back.dialogues, back.turns) == (2118, 15611)
    before, after = (
        {d.id: gist(d) for d in wozlab.dialogues(f)} for f in (dstc2[0], tmp_path / "again")
    )
    assert after == before
    assert wozlab.check(tmp_path / "again").slots == wozlab.check(dstc2[0]).slots


def test_with_no_corpus_sarsa_contradicts_hardly_more_than_the_rules(corpora, tmp_path):
    study, camrest = tmp_path / "bare", tmp_path / "camrest"
    wozlab.import_corpus(camrest, corpora / "camrest_convlab.zip")
    wozlab.init(study, from_=corpora / "cambridge_restaurants.csv")
    wozlab.learn(study)
    sarsa, rules = (first_turns(study, camrest, policy) for policy in ("sarsa", "handcrafted"))
    assert sarsa["offer"] > 50
    assert sarsa["contradiction"] - rules["contradiction"] <= 0.01 * sarsa["all"]

"""Pessimism off the data, errors from the understander, and what `learn` says of a policy."""

import json
from collections import Counter

import numpy as np
import pytest
from typer.testing import CliRunner

import wozlab
from learning.demonstrations import read_system_side
from learning.pessimism import ENOUGH
from tests.support.studies import write_study
from woz_core.acts import format_acts, parse_acts
from woz_core.corpus.collection import add_dialogues
from woz_core.corpus.records import Dialogue, SystemTurn, Task, Turn, UserTurn
from woz_core.study.folder import Study
from wozlab.cli.application import app
from wozlab.reporting.words import verdict

ALDER = "offer(name=Alder)&inform(food=thai, area=north)"
QUICK = {"dialogues": 30_000}


def typed(number, words="thai food", origin="wizard"):
    """A wizard understands the subject at once, whatever the words."""
    exchanges = [
        ("welcomemsg()", words, "inform(food=thai)"),
        ("request(area)", "in the north", "inform(area=north)"),
        (ALDER, "the phone number", "request(phone)"),
        ("offer(name=Alder)&inform(phone=0101)", "bye", "bye()"),
    ]
    turns = [
        Turn(
            SystemTurn("", parse_acts(system), "wizard", 0),
            UserTurn(text, 0, parse_acts(a), origin),
        )
        for system, text, a in exchanges
    ]
    task = Task({"food": "thai", "area": "north"}, ("phone",))
    return Dialogue(id=f"{number}", subject=f"{number}", source="imported", task=task, turns=turns)


def study_of(folder, dialogues):
    add_dialogues(Study(write_study(folder)), dialogues)
    return wozlab.fit(folder)


def test_a_typed_study_is_simulated_with_its_understanders_own_errors(tmp_path):
    """Every subject has a word of their own for the food, so no fit can learn another's."""
    rng = np.random.default_rng(0)
    words = ("".join(rng.choice([*"bdfgklmpvz"], 9)) for _ in range(40))
    fitted = study_of(tmp_path, [typed(n, own) for n, own in enumerate(words)])
    assert fitted.errors_of == "understander"
    assert fitted.error_rate == pytest.approx(1 - fitted.understanding["typed"].accuracy, abs=0.02)
    assert fitted.error_rate == pytest.approx(0.25, abs=0.02)
    learned = wozlab.learn(tmp_path, **QUICK)
    assert learned.simulator.error_source == "understander"
    assert (learned.wizard_reward, learned.beats_wizard) == (16, False)
    assert verdict(learned).startswith("No gain over the wizard can be shown")
    assert learned.forecast.high < 16


def test_an_understander_that_makes_no_mistake_is_not_given_any(tmp_path):
    assert study_of(tmp_path, [*map(typed, range(40))]).error_rate < 0.01


def test_with_no_labelled_turn_the_error_rate_is_called_an_assumption(tmp_path):
    fitted = study_of(tmp_path, [typed(n, origin="model") for n in range(5)])
    assert "15% is an assumption" in " ".join(fitted.missing)
    assert "an assumption" in CliRunner().invoke(app, ["evaluate", str(tmp_path)]).stdout
    assert wozlab.evaluate(tmp_path, error_rate=0.15).simulator.error_source == "given"


def test_support_counts_the_actions_whose_effect_a_person_has_labelled(tmp_path):
    vocabulary, dialogue = Study(write_study(tmp_path)).vocabulary, typed(0)
    for turn in dialogue.turns:
        turn.system.origin = "model"
    assert read_system_side([dialogue], [vocabulary])[1] == {
        "an offer fits, after a wish": {"answer": 1, "bye": 1},
        "one slot is known and several match, after a wish": {"request": 1},
        "there are matches, after a wish": {"offer": 1},
    }
    assert read_system_side([typed(0, origin="model")], [vocabulary])[1].keys() <= {
        "an offer fits, after a wish"
    }


def test_caution_keeps_a_policy_within_the_data(demo):
    bold, usual = (wozlab.learn(demo, caution=c, dialogues=100_000) for c in (0, None))
    assert usual.outside < 0.8 * bold.outside
    assert all(gap.observed < ENOUGH for gap in usual.gaps)
    assert 0 < sum(gap.share for gap in usual.gaps) <= usual.outside + 1e-9
    assert usual.beats_wizard


def test_with_no_corpus_learn_says_that_it_can_show_no_gain(folder):
    command = ["learn", str(folder), "--dialogues", "2000"]
    assert "No gain over a wizard can be shown" in CliRunner().invoke(app, command).stdout
    data = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (data["outside"], data["lead"], data["beats_wizard"]) == (pytest.approx(1), None, False)
    assert data["forecast_ci"][0] < data["forecast"] < data["forecast_ci"][1]


def test_a_badly_learned_policy_is_not_called_better(demo):
    learned = wozlab.learn(demo, dialogues=1, masks=False)
    assert not learned.beats_wizard
    assert verdict(learned).startswith("No gain over the wizard can be shown")


@pytest.mark.parametrize(
    "policy", ["sarsa", "tuned", "wizard", "handcrafted", "priority", "random"]
)
@pytest.mark.parametrize(
    "turns",
    [
        ["null()"] * 6,
        ["inform(food=klingon)"] * 6,
        ["inform(food=klingon)", *["repeat()"] * 5],
        ["inform(food=italian, area=downtown, pricerange=cheap)", *["null()"] * 6],
        ["inform(food=italian, area=downtown, pricerange=cheap)", *["reqalts()"] * 9],
    ],
)
def test_no_policy_makes_the_same_apology_three_times_running(demo_original, policy, turns):
    agent = wozlab.Agent(demo_original[0], policy, seed=0)
    agent.start()
    texts = [agent.hear(acts).text for acts in turns]
    runs = zip(texts, texts[1:], texts[2:], strict=False)
    assert not any(a == b == c and "sorry" in a.lower() for a, b, c in runs)


def test_an_agent_explores_with_the_probabilities_that_it_reports(folder):
    agent, draws = wozlab.Agent(folder, "handcrafted", seed=0, explore=0.3), Counter()
    for _ in range(2000):
        agent.start()
        draws[agent.hear([("inform(food=thai)", 0.7)]).draw] += 1
    assert sum(draw.probability for draw in draws) == pytest.approx(1)
    assert all(n / 2000 == pytest.approx(d.probability, abs=0.03) for d, n in draws.items())
    assert [(d.action, d.probability) for d in draws if not d.explored] == [("confirm(food)", 0.7)]


def test_exploring_ignores_no_request_ends_nothing_and_stops_after_two_tries(folder):
    agent = wozlab.Agent(folder, "handcrafted", seed=0, explore=0.5)
    for _ in range(100):
        agent.start()
        replies = [agent.hear([("inform(food=thai)", 0.5), ("bye()", 0.2)]) for _ in range(8)]
        assert sum(reply.draw.explored for reply in replies) <= 2
        assert not any(reply.done for reply in replies)
    agent.start()
    while agent.hear("inform(food=italian, area=downtown, pricerange=cheap)").draw.explored:
        agent.start()
    answer = agent.hear([("request(phone)", 0.6)])
    assert (answer.draw.probability, "phone" in format_acts(answer.acts)) == (1, True)


def test_a_learned_policy_tries_only_what_its_corpus_lacked(demo):
    support = wozlab.fit(demo).support["there are matches, after a wish"]
    agent, tried = wozlab.Agent(demo, "sarsa", seed=0, explore=0.5), set()
    for _ in range(200):
        agent.start()
        draw = agent.hear([("inform(food=italian, area=downtown)", 0.85)]).draw
        tried |= {draw.action.partition("(")[0]} if draw.explored else set()
    assert tried
    assert all(support.get(action, 0) < ENOUGH for action in tried)

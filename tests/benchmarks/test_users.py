import ast
import sys
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

import wozlab
from benchmarks.users.acts import Act, has
from benchmarks.users.channel import Channel
from benchmarks.users.corpus import collect
from benchmarks.users.dialogue import Population, converse
from benchmarks.users.habits import USERS, Impatient, MindChanging, OverAnswering, Repeating, Terse
from benchmarks.users.judging import succeeded
from benchmarks.users.table import Table
from benchmarks.users.tasks import Task, draw_task
from benchmarks.users.trial import Score, Trial, run_trial, start_study
from benchmarks.users.user import User

ROOT = Path(__file__).parents[2]
VENUES = ROOT / "data" / "studies" / "restaurants" / "venues.csv"

TABLE = Table(
    rows=[
        {"name": "lotus", "food": "thai", "area": "north"},
        {"name": "lotus", "food": "thai", "area": "south"},
        {"name": "roma", "food": "italian", "area": "north"},
        {"name": "van", "food": "greek", "area": ""},
    ],
    values={"food": ["thai", "italian", "greek"], "area": ["north", "south"]},
    requestable=["phone", "address"],
)
TASK = Task({"food": "thai", "area": "north"}, ("phone",))
NO_MATCH = {"food": "italian", "area": "south"}
WELCOME = (Act("welcomemsg"),)
THAI = Act("inform", "food", "thai")

every_user = pytest.mark.parametrize("kind", USERS.values(), ids=USERS)


def acts(act_type, **values):
    return tuple(Act(act_type, slot, value) for slot, value in values.items())


def offer(name, **facts):
    return acts("offer", name=name) + acts("inform", **facts)


def greeted(kind, task=TASK):
    """A hundred users of one kind, who have each spoken once."""
    users = [kind(task, TABLE, Random(seed)) for seed in range(100)]
    for user in users:
        user.respond(WELCOME)
    return users


def test_the_package_imports_only_the_standard_library_and_the_public_api():
    imported = set()
    for path in (ROOT / "benchmarks" / "users").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add("." * node.level + (node.module or ""))
    outside = {
        name
        for name in imported
        if name.split(".")[0] not in sys.stdlib_module_names
        and not name.startswith("benchmarks.users.")
    }
    assert outside == {"wozlab", "benchmarks.measuring"}


def test_the_terse_user_says_one_thing_a_turn():
    for user in greeted(Terse):
        assert user.history == [(THAI,)]
        assert user.respond(acts("expl-conf", food="greek")) == (Act("negate"),)


def test_the_over_answering_user_says_more_than_was_asked():
    def answer_length(kind):
        return fmean(len(user.respond((Act("request", "food"),))) for user in greeted(kind))

    assert answer_length(User) == 1
    assert answer_length(OverAnswering) > 1.5


def test_the_impatient_user_hangs_up_first_but_everyone_does_in_the_end():
    def turns_to_hang_up(user):
        return next(n for n in range(1, 25) if has(user.respond((Act("repeat"),)), "bye"))

    turns = {kind: [*map(turns_to_hang_up, greeted(kind))] for kind in USERS.values()}
    assert max(turns.pop(Impatient)) < min(map(min, turns.values()))


def test_the_mind_changing_user_turns_down_an_offer_that_fitted():
    changed = 0
    for user in greeted(MindChanging):
        said = user.respond(offer("lotus", food="thai", area="north"))
        if user.goal != TASK.constraints:
            changed += 1
            assert TABLE.matching(user.goal)
            assert user.task.constraints == user.goal
            assert [user.goal[act.slot] for act in said] == [said[0].value]
    assert changed > 30


def test_the_repeating_user_corrects_by_saying_the_whole_turn_again():
    for user in greeted(Repeating):
        assert user.respond(acts("expl-conf", food="greek")) == user.history[0]


@every_user
def test_every_user_objects_to_an_offer_that_is_wrong(kind):
    for user in greeted(kind):
        assert THAI in user.respond(offer("roma", food="italian", area="north", phone="1"))


@every_user
def test_every_user_falls_back_when_nothing_fits_the_first_choice(kind):
    for user in greeted(kind, Task(NO_MATCH, ("phone",), {**NO_MATCH, "food": "thai"})):
        assert THAI in user.respond(acts("canthelp", **NO_MATCH))


def test_a_user_who_wants_an_alternative_settles_when_there_is_none():
    for user in greeted(User, TASK._replace(alternative=True)):
        assert user.respond(offer("lotus", food="thai", area="north")) == (Act("reqalts"),)
        no_other = acts("canthelp", food="thai") + acts("canthelp.exception", name="lotus")
        assert user.respond(no_other) == (Act("request", "phone"),)


def test_only_some_users_check_what_an_offer_left_unsaid():
    users = [user for user in greeted(User) if "area" in user.stated]
    replies = {user.respond(offer("lotus", food="thai")) for user in users}
    assert replies == {acts("confirm", area="north"), (Act("request", "phone"),)}


def test_only_a_first_choice_that_nothing_fits_has_a_fallback():
    tasks = [draw_task(TABLE, Random(seed)) for seed in range(200)]
    with_fallback = [task for task in tasks if task.fallback]
    assert with_fallback
    for task in with_fallback:
        assert TABLE.matching(task.fallback)
        assert not TABLE.matching(task.constraints)
    assert all(all(task.constraints.values()) for task in tasks)


@pytest.mark.parametrize(
    ("goal", "system", "success"),
    [
        (TASK.constraints, [offer("Lotus", area="north"), offer("Lotus", phone="1")], True),
        (TASK.constraints, [offer("lotus", phone="")], True),
        (TASK.constraints, [offer("lotus", area="north")], False),
        (TASK.constraints, [offer("lotus", area="south", phone="1")], False),
        (TASK.constraints, [offer("lotus", phone="1"), offer("roma", phone="2")], False),
        (TASK.constraints, [offer("roma", phone="2"), offer("lotus")], False),
        (TASK.constraints, [acts("canthelp", **TASK.constraints)], False),
        (NO_MATCH, [acts("canthelp", **NO_MATCH)], True),
        (NO_MATCH, [acts("canthelp", food="greek", area="south")], False),
        (NO_MATCH, [acts("canthelp", food="italian")], False),
        ({"food": "greek", "area": "north"}, [offer("van", phone="3")], False),
    ],
)
def test_success_is_judged_against_the_table(goal, system, success):
    assert succeeded(TABLE, goal, ["phone"], system) == success


def test_the_channel_errs_at_its_rate_with_scores_that_only_partly_show_it():
    channel = Channel(TABLE, Random(0))
    lists = [channel.hear((THAI,)) for _ in range(4000)]
    right = [nbest[0].score for nbest in lists if nbest[0].acts == (THAI,)]
    wrong = [nbest[0].score for nbest in lists if nbest[0].acts != (THAI,)]
    assert len(wrong) / len(lists) == pytest.approx(0.15, abs=0.02)
    assert 0.65 < fmean(a > b for a, b in zip(right, wrong, strict=False)) < 0.85
    assert all(len(nbest) <= 3 and sum(h.score for h in nbest) <= 1 for nbest in lists)


@pytest.mark.parametrize(("same_words", "low", "high"), [(True, 0.6, 0.8), (False, 0, 0.1)])
def test_the_same_words_are_often_misheard_in_the_same_way(same_words, low, high):
    channel = Channel(TABLE, Random(0))
    tops = [channel.hear((THAI,), same_words=same_words)[0].acts for _ in range(4000)]
    assert low < fmean(a == b for a, b in pairwise(tops) if a != (THAI,)) < high


def test_a_dialogue_is_reproducible_and_its_task_does_not_depend_on_the_agent(tmp_path):
    class Deaf:
        def start(self):
            return SimpleNamespace(text="", acts=[Act("repeat")], done=False)

        def hear(self, nbest):
            return self.start()

    population = Population(Terse, start_study(tmp_path / "study", VENUES))
    wizard = wozlab.Agent(tmp_path / "study", policy="handcrafted")
    for label in "abcde":
        dialogue = converse(wizard, population, label)
        assert dialogue == converse(wizard, population, label)
        assert dialogue.task == converse(Deaf(), population, label).task


def test_batches_import_side_by_side_and_are_marked_as_simulated(tmp_path):
    study = tmp_path / "study"
    population = Population(Terse, start_study(study, VENUES))
    wizard = wozlab.Agent(study, policy="handcrafted")
    for batch in ("first", "second"):
        collect(wizard, population, tmp_path / "corpus.jsonl", batch=batch, subjects=2)
        assert wozlab.import_corpus(study, tmp_path / "corpus.jsonl").dialogues == 6
    assert [dialogue.source for dialogue in wozlab.dialogues(study)] == ["simulated"] * 12


def test_the_lead_is_paired_by_task():
    scores = {"sarsa": Score([15, -3, 9], 0, 0), "handcrafted": Score([13, -5, 7], 0, 0)}
    assert Trial({}, scores).lead() == (2, 2, 2)


@pytest.mark.parametrize("user", USERS)
def test_sarsa_beats_the_wizard_with_a_user_that_the_simulator_did_not_make(user, tmp_path):
    policies = ("sarsa", "handcrafted")
    trial = run_trial(tmp_path / "study", user, VENUES, dialogues=400, policies=policies)
    assert trial.scores["sarsa"].reward > trial.scores["handcrafted"].reward

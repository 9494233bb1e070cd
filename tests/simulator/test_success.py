"""One function judges success, so the simulator, `fit` and the exports agree."""

import pytest

import wozlab
from simulator.outcomes import successes
from tests.support.studies import STUDY, TABLE, write_study
from woz_core.corpus.collection import add_dialogues
from woz_core.errors import WozlabError
from woz_core.study.folder import Study


@pytest.mark.parametrize("policy", ["random", "handcrafted"])
@pytest.mark.parametrize("template", ["restaurants", "music"])
def test_a_simulated_dialogue_is_judged_alike_from_its_record(tmp_path, template, policy):
    wozlab.init(tmp_path, template)
    dialogues, won = zip(*wozlab.simulate(tmp_path, policy, dialogues=1500), strict=True)
    assert successes(Study(tmp_path), dialogues) == [*won]


@pytest.fixture
def collected(tmp_path):
    folder = write_study(tmp_path / "cafes")
    dialogues, won = zip(*wozlab.simulate(folder, "handcrafted", dialogues=40), strict=True)
    add_dialogues(Study(folder), dialogues)
    return folder, sum(won) / len(won)


WIDER = "name,food,area,phone,wifi\nCedar,indian,north,0103,yes\nElm,thai,south,0105,no\n"


@pytest.mark.parametrize(
    "edited",
    [STUDY + "  wifi: {}\n", STUDY.replace("  area: {}", "  wifi: {}\n  area: {}")],
    ids=["requestable", "constraint"],
)
def test_a_new_column_and_removed_rows_leave_earlier_successes_as_they_were(collected, edited):
    folder, success = collected
    write_study(folder, edited, WIDER)
    judged = successes(Study(folder), wozlab.dialogues(folder))
    assert wozlab.fit(folder).success == sum(judged) / len(judged) == success > 0.8


def test_a_slot_that_tasks_searched_by_must_stay_a_constraint(collected):
    write_study(collected[0], STUDY.replace("  area: {}\n", "") + "  area: {}\n", TABLE)
    with pytest.raises(WozlabError, match="'area', which is no longer a constraint"):
        wozlab.fit(collected[0])

"""Information presentation: from ratings of lists to a policy with thresholds."""

import numpy as np
import pytest

import wozlab
from tests.support import music
from tests.support.agents import assert_replays

TASTES = {
    "brief": (lambda n: 1.5 - 0.25 * n, lambda n: 0.7 - 0.008 * (n - 8) ** 2),
    "patient": (lambda n: 1.4 - 0.02 * n**2, lambda n: 0.7 - 0.005 * (n - 17) ** 2),
}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    folders = {
        name: music.rated_study(tmp_path_factory.mktemp(name), *taste)
        for name, taste in TASTES.items()
    }
    fits = {name: wozlab.fit(folder) for name, folder in folders.items()}
    assert {wozlab.learn(folder).simulator.reward for folder in folders.values()} == {"fitted"}
    return folders, fits


def test_ratings_of_lists_become_thresholds_that_follow_them(studies):
    folders, fits = studies
    limits = {}
    for name, (spoken, shown) in TASTES.items():
        reward = fits[name].reward.reward
        assert (reward.success, reward.turn) == pytest.approx((music.SUCCESS, music.TURN), rel=0.1)
        assert reward.lists[0, 2:11] == pytest.approx(spoken(np.arange(2, 11)), abs=0.15)
        assert reward.lists[1, 2:31] == pytest.approx(shown(np.arange(2, 31)), abs=0.15)
        lead = wozlab.evaluate(folders[name], ["sarsa", "wizard", "tuned"]).lead
        assert min(lead["wizard"].low, lead["tuned"].low) > 0
        bands = wozlab.explain(folders[name]).thresholds
        assert [band.action for band in bands] == ["speak", "show", "ask"]
        limits[name] = np.array([band.most for band in bands[:2]])
    assert (limits["brief"] < limits["patient"]).all()


def test_an_agent_lists_and_plays_what_is_chosen(tmp_path):
    wozlab.init(tmp_path, "music")
    assert_replays(tmp_path, "handcrafted")
    agent = wozlab.Agent(tmp_path, "handcrafted")
    agent.start()
    assert agent.hear("inform(genre=reggae)").acts[0].type == "request"
    reply = agent.hear("inform(artist=dontcare, album=dontcare)")
    assert reply.text.startswith(f"{len(reply.shown)} tracks in the genre reggae")
    assert agent.hear("choose(item=3)").acts[0].value == reply.shown[2]
    with pytest.raises(wozlab.WozlabError, match="from 1 to 50"):
        agent.hear("choose(item=0)")

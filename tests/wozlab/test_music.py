"""Information presentation: from ratings of lists to a policy with thresholds."""

import pytest

import wozlab
from benchmarks import music
from tests.support.agents import assert_replays
from woz_core.acts import format_acts, parse_acts
from woz_core.study.folder import Study


def test_ratings_of_lists_become_thresholds_that_follow_them(tmp_path):
    limits = []
    for taste in ("brief", "patient"):
        folder = music.rated_study(tmp_path / taste, taste, error_rate=0.3)
        reward = wozlab.fit(folder).reward.reward
        assert (reward.success, reward.turn) == pytest.approx((music.SUCCESS, music.TURN), rel=0.1)
        assert music.misfit(reward.lists, taste) < 0.2
        assert wozlab.learn(folder).simulator.reward == "fitted"
        lead = wozlab.evaluate(folder, ["sarsa", "wizard", "tuned"], dialogues=200_000).lead
        assert lead["wizard"].low > 0
        assert lead["tuned"].mean > -0.01
        bands = wozlab.explain(folder).thresholds
        assert [band.action for band in bands] == ["speak", "show", "ask"]
        limits.append([band.most for band in bands[:2]])
    assert all(brief < patient for brief, patient in zip(*limits, strict=True))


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


@pytest.mark.parametrize(
    ("text", "acts"),
    [
        ("2", "choose(item=2)"),
        ("Number three please", "choose(item=3)"),
        ("the last one, how long is it?", "choose(item=3)&request(length)"),
        ("play velvit orchard", "choose(item=1)"),
        ("Not Yet", "choose(item=3)"),
        ("not the first", None),
        ("the jazz one", None),
        ("number 7", None),
    ],
)
def test_a_choice_is_understood_by_name_or_place(tmp_path, text, acts):
    wozlab.init(tmp_path, "music")
    system = parse_acts('list(name="Velvet Orchard")&list(name=Velvet)&list(name="Not Yet")')
    best = format_acts(Study(tmp_path).understander.nbest(text, system)[0].acts)
    assert (best if "choose" in best else None) == acts


def test_the_latter_answers_a_choice_between_values(folder):
    system = parse_acts("select(area=north)&select(area=south)")
    best = Study(folder).understander.nbest("the latter", system)[0]
    assert format_acts(best.acts) == "inform(area=south)"

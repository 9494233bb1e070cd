"""What holds in every summary space."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.studies import STUDY, small_study
from woz_core.acts import SYSTEM_ACTS, Hypothesis, format_acts, parse_acts
from woz_core.state.codec import Vocabulary
from woz_core.state.live import DialogueState
from woz_core.state.space import choose_space
from woz_core.state.summaries import SUMMARIES

CAFES = Vocabulary(small_study(STUDY + "lists: {}\n").domain)
every_summary = pytest.mark.parametrize("summary", ["slots", "his", "buds"])


class Talk:
    def __init__(self, summary, masks=True):
        space = choose_space(CAFES.domain, summary, None, masks)
        self.state, self.shape = DialogueState(CAFES, space), space.shape(CAFES.domain.constraints)

    def hear(self, *nbest):
        scored = ((entry, 1.0) if isinstance(entry, str) else entry for entry in nbest)
        self.state.hear([Hypothesis(parse_acts(acts), score) for acts, score in scored])
        return self

    @property
    def allowed(self):
        mask = self.state.observe().mask[0]
        return [name for name, ok in zip(self.shape.actions, mask, strict=True) if ok]

    @property
    def features(self):
        features = zip(self.shape.features, self.state.observe().features[0], strict=True)
        return {name: value for name, value in features if value}

    def do(self, *names):
        """The first of these actions that the summary has."""
        action = next(name for name in names if name in self.shape.actions)
        assert action in self.allowed
        self.state.perform([*self.shape.actions].index(action))
        return format_acts(self.state.system_acts)


turns = st.sampled_from(
    ["null()", "hello()", "negate()", "affirm()", "reqalts()", "request(phone)", "request(name)"]
    + ["inform(name=Alder)", "inform(name=Nobody)", "deny(food=thai)", "confirm(phone=1)"]
    + ["repeat()", "restart()", "reqmore()", "bye()", "choose(item=1)", "choose(item=9)"]
    + [f"inform({s}={v})" for s in ("food", "area") for v in ("thai", "north", "dontcare")]
)


@pytest.mark.parametrize("summary", SUMMARIES)
@settings(max_examples=300)
@given(
    st.lists(st.tuples(turns, turns, st.sampled_from([1, 0.5]), st.integers(0, 99)), max_size=12),
    st.booleans(),
)
def test_some_action_is_always_allowed_and_makes_valid_acts(summary, exchanges, masks):
    talk = Talk(summary, masks)
    for one, other, score, pick in exchanges:
        choices = talk.hear((f"{one}&{other}", score)).allowed
        assert all(0 < value <= 1.0001 for value in talk.features.values())
        if table := talk.shape.table:
            assert 0 <= table.states(talk.state.observe().features)[0] < table.size
        talk.do(choices[pick % len(choices)])
        assert CAFES.domain.check(talk.state.system_acts, SYSTEM_ACTS)


@every_summary
def test_a_turn_is_said_again_and_a_dialogue_starts_over(summary):
    talk = Talk(summary)
    offer = talk.hear("inform(food=thai)").do("offer", "inform")
    assert talk.hear("repeat()").do(*talk.allowed) == offer
    assert talk.hear("restart()").do(*talk.allowed) == "welcomemsg()"
    assert (talk.state.goal, talk.state.offer) == ({}, None)
    talk.hear("inform(food=thai)").do("offer", "inform")
    assert talk.hear("restart()&inform(area=south)").state.query == {"area": "south"}
    assert "area=south" in talk.do("offer", "inform")


@every_summary
def test_a_wish_for_more_gets_something_not_yet_said(summary):
    talk = Talk(summary)
    talk.hear("inform(food=thai)").do("offer", "inform")
    told = [talk.hear("reqmore()").do("inform more", "answer", "inform") for _ in range(2)]
    assert told == ["offer(name=Alder)&inform(area=north)", "offer(name=Alder)&inform(phone=0101)"]


def test_his_has_five_features_and_picks_its_own_slots():
    talk = Talk("his").hear(("inform(food=thai)", 0.6), ("inform(food=indian)", 0.3))
    assert len(talk.shape.actions) == 10
    features = talk.features
    assert 1 > features.pop("top goal") > features.pop("second goal") > 0
    assert [*features] == ["partition is hugegroup", "hypothesis is initial", "last act is inform"]
    assert talk.do("confreq") == "impl-conf(food=thai)&request(area)"
    assert talk.hear("null()").do("split") == "select(food=thai)&select(food=indian)"
    assert talk.hear("null()").do("confirm") == "expl-conf(food=thai)"
    assert "hypothesis is supported" in talk.hear("affirm()").features


def test_buds_tells_its_informs_apart():
    talk = Talk("buds").hear("inform(name=Cedar)")
    assert [name for name in talk.allowed if "inform" in name] == ["inform by name"]
    talk.do("inform by name")
    talk.hear("confirm(food=thai)&request(phone)")
    assert talk.do("inform confirmed") == "offer(name=Cedar)&inform(food=indian)"
    torn = Talk("buds").hear(("inform(food=thai)", 0.5), ("inform(food=indian)", 0.5)).features
    assert torn["food: entropy"] > 0.3 > torn.get("area: entropy", 0)

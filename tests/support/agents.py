import wozlab
from woz_core.acts import format_acts


def assert_replays(folder, policy):
    """What the simulator's system heard, told to an `Agent`, brings the same acts and words."""
    agent, compared = wozlab.Agent(folder, policy), 0
    for dialogue, _ in wozlab.simulate(folder, policy, dialogues=300):
        reply = agent.start()
        for turn in dialogue.turns:
            assert (reply.acts, reply.text) == (turn.system.acts, turn.system.text), dialogue
            assert reply.done == (turn.user is None)
            compared += 1
            if turn.user:
                reply = agent.hear([(format_acts(h.acts), h.score) for h in turn.user.heard])
    assert compared > 1200

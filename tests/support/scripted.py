"""A fixed script of noisy turns, by which a stored policy is seen to go on acting alike."""

import hashlib
from random import Random

import wozlab

TURNS = [
    *(f"inform(food={food})" for food in ("thai", "indian", "swedish", "dontcare")),
    *(f"inform(area={area})" for area in ("north", "south", "dontcare")),
    *("request(phone)", "reqalts()", "affirm()", "negate()", "deny(food=thai)", "null()"),
]


def scripted_replies(folder, policy):
    """A hash of its replies in 100 dialogues, in which a turn is often said again."""
    agent, rng, replies = wozlab.Agent(folder, policy, seed=0), Random(0), []
    for _ in range(100):
        agent.start()
        nbest = []
        for _ in range(10):
            if rng.random() < 0.6:
                first, second = (TURNS[int(rng.random() * len(TURNS))] for _ in range(2))
                nbest = [(first, 0.4 + 0.4 * rng.random()), (second, 0.2 * rng.random())]
            reply = agent.hear(nbest)
            replies.append(reply.text)
            if reply.done:
                agent.start()
    return hashlib.sha256("\n".join(replies).encode()).hexdigest()[:16]

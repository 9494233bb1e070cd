"""Five simulated users that share no code with wozlab's simulator, and a study run on each.

They use only the standard library and wozlab's documented API. Their numbers describe plausible
people. They are not fitted to a corpus, and must not be adjusted to suit a policy.
"""

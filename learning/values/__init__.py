"""The forms that an action-value function takes. As a policy, each is greedy."""

"""Goal, user, error and reward models, their fitting, and the environment that runs them."""

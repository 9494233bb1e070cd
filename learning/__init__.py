"""Policies, learners, the rollout loop and evaluation."""

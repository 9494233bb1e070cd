"""What several test files share."""

import time

import pytest


def require(present, remedy):
    if not present:
        pytest.skip(remedy)


def eventually(holds):
    deadline = time.monotonic() + 30
    while not (outcome := holds()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return outcome

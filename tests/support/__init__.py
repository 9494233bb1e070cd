"""What several test files share."""

import pytest


def require(present, remedy):
    if not present:
        pytest.skip(remedy)

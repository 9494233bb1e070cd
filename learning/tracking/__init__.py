"""Running trackers over a corpus, scoring them, and fitting the learned one."""

from learning.tracking.fitting import policy_weights
from woz_core.state.trackers.learned import check_weights

__all__ = ["check_weights", "policy_weights"]
